"""Making a past session's journal and snapshot from its transcript."""

from __future__ import annotations

import heapq
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from hotctx import agents, capture, distill, extract
from hotctx.agents.transcripts import READERS, agent_of
from hotctx.agents.transcripts.base import cursor_at
from hotctx.capture.confidences import Confidences
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.masking import mask
from hotctx.model import Snapshot
from hotctx.notes import store as notes
from hotctx.notes.brief import choose, frame
from hotctx.notes.origin import origin_of
from hotctx.project.checkout import Checkout
from hotctx.project.identity import Project
from hotctx.service.spool import Spool
from hotctx.store import config, locks
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil
from hotctx.worker import saving, scrubbing, snapshots, transcript_tail, undone
from hotctx.worker.record import BY_HAND, Record

Opener = Callable[[Path], AbstractContextManager[BinaryIO]]

_BATCH = 2000
_MAX_FOLDERS = 50
_MACOS_ALIAS = "/private"  # There, the client's folder is /private/tmp/x when its tools say /tmp/x.
_MAX_TRIES = 50  # How many of a project's transcripts are searched for one of substance.
# What a journal may hold that its transcript doesn't. Files include those of subagents and of the shell.
_JOURNAL_ONLY = (*("session", "start", "inherit", "task", "pin", "forgotten"), *BY_HAND, "distilled", "end", "file")


@dataclass
class PastSession:
    """A session as its transcript tells it. Nothing in here depends on the folder that hotctx runs in."""

    events: list[Event]  # Masked and condensed, the header first.
    root: str  # The worktree that it was in, perhaps on another machine.
    skipped: int  # Lines that couldn't be read.
    launch: str
    every_event: Callable[[], Iterator[Event]]  # For its journal: not condensed, and without the header.

    @property
    def project(self) -> Project | None:
        return Project(self.root) if os.path.isdir(self.root) else None


def read(path: Path, opener: Opener, settings: config.Settings, *, keep_all: bool = False) -> PastSession:
    """Only with `keep_all` can the session be stored afterwards."""
    if not path.is_file():
        raise HotctxError(f"{path} is not a file")
    events: list[Event] = []
    spool, began, latest = Spool(), 0.0, 0.0
    root, cwd, is_excluded = "", "", False
    visited: deque[str] = deque(maxlen=_MAX_FOLDERS)
    with path.open("rb") as plain:
        if not (agent := agent_of(plain)):
            raise HotctxError(f"{path} is not a transcript: none of its lines is a message in JSON")
        unkept = [each for each in READERS[agent].sent(plain, 0, 0) if each.fate != "kept"]
    with opener(path) as file:
        transcript = READERS[agent](file, cursor_at(0))
        limit = _BATCH
        told = Confidences()
        for raw in transcript:
            if transcript.cwd != cwd:
                cwd, root = transcript.cwd, _widened(root or transcript.launch, transcript.cwd)
                is_excluded = config.is_excluded(cwd, settings)
                if _is_aside(cwd, root) and cwd not in visited:
                    visited.append(cwd)
            if not is_excluded and not undone.is_undone(raw, unkept, cwd):
                if "at" in raw:  # A journal is read in the order of time, and the transcript's order is the surer.
                    began, latest = began or raw["at"], max(latest, raw["at"])
                    raw["at"] = latest
                # Only the end tells where the root is, so paths stay whole until then.
                prepared = capture.prepare([told.keep(raw)], os.sep, cwd or os.sep)
                events += prepared
                if keep_all:
                    spool.extend(prepared)
            if len(events) > limit:
                events = extract.condense(events)
                limit = len(events) + _BATCH
    if not transcript.has_messages:
        title = agents.TITLES[agent]
        raise HotctxError(f"{path} is not a {title} transcript: none of its lines is a message in JSON")
    if os.path.isdir(root):
        root = Checkout.containing(os.path.realpath(root)).root
        visited.clear()  # The repository's bounds are known, so as in a live session, the rest is another project's.
    start = began or path.stat().st_mtime

    def placed(events: Iterable[Event]) -> Iterator[Event]:
        return _dated(_within(events, root, visited, settings), start)

    header: Event = {
        "kind": "session",
        "at": start,
        "session_id": capture.line(transcript.session_id or path.stem),
        "agent": agent,
        "attended": transcript.attended,
        "transcript": mask(str(path.resolve())),
        "offset": 0,
    }
    condensed = [header, *placed(extract.condense(events))]
    return PastSession(condensed, root, transcript.records.skipped, transcript.launch, lambda: placed(spool))


def latest(project: Project, opener: Opener, settings: config.Settings, *, keep_all: bool) -> PastSession:
    """This worktree's last session of substance."""
    root = project.checkout.root
    paths = sorted(READERS[agents.DEFAULT].files(root), key=os.path.getmtime, reverse=True)
    for path in [path for path in paths if _was_in(path, root)][:_MAX_TRIES]:
        past = read(path, opener, settings, keep_all=keep_all)
        if has_work(past, project):
            return past
    raise HotctxError(f"found no transcript of work in {root}: name one, as `hotctx import FILE`")


