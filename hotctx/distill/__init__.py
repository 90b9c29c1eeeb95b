"""Having a model write a session's note from its digest, for those who have turned that on."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hotctx import capture
from hotctx.distill import answer, digest, hosts, usage, which_task
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.notes import locks
from hotctx.notes.origin import origin_of
from hotctx.store import config, unnoted
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.system.lockfile import LockFile
from hotctx.worker import session
from hotctx.worker.checkpoint import Checkpoint


def when_due(journal: Journal, events: Sequence[Event], settings: config.Settings) -> None:
    """Write the note if the session has ended, was compacted or lies idle. Otherwise wait for it to lie idle."""
    last_activity, closed = origin_of(events, journal.key, "")["at"], _closed_at(events)
    if not digest.digest(events) or usage.today()["calls"] >= settings["distill_daily_limit"]:
        unnoted.take(journal)
        unnoted.finish(journal)
    elif closed or unnoted.is_idle(last_activity, settings):
        _attempt(journal, closed)
    elif settings["distill_idle_seconds"]:
        unnoted.start_waiting(journal, last_activity + settings["distill_idle_seconds"])


def write_note(journal: Journal, *, as_current: bool = False) -> str | None:
    """Returns why it failed, which is also logged."""
    project = journal.project
    try:
        events = Checkpoint.load(journal).events
        offered = which_task.shown(journal, events)
        event = ask(events, config.load(project), Forgotten(project), offered)
    except HotctxError as error:
        if os.path.exists(journal.path):
            log.error("distill", error)
        return str(error)
    if event and os.path.exists(journal.path):  # Unless it was cleared meanwhile.
        with locks.locked(project):
            which_task.file_note(journal, event, offered)
            session.persist(journal, as_current=as_current)
    return None


def ask(
    events: Sequence[Event], settings: config.Settings, forgotten: Forgotten, open_tasks: dict[str, str] | None = None
) -> Event | None:
    """The `distilled` event, or None if nothing is new. This can take minutes, so don't hold persist's lock."""
    if not (text := digest.digest(events, open_tasks)):
        return None

    def clean(statement: str) -> str:
        return "" if forgotten.covers(statement[: 2 * capture.MAX_LINE]) else capture.line(statement)

    try:
        if not usage.take_call(settings["distill_daily_limit"]):
            raise HotctxError(f"today's calls have reached distill_daily_limit, {settings['distill_daily_limit']}")
        reply = hosts.ask(origin_of(events, "", "")["agent"], answer.INSTRUCTIONS, text, settings)
        usage.add_tokens(reply.tokens)
        work = answer.work_in(reply.text, clean)
    except (HotctxError, OSError) as error:
        raise HotctxError(f"the model wrote no note: {error}") from None
    # Dated with what it sums up, so that whatever happened during the call comes after it.
    note: Event = {"kind": "distilled", "at": events[-1]["at"], "work": work}
    return {**note, "id": task} if open_tasks and (task := answer.task_in(reply.text)) else note


def digest_of(journal: Journal) -> str | None:
    """What the next call would send or, when nothing is new, the whole session's digest."""
    if not os.path.exists(journal.path):
        return None
    events = Checkpoint.load(journal).events
    unnoted_events = [event for event in events if event["kind"] != "distilled"]
    digests = (digest.digest(each, which_task.shown(journal, each)) for each in (events, unnoted_events))
    return next(filter(None, digests), "")


def _attempt(journal: Journal, closed: float | None) -> None:
    """One call at a time for a session, so that each starts from the note before. Nothing else takes this lock."""
    project = journal.project
    with LockFile(project.session_path(journal.key, layout.LOCK)):
        if not (os.path.exists(journal.path) and unnoted.is_wanted(project, config.load(project))):
            return
        unnoted.take(journal, at_any_rate=True)
        try:
            if _is_first_attempt(journal, closed):
                write_note(journal)
        finally:
            unnoted.finish(journal)


def _closed_at(events: Sequence[Event]) -> float | None:
    """When the session ended or was compacted, if it has done nothing since."""
    last = next((event for event in reversed(events) if event["kind"] in ("prompt", "reply", "compact", "end")), None)
    return last["at"] if last and last["kind"] in ("compact", "end") else None


def _is_first_attempt(journal: Journal, closed: float | None) -> bool:
    """Two runs can see one occasion, and a call that failed isn't to be paid for twice."""
    text = digest.digest(Checkpoint.load(journal).events)
    path = journal.project.session_path(journal.key, layout.DISTILL_ATTEMPT)
    attempt = fsutil.digest(f"{closed} {text}").encode()
    is_first = fsutil.read_bytes(path) != attempt
    fsutil.write_atomic(path, attempt, durable=False)
    return is_first
