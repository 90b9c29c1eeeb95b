"""What has to be done another way on Windows. No other system imports this."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

assert sys.platform == "win32"

_POLL_SECONDS = 0.005
# Nobody else can read a locked byte, so the lock is on one that lies past the end of any file of hotctx's.
_LOCKED_BYTE = 0x7FFF_FFF0


def distrust_working_folder() -> None:
    """Windows looks for a program there first, and a cloned repository could hold a `git.exe`."""
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


def lock(descriptor: int, *, wait: bool) -> bool:
    """The system's own wait tries once a second, and gives up after ten."""
    import msvcrt

    position = os.lseek(descriptor, 0, os.SEEK_CUR)
    os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
    try:
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return True
            except OSError as error:
                if error.errno in (errno.EBADF, errno.EINVAL):  # For a busy lock, Wine leaves an earlier call's number.
                    raise
                if not wait:
                    return False
                time.sleep(_POLL_SECONDS)
    finally:
        os.lseek(descriptor, position, os.SEEK_SET)


def when_free(action: Callable[[], Result], seconds: float) -> Result:
    deadline = time.monotonic() + seconds
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(_POLL_SECONDS)


def start_detached(command: list[str], state: str) -> Callable[[], bool]:
    """Its console is hidden, not absent: or else git, and the Python behind a venv's, would each open a window."""
    import subprocess

    def start(flags: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=os.path.abspath(os.sep),  # A process's working folder can't be renamed or deleted.
            env={**os.environ, "HOTCTX_HOME": state},
            creationflags=subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP | flags,
        )

    try:
        process = start(subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:  # The agent's job lets nothing out. If this dies with it, the next start catches up.
        process = start(0)
    return lambda: bool(process.poll())


def run(command: list[str]) -> int:
    """The exit status. `os.spawnv` would split each argument at its spaces."""
    import subprocess

    return subprocess.call(command)


def kill_tree(pid: int) -> None:
    """There are no process groups to signal."""
    import subprocess

    program = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
    subprocess.run([program, "/F", "/T", "/PID", str(pid)], stdin=subprocess.DEVNULL, capture_output=True)


def set_alarm(seconds: float, on_alarm: Callable[[], object]) -> None:
    """A thread stands in for the signal. It can't interrupt the main one, so `on_alarm` has to end the process."""
    import _thread

    def wait() -> None:
        time.sleep(seconds)
        on_alarm()

    _thread.start_new_thread(wait, ())


def native(path: str) -> str:
    """Git Bash writes `C:\\work` as `/c/work`, which may have been joined to a drive since."""
    rest = os.path.splitdrive(path)[1]
    if rest[:1] == "/" and rest[1:2].isalpha() and rest[2:3] in ("", "/", "\\") and not os.path.isdir(path):
        return f"{rest[1].upper()}:\\{rest[3:]}"
    return path
