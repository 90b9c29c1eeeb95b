"""Deleting journals some time after their last event. A session's note and a branch's snapshot stay."""

import os
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path

from hotctx.errors import NewerFormatError
from hotctx.history import page_file
from hotctx.notes import locks, store
from hotctx.project.identity import Project
from hotctx.store import config, journal, unindexed
from hotctx.system import fsutil, layout, log
from hotctx.text.strings import DAY
from hotctx.worker import session

_DRAFT_SECONDS = 3600


def old_journals() -> None:
    """In every project, since one that is no longer worked on has no run of its own."""
    now = time.time()
    for project in Path(layout.state(layout.PROJECTS)).glob("*/"):
        oldest = now - config.load_by_id(project.name)["retention_days"] * DAY
        unsaved = {mark.name.partition(".")[0] for mark in project.glob(f"{layout.PENDING}/*/*")}
        for path in _older(project / layout.JOURNALS, oldest, layout.JOURNAL):
            with suppress(FileNotFoundError, NewerFormatError):
                if path.stem in unsaved:
                    _save_at_last(project, path, oldest)
                else:
                    _delete(project, path)
        # Also those that came from a server, and so never had a journal.
        for path in _older(project / layout.SESSIONS, oldest):
            if not (project / layout.JOURNALS / (path.name.partition(".")[0] + layout.JOURNAL)).exists():
                path.unlink(missing_ok=True)
        for folder, _, _ in os.walk(project):
            for draft in _older(Path(folder), now - _DRAFT_SECONDS, layout.DRAFT):  # Left by a kill in mid-write.
                draft.unlink(missing_ok=True)


def _older(folder: Path, oldest: float, ending: str = "") -> Iterator[Path]:
    """This looks at every file after every turn, so it makes a Path only of those that it finds."""
    for name in fsutil.list_folder(str(folder)):
        with suppress(FileNotFoundError):
            if name.endswith(ending) and os.stat(f"{folder}/{name}").st_mtime < oldest:
                yield folder / name


def _save_at_last(folder: Path, path: Path, oldest: float) -> None:
    """A session was killed, and no other has started in its worktree since. Its snapshot stays, as any other does."""
    project = next((each for each in Project.all() if each.id == folder.name), None)
    with locks.locked(project) if project else nullcontext():
        if path.stat().st_mtime >= oldest:
            return  # It has just been resumed.
        try:
            if project:
                session.persist(journal.Journal(project, path.stem))
        except (OSError, NewerFormatError):
            raise
        except Exception as error:
            log.error("persist", error)  # It would fail again, and so stay for good.
        _delete(folder, path)
        for mark in folder.glob(f"{layout.PENDING}/*/{path.stem}*"):
            mark.unlink(missing_ok=True)


def _delete(project: Path, path: Path) -> None:
    with path.open("rb") as file:
        journal.check_version(str(path), file.readline())
    own = project / layout.SESSIONS / (path.stem + layout.OWN_SNAPSHOT)
    if (snapshot := store.read(str(own))) and snapshot["origin"]["session"] == path.stem:
        fsutil.make_folder(str(project / layout.NOTES))
        fsutil.replace(str(own), str(project / layout.NOTES / own.name))
    for ending in (layout.OWN_SNAPSHOT, layout.CHECKPOINT):
        (project / layout.SESSIONS / (path.stem + ending)).unlink(missing_ok=True)
    unindexed.mark(project.name, path.stem)  # Before too, since after a kill nothing would tell that it has gone.
    page_file.discard()
    fsutil.when_free(path.unlink)
    unindexed.mark(project.name, path.stem)
    page_file.discard()
