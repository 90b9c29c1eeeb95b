"""Where a session's work stands, as pure functions of its events."""

from collections.abc import Callable, Sequence

from hotctx.events import Event
from hotctx.extract import ending, task, turns
from hotctx.extract.decisions import shown_decisions
from hotctx.extract.ledger import Ledger, Rank, closed
from hotctx.extract.picker import Picker, Weights, shipped_weights
from hotctx.extract.working_set import condense
from hotctx.model import ActiveTask, Work
from hotctx.notes.files import working_files
from hotctx.text.prompts import is_request

__all__ = ["Replay", "condense", "is_request"]

_NO_TASK: ActiveTask = {"description": "", "sdd_change": None, "sdd_phase": None, "task_id": None, "status": "done"}


class Replay:
    """A session's turns, gone through once: that is most of the cost of whatever is asked of them."""

    def __init__(self, events: Sequence[Event], weights: Weights | None = None) -> None:
        self.events, self._weights = events, weights
        self._kept = condense(events)
        handed = next((event for event in reversed(self._kept) if event["kind"] == "inherit"), None)
        self._inherited = handed["work"] if handed else None
        self._is_resumed = bool(handed and handed.get("source"))
        self.turns = turns.split(self._kept, self._inherited)
        self._ledger = Ledger(self.turns, self._inherited)

    def work(self, is_forgotten: Callable[[str], bool]) -> Work | None:
        """The uncut state of the session, or None when it holds nothing worth saving."""
        history, ledger = self.turns, self._ledger
        has_work = any(turn.edits or turn.names_work or turn.is_pasted for turn in history)
        carries_on = self._is_resumed or (self._inherited and any(turn.is_request for turn in history))
        if not (ledger.has_news or has_work or carries_on):
            return None
        carried = None if any(turn.opens for turn in history) else self._inherited
        before = carried["active_task"] if carried else None
        picker = Picker(history, self._weights or shipped_weights(), is_forgotten)
        description = task.describe(history, before, picker)
        blockers = [item.text for item in ledger.standing_blockers() if not is_forgotten(item.text)]
        standing = [item for item in ledger.standing_decisions() if not is_forgotten(item.text)]
        step = ledger.next if ledger.next and not is_forgotten(ledger.next.text) else None
        events = [event for turn in history for event in turn.events]
        work: Work = {
            "active_task": {**(before or _NO_TASK), "description": description},
            "working_files": working_files(events, carried["working_files"] if carried else [], is_forgotten),
            "recent_decisions": [],
            "blockers": blockers,
            "next": step.text if step else None,
            "engram_refs": [ref for ref in carried["engram_refs"] if not is_forgotten(ref["type"])] if carried else [],
        }
        work = ending.added(work, history, carried, picker)
        status, is_quote, is_sure = work["active_task"]["status"], work["left_off_is_quote"], work["status_is_sure"]
        # Only a model's note may have finished work beside an open question or a next step.
        if blockers and (is_quote or not is_sure or ledger.standing_blockers()[-1].rank > Rank.INHERITED):
            work = ending.marked(work, "blocked", is_sure=True)
        elif ledger.is_complete and not (blockers or step):
            work = ending.marked(work, "done", is_sure=True)
        elif (status == "blocked" and not blockers and ledger.had_blockers) or (
            status == "done" and step and (step.rank > Rank.INHERITED or (is_quote and self._was_left_open()))
        ):
            work = ending.marked(work, "in-progress")
        work["recent_decisions"] = shown_decisions(standing, history, picker, [description, work["left_off"] or ""])
        work["unstated"] = ledger.unstated([*work["recent_decisions"], *blockers, *([step.text] if step else [])])
        if carried and "handed_by" in carried:
            work["handed_by"] = carried["handed_by"]
        return closed(work) if ledger.is_closed else work

    def _was_left_open(self) -> bool:
        """By the last note, a model's or the inherited one. A reply that sounds final then speaks only of its turn."""
        notes = [event["work"] for event in self._kept if event["kind"] in ("inherit", "distilled")]
        return bool(notes) and notes[-1]["active_task"]["status"] != "done"

    def stated_decisions(self, is_forgotten: Callable[[str], bool]) -> list[str]:
        """The session's standing decisions that somebody stated, never guessed or inherited ones."""
        standing = self._ledger.standing_decisions()
        return [item.text for item in standing if item.rank > Rank.INHERITED and not is_forgotten(item.text)]

    def decisions_taken_back(self) -> set[str]:
        return set(self._ledger.taken_back) - {item.text for item in self._ledger.decisions}
