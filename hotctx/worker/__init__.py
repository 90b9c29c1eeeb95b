"""Persist: the short detached process that turns journals into snapshots, so that no hook has to."""

import math
import os

from hotctx.errors import HotctxError
from hotctx.history import indexing
from hotctx.notes import locks, tasks
from hotctx.project.identity import Project
from hotctx.store import pending
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.worker import follow_up, prune, session, task_recovery


def main(folder: str) -> None:
    fsutil.stop_at_purge()
    try:
        project = Project(folder)
        if not os.path.isdir(project.path()):
            return  # Cleared or purged since the hook ran.
        # One run works and one waits. Any further one would find nothing left to do.
        queue = locks.named(project, layout.PERSIST_QUEUE)
        if not queue.acquire():
            return
        with locks.locked(project):
            queue.release()
            journals = save_pending(project)
        prune.old_journals()
        _index(project)
        for journal in journals:
            follow_up.follow_up(journal)
        _index(project)
        follow_up.exchange(project)
        if pending.is_forgetting():
            from hotctx.worker import scrubbing

            scrubbing.finish_all()
    except Exception as error:
        log.error("persist", error)
        raise SystemExit(1) from error
    finally:
        fsutil.stop_at_purge(False)


def _index(project: Project) -> None:
    """Only now, since a starting session may have been waiting for the lock."""
    try:
        indexing.update(project, wait=False)
    except HotctxError as error:
        log.error("history", error)


def save_pending(project: Project) -> list[Journal]:
    """Persist every journal of this worktree that has something new. The caller holds the lock.

    Returns those that have a snapshot.
    """
    if pending.is_forgetting():
        from hotctx.worker import scrubbing

        scrubbing.catch_up(project)
    if not tasks.is_listed(project):
        task_recovery.recover(project)
    saved = []
    # The oldest first, since a later session may inherit from it.
    for journal in sorted((Journal(project, key) for key in pending.take(project)), key=_last_written):
        try:
            if os.path.exists(journal.path) and session.persist(journal):
                saved.append(journal)
        except (OSError, ImportError):
            raise  # A full disk passes, and so does an install that is under way, so the journal stays marked.
        except Exception as error:
            log.error("persist", error)  # This would fail again, and hold up every start.
        pending.finish(journal)
    return saved


def _last_written(journal: Journal) -> float:
    return os.path.getmtime(journal.path) if os.path.exists(journal.path) else math.inf
