"""Persisting one session. The caller holds persist's lock."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from hotctx.events import Event
from hotctx.extract import Replay, metadata, sdd
from hotctx.extract.subjects import Stretch
from hotctx.model import ActiveTask, Origin, Snapshot, Work
from hotctx.notes import build, choose, open_tasks, save, store, tasks
from hotctx.notes.origin import origin_of
from hotctx.project.checkout import Checkout
from hotctx.project.identity import Project
from hotctx.store import pending, unindexed
from hotctx.store.forgotten import Forgotten
from hotctx.store.journal import Journal
from hotctx.text.statements import normal
from hotctx.worker import inheriting, session_facts, shell_edits, task_changes, transcript_tail, worktrees
from hotctx.worker.checkpoint import Checkpoint
from hotctx.worker.project_files import ProjectFiles


def persist(journal: Journal, *, as_current: bool = False) -> Snapshot | None:
    """Add to the journal what its hooks couldn't see, and save its snapshot."""
    checkpoint = Checkpoint.load(journal)
    project = journal.project
    if interim := inheriting.awaited(checkpoint.events):
        source = Journal(project, interim["session"])
        # Sessions are persisted in the order of their last events, and that one may still be running.
        if source.key in pending.with_work(project) and inheriting.is_older(source, journal):
            persist(source)
        inheriting.settle(journal, interim)
        checkpoint = Checkpoint.load(journal)
    worktree = worktrees.last_in(checkpoint.events, project.checkout.key)
    if worktree != project.checkout.key and (there := project.checkout.worktrees().get(worktree)):
        journal = checkpoint.journal = Journal(Project(there.root), journal.key)
    before = store.own(project, journal.key)
    if before is None:
        checkpoint.append(_missed_at_start(journal, checkpoint.events))
    transcript_tail.collect(checkpoint)
    if worktree == journal.project.checkout.key:
        shell_edits.collect(checkpoint)
    for left in task_changes.left_behind(checkpoint, before):
        if earlier := of_stretch(journal, left):
            save.offer(project, earlier)
            tasks.keep(project, earlier)
            session_facts.from_session(journal, left.replay)
        else:
            task_changes.keep_handed(project, left)
    checkpoint.save()
    stretch = checkpoint.stretches()[-1]
    snapshot, replay = of_stretch(journal, stretch, worktree), stretch.replay
    if not snapshot:
        task_changes.keep_handed(project, stretch)
    else:
        save.save(project, snapshot, as_current=as_current)
        tasks.keep(project, snapshot, at_any_rate=as_current)
        for other in worktrees.for_other_branches(project, snapshot, replay.events):
            save.offer(project, other)
    unindexed.mark(project.id, journal.key)
    session_facts.from_session(journal, replay)
    return snapshot


def _missed_at_start(journal: Journal, events: Sequence[Event]) -> list[Event]:
    """What a session would have been handed, had a hook seen its start."""
    if any(event["kind"] in ("start", "inherit") for event in events) or not any("delivery" in e for e in events):
        return []
    snapshot, began = choose.current(journal.project), events[0]["at"]
    if not snapshot or snapshot["origin"]["at"] > began or snapshot["origin"]["session"] == journal.key:
        return []
    return [{**open_tasks.inheritance(snapshot), "at": began - 0.001}]


def of_stretch(journal: Journal, stretch: Stretch, worktree: str = "") -> Snapshot | None:
    """The state in which a stretch of the session leaves its task."""
    project = journal.project
    snapshot = rebuild(journal, stretch.replay, worktree or worktrees.last_in(stretch.events, project.checkout.key))
    if snapshot is None:
        return None
    snapshot["task"] = task_changes.id_of(stretch, journal)
    return snapshot


def closed(snapshot: Snapshot, project: Project) -> Snapshot:
    seed: Event = {"kind": "note", "at": 1, "work": snapshot["work"]}
    work = Replay([seed, {"kind": "closed", "at": 2}]).work()
    return build.with_work(snapshot, work or snapshot["work"], project.name)


def rebuild(journal: Journal, replay: Replay, worktree: str) -> Snapshot | None:
    """The snapshot, from the journal and the project's own notes and task lists."""
    project, key = journal.project, journal.key
    origin = origin_of(replay.events, key, worktree)
    checkout = project.checkout if worktree == project.checkout.key else project.checkout.worktrees().get(worktree)
    root = checkout.root if checkout else None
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
    if root:
        work = worktrees.seen_from(work, events, Checkout.containing(root))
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
