"""A stretch of a session as turns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from hotctx.events import Event, Kind
from hotctx.extract import shifts
from hotctx.text import prompts, wording
from hotctx.text.sentences import size

_FRAME = ("session", "start", "inherit", "task", "usage", "end")  # No part of the work.
_CHOICE_WORDS = 4
_FIRST_TURNS = 4


@dataclass(eq=False)
class Turn:
    prompt: str = ""
    follows: str = ""  # The reply that the prompt responds to.
    steers: bool = False  # The user broke into the agent's work to say this.
    changes_subject: bool = False  # It says so itself. `prompt` is then only the request that follows.
    asked: Event | None = None  # The prompt's event.
    events: list[Event] = field(default_factory=list)
    reply: str | None = None  # None until the turn has ended.
    is_own: bool = False  # It is of the stretch that is being asked about.
    resumes: bool = False  # It begins a stretch, and is surely on the task.
    # `topics` fills in the rest.
    opens: bool = False  # The prompt is a request, and plainly not on the subject so far.
    interrupts: bool = False  # It opens, and that subject was handed over, or has something outstanding.
    unblocks: bool = False  # It says that a blocker is gone.
    is_step: bool = False  # It takes up what was said to remain.
    is_tweak: bool = False  # A small change to the work in hand.
    is_aside: bool = False  # A question or a remark off the subject, while other work is open.
    is_beside: bool = False  # An aside to work that has edited files, or of which something was stated.

    @property
    def at(self) -> float:
        first = self.asked or next((event for event in self.events if event["kind"] not in _FRAME), None)
        return first["at"] if first else 0

    def texts(self, kind: Kind) -> list[str]:
        return [event.get("text", "") for event in self.events if event["kind"] == kind]

    @property
    def is_request(self) -> bool:
        return self._has_substance and not self.is_aside

    @property
    def names_work(self) -> bool:
        """Whether the prompt could be a task, as a pasted error, a ruling or a numbered answer couldn't."""
        return self.is_request and self._has_name and not self.unblocks

    @cached_property
    def _has_substance(self) -> bool:
        return prompts.is_request(self.prompt) and (self.edits or prompts.kind_of(self.prompt) != "rules")

    @cached_property
    def _has_name(self) -> bool:
        is_choice = size(self.prompt) <= _CHOICE_WORDS and "?" in self.follows and not prompts.asks(self.prompt)
        return prompts.names_work(self.prompt) and not (is_choice or wording.picks(self.prompt))

    @cached_property
    def is_pasted(self) -> bool:
        return prompts.is_pasted(self.prompt)

    @property
    def acts(self) -> bool:
        return self.edits or bool(self.texts("commit"))

    @cached_property
    def edits(self) -> bool:
        return any(map(is_edit, self.events))

    @cached_property
    def paths(self) -> set[str]:
        return {event["path"] for event in self.events if is_edit(event)}


def is_edit(event: Event) -> bool:
    return event["kind"] == "file" and event["action"] != "reviewed"


def split(events: Iterable[Event], *, is_own: bool = False) -> list[Turn]:
    """The first turn holds what came before any prompt. When only a machine speaks, the turn before goes on."""
    turns = [Turn(is_own=is_own)]
    for event in events:
        last = turns[-1]
        if event["kind"] == "prompt" and event.get("text"):
            cut_short = last.reply is None and bool(last.prompt and last.events) and not last.texts("start")
            follows = (last.reply or "") if last.events else last.follows  # Two prompts in a row are as one.
            request, steers = shifts.after_change(event["text"]), cut_short or event.get("source") == "queued"
            turns.append(Turn(request or event["text"], follows, steers, bool(request), event, is_own=is_own))
            continue
        last.events.append(event)
        last.resumes = last.resumes or (event["kind"] == "task" and event.get("source") != "command")
        if event["kind"] in ("prompt", "reply"):
            last.reply = event.get("text", "") if event["kind"] == "reply" else None
    return turns


def ends(turns: list[Turn], last: int) -> list[Turn]:
    """The first few and the last, for work that must not grow with a task's length."""
    return [*turns[:_FIRST_TURNS], *turns[_FIRST_TURNS:][-last:]]


def opening(turns: list[Turn]) -> int:
    """The turn at which the last subject began."""
    return max((index for index, turn in enumerate(turns) if turn.opens), default=0)
