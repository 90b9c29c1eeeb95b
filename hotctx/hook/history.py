"""The hooks' way to the history. Most of their runs have no use for recall, so it is loaded late."""

import os
from contextlib import suppress

from hotctx.errors import HotctxError
from hotctx.history import commits
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.store.config import Settings
from hotctx.store.journal import Journal
from hotctx.system import layout, processes


def at_start(project: Project) -> None:
    """Have what was pulled or committed since the last session indexed, without waiting for it."""
    with suppress(OSError, HotctxError):  # The start itself has logged what is wrong with the database.
        if layout.WITHOUT_LIBRARIES not in os.environ and (
            commits.has_moved(project) or commits.is_unfinished(project)
        ):
            processes.start_detached(layout.python_module("hotctx.worker", project.launch, "--commits"))


def at_prompt(journal: Journal, settings: Settings, prompt: str) -> tuple[str, str]:
    """The texts for the model and for the user."""
    if not (prompt and _is_on(settings)):
        return "", ""
    from hotctx.hook import past

    return past.at_prompt(journal, prompt)


def at_files(journal: Journal, settings: Settings, paths: list[str]) -> tuple[str, str]:
    if not _is_on(settings):
        return "", ""
    from hotctx.hook import past

    return past.at_files(journal, paths)


def _is_on(settings: Settings) -> bool:
    return settings["recall"] and os.path.exists(database.path())
