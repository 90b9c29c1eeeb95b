"""With `retention_days` set, an old journal gives way to its notes. It keeps those, so a rebuild has them too."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hotctx import extract
from hotctx.errors import NewerFormatError
from hotctx.events import Event
from hotctx.history import page_file
from hotctx.notes import render, store, unsaving
from hotctx.notes.origin import as_events
from hotctx.project.identity import Project
from hotctx.store import config, database, locks
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout
from hotctx.text.strings import DAY
from hotctx.worker import notes, saving
from hotctx.worker.record import Record


def old_journals() -> None:
    """In every project, since one that is no longer worked on has no worker of its own."""
    days = {
        each: config.load_by_id(each)["retention_days"] for each in fsutil.list_folder(layout.state(layout.PROJECTS))
    }
    for project in Project.all() if any(days.values()) else ():
        if days.get(project.id) and (journals := _older(project, time.time() - days[project.id] * DAY)):
            _prune(project, journals)


def _older(project: Project, oldest: float) -> list[Journal]:
    pruned = {key for (key,) in database.rows("SELECT key FROM sessions WHERE project = ? AND is_bare", project.id)}
    found = []
    for journal in Journal.all(project):
        with suppress(FileNotFoundError):
            if journal.key not in pruned and os.path.getmtime(journal.path) < oldest:
                found.append(journal)
    return found


def _prune(project: Project, journals: list[Journal]) -> None:
    began = time.time()
    with locks.of_project(project):
        saving.catch_up(project)
        for journal in journals:
            with suppress(NewerFormatError):
                _leave_notes(journal, began)
        saving.catch_up(project)
        unsaving.wipe_traces()
        page_file.discard()


def _leave_notes(journal: Journal, began: float) -> None:
    def pruned(events: list[Event]) -> list[Event]:
        is_resumed = any("delivery" in event and event["at"] > began for event in events)
        return events if is_resumed else kept

    kept = list(_notes(Record(journal)))
    unsaving.reread(journal)
    journal.rewrite(pruned)
    for path in Path(journal.project.path(layout.SESSIONS)).glob(f"{journal.key}.*"):
        path.unlink(missing_ok=True)


def _notes(record: Record) -> Iterator[Event]:
    """A closed task's note is the open one, followed by its closing, so that this can still be undone."""
    journal, stretches = record.journal, record.by_task()
    found = [event for event in record.events if event["kind"] in ("closed", "reopened", "pin", "forgotten")]
    for snapshot in store.of_session(journal):
        task, work, origin = snapshot["task"], snapshot["work"], snapshot["origin"]
        if render.status(work) == "done":
            own, *others = (
                [e for e in each if e["kind"] != "closed"]
                for each in (stretches[task], *notes.others_of(journal, task))
            )
            work = extract.work(own, [[e for e in each if e["at"] <= origin["at"]] for each in others]) or work
        found += as_events(task, work, origin, snapshot["hot_cache"]["session_cost"])
    yield from (event for event in record.events if event["kind"] == "session")
    yield from sorted(found, key=lambda event: event["at"])
