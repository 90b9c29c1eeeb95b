"""The stated decisions, blockers and next step that still stand, from replaying a task's events in order of time."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from hotctx.events import WHOLE_STATE, Event
from hotctx.extract import answers, clearing
from hotctx.extract.turns import Turn, is_edit
from hotctx.model import Work
from hotctx.text import prompts, wording
from hotctx.text.patterns import Pattern
from hotctx.text.reversal import reverses_in_task
from hotctx.text.sentences import is_question, leading, prose, size
from hotctx.text.statements import fingerprint, is_shortened, normal, repeats
from hotctx.text.terms import likeness, share, telling, words

MAX_ITEMS = 30
_OWN_SENTENCES = 6  # In a longer prompt, the rest may have been pasted.
_CURT_WORDS = 3

# A line that says there is nothing to state, as its first clause. "No, keep the v1 API" is a decision.
_NOTHING = Pattern(
    r"\W{0,3}(?:there (?:are|is) )?(?:none|nothing|n/?a|no(?= \w|\W{0,3}$)|なし|无|없음|$)"
    r"(?: (?:new|further|other|open|known|major|else|is|are|was|were|blockers?|blocking|decisions?|next|steps?|actions?"
    r"|made|taken|needed|required|identified|found|left|remaining|pending|to|report|record|note|do|decide|for|in|at|on"
    r"|right|now|yet|so|far|here|this|the|my|turn|session|task|point|stage|time|moment|side|end|currently|today|me|us"
    r"|progress|present|any ?more)){0,8}(?: ?\([^()]*\))?(?:\W{0,3}$|[.,;] | ?[–—] | - )"
)
_NO_BLOCKER = Pattern(r"\W{0,3}(?:no|resolved|cleared|unblocked)(?: now| for now)?(?:\W{0,3}$|[.,;] | ?[–—(]| - )")
_OPEN_QUESTION = Pattern(r"[?？]|\b(?:decide|whether|which|choose|or|vs)\b")


class Rank(IntEnum):
    WRITTEN = 0  # By a model.
    TOLD = 1  # The user's own words, in answer to a blocker or in place of the decision that they take back.
    SEEDED = 2
    ANSWERED = 3
    MARKED = 4
    BY_HAND = 5


@dataclass(eq=False)
class Item:
    text: str
    rank: Rank
    is_own: bool = False
    question: str = ""  # Of a multiple-choice answer.
    at: float = 0  # When a decision was stated.


class Ledger:
    def __init__(self, turns: list[Turn]) -> None:
        self.decisions: list[Item] = []
        self.blockers: list[Item] = []
        self.next: Item | None = None
        self.is_closed = False
        self.is_reopened = False  # Since the last note.
        self.has_news = False  # Whether the own stretch changed any of those.
        self.taken_back: dict[str, float] = {}  # By the own stretch, and when.
        self._shelved: tuple[list[Item], Item | None] = [], None  # What closing put away.
        self._unblocked: list[str] = []
        self._seeds: dict[str, set[str]] = {}  # What each `note` has brought so far.
        self._followed: dict[Turn, Item | None] = {}  # The next step that stood when a turn last edited.
        for turn, event in _in_order(turns):
            before, self._now = self._state(), event["at"]
            self._replay(turn, event)
            self.has_news = self.has_news or (turn.is_own and (self._state() != before or event["kind"] == "set"))

    def standing_decisions(self) -> list[Item]:
        """The least certain first, as a cut drops from the front."""
        return sorted(self.decisions, key=lambda item: item.rank)[-MAX_ITEMS:]

    def standing_blockers(self) -> list[Item]:
        return sorted(self.blockers, key=lambda item: item.rank)[-MAX_ITEMS:]

    def written(self, is_forgotten: Callable[[str], bool]) -> dict[str, int]:
        """How many of the first decisions and blockers are a model's."""
        lists = {"recent_decisions": self.standing_decisions(), "blockers": self.standing_blockers()}
        shown = ((name, item) for name, items in lists.items() for item in items if not is_forgotten(item.text))
        return dict(Counter(name for name, item in shown if item.rank == Rank.WRITTEN))

    def _state(self) -> object:
        return self.decisions[:], self.blockers[:], self.next, self.is_closed

    def _replay(self, turn: Turn, event: Event) -> None:
        match event["kind"]:
            case "prompt" if event is turn.asked and not turn.is_pasted:
                self._hear(turn)
                self._take_reversals(turn, turn.prompt)
            case "feedback":
                self._take_reversals(turn, event["text"])
            case "file" if is_edit(event):
                self._followed[turn], self.is_closed = self.next, False
                self.blockers = [item for item in self.blockers if item.rank > Rank.WRITTEN]
            case "reply":
                self._end(turn, event.get("text", ""))
            case "answer":
                self._answer(f"{event.get('question', '')} {event.get('text', '')}", 2)
                if text := answers.structured(event):
                    self._decide(Item(text, Rank.ANSWERED, turn.is_own, event.get("question", "")))
            case "marker" if text := self._unrepeated(event):
                self._set(event["field"], Item(text, Rank.MARKED, turn.is_own))
            case "set":
                self._set(event["field"], Item(event["text"], Rank.BY_HAND, turn.is_own))
            case "closed" if not self.is_closed:
                self._shelved = self.blockers, self.next
                self.blockers, self.next, self.is_closed = [], None, True
            case "reopened":
                blockers, step = self._shelved
                self.blockers, self.next = [*blockers, *self.blockers], self.next or step
                self._shelved, self.is_closed, self.is_reopened = ([], None), False, True
            case "distilled":
                self._drop({item.text for item in self._items() if item.rank <= Rank.TOLD})
                self._take(event["work"], Rank.WRITTEN, set())
            case "note":
                self._seed(event.get("id", ""), event["work"])

    def _items(self) -> list[Item]:
        return [*self.decisions, *self.blockers, *filter(None, [self.next])]

    def _drop(self, texts: set[str]) -> None:
        self.decisions = [item for item in self.decisions if item.text not in texts]
        self.blockers = [item for item in self.blockers if item.text not in texts]
        self.next = None if self.next and self.next.text in texts else self.next

    def _seed(self, name: str, work: Work) -> None:
        """What was cleared since an earlier note stays so. A note's new version drops what it no longer has."""
        texts = {*work["recent_decisions"], *work["blockers"], *filter(None, [work["next"]])}
        known = self._seeds.get(name, set())
        if name == WHOLE_STATE:
            known = {item.text for item in self._items()}
        if name:
            self._drop(known - texts - self._unheard(work))
        self._seeds[name] = texts if name else known | texts
        self._take(work, Rank.SEEDED, known)

    def _unheard(self, work: Work) -> set[str]:
        """What was stated here and never reached the machine of a synced note, which so can't have dropped it."""
        stated = (item.text for item in self._items() if item.rank not in (Rank.WRITTEN, Rank.SEEDED))
        return {text for text in stated if fingerprint(text) not in work["heard"]} if "heard" in work else set()

    def _take(self, work: Work, rank: Rank, known: set[str]) -> None:
        self.is_reopened = False
        for item in (Item(text, rank) for text in work["recent_decisions"] if text not in known):
            if not any(_is_same(item, old) for old in self.decisions):
                self.decisions.append(item)
        if self.is_closed and rank == Rank.WRITTEN:  # A model's answer can come after `hotctx done`.
            return
        for text in work["blockers"]:
            if text not in known:
                self._block(Item(text, rank))
        if work["next"] and work["next"] not in known and (not self.next or rank == Rank.SEEDED):
            self.next = Item(work["next"], rank)

    def _hear(self, turn: Turn) -> None:
        """Clears the blockers that the prompt answers or says are resolved."""
        if not self.blockers or turn.is_aside:
            return
        self._clear(clearing.by_user(turn.prompt, [item.text for item in self.blockers]))
        for sentence in prose(turn.prompt)[:_OWN_SENTENCES]:
            if not is_question(sentence) and (wording.is_ruling(sentence) or size(sentence) <= _CURT_WORDS):
                for question in filter(is_question, self._answer(sentence)):
                    self._decide(Item(answers.joined(question, sentence) or sentence, Rank.TOLD, turn.is_own))

    def _end(self, turn: Turn, reply: str) -> None:
        """A next step that work has followed is taken as done, unless the user gave it with this very prompt."""
        step = self._followed.pop(turn, None)
        is_followed = step and step is self.next and step.rank < Rank.BY_HAND and step.text not in turn.prompt
        if step and is_followed and _takes(turn, step):
            self.next = None
        stated = [item.text for item in self.blockers if item.rank < Rank.BY_HAND]
        self._clear([text for text in stated if clearing.by_agent(reply, text)])

    def _take_reversals(self, turn: Turn, prompt: str) -> None:
        for sentence in prompts.substance(prompt)[:_OWN_SENTENCES] if self.decisions else ():
            new = Item(wording.direct(sentence), Rank.TOLD, turn.is_own)
            if not is_question(new.text) and any(_replaces(new, old, prompt) for old in self.decisions):
                self._decide(Item(leading(new.text, answers.MAX_WORDS) or new.text, new.rank, new.is_own), prompt)

    def _set(self, field: str, item: Item) -> None:
        is_none = _NOTHING.match(item.text) or (field == "blocker" and _NO_BLOCKER.match(item.text))
        if item.rank == Rank.MARKED and is_none:
            if field == "blocker":
                self._clear([each.text for each in self.blockers if each.rank < Rank.BY_HAND])
            elif field == "next" and self.next and self.next.rank < Rank.BY_HAND:
                self.next = None
        elif field == "decision":
            self._answer(item.text, 2)
            self._decide(item)
        elif field == "blocker":
            self._block(item)
            self.is_closed = False
        elif field == "unblock":
            self._unblocked.append(normal(item.text))
            self._clear([each.text for each in self.blockers if normal(each.text) == normal(item.text)])
        elif field == "next" and not (self.next and self.next.rank > item.rank and self.next.is_own == item.is_own):
            self.next, self.is_closed = item, False

    def _decide(self, new: Item, occasion: str = "") -> None:
        kept, new.at = [], self._now
        for old in self.decisions:
            if _replaces(new, old, occasion):
                self.taken_back |= {old.text: self._now} if new.is_own else {}
            elif not _is_same(new, old):
                kept.append(old)
            elif old.rank > new.rank:
                return
        self.decisions = [*kept, new]
        if len(self.decisions) > 2 * MAX_ITEMS:
            self.decisions = self.standing_decisions()

    def _block(self, new: Item) -> None:
        if new.rank < Rank.BY_HAND and normal(new.text) in self._unblocked:
            return
        if all(old.rank <= new.rank for old in self.blockers if _is_same(new, old)):
            self.blockers = [*(old for old in self.blockers if not _is_same(new, old)), new]

    def _answer(self, text: str, shared: int = 1) -> list[str]:
        """Clears the open questions that `text` speaks to, and gives them."""
        asked = [item.text for item in self.blockers if item.rank < Rank.BY_HAND and _OPEN_QUESTION.search(item.text)]
        answered = [old for old in asked if len(telling(text) & telling(old)) >= shared and likeness(text, old) >= 0.5]
        self._clear(answered)
        return answered

    def _clear(self, texts: list[str]) -> None:
        self.blockers = [item for item in self.blockers if item.text not in texts]

    def _unrepeated(self, marker: Event) -> str:
        """Its text, less what stands already, whole, shortened or joined: reading the note out states nothing."""
        text, standing = marker["text"], [item.text for item in self._items()]
        if any(repeats(text, each) for each in standing):
            return ""
        parts, known = text.split("; "), [part for each in standing for part in each.split("; ")]
        if len(parts) == 1 and not is_shortened(text):
            return text
        return "; ".join(part for part in parts if not any(repeats(part, each) for each in known))


def _in_order(turns: list[Turn]) -> list[tuple[Turn, Event]]:
    """The turns of sessions that run side by side overlap."""
    pairs = ((turn, event) for turn in turns for event in (turn.asked, *turn.events) if event)
    return sorted(pairs, key=lambda pair: pair[1]["at"])


def _takes(turn: Turn, step: Item) -> bool:
    """Whether a turn's edits are the next step. Those of a small change aren't, unless it speaks of that step."""
    if not turn.is_tweak:
        return True
    wanted = telling(step.text) or set(words(step.text)[-1:])
    told = " ".join([turn.prompt, turn.reply or "", *turn.paths])
    return share(frozenset(wanted), telling(told).union(words(told))) > 0.5


def _is_same(one: Item, other: Item) -> bool:
    """What somebody stated is only ever the same word for word."""
    is_alike = min(one.rank, other.rank) <= Rank.TOLD and likeness(one.text, other.text) > 0.5
    return is_alike or normal(one.text) == normal(other.text)


def _replaces(new: Item, old: Item, occasion: str) -> bool:
    if old.rank == Rank.BY_HAND and new.rank < Rank.BY_HAND:
        return False
    return bool(new.question and new.question == old.question) or reverses_in_task(new.text, old.text, occasion)
