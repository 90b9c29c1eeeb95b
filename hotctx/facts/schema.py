"""The tables of facts.db, as the steps that made them."""

from sqlite3 import Connection

from hotctx.facts.fact import key
from hotctx.masking import mask
from hotctx.store.sqlite import Step
from hotctx.text.terms import index_text


def _mask_again(connection: Connection) -> None:
    """For a release that masks more than the last. The rendered file follows when the tokens are counted."""
    for number, before in connection.execute("SELECT number, text FROM facts").fetchall():
        if (text := mask(before)) != before:
            values = [text, key(text), number]
            connection.execute("UPDATE facts SET text = ?, key = ?, tokens = NULL WHERE number = ?", values)
            connection.execute("UPDATE facts_index SET terms = ? WHERE rowid = ?", [index_text(text), number])
            connection.execute("DELETE FROM embeddings WHERE fact = ?", [number])
    connection.execute("INSERT INTO facts_index (facts_index) VALUES ('rebuild')")


STEPS: dict[str, Step] = {
    "facts, their index, their embeddings and their links to teams": (
        """CREATE TABLE facts (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            key TEXT NOT NULL,
            text TEXT NOT NULL,
            kind TEXT NOT NULL,
            project TEXT,
            namespace TEXT NOT NULL,
            source TEXT NOT NULL,
            confidence REAL NOT NULL,
            created REAL NOT NULL,
            updated REAL NOT NULL,
            mentioned REAL NOT NULL,
            recalls INTEGER NOT NULL,
            restatements INTEGER NOT NULL,
            status TEXT NOT NULL,
            superseded_by TEXT,
            shared INTEGER NOT NULL,
            from_teammate INTEGER NOT NULL,
            tokens INTEGER,
            place INTEGER NOT NULL DEFAULT 0 -- In the team's hot set. 0 for a private fact.
        )""",
        "CREATE INDEX facts_by_key ON facts (key)",
        """CREATE INDEX facts_to_blend ON facts (project, namespace, kind, place DESC, mentioned)
            WHERE status = 'active' AND source != 'decision'""",
        "CREATE INDEX facts_decided ON facts (project, mentioned) WHERE source = 'decision'",
        "CREATE INDEX facts_expiring ON facts (mentioned) WHERE kind = 'session'",
        "CREATE INDEX facts_uncounted ON facts (tokens) WHERE tokens IS NULL",
        "CREATE VIRTUAL TABLE facts_index USING fts5(terms, tokenize = '{tokenizer}')",
        "CREATE TABLE embeddings (fact INTEGER PRIMARY KEY, vector BLOB)",
        # See `hotctx.sync.links`.
        """CREATE TABLE links (
            fact TEXT NOT NULL,
            team TEXT NOT NULL,
            repository TEXT NOT NULL,
            namespace TEXT NOT NULL,
            key TEXT NOT NULL,
            via TEXT NOT NULL,
            change TEXT,
            changed REAL NOT NULL,
            uses INTEGER NOT NULL,
            copy TEXT NOT NULL,
            UNIQUE (fact, team, repository)
        )""",
        # A withdrawal outlives its fact, until the team has had it.
        """CREATE TRIGGER facts_deleted AFTER DELETE ON facts BEGIN
            DELETE FROM facts_index WHERE rowid = old.number;
            DELETE FROM embeddings WHERE fact = old.number;
            DELETE FROM links WHERE fact = old.id AND coalesce(change, '') NOT IN ('supersede', 'forget');
        END""",
        # What the rendered file was last built for. One row.
        "CREATE TABLE view (namespace TEXT NOT NULL, size INTEGER)",
        "INSERT INTO view VALUES ('default', NULL)",
    ),
    # See `hotctx.sync.recovery`.
    "what was seen of teams' records": (
        """CREATE TABLE seen (
            team TEXT NOT NULL,
            id TEXT NOT NULL,
            repository TEXT NOT NULL,
            namespace TEXT NOT NULL,
            key TEXT NOT NULL,
            status TEXT NOT NULL,
            since REAL NOT NULL,
            PRIMARY KEY (team, repository, namespace, key)
        ) WITHOUT ROWID""",
    ),
    # See `hotctx.facts.changes`.
    "the events that changed each fact": (
        """CREATE TABLE changes (
            number INTEGER PRIMARY KEY,
            fact TEXT NOT NULL,
            event TEXT NOT NULL,
            status TEXT NOT NULL, -- With the rest, as the event left it.
            superseded_by TEXT,
            kind TEXT NOT NULL,
            project TEXT
        )""",
        "CREATE INDEX changes_by_fact ON changes (fact)",
        "CREATE INDEX changes_by_event ON changes (event)",
        "CREATE TRIGGER changes_deleted AFTER DELETE ON facts BEGIN DELETE FROM changes WHERE fact = old.id; END",
        "CREATE INDEX facts_stated ON facts (updated) WHERE source IN ('remember', 'prompt')",
        "DROP INDEX facts_expiring",
        _mask_again,
    ),
}
