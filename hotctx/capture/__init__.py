"""From a host's raw events to those that may be stored. Every event passes here, so nothing is written unmasked."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hotctx.events import Event
from hotctx.masking import mask
from hotctx.project.checkout import Checkout
from hotctx.store import config
from hotctx.system import fsutil
from hotctx.text import commands
from hotctx.text.strings import one_line, shorten

MAX_LINE = 300
MAX_PATH = 1024
# Masked before a cut to MAX_LINE: so far past it that no secret begun before the cut is seen in part.
_MASKED_SPAN = 16_384
_PROSE = ("prompt", "remark", "reply", "feedback", "plan", "summary", "report")
_LINE_FIELDS = ("text", "question", "topic", "name", "id", "source", "status", "branch")


def prepare(events: Iterable[Event], root: str, cwd: str) -> list[Event]:
    """Masked, cut and free of code. Paths resolve against `cwd`; those outside `root` are dropped."""
    prepared: list[Event] = []
    for raw in events:
        stamp: Event = {key: raw[key] for key in ("at", "branch", "call") if key in raw}  # type: ignore[assignment]
        for event in _expand(raw, root, cwd):
            event = {**stamp, **event}
            for field in _LINE_FIELDS:
                if field in event and not (field == "text" and event["kind"] in _PROSE):
                    event[field] = line(event[field])  # type: ignore[literal-required]
            if "path" in event:
                event["path"] = _relative(event["path"], root, cwd)
            if event.get("path") != "":
                prepared.append(event)
    return prepared


def prepare_in(here: Checkout, events: Iterable[Event], cwd: str, settings: config.Settings) -> list[Event]:
    """For a live session. A file's path is relative to the worktree that holds it, which may be another than `here`."""
    prepared: list[Event] = []
    for raw in events:
        path, holder = raw.get("path", ""), here
        if 0 < len(path) <= MAX_PATH and path.isprintable():
            holder = here.sibling_at(os.path.dirname(os.path.join(cwd, path))) or here
        for event in prepare([raw], holder.root, cwd):
            if "path" not in event:
                prepared.append(event)
            elif not config.is_excluded(os.path.join(holder.root, event["path"]), settings):
                prepared.append({**event, "holder": holder.key})
    return prepared


def line(text: str) -> str:
    """One masked line of at most MAX_LINE characters."""
    return shorten(_masked(text[:_MASKED_SPAN]), MAX_LINE)


@lru_cache(maxsize=256)  # A transcript repeats its branch, and most paths, many times over.
def _masked(text: str) -> str:
    return one_line(mask(text))


def _expand(event: Event, root: str, cwd: str) -> Iterator[Event]:
    if event["kind"] == "prompt" and commands.parse(event["text"])[0] == "forget":
        event = {**event, "text": "/forget"}  # Its text is what the user wants stored nowhere.
    # Imported here, since most runs of a hook need at most one of them.
    if event["kind"] in _PROSE:
        from hotctx.capture import prose

        yield from prose.events(event)
    elif event["kind"] == "shell":
        from hotctx.capture import shell

        yield from shell.events(event, root, cwd)
    else:
        yield event


def _relative(path: str, root: str, cwd: str) -> str:
    if not path or len(path) > MAX_PATH or "\0" in path:
        return ""
    if sys.platform == "win32":
        from hotctx.system import windows

        path = windows.native(path)
    path = os.path.normpath(os.path.join(cwd, path))
    if root == os.sep and os.path.splitdrive(path)[0]:
        return _masked(path.replace(os.sep, "/"))  # No root holds every drive, so it stays whole.
    if not fsutil.is_within(path, root):
        folder, name = os.path.split(path)
        try:
            path = os.path.join(os.path.realpath(folder), name)
        except UnicodeError:
            return ""  # No file can have this name.
    if not fsutil.is_within(path, root):
        return ""
    relative = path[len(root) :].lstrip(os.sep).replace(os.sep, "/")
    return "" if relative.startswith(".git/") else _masked(relative)
