"""A project's tasks: listing them, resuming and closing one, setting its fields, and taking in somebody else's."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from hotctx import capture, service
from hotctx.errors import HotctxError
from hotctx.events import Event, Field
from hotctx.model import Snapshot, Status, Task, Work
from hotctx.notes import in_git, render, store, tasks
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.service import sessions
from hotctx.store import database, forgotten, marks
from hotctx.store.forgotten import Forgotten
from hotctx.system import log
from hotctx.text import terms
from hotctx.text.strings import one_line

_MAX_LISTED = 10

_READ_AGAIN = 5  # Of so many of the latest tasks, git is asked whether they have been pushed since.


@dataclass(frozen=True)
class Listed:
    id: str
    description: str
    status: Status | None  # Only if it was stated.
    observed: str | None
    why_open: str | None  # None if it isn't, and empty if that was stated.
    project: str  # Its name.
    branch: str | None
    at: float

    def public(self) -> dict[str, object]:
        keys = ("id", "description", "status", "project", "branch", "observed")
        is_open = {"open": self.why_open is not None, "reason": self.why_open or None}
        return {**{key: getattr(self, key) for key in keys}, "updated": log.timestamp(self.at), **is_open}


def listed(projects: Iterable[Project], *, only_open: bool = False) -> list[Listed]:
    """Of all worktrees, the latest first. One whose name was forgotten is left out."""
    found = []
    for project in projects:
        found += service.read(project, partial(_of_project, project, only_open=only_open))
    return sorted((each for each in found if each.why_open is not None or not only_open), key=lambda each: -each.at)


def current(project: Project) -> Snapshot:
    """The task of the session that the command runs inside, or else the one that a session starting here would get."""
    if snapshot := service.meant(project):
        return snapshot
    raise HotctxError("there is no task here yet")


def get(project: Project, wanted: str) -> Snapshot:
    """The task with this id, or the one that this text names. Its `work` is uncut."""
    service.catch_up(project)
    snapshot = store.of_task(project, _named(project, one_line(wanted))["id"])
    assert snapshot
    return snapshot


def home_of(project: Project, wanted: str) -> Project:
    """An id works from any folder, also that of a task whose own folder is gone."""
    service.catch_up(project)
    homes = [home for (home,) in database.rows("SELECT project FROM tasks WHERE id = ?", one_line(wanted).casefold())]
    return next(each for each in Project.all() if each.id == homes[0]) if homes and project.id not in homes else project


def resume(project: Project, wanted: str) -> None:
    service.require_on(project)
    _take_up(project, get(project, wanted)["task"], [])


def adopt(project: Project, work: Work, task: str, events: Iterable[Event] = ()) -> Snapshot:
    """Make checked and masked work the current task here. What was added here to an earlier version of it stays."""
    service.catch_up(project)
    _take_up(project, task, [{"kind": "note", "id": task, "work": work, **project.checkout.stamp()}, *events])
    return current(project)


def close(project: Project, wanted: str = "") -> str:
    """Returns the task's description."""
    project = home_of(project, wanted)
    service.require_on(project)
    snapshot = get(project, wanted) if wanted else current(project)
    sessions.state(project, snapshot, {"kind": "closed"})
    service.catch_up(project)
    return snapshot["work"]["active_task"]["description"]


def set_field(project: Project, field: Field, text: str) -> None:
    """On the current task. A name given after that was closed begins the next one."""
    snapshot = service.meant(project)
    event: Event = {"kind": "set", "field": field, "text": capture.line(text), **project.checkout.stamp()}
    if field != "unblock":
        Forgotten(project).lift(text)
    if snapshot and not (field == "task" and render.status(snapshot["work"]) == "done"):
        sessions.state(project, snapshot, event)
    elif not snapshot and (inside := sessions.calling(project)):
        sessions.tell(inside, [event])
    else:
        sessions.begin(project, tasks.new_id(os.urandom(8)), [event])
    service.catch_up(project)


def _take_up(project: Project, task: str, events: list[Event]) -> None:
    known = tasks.get(project, task)
    reopened: list[Event] = [{"kind": "reopened", "id": task}] if known and known["status"] == "done" else []
    sessions.begin(project, task, [*reopened, *events])
    service.catch_up(project)


def _of_project(project: Project, *, only_open: bool) -> list[Listed]:
    stored = tasks.left_open(project) if only_open else tasks.listed(project)
    named = (task for task in stored if task["description"] != forgotten.TASK)
    return [_as_it_stands(project, task, is_recent=place < _READ_AGAIN) for place, task in enumerate(named)]


def _as_it_stands(project: Project, task: Task, *, is_recent: bool) -> Listed:
    """What was only observed keeps a task open for two weeks."""
    snapshot = store.of_task(project, task["id"])
    assert snapshot
    work = in_git.as_it_stands(snapshot, project, at_any_cost=is_recent)["work"]
    why_open = render.why_open(work)
    if why_open and time.time() - task["at"] > tasks.FRESH_SECONDS:
        why_open = None
    place = project.name, task["branch"], task["at"]
    return Listed(task["id"], task["description"], task["status"], render.observed(work), why_open, *place)


def _named(project: Project, wanted: str) -> Task:
    """Its name must hold all the words. An unfinished one goes before a finished one, and this branch's first."""
    if not wanted:
        raise HotctxError("name a task: by some of its words, or by its id in `hotctx tasks`")
    text, words = wanted.casefold(), terms.telling(wanted)
    among = [each for each in tasks.listed(project) if each["description"] != forgotten.TASK or each["id"] == text]
    phrase = marks.Marks(marks.of_phrase(wanted))
    found = (
        [each for each in among if text in (each["id"], each["description"].casefold())]
        or [each for each in among if phrase.on_item(each["description"])]
        or [each for each in among if words and words <= terms.telling(each["description"])]
    )
    branch = Branch(project.checkout)
    found = [each for each in found if each["status"] != "done"] or found
    found = [each for each in found if tasks.is_here(each, project, branch)] or found
    if not found:
        raise HotctxError("no task matches that. `hotctx tasks` lists them")
    if len(found) > 1:
        lines = [f"{each['id']}  {each['description']}" for each in found[:_MAX_LISTED]]
        raise HotctxError("\n  ".join([f"{len(found)} tasks match. Give one's id:", *lines]))
    return found[0]
