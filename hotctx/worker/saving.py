"""Bringing the database up to date with a project's journals. The caller holds the project's lock."""

import itertools
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from hotctx import extract
from hotctx.errors import NewerFormatError
from hotctx.events import Event
from hotctx.history import sources
from hotctx.masking import mask
from hotctx.model import Snapshot
from hotctx.notes import store, unsaving
from hotctx.notes.origin import origin_of
from hotctx.project.identity import Project
from hotctx.store import config, database, progress
from hotctx.store.journal import Journal
from hotctx.system import fsutil, log
from hotctx.text.strings import one_line
from hotctx.worker import briefs, notes, scrubbing, session_facts, shell_edits, task_changes, transcript_tail, worktrees
from hotctx.worker.record import Record

_MOST_LIVE = 10  # More at once is a rebuild, and the older ones' journals have all that there was to find.
_LAST_EVENTS_BYTES = 2048
_ONLY_NOTES = ("session", "task", "note", "pin", "closed", "reopened", "usage", "end", "forgotten")


def catch_up(project: Project) -> list[Record]:
    """Returns the records of the sessions that may still be running."""
    with suppress(database.LostError):
        return _catch_up(project)
    return _catch_up(project)


def _catch_up(project: Project) -> list[Record]:
    changes = progress.changes(project)
    scrubbing.prepare(project)
    unsaved, records = _unsaved(project), []
    live = {journal.key for journal in sorted(unsaved, key=_last_active)[-_MOST_LIVE:]}
    for journal in sorted(unsaved, key=_began):  # A note builds on those of the sessions before it.
        with _passing_over(journal):
            if journal.key in live:
                records.append(_save_live(journal))
            else:
                save(Record.of(journal))
    notes.export_changed(project, [journal.key for journal in unsaved])
    running = [record for record in records if record.is_hooked]
    briefs.update(project, [record.last_stretch()[0] for record in running])
    database.execute("UPDATE projects SET changes = ? WHERE id = ?", changes, project.id)
    return running


def _save_live(journal: Journal) -> Record:
    """Add to the journal what its hooks couldn't see, and save it."""
    record = Record.of(journal)
    project = journal.project
    worktree = worktrees.last_in(record.events, project.checkout.key)
    if worktree != project.checkout.key and (there := project.checkout.worktrees().get(worktree)):
        record.journal = Journal(Project(there.root), journal.key)
    if record.is_hooked:
        task_changes.mark_missed_start(record)
        transcript_tail.collect(record)
        if worktree == record.journal.project.checkout.key:
            shell_edits.collect(record)
    before = store.own(journal)
    save(record)
    if record.is_hooked or any(event["kind"] == "set" for event in record.events):
        save_facts(record, before)
    return record


def save_facts(record: Record, before: Snapshot | None = None) -> None:
    """Of the tasks that have events since the session's note `before`."""
    for task, events in record.by_task().items():
        if not before or events[-1]["at"] >= before["origin"]["at"]:
            replay = extract.Replay(events, notes.others_of(record.journal, task))
            session_facts.from_session(record.journal, replay)


def save(record: Record) -> None:
    """A session's notes, its part of the index and its cursor, in one transaction.

    What takes time is worked out before that, so that the workers of other projects needn't wait.
    """
    journal, project = record.journal, record.journal.project
    judged = database.rows("SELECT max(at) FROM notes WHERE project = ? AND session = ?", project.id, journal.key)
    while record.events and task_changes.mark_next(record, since=judged[0][0] or 0):
        if record.is_hooked:
            with database.writing():
                notes.save(record, notes.drafts(record))  # The session may return to the task that it has just left.
    known = database.rows("SELECT cursor FROM sessions WHERE project = ? AND key = ?", project.id, journal.key)
    cursor = known[0]["cursor"] if known and known[0]["cursor"] <= record.offset else 0
    batches = map(sources.prepare, journal.batches(cursor, record.offset))
    drafts, first = notes.drafts(record), list(itertools.islice(batches, 1))
    with database.writing() as connection:
        notes.save(record, drafts)
        if not cursor:
            sources.drop(connection, project.id, journal.key)
        for batch in itertools.chain(first, batches):
            sources.add(connection, project.id, journal.key, batch)
        _set(journal, cursor=record.offset, git_checked=record.git_checked, **_described(record))


