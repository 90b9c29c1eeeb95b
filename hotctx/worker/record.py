"""A journal as the worker reads it: its events in the order in which they happened, and task by task."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from hotctx import extract
from hotctx.events import Event
from hotctx.notes import tasks
from hotctx.notes.store import CLOCK_SLACK
from hotctx.project.identity import Project
from hotctx.store import database
from hotctx.store.journal import Journal

BY_HAND = ("set", "closed", "reopened")
_WHOLE_BYTES = 4 << 20  # A longer journal is condensed while it is read, which bounds the memory.
_MOST_DELAY = 60  # Seconds from a tool call to its hook. Beyond that, a clock was set.
_TIME = itemgetter("at")


class Record:
    def __init__(self, journal: Journal, git_checked: float = 0) -> None:
        self.journal = journal
        self.git_checked = git_checked  # Turns that ended by this time have been searched for shell edits.
        self.reload()

    @classmethod
    def of(cls, journal: Journal) -> "Record":
        """Going on from where git was last asked."""
        checked = "SELECT git_checked FROM sessions WHERE project = ? AND key = ?"
        return cls(journal, next((at for (at,) in database.rows(checked, journal.project.id, journal.key)), 0))

    @property
    def is_hooked(self) -> bool:
        """Whether hooks recorded it. Others come from a transcript, a server or a command."""
        return any("delivery" in event for event in self.events)

    def reload(self) -> None:
        self.offset = 0
        self.events: list[Event] = []
        # Each tool call's entry in a `calls` event, or None until the transcript has told of it.
        self.calls: dict[str, float | None] = {}
        self._advance()

    def append(self, events: list[Event]) -> None:
        """Journal what the worker has found out, so that a rebuild needs neither git nor the transcript."""
        if events:
            self.journal.append(events)
            self._advance()

    def stretches(self) -> list[tuple[str, list[Event]]]:
        """Each with its task's id, and without what commands have said."""
        split = extract.split([event for event in self.events if not _addressee(event)])
        return [(task or tasks.new_id(self.journal.key), events) for task, events in split]

    def last_stretch(self) -> tuple[str, list[Event]]:
        """The id of the task that the session is on, and the events since it took that up."""
        task, events = self.stretches()[-1]
        by_hand = [event for event in self.events if _addressee(event) == task]
        return task, sorted([*events, *by_hand], key=_TIME)

    def by_task(self) -> dict[str, list[Event]]:
        """The events for each task, the session's header first."""
        found: dict[str, list[Event]] = defaultdict(list)
        for task, events in self.stretches():
            found[task] += (each for each in events if each["kind"] != "session")
        for event in filter(_addressee, self.events):
            found[event["id"]].append(event)
        header = [event for event in self.events if event["kind"] == "session"][:1]
        return {task: [*header, *sorted(events, key=_TIME)] for task, events in found.items()}

    def _advance(self) -> None:
        end, condensed_at = self.journal.size(), self.offset
        for event, offset in self.journal.read(self.offset, end):
            self.events.append(event)
            if offset - condensed_at > _WHOLE_BYTES:
                self.events, condensed_at = _condensed(_in_order(self._as_called(self.events))), offset
        self.offset, self.events = end, _in_order(self._as_called(self.events))

    def _as_called(self, events: list[Event]) -> list[Event]:
        """A hook's event takes the time of its tool call, or goes if the worker has journalled that call itself."""
        for event in events:
            if "call" in event:
                self.calls.setdefault(event["call"], None)
            self.calls.update(event.get("times", {}))
        kept = []
        for event in events:
            at = self.calls.get(event.get("call", ""))
            if at:
                del event["call"]
                event["at"] = at if abs(at - event["at"]) < _MOST_DELAY else event["at"]
            if at != 0 and event["kind"] != "calls":
                kept.append(event)
        return kept


def events_of_task(project: Project, task: str) -> list[Event]:
    """Over all its sessions, in order of time."""
    rows = database.rows("SELECT session FROM stretches WHERE project = ? AND task = ?", project.id, task)
    stretches = (Record(Journal(project, key)).by_task().get(task, ()) for (key,) in rows)
    return sorted(itertools.chain.from_iterable(stretches), key=_TIME)


def _addressee(event: Event) -> str | None:
    """What a command says of a task is of that task, whichever one the session is on."""
    return event.get("id") if event["kind"] in BY_HAND else None


def _in_order(events: list[Event]) -> list[Event]:
    """By time, since the worker journals its finds late. Where the clock was set back, the written order holds."""
    latest = 0.0
    for index, event in enumerate(events):
        if "delivery" in event or event["kind"] in BY_HAND:  # Stamped as it was written.
            if event["at"] < latest - CLOCK_SLACK:
                for earlier in events[:index]:
                    earlier["at"] -= latest - event["at"]
            latest = event["at"]
    return sorted(events, key=_TIME)


def _condensed(events: list[Event]) -> list[Event]:
    """Each stretch by itself, so that none is lost."""
    kept = [event for event in events if _addressee(event) or event["kind"] == "pin"]
    for stretch in _cut([event for event in events if not _addressee(event) and event["kind"] != "pin"]):
        kept += extract.condense(stretch)
    return sorted(kept, key=_TIME)


def _cut(events: list[Event]) -> Iterator[list[Event]]:
    start = turn = 0
    for index, event in enumerate(events):
        if event["kind"] == "prompt" and event["text"]:
            turn = index
        elif event["kind"] == "task" and turn > start:
            yield events[start:turn]
            start = turn
    yield events[start:]
