"""Reading a project's tasks. Each is stored as the snapshot with which it was last left."""

from __future__ import annotations

from hotctx.events import Event
from hotctx.model import Labelled, Snapshot
from hotctx.notes import render, store
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.store import cues
from hotctx.store.cues import new_id as new_id
from hotctx.store.journal import Journal
from hotctx.system import layout

MAX_SHOWN = 2


def path(project: Project, task: str) -> str:
    return project.path(layout.TASKS, task + layout.TASK)


def read(project: Project, task: str) -> Snapshot | None:
    return store.read(path(project, task))


def id_of(snapshot: Snapshot) -> str:
    """A snapshot of the first release, or from another machine, has none, and is known by its branch and name."""
    return snapshot.get("task") or new_id(snapshot["origin"]["branch"], snapshot["work"]["active_task"]["description"])


def inheritance(snapshot: Snapshot) -> Event:
    """The event that hands it to another session."""
    session = snapshot["origin"]["session"]
    return {"kind": "inherit", "work": snapshot["work"], "session": session, "task": id_of(snapshot)}


def of_session(journal: Journal) -> str:
    """The id of the task that a session is on."""
    if task := cues.last_named(journal):
        return task
    own = store.own(journal.project, journal.key)
    return id_of(own) if own else new_id(journal.key)


def is_on(journal: Journal, task: str) -> bool:
    """Whether a session is on this task, and hasn't had it closed since it took it up."""
    marks = [event["kind"] for event in journal.last_events() if event["kind"] == "task" or event.get("id") == task]
    return of_session(journal) == task and marks[-1:] != ["closed"]


def beside(snapshot: Snapshot, project: Project, now: float) -> Snapshot:
    """The snapshot, with the other open tasks of this branch. It is cut to leave them room."""
    listed: list[Labelled] = cues.read(project, layout.OPEN_TASKS)
    task, is_attended = id_of(snapshot), snapshot["origin"]["attended"]
    others = [
        each
        for each in listed
        if each["id"] != task and now - each["at"] < cues.FRESH_SECONDS and (each["attended"] or not is_attended)
    ]
    branch = Branch(project.checkout) if others else None
    shown = [each for each in others if branch and cues.is_here(each, project, branch)][:MAX_SHOWN]
    return render.with_also_open(snapshot, [(each["label"], each["tokens"]) for each in shown])
