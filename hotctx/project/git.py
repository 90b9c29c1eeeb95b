"""Running git, without taking its locks or starting any program that a repository names."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Protocol

from hotctx.errors import HotctxError
from hotctx.project.checkout import Checkout
from hotctx.text.strings import one_line

TIMEOUT_SECONDS = 2.0
# An agent that a git hook has started inherits these, and they would have git answer for another checkout.
ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_CONFIG")
VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1", "HOTCTX_BLANK": ""}
_SAFE_CONFIG = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "log.showSignature=false", "protocol.allow=never")


class Runner(Protocol):
    def __call__(self, checkout: Checkout, *arguments: str, blank: Iterable[str] = ...) -> str: ...


def run(checkout: Checkout, *arguments: str, blank: Iterable[str] = ()) -> str:
    """What git prints. The settings in `blank` count as empty; the user's others hold."""
    try:
        process = subprocess.Popen(
            command(checkout, arguments, blank),
            env={name: value for name, value in os.environ.items() if name not in ELSEWHERE} | VARIABLES,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise HotctxError(f"git failed: {error}") from None
    return output_of(process, TIMEOUT_SECONDS)


def status(checkout: Checkout, paths: Iterable[str] = (), run: Runner = run) -> list[str]:
    """An entry for each file that differs from HEAD: two letters, a space and its path."""
    # `git status` runs the clean filter of every file whose time has changed.
    filters = [name for name in setting_names(checkout, run) if name.startswith("filter.")]
    options = ("--porcelain", "-z", "-uall", "--no-renames", "--no-branch", "--ignore-submodules=all")
    return run(checkout, "status", *options, "--", *paths, blank=filters).split("\0")[:-1]


def setting_names(checkout: Checkout, run: Runner = run) -> list[str]:
    """In the order of git's files."""
    return run(checkout, "config", "--list", "--name-only", "-z").split("\0")


def command(checkout: Checkout, arguments: Iterable[str], blank: Iterable[str]) -> list[str]:
    options = [part for setting in _SAFE_CONFIG for part in ("-c", setting)]
    for name in blank:  # `-c` would split a name at its own `=`, and the other option needs git 2.31.
        options += [f"--config-env={name}=HOTCTX_BLANK"] if "=" in name else ["-c", f"{name}="]
    return ["git", "-C", checkout.root, *options, *arguments]


def output_of(process: "subprocess.Popen[bytes]", timeout: float) -> str:
    began = time.monotonic()
    # Not `communicate`'s own time-out, which polls for the exit and spares what git has started.
    alarm = threading.Timer(timeout, _kill, [process])
    alarm.start()
    try:
        output, complaint = process.communicate()
    finally:
        alarm.cancel()
    if process.returncode and time.monotonic() - began >= timeout:
        raise HotctxError(f"git failed: no answer within {timeout:g} s")
    if process.returncode:
        cause = one_line(complaint.decode(errors="replace")) or f"exit status {process.returncode}"
        raise HotctxError(f"git failed: {cause}")
    return os.fsdecode(output)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            from hotctx.system import windows

            windows.kill_tree(process.pid)  # The git on the PATH only starts the real one.
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
