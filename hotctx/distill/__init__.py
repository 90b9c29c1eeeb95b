"""Having a model write a session's note from its digest, for those who have turned that on."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Sequence

from hotctx import capture
from hotctx.distill import answer, digest, hosts, usage, which_task
from hotctx.distill.hosts.question import DeclinedError
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.model import Work
from hotctx.project.identity import Project
from hotctx.store import config, database, gate, locks
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log, processes
from hotctx.worker import saving
from hotctx.worker.record import Record

_DUE = "WHERE project = ? AND key = ? AND note_due IS NOT NULL"


def when_due(journal: Journal, settings: config.Settings) -> None:
    """Write the note if it is due, or else set an alarm for then. One call at a time, so each builds on the last."""
    project, identity = journal.project, (journal.project.id, journal.key)
    with locks.held(project.session_path(journal.key, layout.LOCK)):
        with locks.of_project(project):
            saving.catch_up(project)
        for due, alarm, attempt in database.rows(f"SELECT note_due, alarm, attempt FROM sessions {_DUE}", *identity):
            if time.time() < due < math.inf and not time.time() < alarm <= due:
                if not hosts.is_within_reach(hosts.session_of(project, Record(journal).events), settings):
                    continue  # The session's own worker sets the alarm, which inherits its login.
                database.execute(f"UPDATE sessions SET alarm = note_due {_DUE}", *identity)
                processes.start_detached(
                    layout.python_module("hotctx.store.alarm", project.launch, journal.key, str(due))
                )
            elif due <= time.time():
                _attempt(journal, due, attempt, settings)


def write_note(journal: Journal) -> str | None:
    """Returns why it failed, which is also logged."""
    project, asked_at = journal.project, time.time()
    try:
        record = Record(journal)
        offered = which_task.shown(record)
        event = ask(record.events, config.load(project), project, offered, which_task.handed(record))
    except HotctxError as error:
        if os.path.exists(journal.path):
            log.error("distill", error)
        return str(error)
    if event and os.path.exists(journal.path):
        with locks.of_project(project):
            if gate.admits(project, asked_at):
                which_task.file_note(Record(journal), event, offered)
                saving.catch_up(project)
    return None


def ask(
    events: Sequence[Event],
    settings: config.Settings,
    project: Project | None,
    open_tasks: dict[str, str] | None = None,
    handed: Work | None = None,
) -> Event | None:
    """The `distilled` event, or None if nothing is new. This can take minutes, so don't hold the project's lock."""
    if not (text := digest.digest(events, open_tasks, handed)):
        return None
    forgotten = Forgotten(project)

    def clean(statement: str) -> str:
        return "" if forgotten.covers(statement[: 2 * capture.MAX_LINE]) else capture.line(statement)

    session, limit = hosts.session_of(project, events), settings["distill_daily_limit"]
    if not (call := usage.take_call(limit)):
        raise HotctxError(f"no model was asked: the calls of 24 hours have reached distill_daily_limit, {limit}")
    tokens = 0
    try:
        reply = hosts.ask(session, answer.INSTRUCTIONS, text, settings)
        tokens = reply.tokens
        work = answer.work_in(reply.text, clean)
    except (HotctxError, OSError) as error:
        is_declined = isinstance(error, DeclinedError)
        failure = f"{'no model was asked' if is_declined else 'the model wrote no note'}: {error}"
        usage.finish_call(call, session.agent, None if is_declined else tokens, failure)
        raise HotctxError(failure) from None
    usage.finish_call(call, session.agent, tokens)
    # Dated with what it sums up, so that whatever happened during the call comes after it.
    note: Event = {"kind": "distilled", "at": events[-1]["at"], "work": work}
    return {**note, "id": task} if open_tasks and (task := answer.task_in(reply.text)) else note


def digest_of(journal: Journal) -> str | None:
    """What the next call would send or, when nothing is new, the whole session's digest."""
    if not os.path.exists(journal.path):
        return None
    record = Record(journal)
    if not digest.digest(record.events):
        record.events = [event for event in record.events if event["kind"] != "distilled"]
    return digest.digest(record.events, which_task.shown(record), which_task.handed(record)) or ""


def _attempt(journal: Journal, due: float, last_attempt: str | None, settings: config.Settings) -> None:
    """Two workers can see one occasion, and a call that failed isn't to be paid for twice."""
    identity, events = (journal.project.id, journal.key), Record(journal).events
    closed = [event["at"] for event in events if event["kind"] in ("compact", "end")][-1:]
    text = digest.digest(events)
    attempt = fsutil.digest(f"{closed} {text}")
    if text and attempt != last_attempt and usage.today()["calls"] < settings["distill_daily_limit"]:
        database.execute(f"UPDATE sessions SET attempt = ? {_DUE}", attempt, *identity)
        write_note(journal)
    database.execute(f"UPDATE sessions SET note_due = NULL {_DUE} AND note_due = ?", *identity, due)
