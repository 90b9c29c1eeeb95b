"""When a conversation gets a task's brief unasked. It gets each once, until it is compacted."""

import re
import time

from hotctx.model import Task
from hotctx.notes import store, tasks
from hotctx.notes.brief import frame, stored
from hotctx.store import database, progress, unsaved
from hotctx.store.given import Given
from hotctx.store.journal import Journal
from hotctx.text.strings import shorten

_NOTHING = "", ""
_MOST_BY_FILES = 2  # An agent that reads widely would otherwise get every open task.
_SHARED_BY = 4  # Tasks. A file that so many have edited, and half of all, says nothing of any one.
_ANY_TASKS_FILE = (
    r"(?i)(?:^|/)(?:(?:readme|changelog|changes|history|contributing|claude|agents|gemini|todo)(?:\.(?:md|rst|txt))?"
    r"|(?:package|composer|deno|[jt]sconfig[\w.]*)\.json|[^/]*[.-]lock(?:b|\.json|\.yaml)?|go\.(?:mod|sum)|pom\.xml"
    r"|(?:pyproject|cargo)\.toml|setup\.(?:py|cfg)|requirements[^/]*\.txt|build\.gradle(?:\.kts)?|(?:gem|make|pip)file"
    r"|\.gitignore|\.env\.example|version)$"
)


def at_files(journal: Journal, paths: list[str]) -> tuple[str, str]:
    """If the latest task or an open one edited one of them."""
    given = Given(journal)
    for path in paths:
        for task in _editing(journal, path):
            if given.count("brief by file") < _MOST_BY_FILES and not given.has("brief", task["id"]):
                given.take("brief by file", task["id"])
                return give(journal, task["id"], frame.OF_FILE)
    return _NOTHING


def after_compaction(journal: Journal) -> tuple[str, str]:
    Given(journal).take("request", "first")
    return give(journal, own["task"]) if (own := store.own(journal)) else _NOTHING


def on_resuming(journal: Journal) -> tuple[str, str]:
    """The conversation has its own history, and lacks only what other sessions have done for its task since."""
    given, task = Given(journal), tasks.get(journal.project, tasks.of_session(journal))
    given.take("request", "first")
    if task and store.own(journal) and task["session"] != journal.key:
        return give(journal, task["id"], frame.CARRIED_ON, version=str(task["at"]))
    if task:
        given.take("brief", task["id"])
    return _NOTHING


def give(journal: Journal, task: str, heading: str = frame.OF_TASK, *, version: str = "") -> tuple[str, str]:
    """Unless the conversation has had it, or with a `version`, has had that one."""
    project, given = journal.project, Given(journal)
    brief = stored.of_task(project, task)
    if brief is None and heading != frame.OF_FILE:  # The worker writes that of the session's own task.
        progress.note_change(project)
        brief = stored.of_task(project, task) if unsaved.wait_for_worker(project) else None
    snapshot = store.of_task(project, task)
    if (
        not (brief and brief["text"] and snapshot)
        or unsaved.is_partial(project)
        or not given.take("brief", task + version)
    ):
        return _NOTHING
    given.take("brief", task)
    for key in stored.sessions(project, task):
        given.take("session", key)
    notice = (
        f"hotctx: Gave the agent the brief of this task: {shorten(snapshot['work']['active_task']['description'], 100)}"
    )
    return frame.given(brief, stored.observe(project, snapshot, brief), heading), notice


def is_by_others(journal: Journal, task: str) -> bool:
    return any(key != journal.key for key in stored.sessions(journal.project, task))


def _editing(journal: Journal, path: str) -> list[Task]:
    project = journal.project
    with database.reading():
        found = tasks.editing(project, path)
        if not found or re.search(_ANY_TASKS_FILE, path):
            return []
        ((total,),) = database.rows("SELECT count(DISTINCT task) FROM task_files WHERE project = ?", project.id)
        if len(found) >= max(_SHARED_BY, total / 2):
            return []
        from hotctx.notes import choose

        latest = choose.task_before(journal)
        is_due = (task for task in found if task["id"] == latest or _is_open(task))
        return [task for task in is_due if is_by_others(journal, task["id"])][:1]


def _is_open(task: Task) -> bool:
    return task["why_open"] is not None and time.time() - task["at"] < tasks.FRESH_SECONDS
