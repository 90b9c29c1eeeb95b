"""What the CLI and the MCP server both call. The worker and what needs it take long to import, so that waits."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from hotctx import capture
from hotctx.errors import HotctxError
from hotctx.events import Field
from hotctx.masking import mask
from hotctx.model import Snapshot
from hotctx.notes import choose, render, store
from hotctx.notes import tasks as stored_tasks
from hotctx.project.identity import Project
from hotctx.service import sessions
from hotctx.store import config, database, locks, unsaved
from hotctx.system import layout

_Found = TypeVar("_Found")


class Resume(NamedTuple):
    snapshot: Snapshot | None
    context: str
    for_people: str = ""  # Without what only the agent is asked to do.


def here() -> Project:
    return Project(os.getcwd())


def named(wanted: str | None) -> Project:
    """The project with this name, id or folder, which may be gone. By default, the one here."""
    if wanted is None:
        return here()
    folder = os.path.realpath(os.path.expanduser(wanted))
    found = [each for each in Project.all() if wanted in (each.name, each.id) or each.root == folder]
    if len(found) > 1:
        lines = (f"{each.id}  {mask(each.root)}" for each in found)
        raise HotctxError("\n  ".join([f"{len(found)} projects match. Give one's id:", *lines]))
    if not found and not os.path.isdir(folder):
        raise HotctxError(f"no project has the name, id or folder {wanted}")
    return found[0] if found else Project(folder)


def require_on(project: Project) -> None:
    if reason := config.why_off(project, config.load(project)):
        raise HotctxError(f"hotctx is off here: {reason}")


def catch_up(project: Project) -> None:
    """Do the worker's part, if any work is unsaved."""
    if layout.WITHOUT_LIBRARIES not in os.environ and unsaved.is_behind(project):
        from hotctx.worker import saving

        with locks.of_project(project):
            saving.catch_up(project)


def current(project: Project) -> Snapshot | None:
    """The snapshot that a session starting here would get, with any unsaved work in it."""
    return read(project, lambda: choose.current(project))


def meant(project: Project) -> Snapshot | None:
    """Inside a session, that session's task. Otherwise the current one."""
    if not (inside := sessions.calling(project)):
        return current(project)
    return read(project, lambda: store.of_task(project, stored_tasks.of_session(inside)))


def read(project: Project, query: Callable[[], _Found]) -> _Found:
    """From the database, once that is up to date. If it proves damaged, from the one that is then built."""
    with suppress(database.LostError):
        catch_up(project)
        return query()
    catch_up(project)
    return query()


def resume(project: Project) -> Resume:
    """What a session starting here now would be told of the last one. Inside a session, of that one."""
    settings = config.load(project)
    if config.why_off(project, settings):
        return Resume(None, "")
    snapshot = meant(project) or current(project)
    if snapshot is None:
        return Resume(None, render.INVITATION if settings["markers"] else "")
    snapshot = stored_tasks.beside(snapshot, project, time.time())
    changes = render.changes_since(snapshot, project.checkout)
    context = render.for_model(snapshot, changes, time.time(), invite=settings["markers"])
    return Resume(snapshot, context, render.for_model(snapshot, changes, time.time(), invite=False))


def set_field(project: Project, field: Field, text: str) -> str:
    """Returns the text as it was stored."""
    from hotctx.service import tasks

    require_on(project)
    if len(text) > capture.MAX_LINE:
        raise HotctxError(f"that is {len(text)} characters, and a {field} can have {capture.MAX_LINE}: shorten it")
    line = capture.line(text)
    if not line:
        raise HotctxError(f"the {field} is empty")
    tasks.set_field(project, field, line)
    return line


def unblock(project: Project, text: str) -> list[str]:
    """Close the blockers that hold `text`, or all of them if it is empty. Returns them."""
    from hotctx.service import tasks

    require_on(project)
    snapshot = meant(project)
    blockers = snapshot["work"]["blockers"] if snapshot else []
    wanted = capture.line(text).removesuffix("…").casefold()
    matching = [blocker for blocker in blockers if wanted in blocker.casefold()]
    if not matching:
        open_ones = "".join(f"\n  {blocker}" for blocker in blockers)
        raise HotctxError(f"no blocker matches. These are open:{open_ones}" if blockers else "there is no blocker")
    for blocker in matching:
        tasks.set_field(project, "unblock", blocker)
    return matching


def forget(project: Project, wanted: str, *, every: bool = False) -> str:
    """Forget the fact or snapshot item with this id, or that holds this text. Returns what went, in words."""
    from hotctx.service import forgetting

    return "\n".join(forgetting.forget(project, wanted, every=every))
