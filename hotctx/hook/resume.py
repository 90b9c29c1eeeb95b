"""What a session is told of the work before it."""

from __future__ import annotations

import time

from hotctx.core.errors import HotctxError, NewerFormatError
from hotctx.core.snapshot import choose, drift, render, store
from hotctx.core.state import pending
from hotctx.core.util import log
from hotctx.hook import facts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.model import Snapshot
    from hotctx.core.state.config import Settings
    from hotctx.core.state.journal import Journal
    from hotctx.core.state.project import Project


def at_start(journal: Journal, settings: Settings, agent: str, source: str) -> tuple[str, str]:
    """The texts for the model and for the user: the snapshot, and after a blank line, the blend."""
    snapshot, context, notice = _last_work(journal, settings, agent, source)
    blend, warning = facts.at_start(journal, settings, agent, source, snapshot)
    return "\n\n".join(filter(None, (context, blend))), "\n".join(filter(None, (warning, notice)))


def _last_work(journal: Journal, settings: Settings, agent: str, source: str) -> tuple[Snapshot | None, str, str]:
    project, now = journal.project, time.time()
    invitation = render.INVITATION if settings["markers"] else ""
    if source == "clear" and not settings["resume_on_clear"]:
        return None, invitation, ""
    try:
        snapshot, basis = _up_to_date(journal, source)
        others = choose.other_work(project, snapshot, now) if basis == "current" else None
    except NewerFormatError as error:
        log.error("resume", error)
        return None, "", f"hotctx: {error}"
    if snapshot is None:
        return None, invitation, render.elsewhere(others, now) if others else ""
    if basis != "own":
        _hand_over(snapshot, journal, as_own=basis == "cleared")
    changes = drift.since(snapshot, project.checkout)
    context = render.for_model(snapshot, changes, now, invite=settings["markers"])
    # A compaction interrupts nobody, so it needs no question.
    return snapshot, context, render.for_user(snapshot, changes, now, agent, others, ask=source != "compact")


def on_request(journal: Journal) -> str:
    """The answer to "What was I working on?"."""
    project = journal.project
    snapshot, _ = _up_to_date(journal, "resume")
    if snapshot is None:
        return ""
    from hotctx.core.facts import in_context

    in_context.add(journal, in_context.keys_in(snapshot))
    return render.for_model(snapshot, drift.since(snapshot, project.checkout), time.time(), invite=False)


def _up_to_date(journal: Journal, source: str) -> tuple[Snapshot | None, choose.Basis]:
    _wait_for_unsaved_work(journal.project)
    chosen = choose.for_session(journal.project, journal.key, source)
    if chosen[0]:
        return chosen
    from hotctx.core.snapshot import repair

    return _up_to_date(journal, source) if repair.mark_for_rebuild(journal.project) else chosen


def _wait_for_unsaved_work(project: Project) -> None:
    try:
        pending.persist_and_wait(project)
    except OSError as error:
        log.error("resume", error)


def _hand_over(snapshot: Snapshot, journal: Journal, *, as_own: bool) -> None:
    """Write what the session is given into its journal, which then stands alone."""
    try:
        if snapshot["origin"]["session"] != journal.key:
            journal.append([{"kind": "inherit", "work": snapshot["work"], "session": snapshot["origin"]["session"]}])
        if as_own:
            store.keep_as_own(journal, snapshot)
    except (OSError, HotctxError) as error:
        log.error("resume", error)
