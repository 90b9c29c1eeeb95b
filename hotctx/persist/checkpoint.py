"""A journal's condensed events and how far they reach, so that each run reads only what is new."""

import itertools
import os
from dataclasses import dataclass, field

from hotctx import extract
from hotctx.core.events import Event
from hotctx.core.snapshot import store
from hotctx.core.state.journal import Journal
from hotctx.core.util import fsutil
from hotctx.core.util.redact.stored import mask_again

_BATCH = 2000


@dataclass
class Checkpoint:
    journal: Journal
    offset: int = 0
    events: list[Event] = field(default_factory=list)
    git_checked: float = 0  # Turns that ended by this time have been searched for shell edits.

    @classmethod
    def load(cls, journal: Journal) -> "Checkpoint":
        """Up to date with the journal."""
        stored = store.read_cache(journal.checkpoint_path, "events")
        checkpoint = cls(journal)
        if stored and stored["offset"] <= os.path.getsize(journal.path):
            checkpoint = cls(journal, stored["offset"], stored["events"], stored["git_checked"])
        checkpoint.advance()
        return checkpoint

    def advance(self) -> None:
        unread = self.journal.read(self.offset)
        while batch := list(itertools.islice(unread, _BATCH)):
            self.offset = batch[-1][1]
            # Masked again, since an earlier release may have written them.
            self.events = extract.condense(_in_order([*self.events, *(mask_again(event) for event, _ in batch)]))

    def append(self, events: list[Event]) -> None:
        """Journal what persist has found out, so that a rebuild needs neither git nor the transcript."""
        if events:
            self.journal.append(events)
            self.advance()

    def save(self) -> None:
        stored = {"offset": self.offset, "git_checked": self.git_checked, "events": self.events}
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
