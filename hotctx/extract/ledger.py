"""The decisions, blockers and next step that still stand, from replaying a session's turns in order."""

import zlib
from dataclasses import dataclass
from enum import IntEnum

from hotctx.events import Event
from hotctx.extract import answers, clearing, ending, options
from hotctx.extract.turns import Turn, is_edit
from hotctx.model import Work
from hotctx.text import prompts, wording
from hotctx.text.patterns import Pattern
from hotctx.text.reversal import reverses_in_task
from hotctx.text.sentences import clip, is_question, leading, plain, prose, size
from hotctx.text.statements import is_shortened, normal, repeats
from hotctx.text.terms import likeness, share, telling, words

MAX_ITEMS = 30
ANSWER_TURNS = 3  # An older answer in prose most often only steered the conversation.
_OWN_SENTENCES = 6  # In a longer prompt, the rest may have been pasted.

# A line that says there is nothing to state, as its first clause. "No, keep the v1 API" is a decision.
_NOTHING = Pattern(
    r"\W{0,3}(?:there (?:are|is) )?(?:none|nothing|n/?a|no(?= \w|\W{0,3}$)|なし|无|없음|$)"
    r"(?: (?:new|further|other|open|known|major|else|is|are|was|were|blockers?|blocking|decisions?|next|steps?|actions?"
    r"|made|taken|needed|required|identified|found|left|remaining|pending|to|report|record|note|do|decide|for|in|at|on"
    r"|right|now|yet|so|far|here|this|the|my|turn|session|task|point|stage|time|moment|side|end|currently|today|me|us"
    r"|progress|present|any ?more)){0,8}(?: ?\([^()]*\))?(?:\W{0,3}$|[.,;] | ?[–—] | - )"
)
_NO_BLOCKER = Pattern(r"\W{0,3}(?:no|resolved|cleared|unblocked)(?: now| for now)?(?:\W{0,3}$|[.,;] | ?[–—(]| - )")
_NEXT_IN_RECAP = Pattern(r"\bNext(?: action| step)?: (.{3,300})")
_OPEN_QUESTION = Pattern(r"[?？]|\b(?:decide|whether|which|choose|or|vs)\b")


class Rank(IntEnum):
    INFERRED = 0  # From an answer in prose, or the client's recap.
    WRITTEN = 1  # By a model.
    INHERITED = 2
    ANSWERED = 3
    MARKED = 4
    BY_HAND = 5


@dataclass
class Item:
    text: str
    rank: Rank
    question: str = ""  # Of a multiple-choice answer, and in which turn it was given.
    turn: int = 0


