"""`sync_snapshots`: one user's snapshots, by repository and branch, on each of their machines."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from hotctx.errors import HotctxError
from hotctx.model import Snapshot
from hotctx.notes import choose, foreign
from hotctx.project import git
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.store.forgotten import Forgotten
from hotctx.sync.drivers.postgres import Postgres
from hotctx.sync.handover import Handover
from hotctx.sync.membership import Team
from hotctx.system import fsutil
from hotctx.text.statements import fingerprint

if TYPE_CHECKING:
    from hotctx.store.config import Settings

_MINE = "org_id = %s AND agent_id = %s AND owner = %s AND repository = %s"
_READ = f"SELECT branch, at, session_id, host, work FROM hotctx_snapshots WHERE {_MINE}"
# It replaces the row that was compared, or an earlier one that has come since.
_SAVE = """
    INSERT INTO hotctx_snapshots VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s::jsonb)
    ON CONFLICT (org_id, agent_id, owner, repository, branch) DO UPDATE
    SET at = excluded.at, session_id = excluded.session_id, host = excluded.host, work = excluded.work
    WHERE hotctx_snapshots.at = %s OR hotctx_snapshots.at < excluded.at
"""
_SCRUB = f"UPDATE hotctx_snapshots SET work = %s::jsonb WHERE {_MINE} AND branch = %s AND work = %s::jsonb"


class _Stored(NamedTuple):
    at: float
    session_id: str
    host: str
    work: Any


def exchange(postgres: Postgres, team: Team, project: Project, repository: str, settings: Settings) -> str:
    """Send each branch's snapshot where ours is newer, and take this branch's where theirs is."""
    if not repository:
        return "Snapshots: not exchanged, since this project has no git remote to be known by."
    owner, handover = _owner(project, settings), Handover(project, team.key, postgres.clock)
    here, forgotten = fsutil.digest(project.checkout.position()[0] or ""), Forgotten(project)
    sent, is_loaded = set(), False
    mine = [team.org, team.agent, owner, repository]
    stored = {branch: _Stored(*row) for branch, *row in postgres.query(_READ, mine)}
    local = _latest_by_branch(project)
    for branch in local.keys() | stored.keys():
        ours, theirs = local.get(branch), stored.get(branch)
        before = theirs.at if theirs else None
        verdict = handover.compare(branch, ours["origin"]["at"] if ours else None, before)
        if ours and verdict.later == "ours":
            values = [
                verdict.server,
                ours["origin"]["session_id"],
                ours["origin"]["agent"],
                json.dumps({**ours["work"], "heard": _heard(project, ours)}),
            ]
            with postgres.transaction(owner):
                postgres.query(_SAVE, [*mine, branch, *values, before])
            sent.add(branch)
        elif theirs:
            work = forgotten.scrub_work(whole := foreign.work_of(theirs.work))
            if work != whole:
                with postgres.transaction(owner):
                    postgres.query(_SCRUB, [json.dumps(work), *mine, branch, json.dumps(theirs.work)])
            if branch == here:
                is_loaded |= handover.load(branch, verdict, work, session_id=theirs.session_id, agent=theirs.host)
    done = [*[f"sent {len(sent)}"] * bool(sent), *["loaded a newer one"] * is_loaded]
    return f"Snapshots: {', '.join(done) or 'up to date'}."


def _heard(project: Project, snapshot: Snapshot) -> list[str]:
    """By these, the receiver tells a statement of its own that was settled here from one that never arrived."""
    found: list[str] = []
    rows = database.rows("SELECT events FROM stretches WHERE project = ? AND task = ?", project.id, snapshot["task"])
    events = (event for (stretch,) in rows for event in database.decoded(stretch))
    for event in sorted(events, key=lambda event: -event["at"]):
        if event["kind"] == "note":
            work = event["work"]
            stated = [*work["blockers"], *filter(None, [work["next"]]), *work["recent_decisions"]]
            found += [*map(fingerprint, stated), *work.get("heard", [])]
    return list(dict.fromkeys(found))[: foreign.MAX_ITEMS]


def _latest_by_branch(project: Project) -> dict[str, Snapshot]:
    return {fsutil.digest(branch or ""): snapshot for branch, snapshot in choose.by_branch(project).items()}


def _owner(project: Project, settings: Settings) -> str:
    """Not the login name, which teammates may well have in common."""
    name = settings["user"].strip() or git.run(project.checkout, "config", "--default=", "user.email").strip()
    if not name:
        raise HotctxError("sync_snapshots must know whose they are: set git's user.email, or `hotctx config user NAME`")
    return fsutil.digest(name.casefold(), 16)
