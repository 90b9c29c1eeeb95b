"""What the CLI and the MCP server both call. Persist and what needs it take long to import, so that waits."""

import os
import time
from dataclasses import dataclass

from hotctx import capture
from hotctx.errors import HotctxError
from hotctx.events import Field
from hotctx.model import Snapshot
from hotctx.notes import choose, open_tasks, render, repair
from hotctx.project.identity import Project
from hotctx.store import config, erasures, pending


@dataclass(frozen=True)
class Resume:
    snapshot: Snapshot | None
    context: str
    for_people: str = ""  # Without what only the agent is asked to do.


def here() -> Project:
    return Project(os.getcwd())


def require_on(project: Project) -> None:
    if reason := config.why_off(project, config.load(project)):
        raise HotctxError(f"hotctx is off here: {reason}")


def finish_forgetting() -> None:
    """For what reads every project, and would otherwise show what a killed `forget` has left in them."""
    if erasures.unfinished():
        from hotctx.worker import scrubbing

        scrubbing.finish_all()


def current(project: Project) -> Snapshot | None:
    """The snapshot that a session starting here would get, with any unsaved work in it."""
    if pending.has_work(project):
        from hotctx import worker
        from hotctx.notes.locks import locked

        with locked(project):
            worker.save_pending(project)
    snapshot, _ = choose.for_session(project)
    return current(project) if snapshot is None and repair.mark_for_rebuild(project) else snapshot


def resume(project: Project) -> Resume:
    """What a session starting here now would be told of the last one."""
    settings = config.load(project)
    if config.why_off(project, settings):
        return Resume(None, "")
    snapshot = current(project)
    if snapshot is None:
        return Resume(None, render.INVITATION if settings["markers"] else "")
    snapshot = open_tasks.beside(snapshot, project, time.time())
    changes = render.changes_since(snapshot, project.checkout)
    context = render.for_model(snapshot, changes, time.time(), invite=settings["markers"])
    return Resume(snapshot, context, render.for_model(snapshot, changes, time.time(), invite=False))


def set_field(project: Project, field: Field, text: str) -> str:
    """Returns the text as it was stored."""
    from hotctx.service import by_hand

    require_on(project)
    if len(text) > capture.MAX_LINE:
        raise HotctxError(f"that is {len(text)} characters, and a {field} can have {capture.MAX_LINE}: shorten it")
    line = capture.line(text)
    if not line:
        raise HotctxError(f"the {field} is empty")
    by_hand.set_field(project, field, line)
    return line


def unblock(project: Project, text: str) -> list[str]:
    """Close the blockers that hold `text`, or all of them if it is empty. Returns them."""
    from hotctx.service import by_hand

    require_on(project)
    snapshot = current(project)
    blockers = snapshot["work"]["blockers"] if snapshot else []
    wanted = capture.line(text).removesuffix("…").casefold()
    matching = [blocker for blocker in blockers if wanted in blocker.casefold()]
    if not matching:
        open_ones = "".join(f"\n  {blocker}" for blocker in blockers)
        raise HotctxError(f"no blocker matches. These are open:{open_ones}" if blockers else "there is no blocker")
    for blocker in matching:
        by_hand.set_field(project, "unblock", blocker)
    return matching


def forget(project: Project, wanted: str, *, every: bool = False) -> str:
    """Forget the fact or snapshot item with this id, or that holds this text. Returns what went, in words."""
    from hotctx.service import forgetting

    return "\n".join(forgetting.forget(project, wanted, every=every))
