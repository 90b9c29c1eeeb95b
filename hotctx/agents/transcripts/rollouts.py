"""Codex's files. After a rewind a thread goes on in a new one, and old ones are compressed."""

import importlib
import io
import os
import re
import sys
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

from hotctx.agents.base import string
from hotctx.agents.transcripts.jsonlines import Records

_FOLDERS = ("sessions", "archived_sessions")
_ENDINGS = (".jsonl", ".jsonl.zst")
_NAME = re.compile(r"rollout-[\dT-]{19}-([\da-f-]{36})(_[\da-f-]{36})?\.jsonl(?:\.zst)?")


def home_of(path: Path) -> Path | None:
    """None for a copy that is kept elsewhere."""
    return next((folder.parent for folder in path.parents[:4] if folder.name in _FOLDERS), None)


def latest(home: Path) -> list[Path]:
    """The last file of each thread."""
    return list({_thread(path) or path: path for path in _all(home)}.values())


def parts(path: Path, *, is_latest: bool) -> list[Path]:
    """All the files of a thread, in order, given any of them."""
    name, home = _NAME.fullmatch(path.name), home_of(path)
    if not name or not home or (is_latest and not name[2]):
        return [path]
    # While Codex compresses a file, it is there in both forms.
    found = {each.name.removesuffix(".zst"): each for each in _all(home) if name[1] in each.name}
    return [each for each in found.values() if _thread(each) == name[1]] or [path]


def title(home: Path, thread: str) -> str:
    index = home / "session_index.jsonl"
    try:
        return _titles(index, index.stat().st_size).get(thread, "")
    except OSError:
        return ""


@lru_cache(maxsize=1)
def _titles(index: Path, size: int) -> dict[str, str]:
    """The index only grows, and the last entry of a thread stands."""
    with index.open("rb") as file:
        return {string(record, "id"): string(record, "thread_name") for record in Records(file)}


def open_all(paths: list[Path]) -> BinaryIO:
    if len(paths) == 1 and paths[0].suffix != ".zst":
        return paths[0].open("rb")
    return io.BufferedReader(_Joined(paths))


def _all(home: Path) -> list[Path]:
    walks = (os.walk(home / folder) for folder in _FOLDERS)
    found = [(name, folder) for walk in walks for folder, _, names in walk for name in names if name.endswith(_ENDINGS)]
    return [Path(folder, name) for name, folder in sorted(found, key=_order)]


def _order(file: tuple[str, str]) -> tuple[str, bool]:
    """A name's time is local, and may go back. A later file's own id begins with the time as well."""
    name = _NAME.fullmatch(file[0])
    return (name[1] + (name[2] or "") if name else file[0]), not file[0].endswith(".zst")


def _thread(path: Path) -> str:
    return name[1] if (name := _NAME.fullmatch(path.name)) else ""


class _Joined(io.RawIOBase):
    """Several files as one. Only a thread's last file grows, so a place in this stays the same."""

    def __init__(self, paths: list[Path]) -> None:
        self._files: list[Any] = []
        self._position = 0
        try:
            for path in paths:
                self._files.append(_zstd().open(path) if path.suffix == ".zst" else path.open("rb"))
            self._starts = [0, *accumulate(file.seek(0, os.SEEK_END) for file in self._files)]
        except OSError:
            raise
        except (EOFError, _zstd().ZstdError) as error:
            raise OSError(0, f"its compressed data is damaged ({error})") from None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._starts[-1])[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        index = bisect_right(self._starts, self._position) - 1
        if index == len(self._files):
            return 0
        self._files[index].seek(self._position - self._starts[index])
        count: int = self._files[index].readinto(memoryview(buffer)[: self._starts[index + 1] - self._position])
        self._position += count
        return count

    def close(self) -> None:
        for file in self._files:
            file.close()
        super().close()


def _zstd() -> Any:
    return importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
