"""The capped log of failures and the time of each hook's last run: what `hotctx status` has to go on."""

from __future__ import annotations

import os
import time

from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.system import fsutil, layout
from hotctx.text.strings import one_line

MAX_BYTES = 64 * 1024
MAX_MESSAGE = 500

failures: list[BaseException | str] = []  # The latest of this process, for a hook to tell the user of.


def error(where: str, cause: BaseException | str) -> None:
    """Note a failure. Never raises: with the disk full or the state folder gone, there is nobody left to tell."""
    failures[:] = [*failures[-9:], cause]
    line = f"{timestamp(time.time())}\t{where}\t{describe(cause)}\n"
    path = layout.state(layout.LOG)
    try:
        with open(path, "ab", opener=fsutil.open_private) as file:
            file.write(line.encode())
            full = file.tell() > MAX_BYTES
        if full:
            os.replace(path, layout.state(layout.OLDER_LOG))
    except (OSError, HotctxError):
        pass


def describe(cause: BaseException | str) -> str:
    return one_line(mask(_worded(cause)))[:MAX_MESSAGE]


def _worded(cause: BaseException | str) -> str:
    if isinstance(cause, str | HotctxError | OSError):
        return str(cause)
    # Anything else is a bug of ours, so say where it struck.
    place, frame = "", cause.__traceback__
    while frame:
        place = f" ({os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno})"
        frame = frame.tb_next
    return f"{type(cause).__name__}: {cause}{place}"


def recent_errors(limit: int = 10) -> list[dict[str, str]]:
    """Oldest first."""
    data = b"".join(fsutil.read_bytes(layout.state(name)) or b"" for name in (layout.OLDER_LOG, layout.LOG))
    rows = [line.split("\t", 2) for line in data.decode(errors="replace").splitlines()]
    return [{"time": row[0], "where": row[1], "message": row[2]} for row in rows if len(row) == 3][-limit:]


def note_run(agent: str, hook: str) -> None:
    fsutil.touch(layout.state(layout.LAST_RUN, agent, hook))


def last_runs() -> dict[str, dict[str, float]]:
    """Agent, then hook, then the time of its last run."""
    folder = layout.state(layout.LAST_RUN)
    return {
        agent: {
            hook: os.path.getmtime(os.path.join(folder, agent, hook))
            for hook in sorted(fsutil.list_folder(os.path.join(folder, agent)))
        }
        for agent in sorted(fsutil.list_folder(folder))
    }


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
