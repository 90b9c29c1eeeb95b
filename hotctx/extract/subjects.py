"""A session as stretches, each of which is work on one task. A `task` event begins one, from the start of its turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from hotctx.events import Event
from hotctx.extract import Replay, naming
from hotctx.extract.turns import Turn


@dataclass
class Stretch:
    events: list[Event]  # As of a session that did nothing else, and inherited the task that it returned to.

    @property
    def task(self) -> str | None:
        """The id. None for the first task of a session that was handed none."""
        return next((event["task"] for event in reversed(self.events) if "task" in event), None)

    @property
    def handed(self) -> Event | None:
        return next((event for event in reversed(self.events) if event["kind"] == "inherit"), None)

    @cached_property
    def replay(self) -> Replay:
        handed = self.handed
        if not handed:
            return Replay(self.events)
        return Replay(self.events, [[{"kind": "note", "at": 1e-6, "work": handed["work"]}]])

    @property
    def turns(self) -> list[Turn]:
        return self.replay.own_turns

    def later_turns(self) -> Iterator[tuple[Turn, bool]]:
        """Those at which another task could begin, each with whether a new one plainly does."""
        history = self.turns
        began_here = any(event["kind"] == "task" for event in self.events)
        is_resumed = bool(self.handed and self.handed.get("source") == "command")
        has_work = bool(self.handed) or any(event["kind"] == "set" for event in history[0].events)
        for index, turn in enumerate(history[1:], 1):
            if index > 1 or is_resumed or not began_here:
                yield turn, turn.opens and has_work and (turn.interrupts or naming.stands_apart(history, index))
            has_work = has_work or turn.is_request or turn.acts

    def before(self, turn: Turn) -> "Stretch":
        return Stretch(self.events[: self.place_of(turn)])

    def place_of(self, turn: Turn) -> int:
        return next(index for index, event in enumerate(self.events) if event is turn.asked)


def stretches(events: Sequence[Event]) -> list[Stretch]:
    header = [event for event in events if event["kind"] == "session"][:1]
    starts: dict[int, Event | None] = {0: None}
    turn = 0
    for index, event in enumerate(events):
        if event["kind"] == "prompt" and event.get("text"):
            turn = index
        elif event["kind"] == "task":
            starts[turn] = event
    found = []
    for (start, mark), end in zip(starts.items(), [*list(starts)[1:], len(events)], strict=True):
        own = [event for event in events[start:end] if event["kind"] != "task"]
        if mark:
            begun: Event = {**mark, "at": events[start]["at"]}
            if mark.get("source") == "":
                begun["source"] = "command"
            handed: list[Event] = [{**begun, "kind": "inherit"}] if "work" in mark else []
            own = [*header, begun, *handed, *(each for each in own if each not in header)]
        # A task can be closed after its session has gone on to another.
        own = [event for event in own if event["kind"] != "closed" or Stretch(own).task in (None, event["id"])]
        found.append(Stretch(own))
    return found


def last(events: Sequence[Event]) -> Stretch:
    return stretches(events)[-1]