class Ledger:
    def __init__(self, turns: list[Turn], inherited: Work | None) -> None:
        self.decisions: list[Item] = []
        self.blockers: list[Item] = []
        self.next: Item | None = None
        self.has_news = False  # Whether anybody stated something that the session wasn't handed.
        self.had_blockers = False
        self.is_complete = False  # Somebody said that the whole task is finished, and no work has followed.
        self.is_closed = False  # The same, by hand.
        self.taken_back: list[str] = []
        self._handed: list[str] = []
        self._unblocked: list[str] = []
        self._handed_unstated = inherited.get("unstated", []) if inherited else []
        self._name = inherited["active_task"]["description"] if inherited else ""
        if inherited:
            self._take(inherited, Rank.INHERITED)
        for index, turn in enumerate(turns):
            self._replay(turn, index, is_recent=index >= len(turns) - ANSWER_TURNS)

    def standing_decisions(self) -> list[Item]:
        """The least certain first, as a cut drops from the front."""
        return sorted(self.decisions, key=lambda item: item.rank)[-MAX_ITEMS:]

    def standing_blockers(self) -> list[Item]:
        return sorted(self.blockers, key=lambda item: item.rank)[-MAX_ITEMS:]

    def unstated(self, texts: list[str]) -> list[int]:
        """For the session that inherits these. Checksums, since a second copy of a text would have to be forgotten."""
        stated = {item.text for item in (*self.decisions, *self.blockers, self.next) if item and self._is_stated(item)}
        return [_checksum(text) for text in texts if text not in stated]

    def _is_stated(self, item: Item) -> bool:
        if item.rank == Rank.INHERITED:
            return _checksum(item.text) not in self._handed_unstated
        return item.rank > Rank.INHERITED

    def _take(self, work: Work, rank: Rank) -> None:
        for text in work["recent_decisions"]:
            if rank == Rank.INHERITED or all(likeness(text, item.text) < 0.7 for item in self.decisions):
                self.decisions.append(Item(text, rank))
        for text in work["blockers"]:
            self._block(Item(text, rank))
        if work["next"] and not self.next:
            self.next = Item(work["next"], rank)
        # An agent that reads these lines out states nothing.
        self._handed += [*work["recent_decisions"], *work["blockers"], *filter(None, [work["next"]])]

    def _replay(self, turn: Turn, index: int, *, is_recent: bool) -> None:
        if turn.is_request or turn.edits or turn.returns:
            self.is_complete, self.is_closed = False, self.is_closed and not (turn.edits or turn.opens)
        if turn.opens:
            self.decisions = [item for item in self.decisions if item.rank not in (Rank.INHERITED, Rank.BY_HAND)]
            self.blockers, self.next, self._name = [], None, turn.prompt
        elif turn.prompt and not turn.is_aside:
            self._hear(turn)
        for text in answers.in_turn(turn) if is_recent else ():
            if not self._is_handed(text):
                self._decide(Item(text, Rank.INFERRED), turn.prompt)
        for text in (turn.prompt, *turn.texts("feedback")) if self.decisions and not turn.is_pasted else ():
            self._take_reversals(text)
        followed = None  # A next step that work has followed is taken as done when the turn ends.
        for event in turn.events:
            if is_edit(event):
                followed = self.next
                self.blockers = [item for item in self.blockers if item.rank > Rank.WRITTEN]
            elif event["kind"] == "reply":
                if followed and followed is self.next and followed.rank < Rank.BY_HAND and _takes(turn, followed):
                    # One that the user gave with this very prompt is meant for afterwards.
                    self.next = followed if followed.text in turn.prompt else None
                stated = [item.text for item in self.blockers if item.rank < Rank.BY_HAND]
                self._clear([text for text in stated if clearing.by_agent(event["text"], text)])
            else:
                self._note(event, index)
        if (self.blockers or self.next) and _completes(turn, self._name):
            self.blockers = [item for item in self.blockers if item.rank == Rank.BY_HAND]
            self.next, self.has_news, self.is_complete = None, True, True

    def _hear(self, turn: Turn) -> None:
        """Closes what the prompt answers or says is resolved."""
        if self.next and self.next.rank == Rank.INFERRED:
            self.next = None
        if not self.blockers:
            return
        self._clear(clearing.by_user(turn.prompt, [item.text for item in self.blockers]))
        # The reply before the prompt may hold the question only as a `Blocker:` line, or be in another session.
        for item in self.blockers:
            if is_question(item.text) and telling(turn.prompt) & telling(item.text):
                for text in filter(None, answers.in_prose(turn.prompt, item.text)):
                    self._decide(Item(text, Rank.INFERRED))
                    self.has_news = True
        self._answer(options.picked(turn.prompt, turn.follows))
        for sentence in prose(turn.prompt) if not turn.is_pasted else ():
            if not is_question(sentence) and (wording.is_ruling(sentence) or size(sentence) <= ending.CURT_WORDS):
                self._answer(sentence)

    def _take_reversals(self, prompt: str) -> None:
        """A sentence of the user's that takes a decision back is surely one itself."""
        for sentence in prompts.substance(prompt)[:_OWN_SENTENCES]:
            new = Item(wording.direct(sentence), Rank.INFERRED)
            if not is_question(new.text) and any(_replaces(new, old, prompt) for old in self.decisions):
                self._decide(Item(leading(new.text, options.MAX_WORDS) or new.text, new.rank), prompt)
                self.has_news = True

    def _note(self, event: Event, turn: int) -> None:
        match event["kind"]:
            case "answer":
                self._answer(f"{event.get('question', '')} {event.get('text', '')}", 2)
                if text := answers.structured(event):
                    self._decide(Item(text, Rank.ANSWERED, event.get("question", ""), turn))
            case "marker":
                if text := self._unrepeated(event["text"]):
                    self._state(event["field"], Item(text, Rank.MARKED))
            case "closed":
                self.blockers, self.next, self.is_closed = [], None, True
            case "set":
                self.has_news = True
                self._state(event["field"], Item(event["text"], Rank.BY_HAND))
            case "summary" if "source" not in event:
                is_free = not self.next or self.next.rank == Rank.INFERRED
                if is_free and (step := _NEXT_IN_RECAP.search(event["text"])):
                    self.next = Item(clip(plain(step[1]), options.MAX_WORDS), Rank.INFERRED)
            case "distilled":
                self.decisions = list(filter(self._is_stated, self.decisions))
                self.blockers = list(filter(self._is_stated, self.blockers))
                self.next = self.next if self.next and self._is_stated(self.next) else None
                self._take(event["work"], Rank.WRITTEN)

    def _state(self, field: str, item: Item) -> None:
        says_nothing = _NOTHING.match(item.text) or (field == "blocker" and _NO_BLOCKER.match(item.text))
        if item.rank == Rank.MARKED and says_nothing:
            if field == "blocker":
                self._clear([each.text for each in self.blockers if each.rank < Rank.BY_HAND])
            elif field == "next" and self.next and self.next.rank < Rank.BY_HAND:
                self.next, self.has_news = None, True
            return
        self.has_news = True
        if field in ("blocker", "next"):
            self.is_complete = self.is_closed = False
        if field == "decision":
            self._answer(item.text, 2)
            self._decide(item)
        elif field == "blocker":
            self._block(item)
        elif field == "unblock":
            self._unblocked.append(normal(item.text))
            self._clear([each.text for each in self.blockers if normal(each.text) == normal(item.text)])
        elif field == "next" and not (self.next and self.next.rank > item.rank):
            self.next = item

    def _decide(self, new: Item, occasion: str = "") -> None:
        kept = []
        for old in self.decisions:
            if _replaces(new, old, occasion):
                self.taken_back.append(old.text)
            elif not _is_same(new, old):
                kept.append(old)
            elif old.rank > new.rank:
                return
        self.decisions = [*kept, new]

    def _block(self, new: Item) -> None:
        self.had_blockers = True
        if new.rank < Rank.BY_HAND and normal(new.text) in self._unblocked:
            return
        if all(old.rank <= new.rank for old in self.blockers if _is_same(new, old)):
            self.blockers = [*(old for old in self.blockers if not _is_same(new, old)), new]

    def _answer(self, text: str, shared: int = 1) -> None:
        """Closes the open questions that `text` speaks to."""
        asked = [item.text for item in self.blockers if item.rank < Rank.BY_HAND and _OPEN_QUESTION.search(item.text)]
        self._clear(
            [old for old in asked if len(telling(text) & telling(old)) >= shared and likeness(text, old) >= 0.5]
        )

    def _clear(self, texts: list[str]) -> None:
        self.blockers = [item for item in self.blockers if item.text not in texts]
        self.has_news = self.has_news or bool(texts)

    def _is_handed(self, text: str) -> bool:
        return any(repeats(text, handed) for handed in self._handed)

    def _unrepeated(self, text: str) -> str:
        """A marker's text, less what the session was handed, whole, shortened or joined to other items."""
        if self._is_handed(text):
            return ""
        own = [item.text for item in (*self.decisions, *self.blockers) if item.rank > Rank.INHERITED]
        known = [part for each in (*self._handed, *own) for part in each.split("; ")]
        parts = text.split("; ")
        if len(parts) == 1 and not is_shortened(text):
            return text
        return "; ".join(part for part in parts if not any(repeats(part, each) for each in known))


