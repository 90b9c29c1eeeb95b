"""Cleans up after the process that started it, even if that is killed.

Each line of stdin is a JSON list: `["kill", PID]` names the command that is running, or 0 for none, and `["delete",
PATTERN]` names files and folders. When stdin ends, the command is ended and the files are deleted.
"""

import glob
import json
import os
import shutil
import signal
import sys
from contextlib import suppress


def kill(pid: int) -> None:
    """With all that it has started: it may be a script that starts the real one."""
    if sys.platform == "win32":
        from hotctx.system import windows

        windows.kill_tree(pid)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def main() -> None:
    orders = [json.loads(line) for line in sys.stdin]
    if running := dict(orders).get("kill"):
        kill(running)
    for path in (path for verb, pattern in orders if verb == "delete" for path in glob.glob(pattern)):
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            os.unlink(path)


if __name__ == "__main__":
    main()
