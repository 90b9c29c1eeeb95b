"""Keeping the index true to the journals and notes. Whoever changes those leaves a mark: see `unindexed`."""

import itertools
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from hotctx import tokens
from hotctx.events import Event
from hotctx.history import earlier, entries
from hotctx.history.entries import Entry
from hotctx.history.index import PLACE_BITS, Index
from hotctx.masking import mask
from hotctx.masking.stored import mask_again
from hotctx.model import Snapshot
from hotctx.notes import open_tasks, store
from hotctx.project.identity import Project
from hotctx.store import cues, unindexed
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.system.lockfile import BusyError, LockFile
from hotctx.text.strings import one_line
from hotctx.text.terms import index_text

WAIT_SECONDS = 600  # Another process may be building the whole index.
_NOTE_PLACES = 256  # A session's first places are its note's, and the rest its journal's.
_PLACES = 1 << PLACE_BITS
_SESSIONS_PER_COMMIT = 100
_ENTRIES_PER_BATCH = 1000
_SEAM_BYTES = 256
_ENDINGS = ("", "-wal", "-shm")


def update(here: Project | None = None, *, wait: bool = True, unless_lost: bool = False) -> None:
    """Take in all that is marked, or everything if the index is lost. Without `wait`, leave it to whoever is at it."""
    if unless_lost and not any(os.path.exists(Index.path() + ending) for ending in _ENDINGS):
        return
    if not os.path.isdir(layout.state(layout.PROJECTS)) or (_exists() and not unindexed.names()):
        return
    try:
        with LockFile(layout.state(layout.INDEXING_LOCK), WAIT_SECONDS if wait else 0):
            try:
                _catch_up(here)
            except fsutil.DamagedFileError:
                unindexed.note(unindexed.DAMAGE)
                _catch_up(here)
    except BusyError:
        if wait:
            raise


def _exists() -> bool:
    return os.path.isfile(Index.path()) and os.path.getsize(Index.path()) > 0


def _catch_up(here: Project | None) -> None:
    if unindexed.DAMAGE in unindexed.names() or not _exists():
        unindexed.take(unindexed.DAMAGE)
        for ending in _ENDINGS:
            fsutil.remove(Index.path() + ending)
        for project_id in fsutil.list_folder(layout.state(layout.PROJECTS)):
            unindexed.mark(project_id)
        unindexed.finish(unindexed.DAMAGE)
    _take_in(here)
    if unindexed.TRACES in unindexed.names():
        unindexed.take(unindexed.TRACES)
        _take_in(here)  # What was marked just before the traces were.
        with Index(write=True) as index:
            index.wipe_traces()
        unindexed.finish(unindexed.TRACES)


def _take_in(here: Project | None) -> None:
    projects = {here.id: here} if here else {}
    while names := sorted(name for name in unindexed.names() if "-" in name):
        for name in names:
            unindexed.take(name)
        marks = [name.split("-", 1) for name in names]
        if any(project_id not in projects for project_id, _ in marks):
            projects = {each.id: each for each in Project.all()} | projects
        with Index() as index:
            index.connection.execute("PRAGMA synchronous = NORMAL")
            writer = _Writer(index)
            for project_id, marked in itertools.groupby(marks, key=lambda mark: mark[0]):
                writer.project(project_id, projects.get(project_id), {key for _, key in marked})
        for name in names:
            unindexed.finish(name)


