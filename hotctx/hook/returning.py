"""A prompt that carries a task on or returns to one. On a return the session gets its snapshot too, and takes it up."""

from __future__ import annotations

import os
import time

from hotctx.hook import briefs
from hotctx.notes import in_git, render, returns, store, tasks
from hotctx.store import database, side
from hotctx.store.journal import Journal
from hotctx.system import layout, log
from hotctx.text.strings import DAY


def at_prompt(journal: Journal, prose: str, *, is_attended: bool) -> tuple[str, str, int]:
    """The texts for the model and for the user, and at most how many tokens the snapshot in the first has."""
    try:
        project, resumed = journal.project, _resumed_by_command(journal) if prose else None
        with database.reading():
            current, among = tasks.of_session(journal), tasks.within_reach(project)
        named = returns.returned_to(project, among, prose, time.time(), resumed or current, is_attended=is_attended)
        if task := named or resumed:
            return _bring(journal, task, "return" if named else "")
        return *briefs.at_prompt(journal, prose), 0
    except Exception as error:
        log.error("tasks", error)
    return "", "", 0


def _resumed_by_command(journal: Journal) -> str | None:
    if "resumed" not in side.read(journal):
        return None
    with side.changing(journal) as state:
        task, at = state.pop("resumed", ("", 0))
    return task if time.time() - at < DAY else None


def _bring(journal: Journal, task: str, source: str) -> tuple[str, str, int]:
    project = journal.project
    if not (snapshot := store.of_task(project, task)):
        return "", "", 0
    journal.append([{"kind": "task", "task": task, "source": source}])
    if os.path.exists(layout.facts()):
        from hotctx.facts import in_context

        in_context.add(journal, in_context.keys_in(snapshot))
    snapshot = in_git.as_it_stands(snapshot, project)
    context, tokens = render.for_return(snapshot, render.changes_since(snapshot, project.checkout), time.time())
    brief, _ = briefs.give(journal, task)
    notice = f"Back to this task{', and gave the agent its brief' if brief else ''}"
    description = snapshot["hot_cache"]["active_task"]["description"]
    return "\n\n".join(filter(None, (context, brief))), f"hotctx: {notice}: {description}", tokens
