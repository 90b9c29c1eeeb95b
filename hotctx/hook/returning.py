"""A prompt that returns to an earlier task: the session gets its snapshot, and carries it on."""

from __future__ import annotations

import os
import time

from hotctx.store import cues
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.text.strings import DAY


def at_prompt(journal: Journal, prose: str, *, is_attended: bool) -> tuple[str, str, int]:
    """The texts for the model and for the user, and at most how many tokens the first has."""
    try:
        resumed = _resumed_by_command(journal) if prose else None
        if not resumed and cues.has_no_other(journal):
            return "", "", 0
        fits = cues.fits(journal.project, prose, time.time(), is_attended=is_attended)
        # Spares most prompts the loading of snapshots: without a task that fits best, there is no return.
        if resumed or (fits and cues.returned_to(fits, cues.last_named(journal) or "")):
            return _bring(journal, fits, resumed)
    except Exception as error:
        log.error("tasks", error)
    return "", "", 0


def _resumed_by_command(journal: Journal) -> str | None:
    path = journal.project.session_path(journal.key, layout.RESUMED)
    if not os.path.exists(path):
        return None
    task, is_fresh = fsutil.read_bytes(path) or b"", time.time() - os.path.getmtime(path) < DAY
    fsutil.remove(path)
    return task.decode() if is_fresh else None


def _bring(journal: Journal, fits: dict[str, int], resumed: str | None) -> tuple[str, str, int]:
    from hotctx.notes import open_tasks, render

    project, current = journal.project, open_tasks.of_session(journal)
    named = cues.returned_to(fits, resumed or current)
    task = named or resumed
    snapshot = open_tasks.read(project, task) if task else None
    if not (task and snapshot):
        return "", "", 0
    if not open_tasks.is_on(journal, task):
        journal.append([{"kind": "task", "task": task, "work": snapshot["work"], "source": "return" if named else ""}])
    if os.path.exists(layout.facts()):
        from hotctx.facts import in_context

        in_context.add(journal, in_context.keys_in(snapshot))
    context, tokens = render.for_return(snapshot, render.changes_since(snapshot, project.checkout), time.time())
    return context, f"hotctx: Back to this task: {snapshot['hot_cache']['active_task']['description']}", tokens