class _Writer:
    def __init__(self, index: Index) -> None:
        self._index, self._execute = index, index.connection.execute
        self._uncommitted = 0
        self._touched: set[str] = set()  # The ids of the tasks that the sessions just read have worked on.
        self._last_on: dict[str, dict[str, earlier.Span]] | None = None
        index.begin()

    def project(self, project_id: str, project: Project | None, keys: set[str]) -> None:
        """An empty key stands for all."""
        self._touched, self._last_on = set(), None
        if "" in keys or not project:
            rows = self._execute("SELECT key FROM sessions WHERE project = ?", [project_id])
            keys = {key.partition("+")[0] for (key,) in rows}
            keys |= store.session_keys(project) if project else set()
        if not project:
            for key in keys:
                self._remove(project_id, key)
        else:
            self._execute("REPLACE INTO projects VALUES (?, ?, ?)", [project_id, project.name, _root(project)])
            # The oldest first, since a search that can't score every entry takes the highest numbers.
            for _, key, files in sorted(_files(Journal(project, key)) for key in keys):
                self._attempt(Journal(project, key), files)
            left = "SELECT key FROM sessions WHERE project = ? AND instr(key, '+')"
            for (key,) in self._execute(left, [project_id]).fetchall():
                session, _, task = key.partition("+")
                if session in keys or task in self._touched:
                    self._earlier_task(Journal(project, session), task)
        self._execute("DELETE FROM projects WHERE id = ?1 AND ?1 NOT IN (SELECT project FROM sessions)", [project_id])

    def _attempt(self, journal: Journal, files: str) -> None:
        """One session's trouble must not keep the others out."""
        try:
            self._session(journal, files)
        except sqlite3.Error:
            raise
        except Exception as error:
            log.error("history", error)
            self._remove(journal.project.id, journal.key)
        self._uncommitted += 1
        if self._uncommitted % _SESSIONS_PER_COMMIT == 0:
            self._index.connection.commit()
            self._index.begin()

    def _session(self, journal: Journal, files: str) -> None:
        identity = [journal.project.id, journal.key]
        known = "SELECT number, files, offset, seam, branch FROM sessions WHERE project = ? AND key = ?"
        row = self._execute(known, identity).fetchone()
        if row and row[1] == files:
            return
        note = store.note(journal.project, journal.key)
        if not note and not os.path.exists(journal.path):
            self._remove(*identity)
            return
        if not row:
            self._execute("INSERT INTO sessions (project, key) VALUES (?, ?)", identity)
        number, _, offset, seam, branch = row or self._execute(known, identity).fetchone()
        first = number << PLACE_BITS
        if offset and seam != _seam(journal, offset):  # It was rewritten or pruned.
            self._erase(first + _NOTE_PLACES, first + _PLACES)
            offset, branch = 0, None

        noted = entries.of_note(note)[:_NOTE_PLACES] if note else []
        self._delete(first, first + _NOTE_PLACES)
        named = "SELECT text FROM entries WHERE number >= ? AND number < ? AND kind = 'file'"
        paths = {text.replace("\n", " ") for (text,) in self._execute(named, [first, first + _PLACES])}
        last = "SELECT max(number) FROM entries WHERE number < ?"
        place = max((self._execute(last, [first + _PLACES]).fetchone()[0] or 0) + 1, first + _NOTE_PLACES)
        reading = _Reading(journal, offset)
        said = zip(range(place, first + _PLACES), entries.of_events(reading, branch, paths), strict=False)
        self._insert(itertools.chain(enumerate(noted, first), said))

        fields: dict[str, Any] = {"files": files, "offset": reading.offset, "seam": _seam(journal, reading.offset)}
        if header := note["origin"] if note else reading.header:
            fields |= {"session_id": header.get("session_id", ""), "agent": header.get("agent", "")}
            fields["folder"] = _folder(journal.project, header.get("worktree", ""), header.get("launch", ""))
        if note:
            origin = note["origin"]
            fields["agent"] = store.agent_of(origin)
            fields |= {"branch": origin["branch"], "started": origin["began"], "ended": origin["at"]}
            self._touched.add(open_tasks.id_of(note))
        self._set(number, fields | _of_task(note))
        if reading.changes_task:
            self._list_earlier(journal, earlier.spans(journal))
        elif not reading.offset:
            self._list_earlier(journal, self._left_with(journal, note))
        elif row and not offset:
            self._list_earlier(journal, {})

    def _left_with(self, journal: Journal, note: Snapshot | None) -> dict[str, earlier.Span]:
        """Without its journal, a session's earlier tasks are those that no other has worked on since."""
        if self._last_on is None:
            self._last_on = {}
            for each in cues.read(journal.project, layout.TASK_INDEX):
                span = earlier.Span(each["branch"], each["at"], each["at"])
                self._last_on.setdefault(each["session"], {})[each["id"]] = span
        last = note and open_tasks.id_of(note)
        return {task: span for task, span in self._last_on.get(journal.key, {}).items() if task != last}

    def _list_earlier(self, journal: Journal, spans: dict[str, earlier.Span]) -> None:
        """Only their rows: `_earlier_task` fills those in."""
        project_id, wanted = journal.project.id, {f"{journal.key}+{task}": span for task, span in spans.items()}
        for key, number in self._rows(project_id, journal.key):
            if key != journal.key and key not in wanted:
                self._drop(number)
        for key, span in wanted.items():
            self._execute(
                """INSERT INTO sessions (project, key, branch, started, ended) VALUES (?1, ?2, ?3, ?4, ?5)
                ON CONFLICT (project, key) DO UPDATE SET branch = ?3, started = ?4, ended = ?5""",
                [project_id, key, *span],
            )
        self._touched.update(spans)

    def _earlier_task(self, journal: Journal, task: str) -> None:
        """Of one that another session has carried on, only the name is this session's too."""
        project, known = journal.project, "FROM sessions WHERE project = ? AND key = ?"
        row = self._execute(f"SELECT number, files, branch, ended {known}", [project.id, f"{journal.key}+{task}"])
        number, before, branch, ended = row.fetchone()
        if (files := _state([open_tasks.path(project, task)])[1]) == before:
            return
        own = self._execute(f"SELECT session_id, agent, folder {known}", [project.id, journal.key]).fetchone()
        fields = {"files": files, **dict(zip(("session_id", "agent", "folder"), own, strict=True))}
        try:
            note = open_tasks.read(project, task)
            noted, fields = entries.of_note(note)[:_NOTE_PLACES] if note else [], fields | _of_task(note)
        except Exception as error:  # One task's trouble must not keep the sessions out.
            log.error("history", error)
            note, noted, fields = None, [], fields | _of_task(None)
        if note and note["origin"]["session"] != journal.key:
            noted = [entry._replace(at=ended, branch=branch) for entry in noted[:1] if fields["task"]]
            fields |= {"status": "in-progress", "status_is_sure": False, "note": f"Task: {fields['task']}"}
        first = number << PLACE_BITS
        self._delete(first, first + _NOTE_PLACES)
        self._insert(enumerate(noted, first))
        self._set(number, fields)

    def _set(self, number: int, fields: dict[str, Any]) -> None:
        settings = ", ".join(f"{name} = ?" for name in fields)
        self._execute(f"UPDATE sessions SET {settings} WHERE number = ?", [*fields.values(), number])

    def _insert(self, numbered: Iterator[tuple[int, Entry]]) -> None:
        while batch := list(itertools.islice(numbered, _ENTRIES_PER_BATCH)):
            passages = [entry.text.split("\n") for _, entry in batch]
            counts = iter(tokens.count_each([f" {passage}" for each in passages for passage in each]))
            for (number, entry), each in zip(batch, passages, strict=True):
                sizes = bytes(min(next(counts), 255) for _ in each)
                self._execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", [number, *entry, sizes])
                self._execute("INSERT INTO terms (rowid, text) VALUES (?, ?)", [number, index_text(entry.text)])

    def _remove(self, project_id: str, key: str) -> None:
        for _, number in self._rows(project_id, key):
            self._drop(number)

    def _rows(self, project_id: str, key: str) -> list[tuple[str, int]]:
        """The key and the number of a session's own row, and of those of its earlier tasks."""
        found = "SELECT key, number FROM sessions WHERE project = ?1 AND key BETWEEN ?2 AND ?2 || '+~'"
        return self._execute(found, [project_id, key]).fetchall()

    def _drop(self, number: int) -> None:
        self._erase(number << PLACE_BITS, (number + 1) << PLACE_BITS)
        self._execute("DELETE FROM sessions WHERE number = ?", [number])

    def _erase(self, start: int, end: int) -> None:
        unindexed.note(unindexed.TRACES)
        self._delete(start, end)

    def _delete(self, start: int, end: int) -> None:
        within = "FROM entries WHERE number >= ? AND number < ?"
        # The table of terms keeps no text, so it has to be told what it held.
        for number, text in self._execute(f"SELECT number, text {within}", [start, end]):
            self._execute("INSERT INTO terms (terms, rowid, text) VALUES ('delete', ?, ?)", [number, index_text(text)])
        self._execute(f"DELETE {within}", [start, end])


