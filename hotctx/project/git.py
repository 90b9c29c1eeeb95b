"""Running git, without taking its locks or starting any program that a repository names."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

from hotctx.errors import HotctxError
from hotctx.project.checkout import Checkout
from hotctx.text.strings import one_line

TIMEOUT_SECONDS = 2
_SAFE_CONFIG = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "log.showSignature=false", "protocol.allow=never")
# An agent that a git hook has started inherits these, and they would have git answer for another checkout.
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_CONFIG")
_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "HOTCTX_BLANK": ""}


def ask(checkout: Checkout, *arguments: str, blank: Iterable[str] = ()) -> list[str]:
    """The fields of the answer, split at NULs. The settings in `blank` count as empty; the user's others hold."""
    options = [part for setting in _SAFE_CONFIG for part in ("-c", setting)]
    for name in blank:  # `-c` would split a name at its own `=`, and the other option needs git 2.31.
        options += [f"--config-env={name}=HOTCTX_BLANK"] if "=" in name else ["-c", f"{name}="]
    began = time.monotonic()
    try:
        with subprocess.Popen(
            ["git", "-C", checkout.root, *options, *arguments],
            env={name: value for name, value in os.environ.items() if name not in _ELSEWHERE} | _VARIABLES,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            # Not `communicate`'s own time-out, which polls for the exit and spares what git has started.
            alarm = threading.Timer(TIMEOUT_SECONDS, _kill, [process])
            alarm.start()
            try:
                output, complaint = process.communicate()
                if process.returncode and time.monotonic() - began >= TIMEOUT_SECONDS:
                    raise HotctxError(f"git failed: no answer within {TIMEOUT_SECONDS} s")
            finally:
                alarm.cancel()
    except OSError as error:
        raise HotctxError(f"git failed: {error}") from None
    if process.returncode:
        cause = one_line(complaint.decode(errors="replace")) or f"exit status {process.returncode}"
        raise HotctxError(f"git failed: {cause}")
    return os.fsdecode(output).split("\0")


def setting_names(checkout: Checkout) -> list[str]:
    """In the order of git's files."""
    return ask(checkout, "config", "--list", "--name-only", "-z")


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            from hotctx.system import windows

            windows.kill_tree(process.pid)  # The git on the PATH only starts the real one.
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
