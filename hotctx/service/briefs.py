"""The brief of a task or of a session, when it is asked for. What makes one takes long to import, so that waits."""

from typing import NamedTuple

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.model import Brief, Snapshot
from hotctx.notes import store
from hotctx.notes.brief import frame, stored
from hotctx.project.identity import Project
from hotctx.service import tasks
from hotctx.store import database
from hotctx.store.journal import Journal
from hotctx.text.strings import one_line

_SHORTEST_ID = 6
_MAX_LISTED = 10


class Found(NamedTuple):
    brief: str
    description: str
    task_id: str  # Of a session, the last one that it worked on.
    session_id: str  # Of a task, the last one that worked on it.


def find(project: Project, wanted: str = "", *, full: bool = False) -> Found:
    """The current task's, or that of the task with these words or this id, or of the session whose id begins so."""
    service.require_on(project)
    wanted = one_line(wanted)
    if not wanted:
        return of_task(project, tasks.current(project)["task"], full=full)
    if journal := _session(project, wanted):
        return of_session(journal, full=full)
    home = tasks.home_of(project, wanted)
    service.require_on(home)
    return of_task(home, tasks.get(home, wanted)["task"], full=full)


def of_task(project: Project, task: str, *, full: bool = False) -> Found:
    if not (snapshot := store.of_task(project, task)):
        raise HotctxError("no task has that id. `hotctx tasks` lists them")
    if not full and (brief := stored.of_task(project, task)):
        return _found(project, snapshot, brief, frame.OF_TASK)
    from hotctx.worker.record import events_of_task

    return _made(project, snapshot, events_of_task(project, task), frame.OF_TASK, task, full)


def of_session(journal: Journal, *, full: bool = False) -> Found:
    """Over all the tasks that it worked on."""
    project, notes = journal.project, store.of_session(journal)
    if not notes:
        raise HotctxError("that session has no request and no edit, so it has no brief")
    snapshot = notes[-1]
    is_the_task = all(stored.sessions(project, note["task"]) == [journal.key] for note in notes)
    if len(notes) == 1 and is_the_task and not full and (brief := stored.of_task(project, snapshot["task"])):
        return _found(project, snapshot, brief, frame.OF_SESSION)
    from hotctx.worker.record import Record

    return _made(project, snapshot, Record(journal).events, frame.OF_SESSION, snapshot["origin"]["session_id"], full)


def _made(project: Project, snapshot: Snapshot, events: list[Event], heading: str, name: str, full: bool) -> Found:
    from hotctx.notes.brief import choose

    brief = choose.uncut(events, snapshot["work"]) if full else choose.brief(events, snapshot["work"], name)
    return _found(project, snapshot, brief, heading)


def _found(project: Project, snapshot: Snapshot, brief: Brief, heading: str) -> Found:
    origin = snapshot["origin"]
    text = frame.given(brief, stored.observe(project, snapshot, brief), heading)
    return Found(text, snapshot["work"]["active_task"]["description"], snapshot["task"], origin["session_id"])


def _session(project: Project, start: str) -> Journal | None:
    """This project's go before those of others."""
    service.catch_up(project)
    query = """SELECT project, key, session_id FROM sessions WHERE substr(session_id, 1, length(?1)) = ?1
        AND agent != '' AND (length(?1) >= ?2 OR session_id = ?1) ORDER BY number DESC"""
    found = database.rows(query, start, _SHORTEST_ID)
    found = [row for row in found if row["project"] == project.id] or found
    found = [row for row in found if row["session_id"] == start][:1] or found
    if len(found) > 1:
        lines = [row["session_id"] for row in found[:_MAX_LISTED]]
        raise HotctxError("\n  ".join([f"{len(found)} sessions' ids begin so. Give more of one:", *lines]))
    for row in found:
        home = (
            project
            if row["project"] == project.id
            else next(each for each in Project.all() if each.id == row["project"])
        )
        service.require_on(home)
        service.catch_up(home)
        return Journal(home, row["key"])
    return None
