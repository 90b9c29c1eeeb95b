"""Which snapshot a session gets."""

from __future__ import annotations

import os
import time

from hotctx.core.snapshot import store
from hotctx.core.snapshot.store import CLOCK_SLACK, DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.model import Origin, Recent, Snapshot
    from hotctx.core.state.project import Project

_REBUILT = 10


def current(project: Project) -> Snapshot | None:
    """The one for this worktree and branch, or else the worktree's latest."""
    worktree, (branch, _) = project.checkout.key, project.checkout.position()
    snapshot = store.read(store.slot_path(project, worktree, branch))
    if snapshot and snapshot["origin"]["launch"] == project.subfolder:
        return snapshot
    here = [entry for entry in store.recent(project) if entry["worktree"] == worktree]
    same_branch = [entry for entry in here if entry["branch"] == branch]
    # In a monorepo, fresh work from the same folder matters more than fresher work from another.
    fresh = [entry for entry in same_branch if entry["launch"] == project.subfolder and time.time() - entry["at"] < DAY]
    attended = [entry for entry in fresh if entry["attended"] or not (snapshot and snapshot["origin"]["attended"])]
    return _best(project, attended) or snapshot or _best(project, same_branch) or _best(project, here) or _last(project)


def displaces(new: Origin, old: Origin, now: float) -> bool:
    if new["session"] == old["session"]:
        return True
    if old["attended"] and not new["attended"]:
        return new["at"] - old["at"] > DAY
    if new["attended"] and not old["attended"]:
        return old["at"] - new["at"] <= DAY
    return new["at"] >= old["at"] or old["at"] > now + CLOCK_SLACK


def other_work(project: Project, snapshot: Snapshot | None, now: float) -> Recent | None:
    """What the user should hear of besides: a session that ran alongside or, with no snapshot here, any other."""
    recent = store.recent(project)
    if snapshot is None:
        return next((entry for entry in recent if entry["attended"]), recent[0] if recent else None)
    origin = snapshot["origin"]
    for entry in recent:
        alongside = entry["ended"] is None or entry["at"] > origin["began"]
        differs = entry["session"] != origin["session"] and entry["task"] != _task(snapshot)
        if alongside and differs and entry["attended"] and entry["worktree"] == origin["worktree"]:
            return entry if now - entry["at"] < DAY else None
    return None


def _task(snapshot: Snapshot) -> str:
    return snapshot["work"]["active_task"]["description"]


def _best(project: Project, entries: list[Recent]) -> Snapshot | None:
    if not entries:
        return None
    best = entries[-1]
    for entry in reversed(entries):
        if displaces(entry, best, time.time()):
            best = entry
    return store.own(project, best["session"])


def _last(project: Project) -> Snapshot | None:
    paths = store.slot_paths(project, project.checkout.key)
    if not paths:
        return None
    latest = max(paths, key=os.path.getmtime)
    if snapshot := store.read(latest):
        return snapshot
    _rebuild(project, damaged=latest)
    return current(project)


def _rebuild(project: Project, damaged: str) -> None:
    from hotctx.core.state import pending
    from hotctx.core.state.journal import Journal

    os.unlink(damaged)
    for journal in sorted(Journal.all(project), key=lambda journal: os.path.getmtime(journal.path))[-_REBUILT:]:
        if journal.worktree() == project.checkout.key:
            pending.mark(journal)
    pending.persist_and_wait(project)
