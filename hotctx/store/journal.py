"""One append-only file of events per session. It is the truth: everything else can be rebuilt from it."""

from __future__ import annotations

import itertools
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from io import FileIO

from hotctx.errors import NewerFormatError
from hotctx.events import Event
from hotctx.project.identity import Project
from hotctx.store.forgotten import Forgotten
from hotctx.system import fsutil, layout

VERSION = 2
_OPENING = f'{{"kind":"session","version":{VERSION},'.encode()
# Two registrations of one hook run side by side, so the twin of a call is among the last few lines.
_TWIN_BYTES = 32_768
_TWIN_SECONDS = 10
_TAIL_BYTES = 65_536
_BATCH = 2000


class Journal:
    def __init__(self, project: Project, key: str) -> None:
        self.project = project
        self.key = key
        self.path = project.path(layout.JOURNALS, key + layout.JOURNAL)

    @classmethod
    def of_session(cls, project: Project, session_id: str) -> Journal:
        return cls(project, fsutil.digest(session_id))

    @classmethod
    def all(cls, project: Project) -> list[Journal]:
        names = fsutil.list_folder(project.path(layout.JOURNALS))
        return [cls(project, name.removesuffix(layout.JOURNAL)) for name in names if name.endswith(layout.JOURNAL)]

    def append(self, events: list[Event], header: Callable[[], Event] | None = None, delivery: str = "") -> bool:
        """Add prepared events in one write, after `header()` if the journal is new. False if they were not needed.

        `delivery` is `PAYLOAD:REGISTRATION`. A payload that another registration has just delivered is dropped.
        """
        if sys.platform == "win32":
            with self._held():
                return self._append(events, header, delivery)
        return self._append(events, header, delivery)

    def _append(self, events: list[Event], header: Callable[[], Event] | None, delivery: str) -> bool:
        now = round(time.time(), 3)
        with self._locked() as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _TWIN_BYTES, 0))
            tail = file.read()
            if delivery and _has_twin(tail, delivery, now):
                return False
            # Read under the lock: a `forget` that has passed this journal has stored its hashes already.
            forgotten = Forgotten(self.project)
            kept: list[Event] = [{"at": now, **event} for event in map(forgotten.scrub, events) if event]
            if delivery and kept:
                kept[-1]["delivery"] = delivery
            if not size:
                began = kept[0]["at"] if kept else now
                first: Event = {"kind": "session", "version": VERSION, "at": began}
                kept.insert(0, {**first, "worktree": self.project.checkout.key, **(header() if header else {})})
            torn = b"\n" if tail and not tail.endswith(b"\n") else b""
            data = torn + _encode(kept)
            if file.write(data) != len(data):
                file.truncate(size)
                raise OSError(f"no space left for {self.path}")
        return True

    def size(self) -> int:
        """Up to the end of a whole write."""
        try:
            with open(self.path, "rb", buffering=0) as file:
                fsutil.lock(file.fileno())
                return file.seek(0, os.SEEK_END)
        except FileNotFoundError:
            return 0

    def read(self, offset: int = 0, end: int = sys.maxsize) -> Iterator[tuple[Event, int]]:
        """Each event from `offset` on, with the offset after it. A line that a kill tore is skipped."""
        if not os.path.exists(self.path):
            return
        with open(self.path, "rb") as file:
            check_version(self.path, file.readline())
            file.seek(offset)
            for line in file:
                offset += len(line)
                if offset > end:
                    return
                if line.endswith(b"\n") and (event := _decode(line)):
                    yield event, offset

    def batches(self, offset: int, end: int) -> Iterator[list[Event]]:
        unread = (event for event, _ in self.read(offset, end))
        while batch := list(itertools.islice(unread, _BATCH)):
            yield batch

    def header(self) -> Event:
        nothing: Event = {}
        return next((event for event, _ in self.read()), nothing)

    def last_task(self) -> str | None:
        """The id of the task that the journal's end names, without decoding its lines."""
        try:
            with open(self.path, "rb", buffering=0) as file:
                file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
                _, found, rest = file.read().rpartition(b'"task":"')
        except (FileNotFoundError, NotADirectoryError):
            return None
        return rest.partition(b'"')[0].decode() if found else None

    def last_events(self, size: int = _TAIL_BYTES) -> list[Event]:
        return [event for event, _ in self.read(max(os.path.getsize(self.path) - size, 0))]

    def rewrite(self, change: Callable[[list[Event]], Iterable[Event]]) -> bool:
        """Replace the events, while appenders wait. The caller holds the project's lock. False if none changed."""
        with self._held():
            before = [event for event, _ in self.read()]
            after = list(change(before))
            if after == before:
                return False
            written = os.path.getmtime(self.path) if before else max(event["at"] for event in after)
            fsutil.write_atomic(self.path, _encode(after))
            os.utime(self.path, (written, written))  # Retention counts from the last event.
        return True

    def replace(self, change: Callable[[Iterator[Event]], Iterable[Event]]) -> None:
        """Like `rewrite`, but one event at a time, and retention counts from now."""
        with self._held():
            after = change(event for event, _ in self.read())
            fsutil.write_pieces(self.path, (_encode([event]) for event in after))

    def last_with(self, parts: Iterable[bytes], size: int = 1 << 20) -> list[Event]:
        """For each part, the last event whose line has it, in their order. No other line is decoded."""
        try:
            with open(self.path, "rb", buffering=0) as file:
                file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
                tail = file.read()
        except (FileNotFoundError, NotADirectoryError):
            return []
        starts = sorted({tail.rfind(b"\n", 0, at) + 1 for part in parts if (at := tail.rfind(part)) >= 0})
        return [event for start in starts if (event := _decode(tail[start : tail.find(b"\n", start) + 1]))]

    def _held(self) -> FileIO:
        """Keeps other writers waiting. Windows can't replace an open file, so there another stands for the journal."""
        if sys.platform == "win32":
            path = self.project.session_path(self.key, layout.JOURNAL + layout.LOCK)
            guard = open(path, "wb", buffering=0, opener=fsutil.open_private)  # noqa: SIM115
            fsutil.lock(guard.fileno())
            return guard
        return self._locked()

    def _locked(self) -> FileIO:
        while True:
            file = open(self.path, "a+b", buffering=0, opener=fsutil.open_private)  # noqa: SIM115
            try:
                fsutil.lock(file.fileno())
                if os.fstat(file.fileno()).st_nlink:  # Else it was rewritten or pruned while we waited.
                    file.seek(0)
                    check_version(self.path, file.read(4096).partition(b"\n")[0])
                    return file
            except BaseException:
                file.close()
                raise
            file.close()


def check_version(path: str, first_line: bytes) -> None:
    header = None if first_line.startswith(_OPENING) else _decode(first_line)
    if header and header.get("version", VERSION) > VERSION:
        raise NewerFormatError(path, header["version"])


def _encode(events: list[Event]) -> bytes:
    return "".join([json.dumps(event, separators=(",", ":")) + "\n" for event in events]).encode()


def _decode(line: bytes) -> Event | None:
    if not line.startswith(b"{"):
        return None
    try:
        event: Event = json.loads(line.decode())
    except ValueError:
        return None
    return event if isinstance(event, dict) and "kind" in event and "at" in event else None


def _has_twin(tail: bytes, delivery: str, now: float) -> bool:
    place = tail.rfind(f'"delivery":"{delivery.partition(":")[0]}:'.encode())
    if place < 0:
        return False
    twin = _decode(tail[tail.rfind(b"\n", 0, place) + 1 :].partition(b"\n")[0])
    return bool(twin and twin["delivery"] != delivery and abs(now - twin["at"]) < _TWIN_SECONDS)
