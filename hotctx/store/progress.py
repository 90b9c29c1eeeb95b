"""Whether a project's journals hold work that the database lacks, and starting the worker that catches up.

The worker compares each journal's size with its cursor. That is too slow for a hook, so whoever journals work also
adds a byte to one file of the project. The database holds the size that this file had when the worker began.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress

from hotctx.project.identity import Project
from hotctx.store import database, forgotten
from hotctx.system import fsutil, layout, processes

WAIT_SECONDS = 4
_POLL_SECONDS = 0.005


def note_change(project: Project) -> None:
    with open(project.path(layout.CHANGES), "ab", buffering=0, opener=fsutil.open_private) as file:
        file.write(b".")


def changes(project: Project) -> int:
    try:
        return os.path.getsize(project.path(layout.CHANGES))
    except (FileNotFoundError, NotADirectoryError):
        return 0


def is_behind(project: Project) -> bool:
    """Also when the database is lost, or a `forget` was killed."""
    saved = _saved(project)
    return os.path.isdir(project.path()) if saved is None else saved != changes(project)


def is_forgetting(project: Project) -> bool:
    """Whether its notes may hold something forgotten."""
    rows = database.rows("SELECT scrubbed FROM projects WHERE id = ?", project.id)
    return any(scrubbed != forgotten.count(project) for (scrubbed,) in rows)


def start_worker(project: Project, session: str = "") -> Callable[[], bool]:
    """Returns a test of whether it has failed. `session` is the key of one whose model's note may be due."""
    return processes.start_detached(layout.python_module("hotctx.worker", project.launch, session))


def wait_for_worker(project: Project) -> bool:
    """Have what is unsaved by now saved. False if that failed, or takes more than a few seconds."""
    if not is_behind(project):
        return True
    wanted, deadline = changes(project), time.monotonic() + WAIT_SECONDS
    has_failed = start_worker(project)
    while not has_failed() and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        if (saved := _saved(project)) is not None and wanted <= saved <= changes(project):
            return True
    return False


def _saved(project: Project) -> int | None:
    with suppress(database.LostError):
        for row in database.rows("SELECT changes, scrubbed FROM projects WHERE id = ?", project.id):
            return row["changes"] if row["scrubbed"] == forgotten.count(project) else None
    return None
