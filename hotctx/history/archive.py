"""The history: past sessions with their notes, and what was said in them.

Each function brings the index up to date first. `projects` are the ids of some projects, or None for all.
"""

import os
import shlex
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from hotctx import agents
from hotctx.history import excerpts, indexing, query
from hotctx.history.index import OWN_KEY, PLACE_BITS, Index
from hotctx.store import unindexed
from hotctx.system import fsutil, layout
from hotctx.text import terms
from hotctx.text.strings import is_unspaced, one_line

_Found = TypeVar("_Found")

_EXCERPT_CHARS = 240
_EFFORT = 2000
_SESSIONS = f"""SELECT {OWN_KEY}, session_id, project, name, root, folder, agent, branch, started, ended, task, status,
    status_is_sure, {{note}} FROM sessions JOIN projects ON projects.id = project WHERE {{where}}"""


class Session(NamedTuple):
    key: str  # Its journal's.
    session_id: str
    project_id: str
    project: str  # Its name.
    root: str
    folder: str  # Where it was launched, relative to `root`.
    agent: str
    branch: str | None
    started: float  # These five are None for a session that `search` found and that left no note.
    ended: float  # The last activity.
    task: str
    status: str  # The best guess. Text for people shows it only if it is sure.
    status_is_sure: bool
    note: str | None  # As a next session would read it, without its header. Only with `with_notes`.
    earlier: tuple["Session", ...] = ()  # The tasks that it left for another, the latest first.

    @property
    def is_gone(self) -> bool:
        """Whether its folder is."""
        return not os.path.isdir(os.path.join(self.root, self.folder))

    @property
    def reopen(self) -> str:
        """The shell command that opens it again in its agent. Empty if there is none."""
        command = agents.REOPEN.get(self.agent)
        if not command or not self.session_id[:1].isalnum():  # A dash would make it an option.
            return ""
        folder = os.path.normpath(os.path.join(self.root, self.folder))
        return run_in(folder, f"{command} {shlex.quote(one_line(self.session_id))}")


class Hit(NamedTuple):
    session: Session
    at: float
    branch: str | None
    by: str  # user, agent or note.
    kind: str  # The event's, or "note".
    text: str  # The excerpt, on one line.
    marks: list[tuple[int, int]]  # Where the query's words start and end in it, in order and apart.


def run_in(folder: str, command: str) -> str:
    then = ";" if sys.platform == "win32" else " &&"  # The PowerShell that comes with Windows has no `&&`.
    return f"cd {shlex.quote(folder)}{then} {command}"


def sessions(projects: Sequence[str] | None, since: float = 0, *, with_notes: bool = False) -> list[Session]:
    """Those that left a note and were active at or after `since`, the newest first."""
    where, parameters = _scope(projects)
    where += " AND task IS NOT NULL AND ended >= ? ORDER BY ended DESC"
    listing = _SESSIONS.format(note="note" if with_notes else "NULL", where=where)
    found: dict[tuple[str, str], Session] = {}
    for row in _read(lambda index: index.connection.execute(listing, [*parameters, since]).fetchall()):
        each = Session(*row)
        last = found.setdefault(identity := (each.project_id, each.key), each)
        if last is not each and all(each.task != other.task for other in (last, *last.earlier)):
            found[identity] = last._replace(earlier=(*last.earlier, each))
    return list(found.values())


def search(projects: Sequence[str] | None, text: str, limit: int) -> list[Hit]:
    """The best first. Any text is a query, and none of it is syntax."""
    words = terms.of_query(text)
    # A word without spaces is looked for by its pairs of characters. Its last one alone would be found all over.
    words = [word for word in words if not (len(word) == 1 and is_unspaced(word) and _ends_a_pair(word, words))]
    roots = excerpts.roots(words)

    def find(index: Index) -> list[Hit]:
        hits: list[Hit] = []
        for entry in query.best(index.connection, words, *_scope(projects), limit, max(_EFFORT, 10 * limit)):
            sizes = [len(passage) + 1 for passage in entry.passages]
            excerpt, _, _ = excerpts.choose(entry.passages, sizes, roots, _EXCERPT_CHARS)
            row = index.connection.execute(_SESSIONS.format(note="NULL", where="number = ?"), [entry.session])
            session = Session(*row.fetchone())
            shown = (hit.text for hit in hits if hit.session.key == session.key or entry.kind == "note")
            if not excerpts.repeats(excerpt, shown):
                marks = _marks(excerpt, roots)
                hits.append(Hit(session, entry.at, entry.branch, entry.speaker, entry.kind, excerpt, marks))
            if len(hits) == limit:
                break
        return hits

    return _read(find)


def said(wanted: Sequence[Session], most_chars: int) -> list[list[tuple[str, str, str]]]:
    """For the first sessions, as many as fit whole: each entry's kind, speaker and passages, one on a line."""
    entries = f"""SELECT kind, speaker, text FROM entries
        WHERE number >= ?1 << {PLACE_BITS} AND number < (?1 + 1) << {PLACE_BITS} AND kind != 'note' ORDER BY number"""

    def find(index: Index) -> list[list[tuple[str, str, str]]]:
        # The index may have been rebuilt since `wanted` was read, with other numbers.
        rows = index.connection.execute("SELECT project, key, number FROM sessions")
        numbers = {(project, key): number for project, key, number in rows}
        found, room = [], most_chars
        for session in wanted:
            own = index.connection.execute(entries, [numbers.get((session.project_id, session.key))]).fetchall()
            if (room := room - sum(len(text) for _, _, text in own)) < 0:
                break
            found.append(own)
        return found

    return _read(find)


def _read(find: Callable[[Index], list[_Found]]) -> list[_Found]:
    def attempt() -> list[_Found]:
        indexing.update()
        if not os.path.exists(layout.state(layout.HISTORY)):
            return []
        with Index() as index:
            index.connection.execute("BEGIN")  # So that all its queries see one state.
            return find(index)

    try:
        return attempt()
    except fsutil.DamagedFileError:
        unindexed.note(unindexed.DAMAGE)
        return attempt()


def _ends_a_pair(char: str, words: Sequence[str]) -> bool:
    return any(word[1:] == char for word in words)


def _scope(projects: Sequence[str] | None) -> tuple[str, Sequence[str]]:
    return ("true", ()) if projects is None else (f"project IN ({','.join('?' * len(projects))})", projects)


def _marks(text: str, roots: set[str]) -> list[tuple[int, int]]:
    marks: list[tuple[int, int]] = []
    for start, end, _ in sorted(excerpts.matches(text, roots)):
        if marks and start <= marks[-1][1]:
            start, before = marks.pop()
            end = max(end, before)
        marks.append((start, end))
    return marks
