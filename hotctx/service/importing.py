"""Making a past session's journal and snapshot from its transcript."""

from __future__ import annotations

import heapq
import itertools
import os
from collections.abc import Iterator

from hotctx import agents, capture, distill, extract
from hotctx.agents.transcripts import READERS
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.extract.turns import is_edit
from hotctx.model import Snapshot
from hotctx.notes import store as notes
from hotctx.notes import tasks, unsaving
from hotctx.notes.brief import choose, frame
from hotctx.notes.origin import origin_of
from hotctx.project.identity import Project
from hotctx.service import past_session
from hotctx.service.past_session import PastSession
from hotctx.store import config, locks
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil
from hotctx.worker import saving, snapshots, transcript_tail
from hotctx.worker.record import BY_HAND, Record

_SAME_MOMENT = 60  # Seconds.
_MAX_TRIES = 50  # How many of a project's transcripts are searched for one of substance.
# What a journal may hold that its transcript doesn't. Files include those of subagents and of the shell.
_JOURNAL_ONLY = (*("session", "start", "inherit", "task", "pin", "forgotten"), *BY_HAND, "distilled", "end", "file")


def latest(project: Project, settings: config.Settings, watch: past_session.Watch) -> PastSession:
    """This worktree's last session of substance."""
    root = project.checkout.root
    paths = sorted(READERS[agents.DEFAULT].files(root), key=past_session.last_written, reverse=True)
    own = (path for path in paths if past_session.was_in(agents.DEFAULT, path, root))
    for path in itertools.islice(own, _MAX_TRIES):
        past = past_session.read(path, settings, watch)
        if has_work(past, project):
            return past
    raise HotctxError(f"found no transcript of work in {root}: name one, as `hotctx import FILE`")


def has_work(past: PastSession, project: Project) -> bool:
    forgotten = Forgotten(project)
    if any(is_edit(event) and forgotten.scrub(event) for event in past.spool):
        return True
    return extract.Replay(_remembered(past.events, forgotten)).has_work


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
    """Of the session's last task."""
    *_, last = extract.by_task(past.events)
    began = next((event["at"] for event in last if event["kind"] == "prompt"), 0)
    events = map(Forgotten(past.project).scrub, past.spool)
    return frame.given(choose.brief((each for each in events if each and each["at"] >= began), snapshot["work"]))


def add_note(past: PastSession, settings: config.Settings) -> None:
    """A model's, for the preview."""
    if event := distill.ask(_remembered(past.events, Forgotten(past.project)), settings, past.project):
        past.events.append(event)


def store(past: PastSession, project: Project) -> Journal | None:
    """Write the session's journal, and make its snapshot the current one here. None if it has nothing to save."""
    journal = Journal.of_session(project, past.header["session_id"])
    with locks.of_project(project):
        saving.catch_up(project)
        if not os.path.exists(journal.path) and not has_work(past, project):
            return None
        source = Journal.of_session(project, past.source)
        if past.source and os.path.exists(source.path):  # It goes on from there, and doesn't repeat it.
            past = past.without_copy()
            if not os.path.exists(journal.path):
                handed: Event = {"kind": "inherit", "task": tasks.of_session(source), "session": source.key}
                header: Event = {**past.header, "worktree": project.checkout.key}
                journal.append([{**handed, "at": header["at"]}], lambda: header)
        write_journal(past, journal, project.checkout.key)
        journal.append([{"kind": "pin", "launch": project.subfolder, **project.checkout.stamp()}])
        saving.catch_up(project)
        saving.save_facts(Record(journal))
    return journal if notes.own(journal) else None


def write_journal(past: PastSession, journal: Journal, worktree: str) -> None:
    """The caller holds the project's lock."""
    forgotten = Forgotten(journal.project)
    journal.append([], lambda: {**past.header, "worktree": worktree})
    unsaving.reread(journal)
    journal.replace(lambda before: filter(None, map(forgotten.scrub, _merged(before, past, journal.project.subfolder))))


def _merged(before: Iterator[Event], past: PastSession, launch: str) -> Iterator[Event]:
    """The transcript replaces what the journal had of the conversation, as far as it reaches."""
    header = past.header
    own = next(before, header)
    reach = max((event["at"] for event in past.spool if event["kind"] != "usage"), default=0)
    said = {(event["kind"], event.get("text")) for event in past.spool if event["at"] > reach - _SAME_MOMENT}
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
        doubles.intersection_update(_key(event) for event in past.spool if event["kind"] == "file")
        kept = [event for event in kept if _key(event) not in doubles]
    has_usage = any(event["kind"] == "usage" for event in kept)
    told = (event for event in past.spool if event["kind"] != "usage" or not has_usage)
    gaps = [event for event in kept if event["kind"] == "forgotten"]
    told = (event for event in told if not any(_is_within(event, gap) for gap in gaps))
    yield {**own, "launch": launch}
    # A model's note bears the time of the last event that it sums up, and a change of task that of its prompt.
    yield from heapq.merge(kept, told, key=lambda event: (event["at"], event["kind"] in ("distilled", "task")))


def _is_within(event: Event, gap: Event) -> bool:
    return gap["at"] - transcript_tail.LAG_SECONDS <= event["at"] <= gap["until"]


def _key(event: Event) -> str:
    return repr(sorted(event.items()))


def _remembered(events: list[Event], forgotten: Forgotten) -> list[Event]:
    return [event for event in map(forgotten.scrub, events) if event]
