"""The tables in PostgreSQL. Times are seconds since the epoch."""

# FORCE, since a table's owner is otherwise exempt. With no organisation set, no row matches.
_CONFINE = """
    ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
    CREATE POLICY one_organisation ON {table} USING (org_id = current_setting('hotctx.org', true));
"""

# Append, and never edit: `hotctx_migrations` lists the steps that a database has had.
MIGRATIONS = {
    "shared facts": """
        CREATE TABLE hotctx_facts (
            org_id text NOT NULL CHECK (org_id <> ''),
            agent_id text NOT NULL,
            id text NOT NULL CHECK (id ~ '^[0-9A-Za-z]{1,64}$'),
            repository text NOT NULL,
            namespace text NOT NULL,
            key text NOT NULL,
            status text NOT NULL CHECK (status IN ('active', 'superseded', 'forgotten')),
            since float8 NOT NULL,
            deleted_at timestamptz,
            text text NOT NULL CHECK (status = 'active' OR text = ''),
            kind text NOT NULL,
            source text NOT NULL,
            confidence float8 NOT NULL CHECK (confidence BETWEEN 0 AND 1),
            created float8 NOT NULL CHECK (created BETWEEN 0 AND 2e11),
            mentioned float8 NOT NULL CHECK (mentioned BETWEEN 0 AND 2e11),
            uses jsonb NOT NULL,
            PRIMARY KEY (org_id, agent_id, id),
            UNIQUE (key, org_id, agent_id, repository, namespace)
        );
    """
    + _CONFINE.format(table="hotctx_facts"),
    "snapshots": """
        CREATE TABLE hotctx_snapshots (
            org_id text NOT NULL CHECK (org_id <> ''),
            agent_id text NOT NULL,
            owner text NOT NULL,
            repository text NOT NULL,
            branch text NOT NULL,
            at float8 NOT NULL CHECK (at BETWEEN 0 AND 2e11),
            session_id text NOT NULL,
            host text NOT NULL,
            work jsonb NOT NULL,
            PRIMARY KEY (org_id, agent_id, owner, repository, branch)
        );
    """
    + _CONFINE.format(table="hotctx_snapshots"),
    # Handoffs were rows of the snapshots' table, and the first release sent dates by its machine's clock.
    # The step is for every organisation, so the tables' owner is exempt until its end.
    "handoffs, and no date in the future": """
        CREATE TABLE hotctx_handoffs (
            org_id text NOT NULL CHECK (org_id <> ''),
            agent_id text NOT NULL,
            repository text NOT NULL,
            sender text NOT NULL,
            branch text NOT NULL,
            at float8 NOT NULL CHECK (at BETWEEN 0 AND 2e11),
            work jsonb NOT NULL,
            PRIMARY KEY (org_id, agent_id, repository, sender, branch)
        );
        ALTER TABLE hotctx_facts NO FORCE ROW LEVEL SECURITY;
        ALTER TABLE hotctx_snapshots NO FORCE ROW LEVEL SECURITY;
        WITH moved AS (DELETE FROM hotctx_snapshots WHERE starts_with(owner, 'handoff:') RETURNING *)
        INSERT INTO hotctx_handoffs
        SELECT org_id, agent_id, repository, split_part(owner, ':', 2), branch, at, work FROM moved;
        UPDATE hotctx_snapshots SET at = extract(epoch FROM now()) WHERE at > extract(epoch FROM now());
        UPDATE hotctx_facts SET created = least(created, since), mentioned = least(mentioned, since)
        WHERE greatest(created, mentioned) > extract(epoch FROM now());
        ALTER TABLE hotctx_facts FORCE ROW LEVEL SECURITY;
        ALTER TABLE hotctx_snapshots FORCE ROW LEVEL SECURITY;
    """
    + _CONFINE.format(table="hotctx_handoffs"),
}
