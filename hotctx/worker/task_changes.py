"""Finding where a session goes from one task to another, and journalling that. The caller holds persist's lock."""

import os
from collections.abc import Iterator

from hotctx.events import Event
from hotctx.extract.subjects import Stretch
from hotctx.extract.turns import Turn
from hotctx.model import Snapshot
from hotctx.notes import open_tasks, store, tasks
from hotctx.project.identity import Project
from hotctx.store import cues
from hotctx.store.journal import Journal
from hotctx.worker.checkpoint import Checkpoint


def id_of(stretch: Stretch, journal: Journal) -> str:
    return stretch.task or open_tasks.new_id(journal.key)


def left_behind(checkpoint: Checkpoint, saved: Snapshot | None) -> Iterator[Stretch]:
    """Each stretch that has ended since the session's snapshot was `saved`, for the caller to store.

    Only after that is its end journalled, so a kill loses no task.
    """
    *earlier, stretch = checkpoint.stretches()
    is_own = saved and saved["origin"]["session"] == checkpoint.journal.key
    since = saved["origin"]["at"] if saved and is_own else 0
    # A hook has journalled a return.
    yield from (each for each, after in zip(earlier, [*earlier[1:], stretch], strict=False) if _began(after) >= since)
    while change := _next_change(stretch, checkpoint.journal, checkpoint.events):
        left, event = change
        yield left
        checkpoint.append([event])
        before, stretch = stretch, checkpoint.stretches()[-1]
        if stretch.events == before.events:
            return


def keep_handed(project: Project, stretch: Stretch) -> None:
    """For a task that the session was handed and didn't work on, when it isn't stored: an imported one, say."""
    handed = stretch.handed
    if handed and "task" in handed and not os.path.exists(open_tasks.path(project, handed["task"])):
        snapshot = store.note(project, handed.get("session", ""))
        if snapshot and open_tasks.id_of(snapshot) == handed["task"]:
            tasks.keep(project, snapshot)


def mark(journal: Journal, turn: Turn, events: list[Event], target: Snapshot | None) -> Event:
    """The event by which a turn returns to that task, or begins a new one. Of a turn's marks the last one holds."""
    at = max([turn.at, *(event["at"] for event in events if event["kind"] == "task")])
    if target is None:
        return {"kind": "task", "at": at, "task": open_tasks.new_id(journal.key, turn.at)}
    return {"kind": "task", "at": at, "task": open_tasks.id_of(target), "work": target["work"], "source": "return"}


def _began(stretch: Stretch) -> float:
    return next(event["at"] for event in stretch.events if event["kind"] == "task")


def _next_change(stretch: Stretch, journal: Journal, events: list[Event]) -> tuple[Stretch, Event] | None:
    """The hook finds most returns, but not one to a task that was still unsaved."""
    project, is_attended = journal.project, all(event.get("attended", True) for event in stretch.events)
    for turn, is_new in stretch.later_turns():
        if is_new or turn is stretch.turns[-1]:
            fits = cues.fits(project, turn.prompt, turn.at, is_attended=is_attended)
            task = cues.returned_to(fits, id_of(stretch, journal))
            target = open_tasks.read(project, task) if task else None
            if target or is_new:
                return stretch.before(turn), mark(journal, turn, events, target)
    return None
