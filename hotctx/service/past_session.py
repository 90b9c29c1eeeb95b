"""A past session, as its transcript tells it. Nothing in here depends on the folder that hotctx runs in."""

from __future__ import annotations

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from hotctx import agents, capture, extract
from hotctx.agents.transcripts import READERS, agent_at
from hotctx.agents.transcripts.base import cursor_at
from hotctx.capture.confidences import Confidences
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.masking import mask
from hotctx.notes.origin import NO_ACTIVITY
from hotctx.project.checkout import Checkout
from hotctx.project.identity import Project
from hotctx.service.spool import Spool
from hotctx.store import config
from hotctx.system import fsutil
from hotctx.worker import undone

Watch = Callable[[BinaryIO], AbstractContextManager[BinaryIO]]

_BATCH = 2000
_MAX_FOLDERS = 50
_MACOS_ALIAS = "/private"  # There, the client's folder is /private/tmp/x when its tools say /tmp/x.


@dataclass
class PastSession:
    header: Event
    spool: Spool  # Its other events, masked.
    root: str  # The worktree that it was in, perhaps on another machine.
    launch: str
    skipped: int  # Lines that couldn't be read.
    source: str  # The id of the session that it was forked from,
    copied_until: float  # and the time up to which it repeats that one.

    @property
    def project(self) -> Project | None:
        return Project(self.root) if os.path.isdir(self.root) else None

    @cached_property
    def events(self) -> list[Event]:
        """Condensed, the header first."""
        events: list[Event] = []
        unread = iter(self.spool)
        while batch := list(itertools.islice(unread, _BATCH + len(events))):
            events = extract.condense(events + batch)
        return [self.header, *events]

    @cached_property
    def last_activity(self) -> float:
        return max((event["at"] for event in self.spool if event["kind"] not in NO_ACTIVITY), default=self.header["at"])

    def without_copy(self) -> PastSession:
        """A fork, from where it parts from its source."""
        own = Spool(event for event in self.spool if event["at"] > self.copied_until)
        began = next((event["at"] for event in own), self.copied_until)
        return replace(self, header={**self.header, "at": began}, spool=own)


def read(path: Path, settings: config.Settings, watch: Watch = nullcontext, *, is_latest: bool = False) -> PastSession:
    """`watch` may show the progress. `is_latest`: no later file continues this one."""
    if not path.is_file():
        raise HotctxError(f"{path} is not a file")
    if not (agent := agent_at(path)):
        raise HotctxError(f"{path} is not a transcript: none of its lines is a message in JSON")
    reader, told, spool = READERS[agent], Confidences(), Spool()
    root, cwd, is_excluded = "", "", False
    visited: deque[str] = deque(maxlen=_MAX_FOLDERS)
    with reader.open(path, is_latest=is_latest) as whole, watch(whole) as file:
        transcript = reader(file, cursor_at(0))
        for raw in transcript:
            if transcript.cwd != cwd:
                cwd, root = transcript.cwd, _widened(root or transcript.launch, transcript.cwd)
                is_excluded = config.is_excluded(cwd, settings)
                if _is_aside(cwd, root) and cwd not in visited:
                    visited.append(cwd)
            if not is_excluded:  # Only the end tells where the root is, so paths stay whole until then.
                spool.extend(capture.prepare([told.keep(raw)], os.sep, cwd or os.sep))
    if not transcript.has_messages:
        title = agents.TITLES[agent]
        raise HotctxError(f"{path} is not a {title} transcript: none of its lines is a message in JSON")
    if os.path.isdir(root):
        root = Checkout.containing(os.path.realpath(root)).root
        visited.clear()  # The repository's bounds are known, so as in a live session, the rest is another project's.
    for prompt in transcript.prompts[:1]:
        spool.extend(capture.prepare(reader.title(path, transcript.session_id, prompt.text), os.sep, os.sep))
    unkept = [each for each in transcript.prompts if each.fate != "kept"]

    def kept() -> Iterator[Event]:
        return (event for event in spool if not (unkept and undone.is_undone(event, unkept, os.sep)))

    began = next((event["at"] for event in kept() if "at" in event), 0) or path.stat().st_mtime
    header: Event = {
        "kind": "session",
        "at": began,
        "session_id": capture.line(transcript.session_id or path.stem),
        "agent": agent,
        "attended": transcript.attended,
        "transcript": mask(str(path.resolve())),
        "offset": 0,
    }
    placed = Spool(_dated(_within(kept(), root, visited, settings), began))
    fork = transcript.source, transcript.copied_until
    return PastSession(header, placed, root, transcript.launch, transcript.records.skipped, *fork)


def last_written(path: Path) -> tuple[float, Path]:
    try:
        return path.stat().st_mtime, path
    except OSError:
        return 0, path


def was_in(agent: str, path: Path, root: str) -> bool:
    try:
        with READERS[agent].open(path, is_latest=True) as file:
            transcript = READERS[agent](file, cursor_at(0))
            cwd = next((transcript.launch for _ in transcript if transcript.launch), "")
    except OSError:
        return False
    if os.path.isdir(cwd):
        return Checkout.containing(os.path.realpath(cwd)).root == root
    return fsutil.is_within(cwd, root)


def _widened(root: str, cwd: str) -> str:
    """An agent that was started in a subfolder shows where the repository begins by going up to it."""
    is_above = fsutil.is_within(root, cwd) and cwd.count(os.sep) > 2 and not os.path.isdir(root)
    return cwd if is_above else root


def _is_aside(cwd: str, root: str) -> bool:
    """Whether it may be a second checkout, and not a home folder, /tmp or the client's own."""
    is_related = fsutil.is_within(cwd, root) or fsutil.is_within(root, cwd)
    return not is_related and cwd.removeprefix(_MACOS_ALIAS).count(os.sep) > 1 and f"{os.sep}." not in cwd


def _within(events: Iterable[Event], root: str, visited: Iterable[str], settings: config.Settings) -> Iterator[Event]:
    """Paths become relative to `root`. An edit in a folder that the agent moved to keeps its whole path."""
    folders = [folder.removeprefix(_MACOS_ALIAS) for folder in visited]
    for event in events:
        if event["kind"] == "check":
            yield {**event, "text": event["text"].replace(f"cd {root} && ", "").replace(f"cd {root}/", "cd ")}
        elif "path" not in event:
            yield event
        elif root and not config.is_excluded(path := os.path.join(os.sep, event["path"]), settings):
            if inside := capture.prepare([{**event, "path": path}], root, root):
                yield from inside
            elif event.get("action") != "reviewed" and any(
                fsutil.is_within(path.removeprefix(_MACOS_ALIAS), folder) for folder in folders
            ):
                yield {**event, "path": path}


def _dated(events: Iterable[Event], at: float) -> Iterator[Event]:
    """A journal is read in the order of time, and the transcript's order is the surer."""
    for event in events:
        event["at"] = at = max(event.get("at", at), at)
        yield event
