"""Which note a session gets. Choosing only reads."""

from __future__ import annotations

import time
from sqlite3 import Row
from typing import Any, Literal

from hotctx.model import Recent, Snapshot
from hotctx.notes import store, tasks
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout
from hotctx.text.strings import DAY

Basis = Literal["own", "cleared", "current"]

_CLEAR_SECONDS = 60
_LATEST = """SELECT number, session, task, worktree, branch, launch, attended, began, at, ended, description
    FROM notes WHERE project = ? AND attended = ? AND {} ORDER BY at DESC LIMIT 30"""
_LAST_OF_SESSION = "NOT is_aside AND task = (SELECT task FROM sessions WHERE project = notes.project AND key = session)"


def for_session(journal: Journal, source: str) -> tuple[Snapshot | None, Basis]:
    """`source` says how the session starts."""
    if source != "startup" and (own := of_session(journal)):
        return own, "own"
    if source == "clear" and (before := _just_cleared(journal.project)) and (cleared := of_session(before)):
        return cleared, "cleared"
    return current(journal.project), "current"


def of_session(journal: Journal) -> Snapshot | None:
    """The task that the session is on: as it has left it, or else as it was handed over."""
    project, task = journal.project, tasks.of_session(journal)
    return store.of_stretch(project, journal.key, task) or store.of_task(project, task)


def current(project: Project) -> Snapshot | None:
    """The one for this branch, or else the worktree's latest."""
    with database.reading():
        notes = _on_branch(project)
        best = store.leading(notes)
        # In a monorepo, fresh work from the same folder matters more than fresher work from another.
        fresh = [note for note in notes if note["launch"] == project.subfolder and time.time() - note["at"] < DAY]
        nearest = store.leading(note for note in fresh if best and note["attended"] >= best["attended"])
        return store.numbered(nearest or best or store.leading(_latest(project, "worktree = ?", project.checkout.key)))


def of_branch(project: Project) -> Snapshot | None:
    with database.reading():
        return store.numbered(store.leading(_on_branch(project)))


def at_place(project: Project, worktree: str, branch: str | None) -> Snapshot | None:
    with database.reading():
        return store.numbered(store.leading(_latest(project, "branch IS ? AND worktree = ?", branch, worktree)))


def by_branch(project: Project) -> dict[str | None, Snapshot]:
    with database.reading():
        names = [name for (name,) in database.rows("SELECT DISTINCT branch FROM notes WHERE project = ?", project.id)]
        found = {name: store.numbered(store.leading(_latest(project, "branch IS ?", name))) for name in names}
    return {name: snapshot for name, snapshot in found.items() if snapshot}


def task_before(journal: Journal) -> str | None:
    """The id of the latest one that another session worked on in this worktree."""
    project = journal.project
    note = store.leading(_latest(project, "worktree = ? AND session != ?", project.checkout.key, journal.key))
    return note["task"] if note else None


def other_work(project: Project, snapshot: Snapshot | None, now: float) -> Recent | None:
    """What the user should hear of besides: a session that ran alongside or, with no snapshot here, any other."""
    recent: list[Any] = [{**note, "task": note["description"]} for note in _latest(project, _LAST_OF_SESSION)]
    if snapshot is None:
        return next(iter(recent), None)
    origin, description = snapshot["origin"], snapshot["work"]["active_task"]["description"]
    entry: Recent
    for entry in recent:
        alongside = entry["ended"] is None or entry["at"] > origin["began"]
        differs = entry["session"] != origin["session"] and entry["task"] != description
        if alongside and differs and entry["attended"] and entry["worktree"] == origin["worktree"]:
            return entry if now - entry["at"] < DAY else None
    return None


def note_cleared(journal: Journal) -> None:
    """The start that follows /clear isn't told which session it follows."""
    fsutil.write_atomic(_cleared_path(journal.project), f"{journal.key} {time.time()}".encode(), durable=False)


def _just_cleared(project: Project) -> Journal | None:
    try:
        key, at = (fsutil.read_bytes(_cleared_path(project)) or b"").decode().split()
        return Journal(project, key) if abs(time.time() - float(at)) < _CLEAR_SECONDS else None
    except ValueError:
        return None


def _cleared_path(project: Project) -> str:
    return project.path(layout.LAST_CLEARED.format(project.checkout.key))


def _on_branch(project: Project) -> list[Row]:
    """Work follows its branch, so that of other worktrees and of its former names counts too."""
    branch = Branch(project.checkout)
    if not branch.name:
        return _latest(project, "branch IS NULL AND worktree = ?", project.checkout.key)
    notes: list[Any] = [note for name in branch.names for note in _latest(project, "branch = ?", name)]
    return [note for note in notes if branch.has(note)]


def _latest(project: Project, where: str, *parameters: object) -> list[Row]:
    """People's first, and apart, so that a run of scripted sessions can't push them out."""
    query = _LATEST.format(where)
    return [note for attended in (True, False) for note in database.rows(query, project.id, attended, *parameters)]
