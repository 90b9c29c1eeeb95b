"""Deriving notes and tasks from a session's events, within the caller's transaction."""

import math
import os
import time
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from hotctx import extract
from hotctx.events import Event
from hotctx.model import Origin, Snapshot
from hotctx.notes import build, choose, export, render, store, tasks
from hotctx.notes.origin import origin_of
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.store.journal import Journal
from hotctx.text import returns
from hotctx.worker import snapshots, worktrees
from hotctx.worker.record import BY_HAND, Record

_NO_WORK = ("session", "start", "inherit", "usage", "compact", "end")
_MOST_PLACES = 5
_MOST_TOLD = 10  # Of a task's notes, so many of the latest follow what a command says of it.


class Draft(NamedTuple):
    events: list[Event]  # Condensed.
    snapshot: Snapshot | None  # Made beforehand only for a task that has no stretch yet.


def drafts(record: Record) -> dict[str, Draft]:
    """By their tasks. This needs no transaction."""
    project, found = record.journal.project, {}
    for task, events in record.by_task().items():
        if any(event["kind"] not in _NO_WORK for event in events):
            kept = _kept(events)
            is_new = not database.rows("SELECT 1 FROM stretches WHERE project = ? AND task = ?", project.id, task)
            origin = _origin(project, record.journal.key, kept)
            found[task] = Draft(kept, snapshots.in_project(project, kept, [], origin, None) if is_new else None)
    return found


def save(record: Record, now: dict[str, Draft]) -> None:
    project, session = record.journal.project, record.journal.key
    stored = database.rows("SELECT task, events FROM stretches WHERE project = ? AND session = ?", project.id, session)
    before = dict(map(tuple, stored))
    for task in before.keys() - now.keys():
        for table in ("stretches", "notes"):
            database.execute(
                f"DELETE FROM {table} WHERE project = ? AND session = ? AND task = ?", project.id, session, task
            )
        export.discard(project)
        _update_task(project, task, session, is_told=True)
    for task, (events, snapshot) in now.items():
        if (column := database.encoded(events)) != before.get(task):
            database.execute("REPLACE INTO stretches VALUES (?, ?, ?, ?)", project.id, session, task, column)
            _write(project, session, task, ready=snapshot)
            if task not in before:
                _rewrite_later(project, session, task, events)
            was_told = _by_hand(database.decoded(before.get(task, "[]")))
            _update_task(project, task, session, is_told=_by_hand(events) != was_told)


def settle_committed(project: Project) -> None:
    """Tasks that the user has committed by hand are no longer open, and no start need ask git about them again."""
    for task in tasks.left_open(project):
        if time.time() - task["at"] < tasks.FRESH_SECONDS and not tasks.is_still_open(task, project):
            with database.writing():
                _write(project, task["session"], task["id"], leads=True)


def export_changed(project: Project, sessions: Collection[str]) -> None:
    """The snapshots of the places where these sessions' tasks have notes, and any whose file is missing."""
    places = "SELECT DISTINCT worktree, branch FROM notes WHERE project = ?1"
    of_session = "AND task IN (SELECT task FROM stretches WHERE project = ?1 AND session = ?2)"
    changed = {tuple(row) for key in sessions for row in database.rows(f"{places} {of_session}", project.id, key)}
    for worktree, branch in database.rows(places, project.id):
        path = export.path(project, worktree, branch)
        is_due = (worktree, branch) in changed or not os.path.exists(path)
        if is_due and (snapshot := choose.at_place(project, worktree, branch)):
            export.write(path, snapshot["hot_cache"])


def others_of(journal: Journal, task: str) -> list[list[Event]]:
    return [events for key, events in _stretches_of(journal.project, task).items() if key != journal.key]


def _stretches_of(project: Project, task: str) -> dict[str, list[Event]]:
    """Condensed, by their sessions' keys."""
    with database.reading():
        rows = database.rows("SELECT session, events FROM stretches WHERE project = ? AND task = ?", project.id, task)
        return {session: database.decoded(events) for session, events in rows}


def _rewrite_later(project: Project, session: str, task: str, events: list[Event]) -> None:
    """In a rebuild or an import, a stretch can turn up after those that followed it."""
    began = next(event["at"] for event in events if event["kind"] not in _NO_WORK)
    for key, theirs in _stretches_of(project, task).items():
        if key != session and theirs[-1]["at"] > began:
            _write(project, key, task)


