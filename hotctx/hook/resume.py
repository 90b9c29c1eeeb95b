"""What a session is told of the work before it."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from hotctx.agents.base import Call
from hotctx.errors import HotctxError, NewerFormatError
from hotctx.hook import deferral, facts
from hotctx.model import Snapshot
from hotctx.notes import choose, render, tasks
from hotctx.project.identity import Project
from hotctx.store import config, database, progress, unsaved
from hotctx.store.config import Settings
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.text.strings import well_formed

HEADING = "## Hot Cache"
_STILL_WRITING = "A model is still writing a better note. The agent gets the best there is with your first message."
_UNSAVED = (
    "hotctx: The latest work is recorded but not yet saved, so it may be missing here. `hotctx status` tells more."
)
_REBUILDING = "hotctx: The notes are not yet saved. If they are by then, the agent gets them with your first message."
_OFFER = (
    "A small model can sum the work up in this note. `hotctx config distill on` lets hotctx send it a masked digest of "
    "each session, through your own agent and on your plan. This is said only once."
)


def at_start(journal: Journal, settings: Settings, agent: str, call: Call) -> tuple[str, str]:
    """The texts for the model and for the user: the snapshot, and after blank lines, the blend and any brief."""
    source = call.events[0]["source"]
    snapshot, context, notice = _last_work(journal, settings, agent, source, keeps_context=call.keeps_context)
    brief, told = ("", "") if call.loses_context else _brief(journal, source)
    blend, warning = facts.at_start(journal, settings, agent, source, snapshot)
    context, aside, question = _joined(context, blend, brief), "", ""
    if notice == _REBUILDING:
        with suppress(OSError):
            deferral.owe(journal, source)
            context = ""
    # A compaction interrupts nobody, and the agent may work on with no prompt.
    if snapshot and source not in ("compact", *facts.CONTINUING):
        question = "" if render.is_finished(snapshot["work"]) else render.QUESTION
        try:
            if settings["distill"] and _defer_to_note(journal, snapshot, source):
                context, aside = "", _STILL_WRITING
            elif call.attended and not settings["distill"] and _is_first_offer(journal.project):
                aside = _OFFER
        except (OSError, HotctxError) as error:
            log.error("resume", error)
    if source == "startup" and layout.PLUGIN_DATA in os.environ and layout.WITHOUT_LIBRARIES not in os.environ:
        from hotctx.hook import plugin

        with suppress(OSError):
            aside = "\n".join(filter(None, (aside, plugin.offer_import(call))))
    return context, "\n".join(filter(None, (warning, notice, told, aside, question)))


def deferred(journal: Journal, settings: Settings, agent: str) -> tuple[str, str]:
    """What the start didn't tell the model, as it stands now, and the line for the user if that has a brief."""
    if not (source := deferral.take(journal)):
        return "", ""
    snapshot, context, _ = _last_work(journal, settings, agent, source, was_deferred=True)
    brief, told = _brief(journal, source)
    return _joined(context, facts.at_start(journal, settings, agent, source, snapshot)[0], brief), told


def _brief(journal: Journal, source: str) -> tuple[str, str]:
    """After any other start, the first request decides."""
    if source not in ("compact", *facts.CONTINUING):
        return "", ""
    from hotctx.hook import briefs

    try:
        return briefs.after_compaction(journal) if source == "compact" else briefs.on_resuming(journal)
    except (OSError, HotctxError) as error:
        log.error("brief", error)
        return "", ""


def _defer_to_note(journal: Journal, snapshot: Snapshot, source: str) -> bool:
    """If a model's note of that work is due. One that is overdue, as after a restart of the machine, is begun now."""
    theirs = Journal(journal.project, snapshot["origin"]["session"])
    due = "SELECT note_due FROM sessions WHERE project = ? AND key = ? AND note_due IS NOT NULL"
    for (at,) in database.rows(due, journal.project.id, theirs.key):
        # After /clear, this start comes before the worker has seen the end.
        if at <= time.time() or theirs.last_events()[-1]["kind"] == "end":
            progress.start_worker(journal.project, theirs.key)
            deferral.owe(journal, source)
            return True
    return False


