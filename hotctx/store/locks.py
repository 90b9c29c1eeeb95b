"""The locks that keep workers and commands out of each other's way. The system frees one when its holder dies."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from hotctx.errors import HotctxError
from hotctx.project.identity import Project
from hotctx.system import fsutil, layout

WAIT_SECONDS = 600  # The holder may be rebuilding a project's notes.
_POLL_SECONDS = 0.01


class BusyError(HotctxError):
    pass


def of_project(project: Project, seconds: float = WAIT_SECONDS) -> AbstractContextManager[object]:
    """The sole right to save a project's journals, or to rewrite them."""
    project.register()
    return held(project.path(layout.WORKER_LOCK), seconds)


@contextmanager
def held(path: str, seconds: float = -1) -> Iterator[None]:
    """Waits so long for its turn, by default for good."""
    if layout.WITHOUT_LIBRARIES in os.environ:
        with fsutil.locked(path):
            yield
        return
    import filelock  # Slow to import, and a plugin can forget and clear before it has its libraries.

    os.close(fsutil.open_private(path, os.O_WRONLY))  # filelock would make its folders for all to read.
    lock = filelock.FileLock(path, mode=0o600)
    try:
        lock.acquire(seconds, poll_interval=_POLL_SECONDS)
    except filelock.Timeout:
        raise BusyError(f"another hotctx process has held {path} for {seconds} s") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def queued(path: str, turn: AbstractContextManager[object]) -> Iterator[None]:
    """One process has the turn and one waits for it. Any further one would find nothing left to do: BusyError."""
    with ExitStack() as stack:
        with held(path, 0):
            stack.enter_context(turn)
        yield
