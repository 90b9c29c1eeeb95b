"""Persist: the short detached process that turns journals into snapshots, so that no hook has to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import filelock

from hotctx import fsutil, log, pending
from hotctx.errors import HotctxError
from hotctx.journal import Journal
from hotctx.persist import prune, session
from hotctx.project import Project

LOCK_SECONDS = 60


def main(folder: str) -> None:
    try:
        project = Project(folder)
        if not os.path.isdir(project.path()):
            return  # Cleared or purged since the hook ran.
        # One run works and one waits. Any further one would find nothing left to do.
        queue = _lock(project, f"queue-{project.checkout.key}.lock")
        try:
            queue.acquire(blocking=False)
        except filelock.Timeout:
            return
        with locked(project):
            queue.release()
            catch_up(project)
        prune.old_journals()
    except Exception as error:
        log.error("persist", error)
        raise SystemExit(1) from error


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """Sole right to change a project's snapshots."""
    project.register()
    fsutil.make_folder(project.path())
    lock = _lock(project, "persist.lock")
    try:
        lock.acquire(timeout=LOCK_SECONDS, poll_interval=0.01)
    except filelock.Timeout:
        raise HotctxError(f"another hotctx process has held {lock.lock_file} for {LOCK_SECONDS} s") from None
    try:
        yield
    finally:
        lock.release()


def catch_up(project: Project) -> None:
    """Persist every journal of this worktree that has something new. The caller holds the lock."""
    for key in pending.take(project):
        journal = Journal(project, key)
        try:
            if os.path.exists(journal.path):
                session.persist(journal)
        except OSError:
            raise  # A full disk passes, so the journal stays marked.
        except Exception as error:
            log.error("persist", error)  # This would fail again, and hold up every start.
        pending.finish(journal)


def _lock(project: Project, name: str) -> filelock.BaseFileLock:
    return filelock.FileLock(project.path(name), mode=0o600)
