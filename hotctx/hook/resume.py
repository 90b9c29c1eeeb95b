"""What a session is told of the work before it."""

from __future__ import annotations

import os
import time

from hotctx.agents.base import Call
from hotctx.errors import HotctxError, NewerFormatError
from hotctx.hook import facts
from hotctx.model import Snapshot
from hotctx.notes import choose, open_tasks, render, store
from hotctx.project.identity import Project
from hotctx.store import config, pending
from hotctx.store.config import Settings
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.text.strings import well_formed

HEADING = "## Hot Cache"
_STILL_WRITING = "A model is still writing a better note. The agent gets the best there is with your first message."
_OFFER = (
    "A small model can write this note far better. `hotctx config distill on` lets hotctx send it a masked digest of "
    "each session, through your own agent and on your plan. This is said only once."
)


def at_start(journal: Journal, settings: Settings, agent: str, source: str, *, is_attended: bool) -> tuple[str, str]:
    """The texts for the model and for the user: the snapshot, and after a blank line, the blend."""
    snapshot, context, notice = _last_work(journal, settings, agent, source)
    blend, warning = facts.at_start(journal, settings, agent, source, snapshot)
    context, aside, question = _joined(context, blend), "", ""
    if snapshot and source != "compact":  # A compaction interrupts nobody, and the agent may work on with no prompt.
        question = render.QUESTION
        try:
            if settings["distill"] and _defer_to_note(journal, snapshot, settings, source):
                # A conversation that goes on gets each fact once, and these count as given.
                context, aside = blend if source in facts.CONTINUING else "", _STILL_WRITING
            elif is_attended and not settings["distill"] and _is_first_offer(journal.project):
                aside = _OFFER
        except OSError as error:
            log.error("resume", error)
    return context, "\n".join(filter(None, (warning, notice, aside, question)))


def deferred(journal: Journal, settings: Settings, agent: str) -> str:
    """What the start didn't tell the model, as it stands now."""
    from hotctx.hook import deferral

    if not (owed := deferral.take(journal)):
        return ""
    source, awaited = owed
    snapshot, context, _ = _last_work(journal, settings, agent, source, awaited)
    return _joined(context, facts.at_start(journal, settings, agent, source, snapshot)[0])


def _defer_to_note(journal: Journal, snapshot: Snapshot, settings: Settings, source: str) -> bool:
    from hotctx.store import unnoted

    if not unnoted.is_being_written(journal.project, snapshot["origin"], settings):
        return False
    from hotctx.hook import deferral

    deferral.owe(journal, source, snapshot["origin"]["session"])
    return True


def _is_first_offer(project: Project) -> bool:
    """True once, for somebody who has never chosen."""
    told = layout.state(layout.DISTILL_TOLD)
    if os.path.exists(told):
        return False
    fsutil.touch(told)
    return "distill" not in config.read() and not config.is_overridden(project, "distill")


def _joined(context: str, blend: str) -> str:
    return "\n\n".join(filter(None, (context, blend)))


def _last_work(
    journal: Journal, settings: Settings, agent: str, source: str, awaited: str = ""
) -> tuple[Snapshot | None, str, str]:
    project, now = journal.project, time.time()
    invitation = render.INVITATION if settings["markers"] else ""
    if source == "clear" and not settings["resume_on_clear"]:
        return None, invitation, ""
    try:
        snapshot, basis = _at_once(journal, source) or _up_to_date(journal, source)
        if awaited and awaited != journal.key and (newer := store.own(project, awaited)):
            snapshot, basis = newer, "cleared" if basis == "own" else basis  # What it had as its own was a copy.
        others = choose.other_work(project, snapshot, now) if basis == "current" else None
    except NewerFormatError as error:
        log.error("resume", error)
        return None, "", f"hotctx: {error}"
    if snapshot is None:
        return None, invitation, render.elsewhere(others, now) if others else ""
    if basis != "own":
        _hand_over(snapshot, journal, basis)
    if snapshot.get("is_interim"):
        _start_persist(project)
    snapshot = open_tasks.beside(snapshot, project, now)
    changes = render.changes_since(snapshot, project.checkout)
    compacted = source == "compact"
    context = render.for_model(snapshot, changes, now, invite=settings["markers"], compacted=compacted)
    return snapshot, context, render.for_user(snapshot, changes, now, agent, others, compacted=compacted)


def on_request(journal: Journal, *, reaches_model: bool = True) -> str:
    """The answer to "What was I working on?"."""
    project = journal.project
    snapshot, _ = _up_to_date(journal, "resume")
    if snapshot is None:
        return ""
    if reaches_model:
        from hotctx.facts import in_context

        in_context.add(journal, in_context.keys_in(snapshot))
    snapshot = open_tasks.beside(snapshot, project, time.time())
    return render.for_model(snapshot, render.changes_since(snapshot, project.checkout), time.time(), invite=False)


def _at_once(journal: Journal, source: str, *, at_any_rate: bool = False) -> tuple[Snapshot, choose.Basis] | None:
    """A stand-in for the snapshot, if there is unsaved work and it isn't worth waiting for persist."""
    if not pending.with_work(journal.project):
        return None
    from hotctx.hook import unsaved

    snapshot, basis, is_sure = unsaved.stand_in(journal, source)
    return (snapshot, basis) if snapshot and (is_sure or at_any_rate) else None


def _start_persist(project: Project) -> None:
    try:
        pending.start_persist(project, pending.START_GOES_FIRST_SECONDS)
    except OSError as error:
        log.error("resume", error)


def _up_to_date(journal: Journal, source: str) -> tuple[Snapshot | None, choose.Basis]:
    try:
        pending.persist_and_wait(journal.project)
    except OSError as error:
        log.error("resume", error)
    # Persist may have failed, or lack its libraries as yet.
    chosen = _at_once(journal, source, at_any_rate=True) or choose.for_session(journal.project, journal.key, source)
    if chosen[0]:
        return chosen
    from hotctx.notes import repair

    return _up_to_date(journal, source) if repair.mark_for_rebuild(journal.project) else chosen


def _hand_over(snapshot: Snapshot, journal: Journal, basis: choose.Basis) -> None:
    """Write what the session is given into its journal, which then stands alone."""
    try:
        if snapshot.get("is_interim"):
            if snapshot["origin"]["session"] != journal.key:
                journal.append([{**open_tasks.inheritance(snapshot), "source": basis}])
                pending.mark(journal, is_work=False)  # Persist puts the real one in its place.
            return
        if snapshot["origin"]["session"] != journal.key:
            journal.append([open_tasks.inheritance(snapshot)])
        if basis == "cleared":
            store.keep_as_own(journal, snapshot)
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
    pending.persist_and_wait(project)
    snapshot = store.own(project, fsutil.digest(call.session_id))
    # Last, so that where Engram cuts a long summary, the agent's own words stay.
    return f"{well_formed(content).rstrip()}\n\n{HEADING}\n{snapshot['body']}" if snapshot else ""
