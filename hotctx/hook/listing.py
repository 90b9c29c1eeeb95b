"""The tasks of a period, or the open ones, for a prompt that asks for them."""

import time

from hotctx.history import periods, recall_count, recalled
from hotctx.model import Task
from hotctx.notes import tasks
from hotctx.project.identity import Project
from hotctx.store.journal import Journal
from hotctx.text import past


def answer(journal: Journal, question: past.Question) -> tuple[str, str]:
    project, now = journal.project, time.time()
    if question.about == "period":
        worked = periods.tasks(project.id, journal.key, question.text, now)
        listed = [recalled.Listed.of(each, each["status"] or "") for each in worked]
    else:
        listed = [
            recalled.Listed.of(task, _standing(task)) for task in tasks.left_open(project) if _is_open(task, project)
        ]
    if not listed:
        return "", ""
    recall_count.add(project, "questions")
    return recalled.tasks(listed, "hotctx log" if question.about == "period" else "hotctx tasks --open")


def _is_open(task: Task, project: Project) -> bool:
    has_lapsed = task["why_open"] and time.time() - task["at"] > tasks.FRESH_SECONDS
    return not has_lapsed and tasks.is_still_open(task, project)


def _standing(task: Task) -> str:
    return ", ".join(filter(None, (task["branch"], task["why_open"] or task["status"])))
