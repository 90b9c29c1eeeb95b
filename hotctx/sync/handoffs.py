"""Handoffs through the team's PostgreSQL: one for each sender, repository and branch."""

import json
import time

from hotctx.errors import HotctxError
from hotctx.model import Work
from hotctx.notes import foreign, tasks
from hotctx.project.identity import Project
from hotctx.store import gate, locks
from hotctx.store.forgotten import Forgotten
from hotctx.sync.drivers.postgres import Postgres
from hotctx.sync.membership import Team
from hotctx.system import fsutil, layout, log

VERSION = 1
_MAX_SEEN = 1000
_HERE = "org_id = %s AND agent_id = %s AND repository = %s"
_READ = f"SELECT sender, branch, at, work FROM hotctx_handoffs WHERE {_HERE} AND at > %s ORDER BY at"
_EXPIRE = f"DELETE FROM hotctx_handoffs WHERE {_HERE} AND at <= %s"
_SCRUB = f"UPDATE hotctx_handoffs SET work = %s::jsonb WHERE {_HERE} AND sender = %s AND branch = %s AND at = %s"
_SAVE = """
    INSERT INTO hotctx_handoffs (org_id, agent_id, repository, sender, branch, at, work)
    VALUES (%s, %s, %s, %s, %s, %s, %s::jsonb)
    ON CONFLICT (org_id, agent_id, repository, sender, branch) DO UPDATE SET at = excluded.at, work = excluded.work
"""


def send(postgres: Postgres, team: Team, project: Project, repository: str, work: Work, record: list[str]) -> None:
    here, now = [team.org, team.agent, repository], postgres.clock.to_server(time.time())
    sender, branch = fsutil.digest(work["handed_by"].casefold(), 16), _branch(project)
    with postgres.transaction(sender):
        postgres.query(_EXPIRE, [*here, now - tasks.FRESH_SECONDS])
        postgres.query(_SAVE, [*here, sender, branch, now, json.dumps({**work, "record": record})])
    _note_seen(project, f"handoff:{sender} {branch} {now}", is_own=True)


def receive(postgres: Postgres, team: Team, project: Project, repository: str) -> list[str]:
    """Take in this branch's new handoffs, and take what was forgotten here out of one's own. Returns what came."""
    here, seen, forgotten = [team.org, team.agent, repository], _seen(project), Forgotten(project)
    oldest, lines = postgres.clock.to_server(time.time()) - tasks.FRESH_SECONDS, []
    for sender, branch, at, stored in postgres.query(_READ, [*here, oldest]):
        try:
            work = foreign.work_of(stored)
        except HotctxError as error:
            log.error("sync", error)
            continue
        key, kept = f"handoff:{sender} {branch} {at}", forgotten.scrub_work(work)
        told = foreign.quotation(stored.get("record"))
        said = [event for event in map(forgotten.scrub, told) if event]
        record = [line for event in said for line in event["text"].splitlines()]
        if seen.get(key) and (kept, said) != (work, told):
            with postgres.transaction(sender):
                postgres.query(_SCRUB, [json.dumps({**kept, "record": record}), *here, sender, branch, at])
        elif key not in seen and branch == _branch(project) and gate.admits(project, postgres.clock.to_local(at)):
            foreign.take_handoff(project, kept, record, min(postgres.clock.to_local(at), time.time()))
            _note_seen(project, key, is_own=False)
            lines.append(f"Handoff from {kept.get('handed_by')}: {kept['active_task']['description']}")
    return lines


def _branch(project: Project) -> str:
    return fsutil.digest(project.checkout.position()[0] or "")


def _seen(project: Project) -> dict[str, bool]:
    """Each handoff that this machine has had, and whether it sent it."""
    return dict((fsutil.read_json(project.path(layout.SEEN_HANDOFFS), VERSION) or {}).get("seen", {}))


def _note_seen(project: Project, key: str, *, is_own: bool) -> None:
    with locks.of_project(project):
        seen = [*_seen(project).items(), (key, is_own)][-_MAX_SEEN:]
        fsutil.write_json(project.path(layout.SEEN_HANDOFFS), {"version": VERSION, "seen": dict(seen)})
