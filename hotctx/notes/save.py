"""Writing snapshots. The caller holds persist's lock."""

import os
import time

from hotctx.model import Recent, Snapshot
from hotctx.notes import choose, store
from hotctx.notes.export import as_yaml
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.system import fsutil, layout

MAX_RECENT = 30


def save(project: Project, snapshot: Snapshot, *, as_current: bool = False) -> None:
    """Store a session's snapshot, and make it its branch's if it displaces the one there.

    With `as_current` it becomes the one that this checkout gets, whatever its age and branch.
    """
    origin = snapshot["origin"]
    fsutil.write_json(store.own_path(project, origin["session"]), snapshot)
    offer(project, snapshot)
    if as_current:
        branch = Branch(project.checkout)
        slot = store.slot_path(project, project.checkout.key, branch.name)
        write_slot(slot, snapshot)
        for path in store.branch_slots(project, branch.names) if branch.name else ():
            if path != slot and (rival := store.read(path)) and branch.has(rival["origin"]):
                _empty_slot(path)
    others = [entry for entry in store.recent(project) if entry["session"] != origin["session"]]
    entry: Recent = {**origin, "task": snapshot["work"]["active_task"]["description"]}
    write_recent(project, [entry, *others])


def offer(project: Project, snapshot: Snapshot) -> None:
    """Put it into the slot of its worktree and branch, if it displaces the one there."""
    origin = snapshot["origin"]
    slot = store.slot_path(project, origin["worktree"], origin["branch"])
    occupant = store.read(slot)
    if occupant is None or choose.displaces(origin, occupant["origin"], time.time()):
        write_slot(slot, snapshot)


def discard(project: Project, session: str, since: float = 0) -> None:
    """Take out a session's snapshots, but for those that it left in other branches' slots before `since`."""
    fsutil.remove(store.own_path(project, session))
    for path in store.slot_paths(project):
        snapshot = store.read(path)
        if snapshot and snapshot["origin"]["session"] == session and snapshot["origin"]["at"] >= since:
            _empty_slot(path)
    write_recent(project, [entry for entry in store.recent(project) if entry["session"] != session])


def write_slot(path: str, snapshot: Snapshot) -> None:
    fsutil.write_atomic(_yaml_path(path), as_yaml(snapshot["hot_cache"]).encode())
    fsutil.write_json(path, snapshot)
    os.utime(path, (snapshot["origin"]["at"],) * 2)  # So that the latest is found without opening them all.


def write_recent(project: Project, entries: list[Recent]) -> None:
    entries = sorted(entries, key=lambda entry: entry["at"], reverse=True)
    # A run of scripted sessions must not push out the attended ones.
    attended = [entry for entry in entries if entry["attended"]][:MAX_RECENT]
    unattended = [entry for entry in entries if not entry["attended"]][:3]
    kept = [entry for entry in entries if entry in attended or entry in unattended]
    fsutil.write_json(project.path(layout.RECENT), {"version": store.VERSION, "sessions": kept})


def _empty_slot(path: str) -> None:
    fsutil.remove(_yaml_path(path))
    fsutil.remove(path)


def _yaml_path(path: str) -> str:
    return path.removesuffix(".json") + ".yaml"
