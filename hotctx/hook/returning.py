"""A prompt that carries a task on or returns to one. On a return the session gets its snapshot too, and takes it up."""

from __future__ import annotations

import os
import re
import time

from hotctx.hook import briefs
from hotctx.model import Task
from hotctx.notes import returns, store, tasks
from hotctx.notes.brief import stored
from hotctx.store import database, side
from hotctx.store.given import Given
from hotctx.store.journal import Journal
from hotctx.system import layout, log
from hotctx.text import prompts, terms, wording
from hotctx.text.returns import stance as stance_of
from hotctx.text.strings import DAY

_GREETING = r"(?i)(?:hi|hello|hey|yo|(?:good )?(?:morning|afternoon|evening))(?: there| again)?\W*"


def at_prompt(journal: Journal, prose: str, *, is_attended: bool) -> tuple[str, str, int]:
    """The texts for the model and for the user, and at most how many tokens the snapshot in the first has."""
    try:
        project, resumed = journal.project, _resumed_by_command(journal) if prose else None
        with database.reading():
            current, among = tasks.of_session(journal), tasks.within_reach(project)
        named = returns.returned_to(project, among, prose, time.time(), resumed or current, is_attended=is_attended)
        if task := named or resumed:
            return _bring(journal, task, "return" if named else "")
        return *carried_on(journal, prose), 0
    except Exception as error:
        log.error("tasks", error)
    return "", "", 0


def carried_on(journal: Journal, prompt: str) -> tuple[str, str]:
    """The brief, if it carries on the task that the session was handed. The texts for the model and for the user."""
    given, handed = Given(journal), tasks.of_session(journal)
    if not prompt or given.has("brief", handed) or not briefs.is_by_others(journal, handed):
        return "", ""
    task = tasks.get(journal.project, handed)
    if not task or _leaves_it_open(prompt):
        return "", ""
    brief = stored.of_task(journal.project, handed)
    *named, told = task["cues"]
    stance = stance_of(prompt, [*named, f"{told}{' '.join(brief['terms'] if brief else ())} "])
    # Once the conversation has a subject of its own, "go on" means that.
    is_first = given.take("request", "first")
    carries_on = stance == "carries on" and is_first and not _has_moved_on(task, prompt)
    return briefs.give(journal, handed) if stance == "same subject" or carries_on else ("", "")


def _has_moved_on(task: Task, prompt: str) -> bool:
    """Weeks later, an errand in words of its own, such as "reply to the review", is hardly about that task."""
    is_old = time.time() - task["at"] > tasks.FRESH_SECONDS
    return is_old and bool(terms.telling(prompt[:1000])) and not wording.continues(prompt)


def _leaves_it_open(prompt: str) -> bool:
    """A greeting, a standing rule or a command to the client doesn't yet tell what the conversation is for."""
    if prompts.is_command(prompt):
        return not prompts.is_request(prompt)
    return prompts.kind_of(prompt) in ("rules", "machine") or bool(re.fullmatch(_GREETING, prompt))


def _resumed_by_command(journal: Journal) -> str | None:
    if "resumed" not in side.read(journal):
        return None
    with side.changing(journal) as state:
        task, at = state.pop("resumed", ("", 0))
    return task if time.time() - at < DAY else None


def _bring(journal: Journal, task: str, source: str) -> tuple[str, str, int]:
    from hotctx.notes import in_git, render  # Few prompts return to a task.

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
