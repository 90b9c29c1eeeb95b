"""Where a task stands, from all its stretches."""

from collections.abc import Callable, Sequence
from functools import cached_property

from hotctx.events import Event
from hotctx.extract import account, metadata, naming, observed, sdd, topics, turns
from hotctx.extract.condensing import condense
from hotctx.extract.ledger import Ledger, Rank
from hotctx.extract.picker import Weights, shipped_weights
from hotctx.extract.turns import Turn
from hotctx.model import ActiveTask, Status, Work
from hotctx.notes.files import working_files

IsForgotten = Callable[[str], bool]

_OF_THE_TASK = ("task", "closed", "reopened", "distilled", "check")
_NO_TASK: ActiveTask = {
    "description": "",
    "sdd_change": None,
    "sdd_phase": None,
    "task_id": None,
    "status": "in-progress",
}


def never(text: str) -> bool:
    return False


class Replay:
    """One session's stretch on a task, among the task's others. Going through them is most of any answer's cost."""

    def __init__(
        self, events: Sequence[Event], others: Sequence[Sequence[Event]] = (), weights: Weights | None = None
    ) -> None:
        self.events, self._others, self._weights = events, others, weights or shipped_weights()

    @cached_property
    def _other_turns(self) -> list[Turn]:
        stretches = [turns.split(events) for events in self._others]
        for stretch in stretches:
            for turn in [turn for turn in stretch if turn.edits and turn.prompt][:1]:
                turn.resumes = True
        merged = sorted((turn for stretch in stretches for turn in stretch if turn.at), key=lambda turn: turn.at)
        topics.mark(merged, None)
        return topics.without_asides(merged)

    @cached_property
    def handed(self) -> Work | None:
        """The task as it stood at the stretch's first prompt."""
        began = next((event["at"] for event in self.events if event["kind"] == "prompt" and event.get("text")), 0)
        earlier = [turn for turn in self._other_turns if turn.at <= began]
        return _work(earlier, Ledger(earlier), self._weights, never) if earlier else None

    @cached_property
    def own_turns(self) -> list[Turn]:
        own = turns.split(condense(self.events), is_own=True)
        topics.mark(own, self.handed)
        return own

    @cached_property
    def turns(self) -> list[Turn]:
        return sorted([*self._other_turns, *topics.without_asides(self.own_turns)], key=lambda turn: turn.at)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self.turns)

    @property
    def has_work(self) -> bool:
        """Whether the stretch adds anything worth saving."""
        own = [turn for turn in self.turns if turn.is_own]
        kinds = {event["kind"] for turn in own for event in turn.events}
        if any(turn.edits or turn.names_work or turn.is_pasted for turn in own):
            return True
        if any(turn.is_own and account.amends(self.turns, index) for index, turn in enumerate(self.turns)):
            return True
        is_taken_up = any(turn.is_request or turn.acts for turn in own) or not kinds.isdisjoint(_OF_THE_TASK)
        return self._ledger.has_news or "note" in kinds or (bool(self._other_turns) and is_taken_up)

    def work(self, is_forgotten: IsForgotten = never) -> Work | None:
        """Uncut. None when the stretch adds nothing worth saving."""
        return _work(self.turns, self._ledger, self._weights, is_forgotten) if self.has_work else None

    def stated_decisions(self, is_forgotten: IsForgotten = never) -> dict[str, float]:
        """The standing decisions that somebody stated in this stretch, and when."""
        stated = (item for item in self._ledger.standing_decisions() if item.is_own and item.rank > Rank.SEEDED)
        return {item.text: item.at for item in stated if not is_forgotten(item.text)}

    def decisions_taken_back(self) -> dict[str, float]:
        standing = {item.text for item in self._ledger.decisions}
        return {text: at for text, at in self._ledger.taken_back.items() if text not in standing}


def _work(history: list[Turn], ledger: Ledger, weights: Weights, is_forgotten: IsForgotten) -> Work:
    events = sorted((event for turn in history for event in turn.events), key=lambda event: event["at"])
    notes = [event["work"] for event in events if event["kind"] == "note"]
    # A session that runs beside another is told its own last words.
    last = max((index for index, turn in enumerate(history) if turn.is_own and turn.reply), default=len(history))
    is_overtaken = any(turn.reply and not turn.is_own for turn in history[last + 1 :])
    ending, note = account.ending(history[: last + 1] if is_overtaken else history, is_forgotten)
    blockers = [item.text for item in ledger.standing_blockers() if not is_forgotten(item.text)]
    status = _status(ledger, note, bool(blockers))
    task = sdd.carried([turn for turn in history if not turn.is_own], notes[-1]["active_task"] if notes else _NO_TASK)
    refs = metadata.engram_references(events, [ref for each in notes for ref in each["engram_refs"]])
    work: Work = {
        "active_task": {
            **task,
            "description": naming.describe(history, weights, is_forgotten),
            "status": status or "in-progress",
        },
        "status_is_sure": bool(status),
        "working_files": working_files(events, [], is_forgotten),
        "recent_decisions": [item.text for item in ledger.standing_decisions() if not is_forgotten(item.text)],
        "blockers": blockers,
        "next": ledger.next.text if ledger.next and not is_forgotten(ledger.next.text) else None,
        "engram_refs": [ref for ref in refs if not is_forgotten(ref["type"])],
        "steps": observed.steps(events) or (notes[-1].get("steps", []) if notes else []),
        "check": observed.last_check(events),
        "git": None,
    }
    work.update(ending)  # type: ignore[typeddict-item]
    work["steps"] = [step for step in work["steps"] if not is_forgotten(step["text"])]
    if work["check"] and is_forgotten(work["check"]["command"]):
        work["check"] = None
    if is_forgotten(work["last_prompt"] or "") or ledger.is_closed:
        work["last_prompt"] = None
    if is_forgotten(work["left_off"] or "") or ledger.is_closed:
        work["left_off"], work["left_off_is_quote"], work["quote_ranks"] = None, False, []
    if written := ledger.written(is_forgotten):
        work["written"] = written
    for sender in filter(None, (each.get("handed_by") for each in notes)):
        work["handed_by"] = sender
    return work


def _status(ledger: Ledger, note: Work | None, is_blocked: bool) -> Status | None:
    """Only what was stated: by closing the task, by a blocker, or by a note that nothing has outdated."""
    noted = note["active_task"]["status"] if note and note["status_is_sure"] else None
    if ledger.is_closed:
        return "done"
    # Only a note may have finished work beside an open question or a next step of its own.
    if is_blocked and (not noted or ledger.standing_blockers()[-1].rank > Rank.SEEDED):
        return "blocked"
    is_cleared = noted == "blocked" and note and note["blockers"] and not is_blocked
    goes_on = noted == "done" and (ledger.is_reopened or (ledger.next and ledger.next.rank > Rank.SEEDED))
    return None if is_cleared or goes_on else noted
