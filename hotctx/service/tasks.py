"""A project's tasks: listing them, resuming and closing one, and taking in somebody else's."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass

from hotctx import service, worker
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.model import Snapshot, Status, TaskEntry, Work
from hotctx.notes import open_tasks, save, store, tasks
from hotctx.notes.locks import locked
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.store import cues, forgotten, pending, unindexed
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.text import returns
from hotctx.text.strings import DAY, one_line
from hotctx.worker import session, task_recovery

_MAX_LISTED = 10
_TURN_SECONDS = 120  # A turn that has recorded nothing for longer may have been killed.


@dataclass(frozen=True)
class Task:
    id: str
    description: str
    status: Status
    project: str  # Its name.
    branch: str | None
    at: float
    is_open: bool  # Known to be unfinished, where `status` may be a guess.

    def public(self) -> dict[str, str | None]:
        keys = ("id", "description", "status", "project", "branch")
        return {**{key: getattr(self, key) for key in keys}, "updated": log.timestamp(self.at)}


def listed(projects: Iterable[Project]) -> list[Task]:
    """The latest first. One whose name was forgotten is left out."""
    found = [
        Task(e["id"], e["description"], e["status"], project.name, e["branch"], e["at"], e["state"] == returns.OPEN)
        for project in projects
        for e in _entries(project)
        if e["description"] != forgotten.TASK
    ]
    return sorted(found, key=lambda task: task.at, reverse=True)


def current(project: Project) -> Snapshot:
    """The task that a session starting here would get. Its `work` is uncut."""
    if snapshot := service.current(project):
        return snapshot
    raise HotctxError("there is no task here yet")


def get(project: Project, wanted: str) -> Snapshot:
    """The task with this id, or the one that this text names. Its `work` is uncut."""
    entry = _named(project, one_line(wanted))
    if not (snapshot := open_tasks.read(project, entry["id"])):
        with locked(project):
            task_recovery.recover(project)
        snapshot = open_tasks.read(project, entry["id"])
    if not snapshot:
        raise HotctxError(f"the file of task {entry['id']} was damaged, and its journal is gone")
    return snapshot


def resume(project: Project, wanted: str) -> Snapshot:
    service.require_on(project)
    snapshot = get(project, wanted)
    work = snapshot["work"]
    if work["active_task"]["status"] == "done":
        work = {**work, "active_task": {**work["active_task"], "status": "in-progress"}, "status_is_sure": False}
    return adopt(project, work, open_tasks.id_of(snapshot))


def adopt(project: Project, work: Work, task: str | None = None) -> Snapshot:
    """Make checked and masked work the current task here: a new one, or the one with this id."""
    journal = Journal(project, os.urandom(8).hex())
    task = task or open_tasks.new_id(journal.key)
    with locked(project):
        worker.save_pending(project)
        event: Event = {"kind": "task", "task": task, "work": work, "source": "command", **project.checkout.stamp()}
        journal.append([event], lambda: {"session_id": journal.key, "launch": project.subfolder})
        snapshot = session.persist(journal, as_current=True)
        hand_to_running_session(project, task, work)
    assert snapshot
    return snapshot


def hand_to_running_session(project: Project, task: str, work: Work) -> None:
    """Or its next turn would make its own task the current one again. The caller holds persist's lock."""
    if (running := running_session(project)) and not open_tasks.is_on(other := running[0], task):
        fsutil.write_atomic(project.session_path(other.key, layout.RESUMED), task.encode(), durable=False)
        if running[1]["kind"] in ("prompt", "file", "shell") and time.time() - running[1]["at"] < _TURN_SECONDS:
            other.append(
                [{"kind": "task", "task": task, "work": work, "source": "return"}]
            )  # Its agent ran the command.


def close(project: Project, wanted: str = "") -> str:
    """Returns the task's description."""
    service.require_on(project)
    _entries(project)
    snapshot = get(project, wanted) if wanted else current(project)
    task = open_tasks.id_of(snapshot)
    with locked(project):
        stored = open_tasks.read(project, task) or snapshot
        for journal in Journal.all(project):
            is_recent = time.time() - os.path.getmtime(journal.path) < cues.FRESH_SECONDS
            if journal.key == stored["origin"]["session"] or (is_recent and open_tasks.of_session(journal) == task):
                journal.append([{"kind": "closed", "id": task}])
                _close_copy(project, store.own_path(project, journal.key), task)
                unindexed.mark(project.id, journal.key)
        for path in store.slot_paths(project):
            _close_copy(project, path, task, is_slot=True)
        tasks.keep(project, session.closed(stored, project), at_any_rate=True)
    return snapshot["work"]["active_task"]["description"]


def _close_copy(project: Project, path: str, task: str, *, is_slot: bool = False) -> None:
    if (snapshot := store.read(path)) and open_tasks.id_of(snapshot) == task:
        (save.write_slot if is_slot else fsutil.write_json)(path, session.closed(snapshot, project))


def _entries(project: Project) -> list[TaskEntry]:
    """With any unsaved work in them."""
    if os.path.isdir(project.path()) and (pending.has_work(project) or not tasks.is_listed(project)):
        with locked(project):
            worker.save_pending(project)
    return tasks.listed(project)


def _named(project: Project, wanted: str) -> TaskEntry:
    """Of those that fit, an unfinished one goes before a finished one, and one of this branch before another's."""
    if not wanted:
        raise HotctxError("name a task: by some of its text, or by its id in `hotctx tasks`")
    entries, text, wish = _entries(project), wanted.casefold(), returns.Wish(f"back to {wanted}")
    entries = [each for each in entries if each["description"] != forgotten.TASK or each["id"] == text]
    fits = {each["id"]: wish.fit(each["cues"], 0) for each in entries if each["cues"]}
    best = max(fits.values(), default=0)
    found = (
        [each for each in entries if text in (each["id"], each["description"].casefold())]
        or [each for each in entries if text in each["description"].casefold()]
        or [each for each in entries if best and fits.get(each["id"]) == best]
    )
    branch = Branch(project.checkout)
    found = [each for each in found if each["status"] != "done"] or found
    found = [each for each in found if cues.is_here(each, project, branch)] or found
    if not found:
        raise HotctxError("no task matches that. `hotctx tasks` lists them")
    if len(found) > 1:
        lines = [f"{each['id']}  {each['description']}" for each in found[:_MAX_LISTED]]
        raise HotctxError("\n  ".join([f"{len(found)} tasks match. Give one's id:", *lines]))
    return found[0]


def running_session(project: Project) -> tuple[Journal, Event] | None:
    """The session that the user is most likely in, with its last event: of those in this worktree, the last active."""
    journals = sorted(Journal.all(project), key=lambda journal: os.path.getmtime(journal.path), reverse=True)
    for journal in journals:
        if time.time() - os.path.getmtime(journal.path) > DAY:
            break
        header = next((event for event, _ in journal.read()), None)
        hooked = [event for event in journal.last_events() if "delivery" in event]
        is_ours = header and header.get("attended", True) and header.get("worktree") == project.checkout.key
        if is_ours and hooked and hooked[-1]["kind"] != "end":
            return journal, hooked[-1]
    return None
