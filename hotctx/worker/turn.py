"""A turn of the worker. It holds the project's lock only while it saves, so nobody waits for a model or a server."""

import os
import time
from contextlib import suppress

from hotctx.project.identity import Project
from hotctx.store import config, locks
from hotctx.store.journal import Journal
from hotctx.system import layout
from hotctx.worker import commits, notes, prune, saving, scrubbing, transcript_tail
from hotctx.worker.record import Record

_POLL_SECONDS = 0.1
_SYNC_SECONDS = 60


def run(folder: str, session: str = "") -> None:
    """`session` is the key of the one whose hook or alarm started it."""
    project = Project(folder)
    if not os.path.isdir(project.path()):
        return  # Purged since the hook ran.
    records = []
    with suppress(locks.BusyError), locks.queued(_queue(project, layout.WORKER_QUEUE), locks.of_project(project)):
        records = saving.catch_up(project)
        notes.settle_committed(project)
    for record in records:
        _await_transcript(record)
    scrubbing.prepare_others()
    prune.old_journals()
    commits.catch_up(project)
    _distill(project, session)
    _exchange(project)


def _await_transcript(record: Record) -> None:
    """A client may write its reply, or its cost, a moment after its hook."""
    journal, deadline = record.journal, time.monotonic() + transcript_tail.patience(record.events)
    while time.monotonic() < deadline and transcript_tail.patience(record.events):
        time.sleep(_POLL_SECONDS)
        with locks.of_project(journal.project):
            if not os.path.exists(journal.path):
                return
            record = Record.of(journal)
            read = record.offset
            transcript_tail.collect(record)
            if record.offset != read:
                saving.catch_up(journal.project)


def _distill(project: Project, session: str) -> None:
    settings = config.load(project)
    if session and settings["distill"] and not config.why_off(project, settings):
        from hotctx import distill

        distill.when_due(Journal(project, session), settings)


def _exchange(project: Project) -> None:
    """Sync with the servers that the settings name, if any."""
    if not _is_connected(project):
        return
    turn = locks.held(project.path(layout.SYNC_LOCK), _SYNC_SECONDS)
    with suppress(locks.BusyError), locks.queued(_queue(project, layout.SYNC_QUEUE), turn):
        if _is_connected(project):
            from hotctx.sync import service

            service.sync(project, config.load(project))
            with locks.of_project(project):
                saving.catch_up(project)


def _is_connected(project: Project) -> bool:
    settings = config.load(project)
    has_server = settings["postgres_url"] or settings["engram_url"]
    return bool(has_server) and os.path.isdir(project.path()) and not config.why_off(project, settings)


def _queue(project: Project, name: str) -> str:
    return project.path(name.format(project.checkout.key))
