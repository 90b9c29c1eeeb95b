"""What a session inherits when its start was given only a stand-in. The caller holds persist's lock."""

import math
from collections.abc import Sequence

from hotctx.events import Event
from hotctx.notes import choose, open_tasks, store
from hotctx.store.journal import Journal


def awaited(events: Sequence[Event]) -> Event | None:
    """The event that handed the stand-in over, unless it has been replaced."""
    handed = next((event for event in reversed(events) if event["kind"] == "inherit"), None)
    return handed if handed and _is_interim(handed) else None


def is_older(one: Journal, other: Journal) -> bool:
    first, second = (next((event["at"] for event, _ in each.read()), math.inf) for each in (one, other))
    return first < second


def settle(journal: Journal, interim: Event) -> None:
    """Put in its place what the start would have got by waiting. The session that it came from has been persisted."""
    project = journal.project
    snapshot = store.own(project, interim["session"]) or choose.current(project)
    if snapshot and snapshot["origin"]["session"] == journal.key:
        snapshot = None
    real = [open_tasks.inheritance(snapshot)] if snapshot else []

    def settled(event: Event) -> list[Event]:
        return [{**each, "at": event["at"]} for each in real] if _is_interim(event) else [event]

    if snapshot and interim["source"] == "cleared" and not store.own(project, journal.key):
        store.keep_as_own(journal, snapshot)
    journal.rewrite(lambda events: [each for event in events for each in settled(event)])


def _is_interim(event: Event) -> bool:
    return event["kind"] == "inherit" and event.get("source") in ("current", "cleared")
