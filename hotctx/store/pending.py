"""Which journals hold something that their snapshot lacks, and the detached process that catches up.

An empty file stands for each such journal, so that nobody has to look through the others. Persist renames it
before reading and deletes it after writing: neither a new event nor a kill in between gets lost.
"""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Callable

from hotctx.project.identity import Project
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout

WAIT_SECONDS = 4
START_GOES_FIRST_SECONDS = 0.1  # The user waits for a start, which persist's imports would slow down.
_QUIET = ".quiet"
_TAKEN = ".taken"
_TICKET = "~"  # Sorts after every key.


def mark(journal: Journal, *, is_work: bool = True) -> None:
    """Note new events. A starting session waits only for those that are work."""
    name = journal.key if is_work else journal.key + _QUIET
    fsutil.touch(os.path.join(_folder(journal.project), name))


def is_forgetting() -> bool:
    """Whether a `forget` is under way, or was killed."""
    return bool(fsutil.list_folder(layout.state(layout.ERASURES)))


def has_work(project: Project) -> bool:
    _adopt_orphans(project)
    if is_forgetting():
        from hotctx.store import erasures

        if any(erasure.awaits(project) for erasure in erasures.unfinished()):
            return True
    return bool(with_work(project))


def with_work(project: Project) -> set[str]:
    """The keys of the journals that hold work which their snapshots lack."""
    return {name.partition(".")[0] for name in fsutil.list_folder(_folder(project)) if _QUIET not in name}


def take(project: Project) -> list[str]:
    """The keys of the journals to persist. The caller holds persist's lock, and calls `finish` for each."""
    _adopt_orphans(project)
    folder = _folder(project)
    names = fsutil.list_folder(folder)
    for name in names:
        if not name.endswith(_TAKEN):
            with contextlib.suppress(FileNotFoundError):  # A ticket whose holder gave up.
                fsutil.replace(os.path.join(folder, name), os.path.join(folder, name + _TAKEN))
    return sorted({name.partition(".")[0] for name in names})


def finish(journal: Journal) -> None:
    for name in (journal.key, journal.key + _QUIET):
        fsutil.remove(os.path.join(_folder(journal.project), name + _TAKEN))


def start_persist(project: Project, delay_seconds: float = 0) -> Callable[[], bool]:
    return start_detached(layout.python_module("hotctx.worker", project.launch, str(delay_seconds)))


def start_detached(command: list[str], *, needs_libraries: bool = True) -> Callable[[], bool]:
    """Start Python so that it outlives the agent. Returns a test of whether it has failed."""
    if needs_libraries and layout.WITHOUT_LIBRARIES in os.environ:
        return lambda: True  # The marks stay for a later run.
    if sys.pycache_prefix:
        command = [command[0], "-X", f"pycache_prefix={sys.pycache_prefix}", *command[1:]]
    if sys.platform == "win32":
        from hotctx.system import windows

        return windows.start_detached(command, layout.state())
    streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    try:
        child = os.posix_spawn(sys.executable, command, os.environ, file_actions=streams, setsid=True)
    except NotImplementedError:  # Builds for an old C library, such as conda's. A group of its own does as well.
        child = os.posix_spawn(sys.executable, command, os.environ, file_actions=streams, setpgroup=0)

    def has_failed() -> bool:
        try:
            return os.waitpid(child, os.WNOHANG)[1] != 0
        except ChildProcessError:
            return False  # It ended well, at an earlier look.

    return has_failed


def persist_and_wait(project: Project) -> None:
    """If any journal holds work that its snapshot lacks, have it persisted, and wait a few seconds for that."""
    if not has_work(project):
        return
    # A busy session marks its journal again and again, so wait for a mark of our own, which persist takes last.
    ticket = os.path.join(_folder(project), _TICKET + os.urandom(4).hex() + _QUIET)
    fsutil.touch(ticket)
    has_failed = start_persist(project)
    deadline = time.monotonic() + WAIT_SECONDS
    while os.path.exists(ticket) or os.path.exists(ticket + _TAKEN):
        if has_failed() or time.monotonic() > deadline:
            fsutil.remove(ticket)
            return
        time.sleep(0.004)


def _adopt_orphans(project: Project) -> None:
    """Take over the marks of worktrees that are gone. Nobody else would, and their branches may live on."""
    others = [key for key in fsutil.list_folder(project.path(layout.PENDING)) if key != project.checkout.key]
    marks = {key: names for key in others if (names := fsutil.list_folder(project.path(layout.PENDING, key)))}
    for key in marks.keys() - project.checkout.worktrees() if marks else ():
        for name in marks[key]:
            fsutil.touch(os.path.join(_folder(project), name.removesuffix(_TAKEN)))
            fsutil.remove(project.path(layout.PENDING, key, name))


def _folder(project: Project) -> str:
    return project.path(layout.PENDING, project.checkout.key)
