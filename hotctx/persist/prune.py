"""Deleting journals some time after their last event. A branch's snapshot stays."""

import time
from contextlib import suppress
from pathlib import Path

from hotctx.core import layout
from hotctx.core.errors import NewerFormatError
from hotctx.core.snapshot.store import DAY
from hotctx.core.state import config, journal

_DRAFT_SECONDS = 3600


def old_journals() -> None:
    """In every project, since one that is no longer worked on has no run of its own."""
    now = time.time()
    for project in Path(layout.state("projects")).glob("*/"):
        oldest = now - config.load_by_id(project.name)["retention_days"] * DAY
        unsaved = {mark.name.partition(".")[0] for mark in project.glob("pending/*/*")}
        for path in project.glob("journals/*.jsonl"):
            with suppress(FileNotFoundError, NewerFormatError):
                if path.stat().st_mtime < oldest and path.stem not in unsaved:
                    _delete(path)
        for path in project.glob("sessions/*.json"):  # Also those that came from a server, and so have no journal.
            key = path.name.partition(".")[0]
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < oldest and not (project / "journals" / f"{key}.jsonl").exists():
                    path.unlink()
        for draft in (*project.glob("*.tmp"), *project.glob("*/*.tmp")):  # Left by a kill in mid-write.
            with suppress(FileNotFoundError):
                if draft.stat().st_mtime < now - _DRAFT_SECONDS:
                    draft.unlink()


def _delete(path: Path) -> None:
    with path.open("rb") as file:
        journal.check_version(str(path), file.readline())
    for suffix in (".json", ".checkpoint.json"):
        (path.parent.parent / "sessions" / (path.stem + suffix)).unlink(missing_ok=True)
    path.unlink()