def has_work(past: PastSession, project: Project) -> bool:
    forgotten = Forgotten(project)
    return extract.Replay(_remembered(past.events, forgotten)).work(forgotten.covers) is not None


def preview(past: PastSession) -> Snapshot | None:
    """The snapshot, with nothing written."""
    project = past.project
    forgotten = Forgotten(project)
    events = _remembered(past.events, forgotten)
    name = project.name if project else capture.line(os.path.basename(past.root)) or "root"
    origin = origin_of(events, fsutil.digest(events[0]["session_id"]), "")
    *_, last_task = extract.by_task(events)
    return snapshots.snapshot_of(last_task, [], origin, name, project.checkout if project else None, forgotten.covers)


def brief(past: PastSession, snapshot: Snapshot) -> str:
    """Of the session's last task, which was read with `keep_all`."""
    *_, last = extract.by_task(past.events)
    began = next((event["at"] for event in last if event["kind"] == "prompt"), 0)
    events = map(Forgotten(past.project).scrub, past.every_event())
    return frame.given(choose.brief((each for each in events if each and each["at"] >= began), snapshot["work"]))


def distilled(past: PastSession, settings: config.Settings) -> PastSession:
    forgotten = Forgotten(past.project)
    event = distill.ask(_remembered(past.events, forgotten), settings, forgotten)
    return replace(past, events=[*past.events, event]) if event else past


def store(past: PastSession, project: Project) -> Journal | None:
    """Write the session's journal, and make its snapshot the current one here. None if it has nothing to save."""
    journal = Journal.of_session(project, past.events[0]["session_id"])
    with locks.of_project(project):
        saving.catch_up(project)
        if not os.path.exists(journal.path) and not has_work(past, project):
            return None
        write_journal(past, journal, project.checkout.key)
        journal.append([{"kind": "pin", "launch": project.subfolder, **project.checkout.stamp()}])
        saving.catch_up(project)
        saving.save_facts(Record(journal))
    return journal if notes.own(journal) else None


def write_journal(past: PastSession, journal: Journal, worktree: str) -> None:
    """The caller holds the project's lock."""
    forgotten = Forgotten(journal.project)
    journal.append([], lambda: {**past.events[0], "worktree": worktree})
    scrubbing.reread(journal)
    journal.replace(lambda before: filter(None, map(forgotten.scrub, _merged(before, past, journal.project.subfolder))))


def _merged(before: Iterator[Event], past: PastSession, launch: str) -> Iterator[Event]:
    """The transcript replaces what the journal had of the conversation, as far as it reaches."""
    header, *events = past.events
    own = next(before, header)
    reach = max((event["at"] for event in events if event["kind"] != "usage"), default=0)
    said = {(event["kind"], event.get("text")) for event in events}
    # If a copy was imported, the place that has been read up to is one in the original.
    is_copy = own.get("transcript") != header["transcript"]

    def is_kept(event: Event) -> bool:
        if event["kind"] == "usage":
            return is_copy
        # A hook runs a moment after the client has written the same thing.
        slack = transcript_tail.LAG_SECONDS if (event["kind"], event.get("text")) in said else 0
        return event["kind"] in _JOURNAL_ONLY or event["at"] > reach + slack

    kept = list(filter(is_kept, before))
    if doubles := {_key(event) for event in kept if event["kind"] == "file"}:  # From an earlier import.
        doubles.intersection_update(_key(event) for event in past.every_event() if event["kind"] == "file")
        kept = [event for event in kept if _key(event) not in doubles]
    has_usage = any(event["kind"] == "usage" for event in kept)
    told = (event for event in past.every_event() if event["kind"] != "usage" or not has_usage)
    gaps = [event for event in kept if event["kind"] == "forgotten"]
    told = (event for event in told if not any(_is_within(event, gap) for gap in gaps))
    yield {**own, "launch": launch}
    # A model's note bears the time of the last event that it sums up.
    yield from heapq.merge(kept, told, key=lambda event: (event["at"], event["kind"] == "distilled"))


def _is_within(event: Event, gap: Event) -> bool:
    return gap["at"] - transcript_tail.LAG_SECONDS <= event["at"] <= gap["until"]


def _key(event: Event) -> str:
    return repr(sorted(event.items()))


def _remembered(events: list[Event], forgotten: Forgotten) -> list[Event]:
    return [event for event in map(forgotten.scrub, events) if event]


def _was_in(path: Path, root: str) -> bool:
    with path.open("rb") as file:
        transcript = READERS[agents.DEFAULT](file, cursor_at(0))
        cwd = next((transcript.launch for _ in transcript if transcript.launch), "")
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
        if "path" not in event:
            yield event
        elif root and not config.is_excluded(path := os.path.join(os.sep, event["path"]), settings):
            if inside := capture.prepare([{**event, "path": path}], root, root):
                yield from inside
            elif event.get("action") != "reviewed" and any(
                fsutil.is_within(path.removeprefix(_MACOS_ALIAS), folder) for folder in folders
            ):
                yield {**event, "path": path}


def _dated(events: Iterable[Event], at: float) -> Iterator[Event]:
    """An event without a time has that of the one before."""
    for event in events:
        at = event.get("at", at)
        yield {**event, "at": at}