class _Reading(Iterable[Event]):
    """A journal's events from an offset on, and how far they have been read."""

    def __init__(self, journal: Journal, offset: int) -> None:
        self._journal, self.offset = journal, offset
        self.header: Event | None = None
        self.changes_task = False

    def __iter__(self) -> Iterator[Event]:
        for event, offset in self._journal.read(self.offset):
            self.offset = offset
            if event["kind"] == "session":
                self.header = event
            self.changes_task |= event["kind"] == "task"
            yield mask_again(event) if event["kind"] in entries.SPEAKERS else event  # An earlier release masked less.


def _files(journal: Journal) -> tuple[float, str, str]:
    """When a session's files were last written, its key, and a text that changes whenever they do."""
    written, state = _state([journal.path, *store.note_places(journal.project, journal.key)])
    return written, journal.key, state


def _state(paths: list[str]) -> tuple[float, str]:
    states = []
    for path in paths:
        with suppress(FileNotFoundError):
            states.append(os.stat(path))
    written = max((state.st_mtime for state in states), default=0)
    return written, repr([(state.st_ino, state.st_size, state.st_ctime_ns) for state in states])


def _of_task(note: Snapshot | None) -> dict[str, Any]:
    if not note:
        return dict.fromkeys(("task", "status", "note"))
    status, is_sure = note["work"]["active_task"]["status"], bool(note["work"].get("status_is_sure"))
    return {"task": entries.name_of(note), "status": status, "status_is_sure": is_sure, "note": note["body"]}


def _seam(journal: Journal, offset: int) -> str:
    try:
        with open(journal.path, "rb") as file:
            file.seek(max(offset - _SEAM_BYTES, 0))
            return f"{os.fstat(file.fileno()).st_ino}:{fsutil.digest(file.read(min(offset, _SEAM_BYTES)))}"
    except FileNotFoundError:
        return ""


def _root(project: Project) -> str:
    return one_line(mask(project.root))


def _folder(project: Project, worktree: str, launch: str) -> str:
    linked = project.checkout.worktrees().get(worktree) if worktree != "main" else None
    return os.path.join(one_line(mask(fsutil.way_to(linked.root, project.root))), launch) if linked else launch
