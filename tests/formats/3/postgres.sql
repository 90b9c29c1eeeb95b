SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.hotctx_facts (
    org_id text NOT NULL,
    agent_id text NOT NULL,
    id text NOT NULL,
    repository text NOT NULL,
    namespace text NOT NULL,
    key text NOT NULL,
    status text NOT NULL,
    since double precision NOT NULL,
    deleted_at timestamp with time zone,
    text text NOT NULL,
    kind text NOT NULL,
    source text NOT NULL,
    confidence double precision NOT NULL,
    created double precision NOT NULL,
    mentioned double precision NOT NULL,
    uses jsonb NOT NULL,
    CONSTRAINT hotctx_facts_check CHECK (((status = 'active'::text) OR (text = ''::text))),
    CONSTRAINT hotctx_facts_confidence_check CHECK (((confidence >= (0)::double precision) AND (confidence <= (1)::double precision))),
    CONSTRAINT hotctx_facts_created_check CHECK (((created >= (0)::double precision) AND (created <= ('200000000000'::numeric)::double precision))),
    CONSTRAINT hotctx_facts_id_check CHECK ((id ~ '^[0-9A-Za-z]{1,64}$'::text)),
    CONSTRAINT hotctx_facts_mentioned_check CHECK (((mentioned >= (0)::double precision) AND (mentioned <= ('200000000000'::numeric)::double precision))),
    CONSTRAINT hotctx_facts_org_id_check CHECK ((org_id <> ''::text)),
    CONSTRAINT hotctx_facts_status_check CHECK ((status = ANY (ARRAY['active'::text, 'superseded'::text, 'forgotten'::text])))
);
ALTER TABLE ONLY public.hotctx_facts FORCE ROW LEVEL SECURITY;
CREATE TABLE public.hotctx_handoffs (
    org_id text NOT NULL,
    agent_id text NOT NULL,
    repository text NOT NULL,
    sender text NOT NULL,
    branch text NOT NULL,
    at double precision NOT NULL,
    work jsonb NOT NULL,
    CONSTRAINT hotctx_handoffs_at_check CHECK (((at >= (0)::double precision) AND (at <= ('200000000000'::numeric)::double precision))),
    CONSTRAINT hotctx_handoffs_org_id_check CHECK ((org_id <> ''::text))
);
ALTER TABLE ONLY public.hotctx_handoffs FORCE ROW LEVEL SECURITY;
CREATE TABLE public.hotctx_migrations (
    version integer NOT NULL,
    name text NOT NULL
);
CREATE TABLE public.hotctx_snapshots (
    org_id text NOT NULL,
    agent_id text NOT NULL,
    owner text NOT NULL,
    repository text NOT NULL,
    branch text NOT NULL,
    at double precision NOT NULL,
    session_id text NOT NULL,
    host text NOT NULL,
    work jsonb NOT NULL,
    CONSTRAINT hotctx_snapshots_at_check CHECK (((at >= (0)::double precision) AND (at <= ('200000000000'::numeric)::double precision))),
    CONSTRAINT hotctx_snapshots_org_id_check CHECK ((org_id <> ''::text))
);
ALTER TABLE ONLY public.hotctx_snapshots FORCE ROW LEVEL SECURITY;
INSERT INTO public.hotctx_facts VALUES ('acme', 'default', '373dc533cd37da51', 'c0833dcde9699890', 'default', 'c55154bbaa741893', 'active', 1798705438.207247, NULL, 'Invoices are numbered by the ledger service', 'project', 'remember', 1, 1798705438.024, 1798705438.024, '{"225b7efbceb8": [0, 0]}');
INSERT INTO public.hotctx_migrations VALUES (1, 'shared facts');
INSERT INTO public.hotctx_migrations VALUES (2, 'snapshots');
INSERT INTO public.hotctx_migrations VALUES (3, 'handoffs, and no date in the future');
INSERT INTO public.hotctx_snapshots VALUES ('acme', 'default', '8530d814027d6b1fb9edc2648ab3ae60', 'c0833dcde9699890', '026e63cb9e60d1ef', 1798705436.79, 'saved', 'claude', '{"git": {"unpushed": 1, "uncommitted": 1, "pull_request": null}, "next": "Cover the last attempt with a test", "check": null, "steps": [], "blockers": ["The sandbox account has expired"], "left_off": null, "active_task": {"status": "blocked", "task_id": null, "sdd_phase": null, "sdd_change": null, "description": "Add retries to the webhook sender"}, "engram_refs": [], "last_prompt": "Add retries to the webhook sender", "quote_ranks": [], "is_unanswered": false, "working_files": [{"path": "sender.py", "action": "created"}], "status_is_sure": true, "recent_decisions": ["Back off for up to an hour"], "left_off_is_quote": false}');
ALTER TABLE ONLY public.hotctx_facts
    ADD CONSTRAINT hotctx_facts_key_org_id_agent_id_repository_namespace_key UNIQUE (key, org_id, agent_id, repository, namespace);
ALTER TABLE ONLY public.hotctx_facts
    ADD CONSTRAINT hotctx_facts_pkey PRIMARY KEY (org_id, agent_id, id);
ALTER TABLE ONLY public.hotctx_handoffs
    ADD CONSTRAINT hotctx_handoffs_pkey PRIMARY KEY (org_id, agent_id, repository, sender, branch);
ALTER TABLE ONLY public.hotctx_migrations
    ADD CONSTRAINT hotctx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.hotctx_snapshots
    ADD CONSTRAINT hotctx_snapshots_pkey PRIMARY KEY (org_id, agent_id, owner, repository, branch);
ALTER TABLE public.hotctx_facts ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.hotctx_handoffs ENABLE ROW LEVEL SECURITY;
ALTER TABLE public.hotctx_snapshots ENABLE ROW LEVEL SECURITY;
CREATE POLICY one_organisation ON public.hotctx_facts USING ((org_id = current_setting('hotctx.org'::text, true)));
CREATE POLICY one_organisation ON public.hotctx_handoffs USING ((org_id = current_setting('hotctx.org'::text, true)));
CREATE POLICY one_organisation ON public.hotctx_snapshots USING ((org_id = current_setting('hotctx.org'::text, true)));
