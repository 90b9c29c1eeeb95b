"""The file of `hotctx view`. At its default place it is a copy of the state, and goes whenever anything is removed."""

import os
from collections.abc import Callable
from contextlib import suppress

from hotctx.errors import HotctxError
from hotctx.system import fsutil, layout

_TITLE, _HEAD_BYTES = "<title>History · hotctx</title>".encode(), 1024  # By which a page is known for hotctx's own.
_ATTEMPTS = 3


def write(output: str | None, make: Callable[[], bytes]) -> str:
    """For the owner alone, whoever could read the file that it replaces. Returns its path."""
    path = os.path.realpath(output) if output else layout.state(layout.PAGE)
    if os.path.exists(output or path) and not os.path.isfile(output or path):
        raise HotctxError(f"{output or path} is not a regular file")
    if output and not os.path.isdir(os.path.dirname(path)):
        raise HotctxError(f"there is no folder {os.path.dirname(path)}")
    if output and not _may_replace(path):
        raise HotctxError(f"{output} exists and is not a page that hotctx wrote. Name another file, or remove it first")
    for _ in range(_ATTEMPTS):
        draft = f"{path}.{os.urandom(4).hex()}{layout.DRAFT}"
        try:
            # The draft is there before anything is read, so `discard` takes a page that is still being made too.
            fsutil.touch(draft)
            content = make()  # With the draft closed, or Windows would refuse to delete it.
            with suppress(FileNotFoundError):
                with open(draft, "r+b") as file:
                    file.write(content)
                fsutil.replace(draft, path)
                return path
        finally:
            fsutil.remove(draft)
    raise HotctxError("things were being removed while the page was made: try again")


def _may_replace(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            start = file.read(_HEAD_BYTES)
    except FileNotFoundError:
        return True
    return not start or (start.startswith(b"<!doctype html>") and _TITLE in start)


def discard() -> None:
    """Drafts first, or one could become the page in between."""
    for name in fsutil.list_folder(layout.state()):
        if name.startswith(f"{layout.PAGE}.") and name.endswith(layout.DRAFT):
            fsutil.remove(layout.state(name))
    fsutil.remove(layout.state(layout.PAGE))
