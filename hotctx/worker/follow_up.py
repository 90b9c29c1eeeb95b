"""The slow end of a run of persist. No lock is held while it waits, so no hook and no command waits with it."""

import os
import time
from contextlib import suppress

from hotctx.notes import locks
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.store.journal import Journal
from hotctx.system import layout
from hotctx.system.lockfile import BusyError
from hotctx.worker import session, transcript_tail
from hotctx.worker.checkpoint import Checkpoint

_POLL_SECONDS = 0.1


def follow_up(journal: Journal) -> None:
    if not os.path.exists(journal.path):
        return
    events = Checkpoint.load(journal).events
    deadline = time.monotonic() + transcript_tail.patience(events)
    while time.monotonic() < deadline and transcript_tail.patience(events):
        time.sleep(_POLL_SECONDS)
        with locks.locked(journal.project):
            if not os.path.exists(journal.path):
                return
            checkpoint = Checkpoint.load(journal)
            transcript_tail.collect(checkpoint)
            if checkpoint.events != events:
                session.persist(journal)
            events = checkpoint.events
    settings = config.load(journal.project)
    if settings["distill"] and not config.why_off(journal.project, settings):
        from hotctx import distill

        distill.when_due(journal, events, settings)


def exchange(project: Project) -> None:
    """Sync with the servers that the settings name, if any. Only other runs of this wait for its locks."""
    if not _is_connected(project):
        return
    # One run talks and one waits, however long a server keeps silent.
    queue = locks.named(project, layout.SYNC_QUEUE)
    with suppress(BusyError), queue, locks.named(project, layout.SYNC_LOCK, locks.LOCK_SECONDS):
        queue.release()
        if _is_connected(project):
            from hotctx.sync import service

            service.sync(project, config.load(project))


def _is_connected(project: Project) -> bool:
    settings = config.load(project)
    has_server = settings["postgres_url"] or settings["engram_url"]
    return bool(has_server) and os.path.isdir(project.path()) and not config.why_off(project, settings)
