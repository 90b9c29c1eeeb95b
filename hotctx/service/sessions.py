"""The session that a command means, and the journal that takes what it says."""

import os
import time

from hotctx import agents
from hotctx.events import Event
from hotctx.project.identity import Project
from hotctx.store import progress, side
from hotctx.store.journal import Journal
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


def begin(project: Project, task: str, events: list[Event]) -> None:
    """Make a task the current one, by a journal of the command's own. Its session follows.

    That is the one that the command runs inside, at once, or else the last active one here, at its next prompt.
    """
    pointer: Event = {"kind": "task", "task": task, "source": "command"}
    tell(Journal(project, os.urandom(8).hex()), [{**pointer, **project.checkout.stamp()}, *events])
    if (inside := calling(project)) and (last := _last_hooked(inside)):
        is_agents_doing = last["kind"] in _IN_TURN and time.time() - last["at"] < _TURN_SECONDS
        tell(inside, [{**pointer, "source": "return"} if is_agents_doing else pointer])
    if session := inside or _running(project):
        with side.changing(session) as state:
            state["resumed"] = task, time.time()


def _running(project: Project) -> Journal | None:
    for journal in sorted(Journal.all(project), key=_written, reverse=True):
        if time.time() - _written(journal) > DAY:
            break
        header, last = journal.header(), _last_hooked(journal)
        is_ours = header.get("attended", True) and header.get("worktree") == project.checkout.key
        if is_ours and last and last["kind"] != "end":
            return journal
    return None


def _last_hooked(journal: Journal) -> Event | None:
    return next((event for event in reversed(journal.last_events()) if "delivery" in event), None)


def _written(journal: Journal) -> float:
    return os.path.getmtime(journal.path)
