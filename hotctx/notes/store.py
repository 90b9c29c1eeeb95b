"""Reading a project's snapshots: each session's own, and the one in the slot of each worktree and branch."""

from __future__ import annotations

import os
import time
from typing import Any

from hotctx.model import Origin, Recent, Snapshot
from hotctx.project.identity import Project
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout, log

VERSION = 2  # The same layout as 1, whose texts were masked by narrower rules.
CLOCK_SLACK = 300  # How far ahead a time may lie before the clock counts as set back.
_CLEAR_SECONDS = 60


def own_path(project: Project, session: str) -> str:
    return project.session_path(session, layout.OWN_SNAPSHOT)


def slot_path(project: Project, worktree: str, branch: str | None) -> str:
    return project.path(layout.SNAPSHOTS, worktree + _slot_ending(branch))


def slot_paths(project: Project, worktree: str = "") -> list[str]:
    folder = project.path(layout.SNAPSHOTS)
    names = fsutil.list_folder(folder)
    return [os.path.join(folder, name) for name in names if name.startswith(worktree) and name.endswith(".json")]


def branch_slots(project: Project, branches: list[str | None]) -> list[str]:
    """In every worktree, also one that has been removed."""
    folder, endings = project.path(layout.SNAPSHOTS), tuple(map(_slot_ending, branches))
    return [os.path.join(folder, name) for name in fsutil.list_folder(folder) if name.endswith(endings)]


def own_paths(project: Project) -> list[str]:
    """Those of sessions whose journals are gone too."""
    own = (own_path(project, key) for key in _keys(project, layout.SESSIONS))
    return [*own, *(note_places(project, key)[1] for key in _keys(project, layout.NOTES))]


def note_places(project: Project, session: str) -> tuple[str, str]:
    """Where a session's snapshot is while it has a journal, and where it stays afterwards."""
    return own_path(project, session), project.path(layout.NOTES, session + layout.OWN_SNAPSHOT)


def note(project: Project, session: str) -> Snapshot | None:
    """A session's last snapshot, however old. None if it has only taken over another's, or ran elsewhere."""
    own, kept = note_places(project, session)
    has_journal = os.path.exists(project.path(layout.JOURNALS, session + layout.JOURNAL))
    found = filter(None, map(read, (own, kept) if has_journal else (kept,)))
    return next((snapshot for snapshot in found if snapshot["origin"]["session"] == session), None)


def session_keys(project: Project) -> set[str]:
    """Of every session of which anything is stored."""
    return _keys(project, layout.JOURNALS) | _keys(project, layout.SESSIONS) | _keys(project, layout.NOTES)


def read(path: str) -> Snapshot | None:
    snapshot: Snapshot | None = read_cache(path, "hot_cache")
    return snapshot


def own(project: Project, session: str) -> Snapshot | None:
    return read(own_path(project, session))


def keep_as_own(journal: Journal, snapshot: Snapshot) -> None:
    """After /clear the old session's state is the new one's, until that has done something itself."""
    fsutil.write_json(own_path(journal.project, journal.key), snapshot, durable=False)


def recent(project: Project) -> list[Recent]:
    """The latest first."""
    stored = read_cache(project.path(layout.RECENT), "sessions")
    return stored["sessions"] if stored else []


def note_cleared(journal: Journal) -> None:
    note = {"version": VERSION, "session": journal.key, "at": time.time()}
    fsutil.write_json(_cleared_path(journal.project), note, durable=False)


def cleared(project: Project) -> Snapshot | None:
    """The state of the session that has just been cleared here."""
    session = cleared_session(project)
    return own(project, session) if session else None


def cleared_session(project: Project) -> str | None:
    note = read_cache(_cleared_path(project), "session")
    return note["session"] if note and abs(time.time() - note["at"]) < _CLEAR_SECONDS else None


def read_cache(path: str, key: str) -> Any:
    """A damaged file counts as missing, since the journals can make it again."""
    try:
        stored = fsutil.read_json(path, VERSION)
    except fsutil.DamagedFileError:
        stored = {}
    if stored is not None and key not in stored:
        log.error("snapshot", f"{path} is damaged, and will be written anew")
        return None
    if stored and stored.get("version") == 1:
        from hotctx.masking.stored import mask_again

        return mask_again(stored)
    return stored


def _keys(project: Project, folder: str) -> set[str]:
    return {name.partition(".")[0] for name in fsutil.list_folder(project.path(folder))}


def _slot_ending(branch: str | None) -> str:
    return f"-{fsutil.digest(branch or '')}.json"


def _cleared_path(project: Project) -> str:
    return project.path(layout.CLEARED.format(project.checkout.key))


def agent_of(origin: Origin) -> str:
    """Empty for a journal that a command began: no agent gave it an id, so it goes by its own key."""
    return "" if origin["session_id"] == origin["session"] else origin["agent"]
