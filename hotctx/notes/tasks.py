"""Reading a project's tasks. Each stands as the leading one of its notes has left it."""

from __future__ import annotations

from itertools import islice
from typing import Any

from hotctx.events import Event
from hotctx.model import Place, Snapshot, Task
from hotctx.notes import store
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.store import database, forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil
from hotctx.text.strings import DAY

FRESH_SECONDS = 14 * DAY
MAX_SHOWN = 2
_MAX_VERIFIED = 4
_ID_BYTES = 4
_MAX_OPEN = 100
_MAX_LATEST = 150
# CROSS keeps the order of the tables, so that an index of the notes serves both the condition and the limit.
_TASKS = """SELECT id, session, worktree, branch, attended, at, description, status, why_open, label, tokens, cues
    FROM notes CROSS JOIN tasks USING (project, session) WHERE project = ? AND id = task AND NOT is_aside AND {}
    ORDER BY at DESC LIMIT {}"""


def new_id(*seeds: object) -> str:
    return fsutil.digest("\0".join(map(str, seeds)), _ID_BYTES)


def listed(project: Project) -> list[Task]:
    """The latest first, as in every list here."""
    return _select(project, "true")


def get(project: Project, task: str) -> Task | None:
    return next(iter(_select(project, "task = ?", task)), None)


def editing(project: Project, path: str) -> list[Task]:
    return _select(project, "task IN (SELECT task FROM task_files WHERE project = ?1 AND path = ?2)", path)


def left_open(project: Project) -> list[Task]:
    """By what was stated or last observed, however long ago."""
    return _select(project, "why_open IS NOT NULL AND description != ?", forgotten.TASK, limit=_MAX_OPEN)


def within_reach(project: Project) -> list[Task]:
    """Those that a prompt can return to. Neither scripts nor finished work crowd out what a person left open."""
    with database.reading():
        by_people, by_scripts = (_select(project, "attended = ?", each, limit=_MAX_LATEST) for each in (1, 0))
        found = {task["id"]: task for task in (*left_open(project), *by_people, *by_scripts)}
    return [task for task in found.values() if task["status"] != "done"]


def open_here(project: Project, now: float) -> list[Task]:
    fresh = [task for task in left_open(project) if now - task["at"] < FRESH_SECONDS]
    branch = Branch(project.checkout) if fresh else None
    return [task for task in fresh if branch and is_here(task, project, branch)]


def is_here(place: Place, project: Project, branch: Branch) -> bool:
    return branch.has(place) and bool(branch.name or place["worktree"] == project.checkout.key)


def beside(snapshot: Snapshot, project: Project, now: float, *, alone: bool = False) -> Snapshot:
    """The snapshot as git now stands, with the other open tasks of this branch unless it is wanted `alone`."""
    from hotctx.notes import in_git, render  # Most hooks only look tasks up.

    others = [] if alone else [task for task in open_here(project, now) if task["id"] != snapshot["task"]]
    wanted = [task for task in others if task["attended"] or not snapshot["origin"]["attended"]]
    wanted.sort(key=lambda task: task["why_open"] == "uncommitted")  # Small side tasks mustn't crowd out a stated one.
    shown = islice((task for task in wanted[:_MAX_VERIFIED] if is_still_open(task, project)), MAX_SHOWN)
    labels = [(task["label"], task["tokens"]) for task in shown]
    return render.with_also_open(in_git.as_it_stands(snapshot, project), labels)


def is_still_open(task: Task, project: Project) -> bool:
    """The user may have committed since."""
    from hotctx.notes import in_git, render

    snapshot = store.of_task(project, task["id"]) if task["why_open"] == "uncommitted" else None
    return not snapshot or render.why_open(in_git.as_it_stands(snapshot, project)["work"]) is not None


def inheritance(snapshot: Snapshot) -> Event:
    """The event that hands its task to another session."""
    return {"kind": "inherit", "task": snapshot["task"], "session": snapshot["origin"]["session"]}


def of_session(journal: Journal) -> str:
    """The id of the task that a session is on, also where the worker has yet to see that."""
    if task := journal.last_task():
        return task
    saved = database.rows("SELECT task FROM sessions WHERE project = ? AND key = ?", journal.project.id, journal.key)
    return (saved[0]["task"] if saved else None) or new_id(journal.key)


def _select(project: Project, where: str, *parameters: object, limit: int = -1) -> list[Task]:
    rows = database.rows(_TASKS.format(where, limit), project.id, *parameters)
    found: list[Any] = [{**row, "cues": row["cues"].split("\n")} for row in rows]
    return found
