"""Where a session's work stands, as pure functions of its events."""

from collections.abc import Callable, Sequence

from hotctx.core.events import Event
from hotctx.core.model import Work
from hotctx.extract import status, task, turns
from hotctx.extract.files import working_files
from hotctx.extract.ledger import Ledger, Rank
from hotctx.extract.prompts import is_request
from hotctx.extract.working_set import condense

__all__ = ["Replay", "condense", "is_request"]


class Replay:
    """A session's turns, gone through once: that is most of the cost of whatever is asked of them."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events
        self._kept = condense(events)
        self._inherited = next((event["work"] for event in reversed(self._kept) if event["kind"] == "inherit"), None)
        self._history = turns.split(self._kept, self._inherited)
        self._ledger = Ledger(self._history, self._inherited)

    def work(self, is_forgotten: Callable[[str], bool]) -> Work | None:
        """The uncut state of the session, or None when it holds nothing worth saving."""
        history, ledger = self._history, self._ledger
        if not (ledger.has_news or any(turn.is_request or turn.edits for turn in history)):
            return None
        carried = None if any(turn.opens for turn in history) else self._inherited
        before = carried["active_task"] if carried else None
        blockers = [item.text for item in ledger.standing_blockers() if not is_forgotten(item.text)]
        step = ledger.next.text if ledger.next and not is_forgotten(ledger.next.text) else None
        progress = status.judge(turns.current(history), before["status"] if before else "in-progress")
        if ledger.next and progress == "done":
            # A stated next step means that work remains. A guessed one after finished work is a suggestion.
            step, progress = (None, progress) if ledger.next.rank == Rank.GUESSED else (step, "in-progress")
        return {
            "active_task": {
                "description": task.describe(history, before["description"] if before else "", is_forgotten),
                "sdd_change": before["sdd_change"] if before else None,
                "sdd_phase": before["sdd_phase"] if before else None,
                "task_id": before["task_id"] if before else None,
                "status": "blocked" if blockers else progress,
            },
            "working_files": working_files(self._kept, carried["working_files"] if carried else [], is_forgotten),
            "recent_decisions": [item.text for item in ledger.standing_decisions() if not is_forgotten(item.text)],
            "blockers": blockers,
            "next": step,
            "status_is_sure": True,
            "engram_refs": [ref for ref in carried["engram_refs"] if not is_forgotten(ref["type"])] if carried else [],
        }

    def stated_decisions(self, is_forgotten: Callable[[str], bool]) -> list[str]:
        """The session's standing decisions that somebody stated, never guessed or inherited ones."""
        standing = self._ledger.standing_decisions()
        return [item.text for item in standing if item.rank > Rank.INHERITED and not is_forgotten(item.text)]

    def decisions_taken_back(self) -> set[str]:
        return set(self._ledger.taken_back) - {item.text for item in self._ledger.decisions}
