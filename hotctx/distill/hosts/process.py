"""Running a program that asks a model."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from hotctx.errors import HotctxError
from hotctx.masking import mask

TIMEOUT_SECONDS = 120
# These tie a process to the session that started it.
_SESSION_VARIABLES = (
    *("CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_", "CLAUDE_CODE_SSE_PORT"),
    *("GEMINI_SESSION_ID", "GEMINI_CLI_IDE_"),
)
_ERROR_CHARS = 300  # The cause comes last, after any warnings.


class Reply(NamedTuple):
    text: str
    tokens: int  # Sent and received.


def find(name: str, *other_folders: str) -> str:
    program = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *map(os.path.expanduser, other_folders)]))
    if not program:
        raise HotctxError(f"`{name}` is not on the PATH")
    return os.path.abspath(program)


def run(
    name: str,
    command: str | list[str],
    text: str = "",
    variables: Mapping[str, str] | None = None,
    folder: str = os.sep,
) -> subprocess.CompletedProcess[str]:
    """A string is run by the shell. A client tells the model its folder, and reads a project's files there."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(_SESSION_VARIABLES)}
    environment["HOTCTX_DISABLE"] = "1"  # Hooks that an administrator has installed can't be turned off.
    with subprocess.Popen(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env={**environment, **(variables or {})},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as client:
        try:
            output, errors = client.communicate(text, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise HotctxError(f"`{name}` timed out after {TIMEOUT_SECONDS} s") from None
        finally:
            _kill(client)
    return subprocess.CompletedProcess(command, client.returncode, output, _end_of(errors))


def result_of(name: str, done: subprocess.CompletedProcess[str]) -> Any:
    """The output, which is one JSON value."""
    try:
        return json.loads(done.stdout)
    except ValueError:
        raise no_result(name, done) from None


def records_of(done: subprocess.CompletedProcess[str]) -> list[dict[str, Any]]:
    """The output, which is one JSON object a line."""
    records = []
    for line in done.stdout.split("\n"):
        if line.startswith("{"):
            with suppress(ValueError):
                records.append(json.loads(line))
    return records


def no_result(name: str, done: subprocess.CompletedProcess[str]) -> HotctxError:
    return HotctxError(f"`{name}` ended with status {done.returncode} and no result: {done.stderr}")


def _kill(client: "subprocess.Popen[str]") -> None:
    """With all that it has started: it may be a script that starts the real one."""
    if sys.platform == "win32":
        from hotctx.system import windows

        if client.poll() is None:
            windows.kill_tree(client.pid)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(client.pid, signal.SIGKILL)
    client.kill()


def _end_of(errors: str) -> str:
    return " ".join(mask(errors[-16_384:]).split())[-_ERROR_CHARS:]
