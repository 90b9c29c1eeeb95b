"""Writing the briefs that hooks may have to give. They are counted here, since a hook has no tokenizer."""

import time

from hotctx.model import Brief
from hotctx.notes import store, tasks
from hotctx.notes.brief import choose
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.system import log
from hotctx.worker.record import events_of_task

_LATEST, _MOST_OPEN = 3, 20


def update(project: Project, wanted: list[str]) -> None:
    """Of the `wanted` tasks, the latest and the open ones. A change to a task discards its brief.

    After an import or a rebuild, any other gets one when a session next takes it up.
    """
    latest = database.rows(
        "SELECT task FROM notes WHERE project = ? AND NOT is_aside ORDER BY at DESC LIMIT ?", project.id, _LATEST
    )
    fresh = [task["id"] for task in tasks.left_open(project) if time.time() - task["at"] < tasks.FRESH_SECONDS]
    for task in dict.fromkeys([*wanted, *(task for (task,) in latest), *fresh[:_MOST_OPEN]]):
        if database.rows("SELECT 1 FROM tasks WHERE project = ? AND id = ? AND brief ISNULL", project.id, task):
            try:
                column = database.encoded(of_task(project, task))
            except Exception as error:  # The notes are saved all the same.
                log.error("brief", error)
            else:
                database.execute("UPDATE tasks SET brief = ? WHERE project = ? AND id = ?", column, project.id, task)


def of_task(project: Project, task: str) -> Brief:
    snapshot = store.of_task(project, task)
    assert snapshot
    return choose.brief(events_of_task(project, task), snapshot["work"], task)
