"""Taking in every transcript on this machine, each into its own project."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from hotctx import service
from hotctx.agents.transcripts import READERS
from hotctx.agents.transcripts.jsonlines import Records
from hotctx.errors import HotctxError
from hotctx.extract.turns import is_edit
from hotctx.notes import store
from hotctx.project.identity import Project
from hotctx.service import importing, past_session, processes
from hotctx.service.past_session import PastSession
from hotctx.store import config, gate, locks
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.worker import scrubbing

Outcome = Literal["imported", "had", "empty", "off"]

_CLIENTS_WORKTREES = "/.claude/worktrees/"  # Removed when their sessions end, and nothing else then tells whose.
_OWN_WORKTREES = "/.worktrees/"
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "permission-mode", "custom-title")
_MAX_UNUSED = 1 << 15
_SMALL = 1 << 20  # So few bytes are read before further processes would have started.


@dataclass
class Report:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    projects: set[str] = field(default_factory=set)  # The ids of those that gained a session.
    failures: list[str] = field(default_factory=list)


def run(paths: Sequence[Path], here: Project, advance: Callable[[], None], *, dry_run: bool) -> Report:
    """This project first, and the latest sessions first. A journal is written whole, so the run can be stopped.

    `advance` is called twice for each transcript: once it is read, and once its project is saved.
    """
    report, done = Report(), _Done()
    known = {path: done.outcome(path) for path in paths}
    report.outcomes.update(filter(None, known.values()))
    unread = [path for path in paths if not known[path]]
    for _ in range(2 * (len(paths) - len(unread))):
        advance()
    root, wanted = here.checkout.root, set(unread)
    near = [(agent, path) for agent, reader in READERS.items() for path in reader.files(root) if path in wanted]
    own = {path for agent, path in near if past_session.was_in(agent, path, root)}
    unread.sort(key=past_session.last_written, reverse=True)
    gained: Counter[str] = Counter()

    def record(path: Path, taken: Taken) -> None:
        advance()
        if taken.failure:
            report.failures.append(taken.failure)
        else:
            report.outcomes[taken.outcome] += 1
            done.add(path, taken)
        if taken.outcome == "imported":
            report.projects.add(taken.project)
            gained[taken.project] += 1
        else:
            advance()

    with processes.pool(is_worthwhile=sum(map(_size, unread)) > _SMALL) as start:
        saving: dict[Future[None], str] = {}
        for group in ([path for path in unread if path in own], [path for path in unread if path not in own]):
            for path, job in [(path, start(_take, path, dry_run)) for path in group]:
                record(path, job.result())
            if not dry_run and not saving and gained[here.id]:
                saving[start(service.catch_up, here)] = here.id
        # The biggest first, so that no core is left idle at the end. An earlier run may have left any unsaved.
        for project in () if dry_run else sorted(Project.all(), key=lambda project: -gained[project.id]):
            saving[start(service.catch_up, project)] = project.id
        for job in as_completed(saving):
            job.result()
            for _ in range(gained.pop(saving[job], 0)):
                advance()
    return report


class Taken(NamedTuple):
    outcome: Outcome
    project: str = ""  # Its id.
    key: str = ""
    size: int | None = None  # Of the transcript, if nothing more is to be had from it until it grows.
    failure: str = ""


class _Done:
    """The transcripts that earlier runs have been through."""

    def __init__(self) -> None:
        # Each line has a hash of a file's name and size and, if it made a session, its project's id and its key.
        lines = (fsutil.read_bytes(layout.state(layout.IMPORTED)) or b"").decode(errors="replace").splitlines()
        self._known = {name: rest for name, *rest in filter(None, map(str.split, lines))}

    def outcome(self, path: Path) -> Outcome | None:
        known = self._known.get(fsutil.digest(f"{path}\0{_size(path)}"))
        return "empty" if known == [] else "had" if known and gate.home_of(known[-1]) else None

    def add(self, path: Path, taken: Taken) -> None:
        if taken.size is not None:
            name = fsutil.digest(f"{path}\0{taken.size}")
            with open(layout.state(layout.IMPORTED), "a", opener=fsutil.open_private) as file:
                file.write(f"{name}\n" if taken.outcome == "empty" else f"{name} {taken.project} {taken.key}\n")


def _take(path: Path, dry_run: bool) -> Taken:
    try:
        return _importer(dry_run).take(path)
    except _BadFileError as error:
        return Taken("empty", failure=str(error))


class _BadFileError(Exception):
    """Unlike a full disk, this is no reason to stop."""


class _Importer:
    def __init__(self, dry_run: bool) -> None:
        self._dry_run = dry_run
        self._settings = config.load_by_id("")
        self._registered = cache(lambda: {each.id: each for each in Project.all()})

    def take(self, path: Path) -> Taken:
        size = _size(path)
        if _is_unused(path):
            return Taken("empty")
        past = self._read(path, self._settings)
        if not past.root:
            raise _BadFileError(f"{path} doesn't tell which folder its session ran in")
        key = fsutil.digest(past.header["session_id"])
        project, worktree = self._place(past, key)
        settings = config.load(project)
        if gate.is_kept_out(key) or not gate.admits(project, past.header["at"]):
            return Taken("off")
        if settings["exclude"] != self._settings["exclude"]:
            past = self._read(path, settings)
        if past.source and _has_source(past, path):
            past = past.without_copy()
        journal = Journal(project, key)
        try:
            outcome = self._store(past, journal, worktree)
        except OSError:
            raise
        except Exception as error:
            raise self._unexpected(path, error) from error
        # Nothing may be left of a session only for as long as its folders are excluded.
        is_final = not self._dry_run and (outcome != "empty" or not settings["exclude"])
        return Taken(outcome, project.id, key, size if is_final else None)

    def _read(self, path: Path, settings: config.Settings) -> PastSession:
        try:
            return past_session.read(path, settings, is_latest=True)
        except HotctxError as error:
            raise _BadFileError(str(error)) from error
        except OSError as error:
            raise _BadFileError(f"{path} can't be read: {error.strerror}") from error
        except Exception as error:
            raise self._unexpected(path, error) from error

    def _unexpected(self, path: Path, error: Exception) -> _BadFileError:
        if not self._dry_run:
            log.error("import", error)
        cause = error if isinstance(error, HotctxError) else f"hotctx failed on it ({type(error).__name__})"
        return _BadFileError(f"{path} was not taken in: {cause}")

    def _place(self, past: PastSession, key: str) -> tuple[Project, str]:
        """Its project and its worktree's key. A known session stays where it is, wherever its folder went."""
        project, worktree = self._place_by_folder(past)
        if (home := gate.home_of(key) or project.occupant_at(past.last_activity)) == project.id:
            return project, worktree
        if home not in self._registered():
            self._registered.cache_clear()
        known = self._registered().get(home, project)
        return known, Journal(known, key).header().get("worktree", "main")

    def _place_by_folder(self, past: PastSession) -> tuple[Project, str]:
        """A folder that is gone is the same project when it comes back."""
        if os.path.isdir(past.root):
            is_inside = os.path.isdir(past.launch) and fsutil.is_within(os.path.realpath(past.launch), past.root)
            project = Project(past.launch if is_inside else past.root)
            return project, project.checkout.key
        repository, was_worktree, _ = past.root.partition(_CLIENTS_WORKTREES)
        # A folder that is still there may hold the worktrees of many repositories.
        if not was_worktree and not os.path.isdir(past.root.partition(_OWN_WORKTREES)[0]):
            repository, was_worktree, _ = past.root.partition(_OWN_WORKTREES)
        project = Project(repository)
        if not os.path.isdir(project.root):  # Keep the marks by which it is known if it turns up elsewhere.
            project = self._registered().get(project.id, project)
        return project, fsutil.digest(past.root) if was_worktree else project.checkout.key

    def _store(self, past: PastSession, journal: Journal, worktree: str) -> Outcome:
        project = journal.project
        if _has(journal, past):
            return "had"
        if _is_a_tools_call(past) or not importing.has_work(past, project):
            return "empty"
        if self._dry_run:
            return "imported"
        with locks.of_project(project):
            if _has(journal, past):  # From a copy of the transcript, by another process.
                return "had"
            scrubbing.register(project)
            importing.write_journal(past, journal, worktree)
        return "imported"


