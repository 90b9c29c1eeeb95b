"""Reading notes. Each is how one session left one task."""

from __future__ import annotations

import time
from collections.abc import Iterable
from sqlite3 import Row

from hotctx.model import Origin, Snapshot
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.store.journal import Journal
from hotctx.text.strings import DAY

CLOCK_SLACK = 300  # How far ahead a time may lie before the clock counts as set back.


def own(journal: Journal) -> Snapshot | None:
    """Of the task that the session was last on, if it has done anything for that."""
    return _first(
        "JOIN sessions USING (project, task) WHERE project = ?1 AND key = ?2 AND session = ?2 AND NOT is_aside",
        journal.project.id,
        journal.key,
    )


def of_session(journal: Journal) -> list[Snapshot]:
    """For all its tasks and branches, the oldest first."""
    found = "SELECT number FROM notes WHERE project = ? AND session = ? ORDER BY at, is_aside DESC"
    with database.reading():
        return list(filter(None, map(numbered, database.rows(found, journal.project.id, journal.key))))


def of_stretch(project: Project, session: str, task: str) -> Snapshot | None:
    return _first("WHERE project = ? AND session = ? AND task = ? AND NOT is_aside", project.id, session, task)


def of_task(project: Project, task: str) -> Snapshot | None:
    """The task's present state."""
    leading = "JOIN tasks USING (project, session) WHERE project = ?1 AND id = ?2 AND task = ?2 AND NOT is_aside"
    return _first(leading, project.id, task)


def numbered(row: Row | None) -> Snapshot | None:
    return _first("WHERE number = ?", row["number"]) if row else None


def leading(notes: Iterable[Row]) -> Row | None:
    """The latest. A script's work displaces a person's only after a day."""
    notes, soon = list(notes), time.time() + CLOCK_SLACK
    # After the clock was set back, what has been written since is the later.
    since = max((note["number"] for note in notes if note["at"] <= soon), default=0)
    notes = [note for note in notes if note["at"] <= soon or note["number"] > since]
    return max(notes, key=lambda note: (note["at"] + DAY * note["attended"], note["number"]), default=None)


def agent_of(origin: Origin) -> str:
    """Empty for a journal that a command began: no agent gave it an id, so it goes by its own key."""
    return "" if origin["session_id"] == origin["session"] else origin["agent"]


def _first(rest: str, *parameters: object) -> Snapshot | None:
    with database.reading():
        found = database.rows(f"SELECT snapshot FROM notes {rest}", *parameters)
        snapshot: Snapshot | None = database.decoded(found[0][0]) if found else None
    return snapshot
