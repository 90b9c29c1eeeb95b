"""Starting Python so that it outlives the agent."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from hotctx.system import layout


def start_detached(command: list[str], *, needs_libraries: bool = True) -> Callable[[], bool]:
    """Returns a test of whether it has failed."""
    if needs_libraries and layout.WITHOUT_LIBRARIES in os.environ:
        return lambda: True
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
