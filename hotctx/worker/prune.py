"""With `retention_days` set, an old journal gives way to its notes. It keeps those, so a rebuild has them too."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hotctx.errors import NewerFormatError
from hotctx.events import Event
from hotctx.history import page_file
from hotctx.notes import store
from hotctx.notes.origin import as_events
from hotctx.project.identity import Project
from hotctx.store import config, database, locks, progress
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout
from hotctx.text.strings import DAY
from hotctx.worker import saving, scrubbing
from hotctx.worker.record import Record


def old_journals() -> None:
    """In every project, since one that is no longer worked on has no worker of its own."""
    days = {
        each: config.load_by_id(each)["retention_days"] for each in fsutil.list_folder(layout.state(layout.PROJECTS))
    }
    for project in Project.all() if any(days.values()) else ():
        oldest = time.time() - days.get(project.id, 0) * DAY
        if days.get(project.id) and (progress.is_behind(project) or _older(project, oldest)):
            with locks.of_project(project):
                saving.catch_up(project)
                _prune(project, oldest)


def _prune(project: Project, oldest: float) -> None:
    if journals := _older(project, oldest):
        for journal in journals:
            with suppress(NewerFormatError):
                _leave_notes(journal, oldest)
        saving.catch_up(project)
        scrubbing.wipe_traces()
        page_file.discard()


def _older(project: Project, oldest: float) -> list[Journal]:
    found = []
    for (key,) in database.rows("SELECT key FROM sessions WHERE project = ? AND written IS NOT NULL", project.id):
        with suppress(FileNotFoundError):
            if os.path.getmtime((journal := Journal(project, key)).path) < oldest:
                found.append(journal)
    return found


def _leave_notes(journal: Journal, oldest: float) -> None:
    kept = list(_notes(Record(journal)))
    scrubbing.reread(journal)
    journal.rewrite(lambda events: kept if os.path.getmtime(journal.path) < oldest else events)  # It may be resumed.
    for path in Path(journal.project.path(layout.SESSIONS)).glob(f"{journal.key}.*"):
        path.unlink(missing_ok=True)


def _notes(record: Record) -> Iterator[Event]:
    journal, lasting = record.journal, ("closed", "reopened", "pin", "forgotten")
    found = [event for event in record.events if event["kind"] in lasting]
    for snapshot in store.of_session(journal):
        found += as_events(
            snapshot["task"], snapshot["work"], snapshot["origin"], snapshot["hot_cache"]["session_cost"]
        )
    yield from (event for event in record.events if event["kind"] == "session")
    yield from sorted(found, key=lambda event: event["at"])
