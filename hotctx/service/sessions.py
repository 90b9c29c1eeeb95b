"""The session that a command means, and the journal that takes what it says."""

import os
import time
from collections.abc import Iterator

from hotctx import agents
from hotctx.events import Event
from hotctx.model import Snapshot
from hotctx.notes import tasks
from hotctx.project.identity import Project
from hotctx.store import progress, side
from hotctx.store.journal import Journal
from hotctx.system import fsutil
from hotctx.text.strings import DAY

_IN_TURN = ("prompt", "file", "shell", "check", "todo")
_TURN_SECONDS = 3600  # A turn that has recorded nothing for longer was killed.


def calling(project: Project) -> Journal | None:
    """The one that the command runs inside. Of two, the later: an agent that another started inherits its variable."""
    journals = [
        Journal.of_session(project, os.environ[name]) for name in agents.SESSION_VARIABLES if name in os.environ
    ]
    return max((each for each in journals if os.path.exists(each.path)), key=_written, default=None)


def tell(journal: Journal, events: list[Event]) -> None:
    project = journal.project
    project.register()
    journal.append(events, lambda: {"session_id": journal.key, "launch": project.subfolder})
    progress.note_change(project)


def state(project: Project, snapshot: Snapshot, event: Event) -> None:
    """Say something of a task. Running sessions that are on it hear of that with their next prompts."""
    inside, task = calling(project), snapshot["task"]
    is_ours = inside and tasks.of_session(inside) == task
    tell(inside if inside and is_ours else Journal(project, snapshot["origin"]["session"]), [{**event, "id": task}])
    for journal in _running(project):
        if tasks.of_session(journal) == task and not (inside and inside.key == journal.key):
            with side.changing(journal) as waiting:
                said = event.get("field", event["kind"]), fsutil.digest(event.get("text", ""))
                waiting.setdefault("by_hand", []).append(said)


def begin(project: Project, task: str, events: list[Event]) -> None:
    """Make a task the current one, by a journal of the command's own. Its session follows.

    That is the one that the command runs inside, at once, or else the last active one here, at its next prompt.
    """
    pointer: Event = {"kind": "task", "task": task, "source": "command"}
    tell(Journal(project, os.urandom(8).hex()), [{**pointer, **project.checkout.stamp()}, *events])
    if (inside := calling(project)) and (last := _last_hooked(inside)):
        is_agents_doing = last["kind"] in _IN_TURN and time.time() - last["at"] < _TURN_SECONDS
        tell(inside, [{**pointer, "source": "return"} if is_agents_doing else pointer])
    here = (each for each in _running(project) if each.header().get("worktree") == project.checkout.key)
    if session := inside or next(here, None):
        with side.changing(session) as waiting:
            waiting["resumed"] = task, time.time()


def _running(project: Project) -> Iterator[Journal]:
    """Those that a person attends, the last active first."""
    fresh = [journal for journal in Journal.all(project) if time.time() - _written(journal) < DAY]
    for journal in sorted(fresh, key=_written, reverse=True):
        if journal.header().get("attended", True) and (last := _last_hooked(journal)) and last["kind"] != "end":
            yield journal


def _last_hooked(journal: Journal) -> Event | None:
    return next((event for event in reversed(journal.last_events()) if "delivery" in event), None)


def _written(journal: Journal) -> float:
    return os.path.getmtime(journal.path)
