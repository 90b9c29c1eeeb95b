"""A journal's condensed events and how far they reach, so that each run reads only what is new."""

import itertools
import os
from dataclasses import dataclass, field

from hotctx import extract
from hotctx.events import Event
from hotctx.extract import subjects
from hotctx.masking.stored import mask_again
from hotctx.notes import store
from hotctx.store.journal import Journal
from hotctx.system import fsutil

_BATCH = 2000
_LATEST_CALLS = 1000
_MOST_DELAY = 60  # Seconds from a tool call to its hook. Beyond that, a clock was set.


@dataclass
class Checkpoint:
    journal: Journal
    offset: int = 0
    events: list[Event] = field(default_factory=list)
    git_checked: float = 0  # Turns that ended by this time have been searched for shell edits.
    # The latest tool calls, each with its entry in a `calls` event, or None until the transcript has told of it.
    calls: dict[str, float | None] = field(default_factory=dict)
    _split: tuple[list[Event], list[subjects.Stretch]] | None = None

    @classmethod
    def load(cls, journal: Journal) -> "Checkpoint":
        """Up to date with the journal."""
        checkpoint = cls(journal)
        checkpoint.reload()
        return checkpoint

    def reload(self) -> None:
        """From what was last saved, so that what has come since is condensed anew."""
        stored = store.read_cache(self.journal.checkpoint_path, "events")
        if not stored or stored["offset"] > os.path.getsize(self.journal.path):
            stored = {"offset": 0, "events": [], "git_checked": self.git_checked}
        self.offset, self.events, self.git_checked = stored["offset"], stored["events"], stored["git_checked"]
        self.calls = stored.get("calls", {})
        self.advance()

    def stretches(self) -> list[subjects.Stretch]:
        """The same ones until there are new events, since replaying a stretch is much of persist's time."""
        if not self._split or self._split[0] is not self.events:
            self._split = self.events, subjects.stretches(self.events)
        return self._split[1]

    def advance(self) -> None:
        unread = self.journal.read(self.offset)
        while batch := list(itertools.islice(unread, _BATCH)):
            self.offset = batch[-1][1]
            # Masked again, since an earlier release may have written them.
            events = [*self.events, *(mask_again(event) for event, _ in batch)]
            self.events = extract.condense(_in_order(self._as_called(events)))

    def _as_called(self, events: list[Event]) -> list[Event]:
        """A hook's event takes the time of its tool call, or goes if persist has journalled that call itself."""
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
        self.calls = dict(list(self.calls.items())[-_LATEST_CALLS:])
        return kept

    def append(self, events: list[Event]) -> None:
        """Journal what persist has found out, so that a rebuild needs neither git nor the transcript."""
        if events:
            self.journal.append(events)
            self.advance()

    def save(self) -> None:
        stored = {"offset": self.offset, "git_checked": self.git_checked, "events": self.events, "calls": self.calls}
        fsutil.write_json(self.journal.checkpoint_path, {"version": store.VERSION, **stored}, durable=False)


def _in_order(events: list[Event]) -> list[Event]:
    """By time, since what persist finds is journalled late. Where the clock was set back, the written order holds."""
    latest = 0.0
    for index, event in enumerate(events):
        if "delivery" in event or event["kind"] == "set":  # Stamped as it was written.
            if event["at"] < latest - store.CLOCK_SLACK:
                for earlier in events[:index]:
                    earlier["at"] -= latest - event["at"]
            latest = event["at"]
    return sorted(events, key=lambda event: event["at"])