def closed(work: Work) -> Work:
    """As `hotctx done` leaves it."""
    return ending.marked({**ending.untold(work), "blockers": [], "next": None}, "done", is_sure=True)


def _takes(turn: Turn, step: Item) -> bool:
    """Whether a turn's edits are the next step. Those of a small change aren't, unless it speaks of that step."""
    if not turn.is_tweak:
        return True
    wanted = telling(step.text) or set(words(step.text)[-1:])
    told = " ".join([turn.prompt, turn.reply or "", *turn.paths])
    return share(frozenset(wanted), telling(told).union(words(told))) > 0.5


def _completes(turn: Turn, name: str) -> bool:
    """Whether the user or the agent says that all of the task is finished, and states nothing as left."""
    stated = (e["text"] for e in turn.events if e.get("field") in ("blocker", "next"))
    if turn.is_aside or turn.is_pasted or not all(map(_NOTHING.match, stated)):
        return False
    # After a small change, "all done" speaks of that change.
    by_agent = turn.acts and not turn.is_tweak and clearing.completes(turn.reply or "")
    return by_agent or clearing.completes(turn.prompt, name)


def _is_same(one: Item, other: Item) -> bool:
    """What somebody stated is only ever the same word for word."""
    is_alike = min(one.rank, other.rank) <= Rank.WRITTEN and likeness(one.text, other.text) > 0.5
    return is_alike or normal(one.text) == normal(other.text)


def _replaces(new: Item, old: Item, occasion: str) -> bool:
    if old.rank == Rank.BY_HAND and new.rank < Rank.BY_HAND:
        return False
    return bool(new.question and new.question == old.question) or reverses_in_task(new.text, old.text, occasion)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
