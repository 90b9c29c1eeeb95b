"""The history: past sessions with their notes, and what was said in them.

`projects` are the ids of some projects, or None for all.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from hotctx.agents import reopening
from hotctx.history import search as searching
from hotctx.history.schema import SOURCE
from hotctx.store import database, forgotten

_SESSIONS = """SELECT key, session_id, sessions.project, name, root, folder, agent, transcript,
        branch, began, at, description, status, status IS NOT NULL, notes.task, {note}
    FROM sessions JOIN projects ON projects.id = sessions.project
    LEFT JOIN notes ON (notes.project, session) = (sessions.project, key) AND NOT is_aside
    WHERE {where} ORDER BY at DESC"""
# A script's one question to the model is no work to report.
_IS_WORK = f"""(sessions.attended OR (
    SELECT total(kind = 'prompt') != 1 OR total(kind IN ('files', 'commit', 'set')) FROM sources JOIN entries
    ON entries.number BETWEEN sources.number AND sources.number + {SOURCE - 1}
    WHERE (sources.project, sources.key) = (sessions.project, sessions.key)))"""


class Session(NamedTuple):
    key: str  # Its journal's.
    session_id: str
    project_id: str
    project: str  # Its name.
    root: str
    folder: str  # Where it was launched, relative to `root`.
    agent: str
    transcript: str
    branch: str | None
    started: float  # These five are None for a session that `search` found and that left no note.
    ended: float  # The last activity.
    task: str
    status: str | None  # Only if it was stated.
    status_is_sure: bool
    task_id: str | None
    note: str | None  # As a next session would read it, without its header. Only with `with_notes`.
    earlier: tuple["Session", ...] = ()  # The tasks that it left for another, the latest first.

    @property
    def is_gone(self) -> bool:
        """Whether its folder is."""
        return not os.path.isdir(os.path.join(self.root, self.folder))

    @property
    def reopen(self) -> str:
        """The shell command that opens it again in its agent. Empty if there is none."""
        folder = os.path.normpath(os.path.join(self.root, self.folder))
        return reopening.command(self.agent, self.session_id, folder, self.transcript)


class Hit(NamedTuple):
    session: Session | None  # None for a commit.
    project: str  # Its name.
    found: searching.Found


def sessions(projects: Sequence[str] | None, since: float = 0, *, with_notes: bool = False) -> list[Session]:
    """Those that left a note and were active at or after `since`, the newest first."""
    within = "true" if projects is None else f"sessions.project IN ({','.join('?' * len(projects))})"
    listing = _SESSIONS.format(
        note="snapshot" if with_notes else "NULL", where=f"{within} AND at >= ? AND description != ? AND {_IS_WORK}"
    )
    found: dict[tuple[str, str], Session] = {}
    with database.reading():
        for *columns, snapshot in database.rows(listing, *projects or (), since, forgotten.TASK):
            each = Session._make([*columns, snapshot and database.decoded(snapshot)["body"], ()])
            last = found.setdefault(identity := (each.project_id, each.key), each)
            if last is not each and all(each.task != other.task for other in (last, *last.earlier)):
                found[identity] = last._replace(earlier=(*last.earlier, each))
    return list(found.values())


def activity() -> dict[tuple[str, str], list[float]]:
    """By project and key, each session's last moment on each local day on which anything was said or done in it."""
    days = f"""SELECT project, key, max(at) FROM sources JOIN entries
        ON entries.number BETWEEN sources.number AND sources.number + {SOURCE - 1}
        WHERE session_id NOTNULL AND kind != 'note' GROUP BY sources.number, date(at, 'unixepoch', 'localtime')"""
    found: dict[tuple[str, str], list[float]] = {}
    for project, key, at in database.rows(days):
        found.setdefault((project, key), []).append(at)
    return found


def search(projects: Sequence[str] | None, text: str, limit: int) -> list[Hit]:
    """The best first. Any text is a query, and none of it is syntax."""
    own, hits = _SESSIONS.format(note="NULL", where="sessions.project = ? AND key = ?"), []
    with database.reading() as connection:
        for found in searching.find(connection, projects, text, limit) if connection else ():
            project, key = found.source.project, found.source.key
            session = next((Session(*row) for row in database.rows(own, project, key)), None)
            names = database.rows("SELECT name FROM projects WHERE id = ?", project)
            hits += [Hit(session, name, found) for (name,) in names]
    return hits


def said(wanted: Sequence[Session], most_chars: int) -> list[list[tuple[str, str, str]]]:
    """For the first sessions, as many as fit whole: each entry's kind, speaker and passages, one on a line."""
    found, room = [], most_chars
    with database.reading() as connection:
        for session in wanted:
            entries = searching.said(connection, session.project_id, session.key) if connection else []
            if (room := room - sum(len(entry.text) for entry in entries)) < 0:
                break
            found.append([(entry.kind, entry.speaker, entry.text) for entry in entries if entry.kind != "note"])
    return found