def _unsaved(project: Project) -> list[Journal]:
    """What has lost its journal goes."""
    cursors = dict(map(tuple, database.rows("SELECT key, cursor FROM sessions WHERE project = ?", project.id)))
    found = []
    for journal in Journal.all(project):
        with suppress(FileNotFoundError):
            if os.path.getsize(journal.path) != cursors.pop(journal.key, None):
                found.append(journal)
    if cursors:
        unsaving.unsave(project, cursors)
        for key in cursors:
            database.execute("DELETE FROM sessions WHERE project = ? AND key = ?", project.id, key)
        return _unsaved(project)
    return found


def _began(journal: Journal) -> float:
    with suppress(NewerFormatError):
        return journal.header().get("at", 0)
    return 0


def _last_active(journal: Journal) -> float:
    """Not by the file's time alone, since an import writes the latest sessions first."""
    with suppress(NewerFormatError):
        return next(
            (event["at"] for event in journal.last_events(_LAST_EVENTS_BYTES)[-1:]), os.path.getmtime(journal.path)
        )
    return 0


@contextmanager
def _passing_over(journal: Journal) -> Iterator[None]:
    """A journal that can't be saved would fail again, and hold up every start. It is tried again when it grows."""
    try:
        yield
    except (OSError, ImportError, database.UnusableError, sqlite3.OperationalError):
        raise  # A full disk passes, and so does an install that is under way.
    except Exception as error:
        if type(error) is sqlite3.DatabaseError:
            raise
        log.error("worker", error)
        _set(journal, cursor=os.path.getsize(journal.path))


def _described(record: Record) -> dict[str, object]:
    events, journal = record.events, record.journal
    if not events:
        return {}
    origin = origin_of(events, journal.key, worktrees.last_in(events, "main"))
    return {
        "session_id": origin["session_id"],
        "agent": store.agent_of(origin),
        "attended": origin["attended"],
        "folder": _folder(journal.project, origin["worktree"], origin["launch"]),
        "transcript": next((event["transcript"] for event in events if "transcript" in event), ""),
        "task": record.last_stretch()[0],
        "is_bare": all(event["kind"] in _ONLY_NOTES for event in events),
        "note_due": _note_due(events, origin["at"], config.load(journal.project)) if record.is_hooked else None,
    }


def _note_due(events: Sequence[Event], last_activity: float, settings: config.Settings) -> float | None:
    """When a model is to write up what is new: at the session's end, at a compaction, or once it lies idle."""
    kinds = [event["kind"] for event in events if event["kind"] in ("prompt", "reply", "distilled", "compact", "end")]
    said = [kind for kind in kinds if kind not in ("compact", "end")]
    if not settings["distill"] or said[-1:] in ([], ["distilled"]):
        return None
    idle: float = settings["distill_idle_seconds"] or float("inf")
    return last_activity if kinds[-1] in ("compact", "end") else last_activity + idle


def _set(journal: Journal, **columns: object) -> None:
    identity = journal.project.id, journal.key
    database.execute("INSERT OR IGNORE INTO sessions (project, key) VALUES (?, ?)", *identity)
    settings = ", ".join(f"{name} = ?" for name in columns)
    database.execute(f"UPDATE sessions SET {settings} WHERE project = ? AND key = ?", *columns.values(), *identity)


def _folder(project: Project, worktree: str, launch: str) -> str:
    linked = project.checkout.worktrees().get(worktree) if worktree != "main" else None
    return os.path.join(one_line(mask(fsutil.way_to(linked.root, project.root))), launch) if linked else launch
