"""Persisting one session. The caller holds persist's lock."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from hotctx.compose import build, save
from hotctx.core.events import Event
from hotctx.core.language.statements import normal
from hotctx.core.model import ActiveTask, Origin, Snapshot, Work
from hotctx.core.snapshot import store
from hotctx.core.state.forgotten import Forgotten
from hotctx.core.state.journal import Journal
from hotctx.extract import Replay, metadata, sdd
from hotctx.persist import session_facts, shell_edits, transcript_tail
from hotctx.persist.checkpoint import Checkpoint
from hotctx.persist.project_files import ProjectFiles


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
    return snapshot_of(replay, origin, project.name, root, Forgotten(project).covers, store.own(project, key))


def snapshot_of(
    replay: Replay,
    origin: Origin,
    project_name: str,
    root: str | None,
    is_forgotten: Callable[[str], bool],
    previous: Snapshot | None = None,
) -> Snapshot | None:
    """None when the session has nothing worth saving. `root` is its worktree, if that is at hand."""
    events, plain = replay.events, replay.work(is_forgotten)
    if plain is None:
        return None
    files = ProjectFiles(root, origin["launch"]) if root else None
    notes = [note for note in files.decisions(events) if not is_forgotten(note)] if files else []
    work: Work = {
        **plain,
        "active_task": _task(plain["active_task"], events, files, is_forgotten),
        "recent_decisions": _decisions(plain["recent_decisions"], notes, events),
        "engram_refs": metadata.engram_references(events, plain["engram_refs"]),
    }
    return build.from_work(work, origin, project_name, metadata.session_cost(events), previous)


def _task(
    task: ActiveTask, events: Sequence[Event], files: ProjectFiles | None, is_forgotten: Callable[[str], bool]
) -> ActiveTask:
    focus = sdd.focus(events, task)
    if focus and files:
        with suppress(OSError):  # A folder that is closed to us, or a name too long to be one.
            focus = files.complete(focus)
    if not focus or not focus.change or is_forgotten(focus.change):
        focus = sdd.Focus()
    task_id = focus.task_id if focus.phase in ("tasks", "apply", "verify") else None
    return {**task, "sdd_change": focus.change, "sdd_phase": focus.phase, "task_id": task_id}


def _decisions(decisions: list[str], notes: list[str], events: Sequence[Event]) -> list[str]:
    """A cut drops from the front, so notes stand behind all that was extracted, and before what was set by hand."""
    if not notes:
        return decisions
    by_hand = {event["text"] for event in events if event["kind"] == "set"}
    noted = set(map(normal, notes))
    extracted = [text for text in decisions if text not in by_hand and normal(text) not in noted]
    return list(dict.fromkeys([*extracted, *notes, *(text for text in decisions if text in by_hand)]))
