"""Having a damaged snapshot made again from the journals."""

import os

from hotctx.notes import store
from hotctx.project.identity import Project
from hotctx.store import pending
from hotctx.store.journal import Journal
from hotctx.system import fsutil

_REBUILT = 10


def mark_for_rebuild(project: Project) -> bool:
    """Delete this worktree's damaged snapshots and mark its latest journals for persist. False if none is damaged."""
    damaged = [path for path in store.slot_paths(project, project.checkout.key) if not store.read(path)]
    for path in damaged:
        fsutil.remove(path)
    journals = Journal.all(project) if damaged else []
    for journal in sorted(journals, key=lambda journal: os.path.getmtime(journal.path))[-_REBUILT:]:
        if journal.worktree() == project.checkout.key:
            pending.mark(journal)
    return bool(damaged)
