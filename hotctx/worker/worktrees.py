"""A session that works in several worktrees: where it stands, and where its files are as seen from each."""

import os
from collections.abc import Sequence

from hotctx.events import Event
from hotctx.masking import mask
from hotctx.model import Origin, Snapshot, Work, WorkingFile
from hotctx.notes import build
from hotctx.notes.files import working_files
from hotctx.project.checkout import Checkout
from hotctx.project.identity import Project
from hotctx.store.forgotten import Forgotten
from hotctx.system import fsutil
from hotctx.text.strings import one_line


def last_in(events: Sequence[Event], default: str) -> str:
    """The key of the worktree in which the agent last worked."""
    stamp = next((event for event in reversed(events) if "branch" in event), None)
    return stamp.get("worktree", default) if stamp else default


def seen_from(work: Work, events: Sequence[Event], here: Checkout) -> Work:
    """A file of another worktree gets the path that leads to it. Once that worktree is gone, it keeps its own."""
    elsewhere = {path: key for path, key in _holders(events).items() if key != here.key}
    if not elsewhere:
        return work
    worktrees = here.worktrees()
    files: list[WorkingFile] = []
    for file in work["working_files"]:
        holder = worktrees.get(elsewhere.get(file["path"], ""))
        way = one_line(mask(fsutil.way_to(holder.root, here.root))).replace(os.sep, "/") + "/" if holder else ""
        files.append({**file, "path": way + file["path"]})
    return {**work, "working_files": files}


def for_other_branches(project: Project, snapshot: Snapshot, events: Sequence[Event]) -> list[Snapshot]:
    """The session's snapshot for each other worktree that its last turn edited, with the files there."""
    origin, holders = snapshot["origin"], _holders(events)
    asked = max((event["at"] for event in events if event["kind"] == "prompt" and event["text"]), default=0)
    edits = [event for event in events if "holder" in event and event["action"] != "reviewed"]
    keys = {event["holder"] for event in edits if event["at"] >= asked} - {origin["worktree"]}
    snapshots: list[Snapshot] = []
    is_forgotten = Forgotten(project).covers
    for key, checkout in project.checkout.worktrees().items() if keys else ():
        files = [file for file in working_files(events, [], is_forgotten) if holders.get(file["path"]) == key]
        if key in keys and files:
            branch, head = checkout.position()
            there: Origin = {**origin, "worktree": key, "branch": branch, "head": head}
            theirs: Work = {**snapshot["work"], "working_files": files}
            moved = build.from_work(theirs, there, project.name, snapshot["hot_cache"]["session_cost"])
            snapshots.append({**moved, "task": snapshot["task"]})
    return snapshots


def _holders(events: Sequence[Event]) -> dict[str, str]:
    """For each path, the worktree in which it was last edited, or else read."""
    files = [event for event in events if "holder" in event]
    return {event["path"]: event["holder"] for event in sorted(files, key=lambda event: event["action"] != "reviewed")}
