"""Persisting one session. The caller holds persist's lock."""

from hotctx.facts import harvest
from hotctx.forgotten import Forgotten
from hotctx.journal import Journal
from hotctx.model import Snapshot
from hotctx.persist import details, shell_edits, tail
from hotctx.persist.checkpoint import Checkpoint
from hotctx.snapshot import build, save, store


def persist(journal: Journal, *, as_current: bool = False) -> Snapshot | None:
    """Add to the journal what its hooks couldn't see, and save its snapshot."""
    checkpoint = Checkpoint.load(journal)
    tail.collect(checkpoint)
    shell_edits.collect(checkpoint)
    checkpoint.save()
    before = store.own(journal.project, journal.key)
    snapshot = rebuild(checkpoint, journal.project.checkout.key)
    if snapshot:
        save.save(journal.project, snapshot, as_current=as_current)
    harvest.from_session(journal, checkpoint.events, before, snapshot)
    return snapshot


def rebuild(checkpoint: Checkpoint, worktree: str) -> Snapshot | None:
    """The snapshot, from the journal and the project's own notes and task lists."""
    project, key = checkpoint.journal.project, checkpoint.journal.key
    events, is_forgotten = checkpoint.events, Forgotten(project).covers
    origin = build.origin_of(events, key, worktree)
    root = project.checkout.root if worktree == project.checkout.key else None
    return details.snapshot_of(events, origin, project.name, root, is_forgotten, store.own(project, key))
