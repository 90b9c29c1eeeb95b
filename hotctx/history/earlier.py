"""The tasks that a session worked on before its last one. Its note has only that last one."""

import itertools
from typing import NamedTuple

from hotctx.events import Event
from hotctx.notes import open_tasks
from hotctx.store.journal import Journal


class Span(NamedTuple):
    """When and where a session last worked on a task."""

    branch: str | None
    started: float
    ended: float


_WORK = ("prompt", "reply", "file", "commit", "set")
_FIELDS = ("kind", "at", "task", "branch", "action", "source")


def spans(journal: Journal) -> dict[str, Span]:
    """By task id. A task that it was only handed, and left unchanged, is no work of this session's."""
    *left, last = _stretches(journal)
    found = {}
    for events in left:
        task, work = _task(events, journal), [event for event in events if event["kind"] in _WORK]
        is_handed = any(event["kind"] == "inherit" or "source" in event for event in events if "task" in event)
        if work and (not is_handed or any(map(_is_change, work)) or _was_last_on(journal, task)):
            branch = next((event["branch"] for event in reversed(work) if "branch" in event), None)
            found[task] = Span(branch or None, work[0]["at"], work[-1]["at"])
    found.pop(_task(last, journal), None)
    return found


def _stretches(journal: Journal) -> list[list[Event]]:
    """A `task` event begins one, from the start of its turn. No text is kept, since a journal can be huge."""
    events: list[Event] = [
        {key: event[key] for key in _FIELDS if key in event}  # type: ignore[misc, literal-required]
        for event, _ in journal.read()
        if "task" in event or (event["kind"] in _WORK and (event["kind"] != "prompt" or event.get("text")))
    ]
    events.sort(key=lambda event: event["at"])  # Persist journals a change of task after the turn.
    starts, turn = {0}, 0
    for index, event in enumerate(events):
        if event["kind"] == "prompt":
            turn = index
        elif event["kind"] == "task":
            starts.add(turn)
    return [events[start:end] for start, end in itertools.pairwise([*sorted(starts), len(events)])]


def _task(events: list[Event], journal: Journal) -> str:
    return next((event["task"] for event in reversed(events) if "task" in event), open_tasks.new_id(journal.key))


def _is_change(event: Event) -> bool:
    return event["kind"] == "commit" or event.get("action", "reviewed") != "reviewed"


def _was_last_on(journal: Journal, task: str) -> bool:
    snapshot = open_tasks.read(journal.project, task)
    return bool(snapshot and snapshot["origin"]["session"] == journal.key)
