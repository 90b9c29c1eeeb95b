"""Which of a project's tasks a prompt returns to."""

from __future__ import annotations

from collections.abc import Sequence

from hotctx.model import Task
from hotctx.notes import tasks
from hotctx.project.branch import Branch
from hotctx.project.identity import Project
from hotctx.text import returns


def returned_to(
    project: Project, among: Sequence[Task], prompt: str, at: float, current: str, *, is_attended: bool
) -> str | None:
    """The task of this branch that the prompt takes its session to, if that is clear and not its `current` one."""
    if all(task["id"] == current for task in among) or not (wish := returns.Wish(prompt)):
        return None
    fitting = [
        (task, fit)
        for task in among
        if task["at"] <= at
        and (wish.is_explicit or (at - task["at"] < tasks.FRESH_SECONDS and task["attended"] == is_attended))
        and (fit := wish.fit(task["cues"], returns.UNFINISHED if task["why_open"] is None else returns.OPEN))
    ]
    branch = Branch(project.checkout) if fitting else None
    best = returns.likeliest(
        {task["id"]: fit for task, fit in fitting if branch and tasks.is_here(task, project, branch)}
    )
    return None if best == current else best
