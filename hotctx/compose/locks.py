"""The locks that keep runs of persist, and commands that change snapshots, out of each other's way."""

from collections.abc import Iterator
from contextlib import contextmanager

import filelock

from hotctx.core import layout
from hotctx.core.errors import HotctxError
from hotctx.core.state.project import Project
from hotctx.core.util import fsutil

LOCK_SECONDS = 60


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """Sole right to change a project's snapshots."""
    project.register()
    fsutil.make_folder(project.path())
    lock = named(project, layout.PERSIST_LOCK)
    try:
        lock.acquire(timeout=LOCK_SECONDS, poll_interval=0.01)
    except filelock.Timeout:
        raise HotctxError(f"another hotctx process has held {lock.lock_file} for {LOCK_SECONDS} s") from None
    try:
        yield
    finally:
        lock.release()


def named(project: Project, name: str) -> filelock.BaseFileLock:
    return filelock.FileLock(project.path(name.format(project.checkout.key)), mode=0o600)


def for_erasures() -> filelock.BaseFileLock:
    return filelock.FileLock(layout.state(layout.ERASURES_LOCK), mode=0o600)
