"""Running the programs that ask a model: for a bounded time, with bounded output, and leaving nothing behind."""

import glob
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.system import guard, layout

TIMEOUT_SECONDS = 120  # For all the programs of one call.
MAX_OUTPUT_MB = 4
# These tie a process to the session that started it.
_SESSION_VARIABLES = (
    *("CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_", "CLAUDE_CODE_SSE_PORT", "CLAUDE_PID"),
    *("CLAUDE_CODE_CHILD_", "CLAUDE_CODE_MESSAGING_", "GEMINI_SESSION_ID", "GEMINI_CLI_IDE_"),
)
_ERROR_CHARS = 300  # The cause comes last, after any warnings.


class Result(NamedTuple):
    name: str
    status: int
    output: str
    errors: str

    def value(self) -> Any:
        """The output, which is one JSON value."""
        try:
            return json.loads(self.output)
        except ValueError:
            raise self.lacking() from None

    def records(self) -> list[dict[str, Any]]:
        """The output, which is one JSON object a line."""
        records = []
        for line in self.output.split("\n"):
            if line.startswith("{"):
                with suppress(ValueError):
                    records.append(json.loads(line))
        return records

    def lacking(self) -> HotctxError:
        return HotctxError(f"`{self.name}` ended with status {self.status} and no result: {self.errors}")

    def failed(self, cause: object) -> HotctxError:
        return HotctxError(f"`{self.name}` failed: {cause}")


class Runner:
    """`scratch` is private, and is the programs' temporary folder: a client that fails may write the digest there."""

    def __init__(self, scratch: Path, orders: IO[bytes]) -> None:
        self.scratch, self._orders = scratch, orders
        self._deadline = time.monotonic() + TIMEOUT_SECONDS
        self.delete_afterwards(glob.escape(str(scratch)))

    def delete_afterwards(self, pattern: str) -> None:
        self._order("delete", pattern)

    def file(self, name: str, content: str) -> str:
        path = self.scratch / name
        path.write_bytes(content.encode(errors="replace"))
        return str(path)

    def run(
        self,
        name: str,
        command: str | list[str],
        text: str = "",
        variables: Mapping[str, str] | None = None,
        folder: str = os.sep,
    ) -> Result:
        """A string is run by the shell. A client reads a project's settings in its folder."""
        environment = {key: value for key, value in os.environ.items() if not key.startswith(_SESSION_VARIABLES)}
        environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.scratch))
        environment["HOTCTX_DISABLE"] = "1"  # Hooks that an administrator has installed can't be turned off.
        with open(self.file("input", text), "rb") as given:
            program = subprocess.Popen(
                command,
                shell=isinstance(command, str),
                cwd=folder,
                env={**environment, "PWD": folder, **(variables or {})},
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        try:
            self._order("kill", program.pid)
            readers = [_Reader(stream, program.pid) for stream in (program.stdout, program.stderr) if stream]
            status = program.wait(self._deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            raise HotctxError(f"`{name}` timed out after {TIMEOUT_SECONDS} s") from None
        finally:
            if sys.platform != "win32" or program.poll() is None:
                guard.kill(program.pid)
            self._order("kill", 0)
        output, errors = (reader.text(name) for reader in readers)
        return Result(name, status, output, " ".join(mask(errors[-16_384:]).split())[-_ERROR_CHARS:])

    def _order(self, verb: str, subject: str | int) -> None:
        self._orders.write(json.dumps([verb, subject]).encode() + b"\n")


@contextmanager
def runner() -> Iterator[Runner]:
    command = layout.python_module(guard.__name__, libraries=False)
    with subprocess.Popen(command, cwd=os.sep, stdin=subprocess.PIPE, bufsize=0, start_new_session=True) as guarding:
        assert guarding.stdin is not None
        yield Runner(Path(tempfile.mkdtemp(prefix="hotctx-")), guarding.stdin)


def find(name: str, *other_folders: str) -> str | None:
    program = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *map(os.path.expanduser, other_folders)]))
    return program and os.path.abspath(program)


class _Reader(threading.Thread):
    """Reads one of a program's streams, and ends the program if it prints too much."""

    def __init__(self, stream: IO[bytes], pid: int) -> None:
        super().__init__(daemon=True)
        self._stream, self._pid, self._data = stream, pid, bytearray()
        self.start()

    def run(self) -> None:
        with self._stream:
            while chunk := os.read(self._stream.fileno(), 1 << 16):
                self._data += chunk
                if len(self._data) > MAX_OUTPUT_MB << 20:
                    guard.kill(self._pid)
                    return

    def text(self, name: str) -> str:
        self.join(2)  # A server that the program has started may keep the stream open.
        if len(self._data) > MAX_OUTPUT_MB << 20:
            raise HotctxError(f"`{name}` printed over {MAX_OUTPUT_MB} MB, and was stopped")
        return self._data.decode(errors="replace")
