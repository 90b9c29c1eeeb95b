"""`sync_snapshots`: one user's snapshots, by repository and branch, on each of their machines."""

from __future__ import annotations

import json
import subprocess
from typing import TYPE_CHECKING

from hotctx.compose import foreign
from hotctx.compose.locks import locked
from hotctx.core.errors import HotctxError
from hotctx.core.model import Snapshot, Work
from hotctx.core.snapshot import store
from hotctx.core.state import forgotten
from hotctx.core.state.forgotten import Forgotten
from hotctx.core.state.project import Project
from hotctx.core.util import fsutil
from hotctx.sync import membership
from hotctx.sync.drivers.postgres import Postgres
from hotctx.sync.membership import Team

if TYPE_CHECKING:
    from hotctx.core.state.config import Settings

_MINE = "org_id = %s AND agent_id = %s AND owner = %s AND repository = %s"
_SAVE = """
    INSERT INTO hotctx_snapshots VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s::jsonb)
    ON CONFLICT (org_id, agent_id, owner, repository, branch) DO UPDATE
    SET at = excluded.at, session_id = excluded.session_id, host = excluded.host, work = excluded.work
    WHERE hotctx_snapshots.at < excluded.at
"""
_SCRUB = f"UPDATE hotctx_snapshots SET work = %s::jsonb WHERE {_MINE} AND branch = %s AND work = %s::jsonb"


def exchange(postgres: Postgres, team: Team, project: Project, settings: Settings) -> str:
    """Send each branch's snapshot where ours is newer, and take this branch's where theirs is."""
    repository = membership.repository(project)
    if not repository:
        return "Snapshots: not exchanged, since this project has no git remote to be known by."
    mine = [team.org, team.agent, _owner(project, settings), repository]
    rows = postgres.query(f"SELECT branch, at, session_id, host, work FROM hotctx_snapshots WHERE {_MINE}", mine)
    is_gone = Forgotten(project).covers

    def without_forgotten(work: object) -> Work:
        scrubbed: Work = forgotten.scrub_work(foreign.work_of(work), is_gone)
        return scrubbed

    times, sent = {row[0]: row[1] for row in rows}, set()
    for branch, snapshot in _latest_by_branch(project).items():
        origin, document = snapshot["origin"], json.dumps(snapshot["work"])
        if origin["at"] > times.get(branch, -1):
            postgres.query(_SAVE, [*mine, branch, origin["at"], origin["session_id"], origin["agent"], document])
            sent.add(branch)
    loaded = None
    for branch, at, session_id, host, stored in rows:
        if branch in sent:
            continue
        work = without_forgotten(stored)
        if work != foreign.work_of(stored):
            postgres.query(_SCRUB, [json.dumps(work), *mine, branch, json.dumps(stored)])
        if branch == fsutil.digest(project.checkout.position()[0] or "") and foreign.is_news(project, work, at):
            with locked(project):
                loaded = foreign.adopt(project, work, session_id=session_id, agent=host, at=at)
    done = [*[f"sent {len(sent)}"] * bool(sent), *["loaded a newer one"] * bool(loaded)]
    return f"Snapshots: {', '.join(done) or 'up to date'}."


def _latest_by_branch(project: Project) -> dict[str, Snapshot]:
    snapshots = sorted(filter(None, map(store.read, store.slot_paths(project))), key=lambda each: each["origin"]["at"])
    return {fsutil.digest(snapshot["origin"]["branch"] or ""): snapshot for snapshot in snapshots}


def _owner(project: Project, settings: Settings) -> str:
    """Not the login name, which teammates may well have in common."""
    name = settings["user"].strip() or _git_email(project)
    if not name:
        raise HotctxError("sync_snapshots must know whose they are: set git's user.email, or `hotctx config user NAME`")
    return fsutil.digest(name.casefold(), 16)


def _git_email(project: Project) -> str:
    try:
        done = subprocess.run(
            ["git", "-C", project.checkout.root, "config", "user.email"], capture_output=True, timeout=2
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace").strip()