_importer = cache(_Importer)  # One for each process.


def _has_source(past: PastSession, path: Path) -> bool:
    """Whether the session that this one was forked from is stored, is about to be, or is to stay out."""
    key = fsutil.digest(past.source)
    return bool(gate.home_of(key)) or gate.is_kept_out(key) or f"{past.source}.jsonl" in os.listdir(path.parent)


def _is_a_tools_call(past: PastSession) -> bool:
    """Other programs ask the agent for titles, summaries and commit messages. Work through the SDK looks different."""
    if past.header["attended"] or any(is_edit(event) or event["kind"] == "commit" for event in past.spool):
        return False
    return sum(event["kind"] == "prompt" for event in past.spool) < 2


def _is_unused(path: Path) -> bool:
    """Claude Code leaves such a file when a session is closed before its first prompt."""
    if os.path.isfile(path) and _size(path) <= _MAX_UNUSED:
        with suppress(OSError), path.open("rb") as file:
            kinds = [record.get("type") for record in Records(file)]
            return all(kind in _BOOKKEEPING for kind in kinds) if kinds else not _size(path)
    return False


def _has(journal: Journal, past: PastSession) -> bool:
    """A session whose turns hooks recorded stays as it is. One that they only saw reopened lacks its past."""
    own = [event for event, _ in journal.read()]
    # Only hooks know the commit.
    if any(event["kind"] in ("prompt", "reply") and event["text"] and "head" in event for event in own):
        return True
    is_pruned = any(event["kind"] == "note" for event in own)
    slack = store.CLOCK_SLACK if is_pruned else 0  # Hooks have their own times.
    stored = [
        event for event in own if "delivery" not in event and event["kind"] not in ("session", "inherit", "usage")
    ]
    return bool(stored) and max(event["at"] for event in stored) + slack >= past.last_activity


def _size(path: Path) -> int:
    return path.stat().st_size if os.path.isfile(path) else 0