def _is_first_offer(project: Project) -> bool:
    """True once, for somebody who has never chosen."""
    told = layout.state(layout.DISTILL_TOLD)
    if os.path.exists(told):
        return False
    fsutil.touch(told)
    return "distill" not in config.read() and not config.is_overridden(project, "distill")


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _last_work(
    journal: Journal,
    settings: Settings,
    agent: str,
    source: str,
    *,
    was_deferred: bool = False,
    keeps_context: bool = False,
) -> tuple[Snapshot | None, str, str]:
    project, now = journal.project, time.time()
    invitation = render.INVITATION if settings["markers"] else ""
    if source == "clear" and not settings["resume_on_clear"]:
        return None, invitation, ""
    try:
        snapshot, basis, warning = _up_to_date(journal, "resume" if was_deferred and source == "clear" else source)
        others = choose.other_work(project, snapshot, now) if basis == "current" else None
    except (NewerFormatError, database.UnusableError) as error:
        log.error("resume", error)
        return None, "", f"hotctx: {error}"
    if snapshot is None:
        return None, invitation, render.elsewhere(others, now) if others else warning
    if basis != "own":
        _hand_over(snapshot, journal)
    snapshot = tasks.beside(snapshot, project, now, alone=source == "compact")
    changes = render.changes_since(snapshot, project.checkout)
    compacted = source == "compact"
    context = render.for_model(snapshot, changes, now, invite=settings["markers"], compacted=compacted)
    if source in facts.CONTINUING:  # The conversation has its own history.
        is_own = snapshot["origin"]["session"] == journal.key
        since = render.for_resumed(snapshot, changes, now) if is_own else ""
        context = "\n".join(filter(None, (since, "" if keeps_context else invitation)))
    notice = render.for_user(snapshot, changes, now, agent, others, compacted=compacted)
    return snapshot, context, "\n".join(filter(None, (warning, notice)))


def on_request(journal: Journal, *, reaches_model: bool = True) -> str:
    """The answer to "What was I working on?"."""
    project = journal.project
    snapshot, _, _ = _up_to_date(journal, "resume")
    if snapshot is None:
        return ""
    if reaches_model:
        from hotctx.facts import in_context

        in_context.add(journal, in_context.keys_in(snapshot))
    snapshot = tasks.beside(snapshot, project, time.time())
    return render.for_model(snapshot, render.changes_since(snapshot, project.checkout), time.time(), invite=False)


def _up_to_date(journal: Journal, source: str) -> tuple[Snapshot | None, choose.Basis, str]:
    """With a warning for the user if the worker didn't get to the latest work in time."""
    with suppress(database.LostError):
        return _after_worker(journal, source)
    return _after_worker(journal, source)


def _after_worker(journal: Journal, source: str) -> tuple[Snapshot | None, choose.Basis, str]:
    try:
        is_saved = unsaved.is_first(journal) or unsaved.wait_for_worker(journal.project)
    except OSError as error:
        log.error("resume", error)
        is_saved = False
    is_told = is_saved or layout.WITHOUT_LIBRARIES in os.environ
    if not is_saved and unsaved.is_partial(journal.project):
        return None, "own", "" if is_told else _REBUILDING
    return *choose.for_session(journal, source), "" if is_told else _UNSAVED


def _hand_over(snapshot: Snapshot, journal: Journal) -> None:
    try:
        if snapshot["origin"]["session"] != journal.key:
            journal.append([tasks.inheritance(snapshot)])
    except (OSError, HotctxError) as error:
        log.error("resume", error)


def added_to_summary(call: Call) -> str:
    """The summary that the agent is about to save in Engram, with the snapshot. Empty to leave it as it is."""
    project, content = Project.of_session(call.launch, call.cwd), call.arguments.get("content")
    settings = config.load(project)
    if not settings["engram_url"] or config.why_off(project, settings) or config.is_excluded(call.cwd, settings):
        return ""
    if not isinstance(content, str) or HEADING in content:
        return ""
    unsaved.wait_for_worker(project)
    snapshot = choose.of_session(Journal.of_session(project, call.session_id))
    # Last, so that where Engram cuts a long summary, the agent's own words stay.
    return f"{well_formed(content).rstrip()}\n\n{HEADING}\n{snapshot['body']}" if snapshot else ""
