"""A session as stretches, each of which is work on one task."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from hotctx.events import Event
from hotctx.extract import naming
from hotctx.extract.condensing import RECENT_TURNS, condense
from hotctx.extract.replay import Replay

_MOST_EVENTS = 4000


class Stretch(NamedTuple):
    task: str | None  # The id. None for the first task of a session that was handed none.
    events: list[Event]


def split(events: Sequence[Event]) -> list[Stretch]:
    """A `task` event begins one: from the start of its turn, or from itself if a command wrote it."""
    header = [event for event in events if event["kind"] == "session"][:1]
    starts: dict[int, Event | None] = {0: None}
    turn = None
    for index, event in enumerate(events):
        if _is_prompt(event):
            turn = index
        elif event["kind"] == "task":
            turn = None if event.get("source") == "command" else turn
            starts[index if turn is None else turn] = event  # Of a turn's marks, the last one holds.
    found = []
    for (start, mark), end in zip(starts.items(), [*list(starts)[1:], len(events)], strict=True):
        own = [event for event in events[start:end] if event["kind"] != "session"]
        own = [event for event in own if event["kind"] != "task" or event is mark]
        pointer = mark or next((event for event in reversed(own) if event["kind"] == "inherit"), None)
        task = pointer.get("task") if pointer else None
        # A task can be closed after its session has gone on to another.
        own = [event for event in own if event["kind"] not in ("closed", "reopened") or task in (None, event["id"])]
        found.append(Stretch(task, [*header, *own]))
    return found


def next_change(
    own: Sequence[Event],
    others: Sequence[Sequence[Event]] = (),
    returned_to: Callable[[Event], str | None] = lambda prompt: None,
) -> tuple[Event, str | None] | None:
    """The first prompt that leaves the task, and the id of the earlier one that it returns to, if it isn't new."""
    replay = Replay(own, others)
    history = replay.own_turns
    has_work = bool(replay.handed) or any(event["kind"] in ("set", "note") for event in history[0].events)
    for index, turn in enumerate(history):
        if turn.asked and not turn.resumes:
            is_new = turn.opens and has_work and (turn.interrupts or naming.stands_apart(history, index))
            task = returned_to(turn.asked) if is_new or turn is history[-1] else None
            if task or is_new:
                return turn.asked, task
        has_work = has_work or turn.is_request or turn.acts
    return None


def by_task(events: Iterable[Event]) -> Iterator[list[Event]]:
    """The condensed stretches of a transcript, which doesn't tell where its tasks begin."""
    held: list[Event] = []
    unjudged = 0
    for event in events:
        # No turn is condensed away before it has been judged, and none is judged before it is whole.
        if _is_prompt(event) and (unjudged := unjudged + 1) >= RECENT_TURNS // 2:
            *left, held = _divided(held)
            yield from left
            unjudged = 0
        held.append(event)
        if len(held) > _MOST_EVENTS:
            held = condense(held)
    yield from _divided(held)


def _divided(events: list[Event]) -> Iterator[list[Event]]:
    while change := next_change(events):
        after = next(index for index, event in enumerate(events) if event is change[0]) + 1
        mark: Event = {"kind": "task", "at": change[0]["at"], "task": ""}
        *_, left, (_, events) = split([*events[:after], mark, *events[after:]])
        yield condense(left.events)
    yield condense(events)


def _is_prompt(event: Event) -> bool:
    return event["kind"] == "prompt" and bool(event.get("text"))
