"""What must stay out: a project where hotctx is off, what `clear` removed, and sessions that were kept out.

Whatever writes something that no hook has just seen asks here first. Forgotten words are taken out by the journal.
All of this is in plain files, so that it outlasts the database.
"""

from __future__ import annotations

import os
import time

from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.system import fsutil, layout


def admits(project: Project, dated: float) -> bool:
    """Whether something from that time may be stored: a transcript, a server's snapshot, a model's late answer."""
    cleared = cleared_at(project)
    return not config.why_off(project, config.load(project)) and not (cleared and dated <= cleared)


def cleared_at(project: Project) -> float:
    """0 if it never was."""
    cleared = fsutil.read_json(project.path(layout.CLEARED), 1)
    return cleared["at"] if cleared else 0


def note_cleared(project: Project) -> None:
    fsutil.write_json(project.path(layout.CLEARED), {"version": 1, "at": time.time()})


def keep_out(key: str) -> None:
    """No `import --all` takes this session, wherever its folder goes. The key is a hash of its id."""
    if not is_kept_out(key):
        fsutil.touch(layout.state(layout.KEPT_OUT, key))


def is_kept_out(key: str) -> bool:
    return os.path.exists(layout.state(layout.KEPT_OUT, key))


def home_of(key: str) -> str | None:
    """The id of the project that holds this session."""
    for project_id in fsutil.list_folder(layout.state(layout.PROJECTS)):
        if os.path.exists(layout.state(layout.PROJECTS, project_id, layout.JOURNALS, key + layout.JOURNAL)):
            return project_id
    return None
