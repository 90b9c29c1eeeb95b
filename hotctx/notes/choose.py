"""Which snapshot a session gets. Choosing only reads."""

from __future__ import annotations

import os
import time
from typing import Literal

from hotctx.model import Origin, Recent, Snapshot
from hotctx.notes import store
from hotctx.notes.store import CLOCK_SLACK
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.text.strings import DAY

Basis = Literal["own", "cleared", "current"]


def for_session(project: Project, session: str = "", source: str = "startup") -> tuple[Snapshot | None, Basis]:
    """`session` is its journal's key, and `source` says how it starts. By default, a new one."""
    if source != "startup" and (own := store.own(project, session)):
        return own, "own"
    if source == "clear" and (cleared := store.cleared(project)):
        return cleared, "cleared"
    return current(project), "current"


def current(project: Project) -> Snapshot | None:
    """The one for this branch, or else the worktree's latest."""
    worktree, branch = project.checkout.key, Branch(project.checkout)
    snapshot = _in_slot(project, branch)
    if snapshot and snapshot["origin"]["launch"] == project.subfolder:
        return snapshot
    recent = store.recent(project)
    here = [entry for entry in recent if entry["worktree"] == worktree]
    same_branch = [entry for entry in (recent if branch.name else here) if branch.has(entry)]
    # In a monorepo, fresh work from the same folder matters more than fresher work from another.
    fresh = [entry for entry in same_branch if entry["launch"] == project.subfolder and time.time() - entry["at"] < DAY]
    attended = [entry for entry in fresh if entry["attended"] or not (snapshot and snapshot["origin"]["attended"])]
    return _best(project, attended) or snapshot or _best(project, same_branch) or _best(project, here) or _last(project)


def _in_slot(project: Project, branch: Branch) -> Snapshot | None:
    """Work follows its branch, so the slots of other worktrees and of its former names count too."""
    own_slot = store.slot_path(project, project.checkout.key, branch.name)
    found = []
    for path in store.branch_slots(project, branch.names) if branch.name else [own_slot]:
        snapshot = store.read(path)
        # What was put into this slot by hand may come from any branch.
        if snapshot and (branch.has(snapshot["origin"]) or (path == own_slot and _is_placed(snapshot, branch))):
            found.append(snapshot)
    best = None
    for snapshot in sorted(found, key=lambda snapshot: snapshot["origin"]["at"]):
        if best is None or displaces(snapshot["origin"], best["origin"], time.time()):
            best = snapshot
    return best


def _is_placed(snapshot: Snapshot, branch: Branch) -> bool:
    return snapshot["origin"]["branch"] != branch.name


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
        differs = (
            entry["session"] != origin["session"] and entry["task"] != snapshot["work"]["active_task"]["description"]
        )
        if alongside and differs and entry["attended"] and entry["worktree"] == origin["worktree"]:
            return entry if now - entry["at"] < DAY else None
    return None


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
    return store.read(max(paths, key=os.path.getmtime)) if paths else None
