"""Taking in every transcript on this machine, each into its own project."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from hotctx import service
from hotctx.agents.transcripts.jsonlines import Records
from hotctx.errors import HotctxError
from hotctx.notes import store
from hotctx.notes.origin import origin_of
from hotctx.project.identity import Project
from hotctx.service import importing
from hotctx.service.importing import PastSession
from hotctx.store import config, gate, locks
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log
from hotctx.worker import scrubbing

Outcome = Literal["imported", "had", "empty", "off"]

_CLIENTS_WORKTREES = "/.claude/worktrees/"  # Removed when their sessions end, and nothing else then tells whose.
_OWN_WORKTREES = "/.worktrees/"
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "permission-mode", "custom-title")
_MAX_UNUSED = 1 << 15


@dataclass
class Report:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    projects: set[str] = field(default_factory=set)  # The ids of those that gained a session.
    failures: list[str] = field(default_factory=list)


def run(paths: Sequence[Path], track: Callable[[Sequence[Path]], Iterable[Path]], *, dry_run: bool) -> Report:
    """Each session's journal is written whole before the next is read, so the run can be stopped at any point."""
    report, importer = Report(), _Importer(dry_run)
    for path in track(sorted(paths, key=_last_written)):
        try:
            outcome, project_id = importer.take(path)
        except _BadFileError as error:
            report.failures.append(str(error))
            continue
        report.outcomes[outcome] += 1
        if outcome == "imported":
            report.projects.add(project_id)
    for project in () if dry_run else Project.all():
        service.catch_up(project)
    return report


class _BadFileError(Exception):
    """Unlike a full disk, this is no reason to stop."""


class _Importer:
    def __init__(self, dry_run: bool) -> None:
        self._dry_run = dry_run
        self._settings = config.load_by_id("")
        self._registered = cache(lambda: {each.id: each for each in Project.all()})
        # Each line has a hash of a file's name and size and, if it made a session, its project's id and its key.
        lines = (fsutil.read_bytes(layout.state(layout.IMPORTED)) or b"").decode(errors="replace").splitlines()
        self._done = {name: rest for name, *rest in filter(None, map(str.split, lines))}

    def take(self, path: Path) -> tuple[Outcome, str]:
        name = fsutil.digest(f"{path}\0{_size(path)}")
        if (known := self._done.get(name)) == [] or (known and gate.home_of(known[-1])):
            return "had" if known else "empty", ""
        if _is_unused(path):
            return "empty", ""
        past = self._read(path, self._settings)
        if not past.root:
            raise _BadFileError(f"{path} doesn't tell which folder its session ran in")
        key = fsutil.digest(past.events[0]["session_id"])
        project, worktree = self._place(past, key)
        settings = config.load(project)
        if gate.is_kept_out(key) or not gate.admits(project, past.events[0]["at"]):
            return "off", ""
        if settings["exclude"] != self._settings["exclude"]:
            past = self._read(path, settings)
        journal = Journal(project, key)
        try:
            outcome = self._store(past, journal, worktree)
        except OSError:
            raise
        except Exception as error:
            raise self._unexpected(path, error) from error
        # Nothing may be left of a session only for as long as its folders are excluded.
        if not self._dry_run and (outcome != "empty" or not settings["exclude"]):
            with open(layout.state(layout.IMPORTED), "a", opener=fsutil.open_private) as file:
                file.write(f"{name}\n" if outcome == "empty" else f"{name} {project.id} {journal.key}\n")
        return outcome, project.id

    def _read(self, path: Path, settings: config.Settings) -> PastSession:
        try:
            return importing.read(path, lambda path: path.open("rb"), settings, keep_all=not self._dry_run)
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
        if (home := gate.home_of(key) or project.occupant_at(past.events[-1]["at"])) == project.id:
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
        if not importing.has_work(past, project):
            return "empty"
        if self._dry_run:
            return "imported"
        with locks.of_project(project):
            scrubbing.register(project)
            importing.write_journal(past, journal, worktree)
        return "imported"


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
    if any("delivery" in event and event["kind"] == "prompt" and event["text"] for event in own):
        return True
    is_pruned = any(event["kind"] == "note" for event in own)
    slack = store.CLOCK_SLACK if is_pruned else 0  # Hooks have their own times.
    stored = [
        event for event in own if "delivery" not in event and event["kind"] not in ("session", "inherit", "usage")
    ]
    return (
        bool(stored) and max(event["at"] for event in stored) + slack >= origin_of(past.events, journal.key, "")["at"]
    )


def _last_written(path: Path) -> tuple[float, Path]:
    with suppress(OSError):
        return path.stat().st_mtime, path
    return 0, path


def _size(path: Path) -> int:
    return path.stat().st_size if os.path.isfile(path) else 0
