"""Private files, atomic writes and versioned JSON, light enough for hooks."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, BinaryIO, TypeVar

from hotctx.errors import HotctxError, NewerFormatError
from hotctx.system import layout

Result = TypeVar("Result")

if sys.platform == "win32":
    from hotctx.system import windows

MAX_JSON_MB = 16
_IN_USE_SECONDS = 3
_BEING_REPLACED_SECONDS = 0.25
_CREATE = os.O_CREAT | getattr(os, "O_BINARY", 0)
_stops_at_purge = False


def digest(data: str | bytes, size: int = 8) -> str:
    """A name that is safe in a path, whatever it stands for."""
    raw = data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data
    return blake2b(raw, digest_size=size).hexdigest()


def has_state() -> bool:
    """Whether hotctx has stored anything in HOTCTX_HOME, or was installed with it, since any purge."""
    return os.path.exists(layout.state(layout.ROOTS)) or os.path.exists(layout.state(layout.LAUNCHER))


def stop_at_purge(is_on: bool = True) -> None:
    """Keep a process that nobody watches from creating anything once the state is purged."""
    global _stops_at_purge
    _stops_at_purge = is_on


def _refuse_after_purge() -> None:
    if _stops_at_purge and not has_state():
        raise PermissionError(f"{layout.state()} was purged")


def make_folder(path: str) -> None:
    """Like `os.makedirs`, which would leave the parents open to other users."""
    if not os.path.isdir(path):
        _refuse_after_purge()
        make_folder(os.path.dirname(path))
        try:
            os.mkdir(path, 0o700)
        except FileExistsError:
            if not os.path.isdir(path):
                raise HotctxError(f"{path} should be a folder, but is a file: move it away") from None


def when_free(action: Callable[[], Result], seconds: float = _IN_USE_SECONDS) -> Result:
    """Windows refuses to move or delete a file that anyone has open, and to open one meanwhile. There, try again."""
    if sys.platform == "win32":
        return windows.when_free(action, seconds)
    return action()


def open_private(path: str, flags: int) -> int:
    """Open a file for writing; it and its folders are created for the owner alone. Fits `open(opener=...)`."""
    _refuse_after_purge()
    try:
        return when_free(lambda: os.open(path, flags | _CREATE, 0o600), _BEING_REPLACED_SECONDS)
    except (FileNotFoundError, NotADirectoryError):
        make_folder(os.path.dirname(path))
        return os.open(path, flags | _CREATE, 0o600)


def touch(path: str) -> None:
    descriptor = open_private(path, os.O_WRONLY)
    try:
        os.utime(descriptor if os.utime in os.supports_fd else path)
    finally:
        os.close(descriptor)


def replace(source: str, target: str) -> None:
    when_free(lambda: os.replace(source, target))


def remove(path: str) -> None:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        when_free(lambda: os.unlink(path))


def list_folder(path: str) -> list[str]:
    try:
        return os.listdir(path)
    except (FileNotFoundError, NotADirectoryError):
        return []


def is_within(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(os.path.join(folder, ""))


def way_to(path: str, start: str) -> str:
    """Relative, unless Windows has the two on different drives."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return path


def lock(descriptor: int, *, wait: bool = True) -> bool:
    """Take sole use of an open file, until it is closed or the process dies. Without `wait`, False if it is in use."""
    if sys.platform == "win32":
        return windows.lock(descriptor, wait=wait)
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError as error:
        cause = f"files in {layout.state()} can't be locked ({error.strerror})"
        raise HotctxError(f"{cause}: set HOTCTX_HOME to a folder on a local disk") from None
    return True


@contextlib.contextmanager
def locked(path: str) -> Iterator[BinaryIO]:
    """A file, created if need be, for this process alone. This is the lock of hooks, which can't import filelock."""
    with open(open_private(path, os.O_RDWR), "r+b", buffering=0) as file:
        lock(file.fileno())
        yield file


def read_bytes(path: str) -> bytes | None:
    try:
        with when_free(lambda: open(path, "rb", buffering=0), _BEING_REPLACED_SECONDS) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_atomic(path: str, data: bytes, *, durable: bool = True) -> None:
    """Replace a file whole or not at all, through any symlink and keeping its mode. Equal content is left alone.

    A hook has no time to wait for the disk, and passes `durable=False` for what may be lost in a power cut.
    """
    if read_bytes(path) != data:
        write_pieces(path, [data], durable=durable)


def write_pieces(path: str, pieces: Iterable[bytes], *, durable: bool = True) -> None:
    """Like `write_atomic`, for content that may be too large to hold or to compare."""
    path = os.path.realpath(path)
    draft = f"{path}.{os.urandom(4).hex()}{layout.DRAFT}"
    try:
        with open(draft, "wb", opener=open_private) as file:
            file.writelines(pieces)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if os.path.exists(path):
            os.chmod(draft, os.stat(path).st_mode & 0o7777)
        replace(draft, path)
    finally:
        remove(draft)


class DamagedFileError(HotctxError):
    pass


def read_json(path: str, version: int) -> Any:
    """A stored object, or None where there is no file. Refuses a format newer than `version`."""
    try:
        size = os.path.getsize(path)
    except (OSError, ValueError):
        return None
    if size > MAX_JSON_MB << 20:
        raise DamagedFileError(f"{path} is over {MAX_JSON_MB} MB: mend or delete it")
    try:
        value = json.loads((read_bytes(path) or b"").decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise DamagedFileError(f"{path} is not valid JSON ({error}): mend or delete it") from None
    if not isinstance(value, dict) or not isinstance(value.get("version", 1), int):
        raise DamagedFileError(f"{path} is not a file of hotctx's: mend or delete it")
    if value.get("version", 1) > version:
        raise NewerFormatError(path, value["version"])
    return value


def write_json(path: str, value: Mapping[str, object], *, durable: bool = True) -> None:
    write_atomic(path, json.dumps(value, separators=(",", ":")).encode() + b"\n", durable=durable)