def _update_task(project: Project, task: str, changed: str, *, is_told: bool) -> None:
    """After one of its stretches has changed, whose own note is written already."""
    of_task = "FROM notes WHERE project = ? AND task = ? AND NOT is_aside ORDER BY at DESC"
    notes = database.rows(f"SELECT number, session, attended, at {of_task}", project.id, task)
    leading = store.leading(notes)
    database.execute("DELETE FROM task_files WHERE project = ? AND task = ?", project.id, task)
    if not leading:
        database.execute("DELETE FROM tasks WHERE project = ? AND id = ?", project.id, task)
        return
    for note in [*(each for each in reversed(notes[:_MOST_TOLD]) if is_told and each is not leading), leading]:
        if note["session"] != changed:
            _write(project, note["session"], task, leads=note is leading)
    database.execute("REPLACE INTO tasks VALUES (?, ?, ?, NULL)", project.id, task, leading["session"])
    snapshot = store.of_task(project, task)
    for file in snapshot["work"]["working_files"] if snapshot else ():
        if file["action"] != "reviewed":
            database.execute("REPLACE INTO task_files VALUES (?, ?, ?)", project.id, file["path"], task)


def _write(project: Project, session: str, task: str, *, leads: bool = False, ready: Snapshot | None = None) -> None:
    """A stretch's note, and those that other branches and worktrees get of it."""
    stretches = _stretches_of(project, task)
    own, previous = stretches.pop(session), store.of_stretch(project, session, task)

    def noted(events: Sequence[Event], *, is_last: bool = False) -> Snapshot | None:
        origin = _origin(project, session, events)
        others = _known_to(origin, stretches.values(), math.inf if leads and is_last else events[-1]["at"])
        snapshot = ready if ready and is_last else snapshots.in_project(project, events, others, origin, previous)
        return snapshot and {**snapshot, "task": task}

    identity = "project = ? AND session = ? AND task = ?"
    if not (snapshot := noted(own, is_last=True)):
        database.execute(f"DELETE FROM notes WHERE {identity}", project.id, session, task)
        return
    origin = snapshot["origin"]
    database.execute(f"DELETE FROM notes WHERE {identity} AND NOT is_aside", project.id, session, task)
    left = [end for end in _last_turns(own) if _place(end) != (origin["worktree"], origin["branch"])]
    earlier = (noted([each for each in own if each["at"] <= end["at"] or _closes(each)]) for end in left)
    for aside in (*filter(None, earlier), *worktrees.for_other_branches(project, snapshot, own)):
        _insert(project, aside, aside["origin"], is_aside=True)
    _insert(project, snapshot, origin, is_aside=False)
    for pin in [event for event in own if event["kind"] == "pin"][-1:]:
        worktree, branch = _place(pin)
        there: Origin = {**origin, "worktree": worktree, "branch": branch, "launch": pin["launch"], "attended": True}
        _insert(project, snapshot, {**there, "at": pin["at"]}, is_aside=True)


def _origin(project: Project, session: str, events: Sequence[Event]) -> Origin:
    return origin_of(events, session, worktrees.last_in(events, project.checkout.key))


def _insert(project: Project, snapshot: Snapshot, place: Origin, *, is_aside: bool) -> None:
    work, (label, tokens) = snapshot["work"], build.label(snapshot["work"])
    identity = {"project": project.id, "session": place["session"], "task": snapshot["task"], "is_aside": is_aside}
    identity |= {"worktree": place["worktree"], "branch": place["branch"]}
    columns = {
        **identity,
        **{name: value for name, value in place.items() if name in ("launch", "attended", "began", "at", "ended")},
        "description": work["active_task"]["description"],
        "status": render.status(work),
        "why_open": render.why_open(work),
        "label": label,
        "tokens": tokens,
        "cues": "\n".join(returns.cues_of(work)),
        "snapshot": database.encoded(snapshot),
    }
    database.execute(f"DELETE FROM notes WHERE {' AND '.join(f'{name} IS ?' for name in identity)}", *identity.values())
    database.execute(
        f"INSERT INTO notes ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", *columns.values()
    )


def _known_to(origin: Origin, others: Iterable[list[Event]], until: float) -> list[list[Event]]:
    """What the task's other sessions had done by then, and all that was said by hand. No later script counts."""
    known = []
    for events in others:
        horizon = min(until, origin["at"]) if origin["attended"] and not events[0].get("attended", True) else until
        if kept := [event for event in events if event["at"] <= horizon or event["kind"] in BY_HAND]:
            known.append(kept)
    return known


def _kept(events: list[Event]) -> list[Event]:
    condensed = extract.condense(events)
    places = [*_last_turns(events), *[event for event in events if event["kind"] == "pin"][-1:]]
    return sorted([*condensed, *(event for event in places if event not in condensed)], key=itemgetter("at"))


def _last_turns(events: list[Event]) -> list[Event]:
    """The end of the last turn on each branch."""
    ends = {_place(event): event for event in events if event["kind"] in ("reply", "note") and "branch" in event}
    return sorted(ends.values(), key=itemgetter("at"))[-_MOST_PLACES:]


def _place(event: Event) -> tuple[str, str | None]:
    return event.get("worktree", "main"), event["branch"] or None


def _by_hand(events: list[Event]) -> list[Event]:
    return [event for event in events if event["kind"] in BY_HAND][-1:]


def _closes(event: Event) -> bool:
    return event["kind"] in ("closed", "reopened")
