"""A change to one file, as a pair of functions on its text."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

from hotctx.errors import HotctxError
from hotctx.install.hosts.setup import MARK, Setup
from hotctx.system import fsutil

BOM = "\ufeff"
MAX_MB = 2


@dataclass
class Edit:
    """Neither function sees a byte-order mark, and a missing file is empty text."""

    what: ClassVar[str]
    path: Path

    def add(self, text: str) -> str:
        """The text with hotctx's part in it, once and up to date."""
        raise NotImplementedError

    def remove(self, text: str) -> str:
        raise NotImplementedError

    def is_blank(self, text: str) -> bool:
        return not text


class Registered(NamedTuple):
    event: str
    matcher: str | None
    command: str


@dataclass
class Hooks(Edit):
    """The file that makes an agent run hotctx."""

    what = "hooks"
    setup: Setup
    scope: str
    adds_status_line: bool = False

    def registered(self, text: str) -> list[Registered]:
        raise NotImplementedError

    def lacking(self, text: str) -> list[str]:
        """The events that have no up-to-date hook."""
        present = [(each.event, each.matcher) for each in self.registered(text)]
        return [hook.event for hook in self.setup.hooks if hook.is_needed and (hook.event, hook.matcher) not in present]


@dataclass
class OwnFile(Edit):
    """A file that is hotctx's alone, unless the user has one of that name."""

    what = "file"
    content: str

    def add(self, text: str) -> str:
        return text if self.remove(text) or text.replace("\r\n", "\n") == self.content else self.content

    def remove(self, text: str) -> str:
        return "" if MARK in text else text


def read(path: Path) -> str | None:
    """A file's text with its line ends and byte-order mark as they are, or None where there is no file."""
    if os.path.isfile(path) and path.stat().st_size > MAX_MB << 20:
        raise HotctxError(f"{path} is over {MAX_MB} MB, which is more than hotctx edits: make it smaller")
    data = fsutil.read_bytes(str(path))
    try:
        return None if data is None else data.decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise HotctxError(f"{path}, line {line}: not UTF-8; save it as UTF-8") from None


def read_body(path: Path) -> str:
    return (read(path) or "").removeprefix(BOM)
