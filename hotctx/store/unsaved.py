"""Whether the database lacks work that a project's journals hold, and waiting until it has that. See `progress`."""

import os
import time
from contextlib import suppress

from hotctx.project.identity import Project
from hotctx.store import database, forgotten, progress
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout

WAIT_SECONDS = 4
_POLL_SECONDS = 0.005


def is_behind(project: Project) -> bool:
    """Also when the database is lost, or a `forget` was killed."""
    saved = _saved(project)
    return os.path.isdir(project.path()) if saved is None else saved != progress.changes(project)


def is_partial(project: Project) -> bool:
    """Whether its notes are being built anew or scrubbed. The latest one there may then be long out of date."""
    return _saved(project) is None


def is_forgetting(project: Project) -> bool:
    """Whether its notes and its index may hold something forgotten."""
    rows = database.rows("SELECT scrubbed FROM projects WHERE id = ?", project.id)
    return any(scrubbed != forgotten.count(project.id) for (scrubbed,) in rows)


def is_first(journal: Journal) -> bool:
    """Whether the project has nothing but this session's start, so that there is nothing to wait for."""
    project = journal.project
    is_bare = {layout.JOURNALS, layout.SESSIONS}.issuperset(fsutil.list_folder(project.path()))
    return is_bare and all(each.key == journal.key for each in Journal.all(project))


def wait_for_worker(project: Project) -> bool:
    """Have what is unsaved by now saved. False if that failed, or takes more than a few seconds."""
    if not is_behind(project):
        return True
    wanted, deadline = progress.changes(project), time.monotonic() + WAIT_SECONDS
    has_failed = progress.start_worker(project)
    while not has_failed() and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        if (saved := _saved(project)) is not None and wanted <= saved <= progress.changes(project):
            return True
    return False


def _saved(project: Project) -> int | None:
    with suppress(database.LostError):
        for row in database.rows("SELECT changes, scrubbed FROM projects WHERE id = ?", project.id):
            return row["changes"] if row["scrubbed"] == forgotten.count(project.id) else None
    return None
