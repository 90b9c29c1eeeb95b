"""Noting that a project's journals hold new work, and starting the worker that saves it.

The worker compares each journal's size with its cursor. That is too slow for a hook, so whoever journals work also
adds a byte to one file of the project. The database holds the size that this file had when the worker began.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from hotctx.project.identity import Project
from hotctx.system import fsutil, layout, processes


def note_change(project: Project) -> None:
    with open(project.path(layout.CHANGES), "ab", buffering=0, opener=fsutil.open_private) as file:
        file.write(b".")


def changes(project: Project) -> int:
    try:
        return os.path.getsize(project.path(layout.CHANGES))
    except (FileNotFoundError, NotADirectoryError):
        return 0


def start_worker(project: Project, session: str = "") -> Callable[[], bool]:
    """Returns a test of whether it has failed. `session` is the key of one whose model's note may be due."""
    return processes.start_detached(layout.python_module("hotctx.worker", project.launch, session))
