"""Persisting one session. The caller holds persist's lock."""

from hotctx.compose import build, save
from hotctx.core.model import Snapshot
from hotctx.core.snapshot import store
from hotctx.core.state.forgotten import Forgotten
from hotctx.core.state.journal import Journal
from hotctx.extract import Replay
from hotctx.persist import details, session_facts, shell_edits, transcript_tail
from hotctx.persist.checkpoint import Checkpoint


def persist(journal: Journal, *, as_current: bool = False) -> Snapshot | None:
    """Add to the journal what its hooks couldn't see, and save its snapshot."""
    checkpoint = Checkpoint.load(journal)
    transcript_tail.collect(checkpoint)
    shell_edits.collect(checkpoint)
    checkpoint.save()
    before = store.own(journal.project, journal.key)
    replay = Replay(checkpoint.events)
    snapshot = rebuild(journal, replay, journal.project.checkout.key)
    if snapshot:
        save.save(journal.project, snapshot, as_current=as_current)
    session_facts.from_session(journal, replay, before)
    return snapshot


def rebuild(journal: Journal, replay: Replay, worktree: str) -> Snapshot | None:
    """The snapshot, from the journal and the project's own notes and task lists."""
    project, key = journal.project, journal.key
    origin = build.origin_of(replay.events, key, worktree)
    root = project.checkout.root if worktree == project.checkout.key else None
    return details.snapshot_of(replay, origin, project.name, root, Forgotten(project).covers, store.own(project, key))
