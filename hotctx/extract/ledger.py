"""The decisions, blockers and next step that still stand, from replaying a session's turns in order."""

from dataclasses import dataclass
from enum import IntEnum

from hotctx.core.events import Event
from hotctx.core.language.reversal import reverses_in_task
from hotctx.core.language.statements import is_shortened, normal, repeats
from hotctx.core.model import Work
from hotctx.extract import answers, blockers, decisions, options, prompts, rulings
from hotctx.extract.sentences import is_question, pattern, sentences, size
from hotctx.extract.turns import Turn, is_edit
from hotctx.extract.vocabulary import likeness, terms

MAX_GUESSES = 5
MAX_ITEMS = 30
BLOCKER_TURNS = 8  # Work that has gone on for longer was not held up by what a guess took for a blocker.
_CURT_WORDS = 3

_NOTHING = pattern(
    r"\W{0,3}(?:(?:none|nothing|n/?a|no(?: (?:\w{1,12} )?(?:blockers?|decisions?|steps?))?|resolved|cleared|unblocked"
    r"|なし|无|없음)"
    r"(?: (?:yet|now|so far|for now|left|remaining|any ?more|currently|at (?:the moment|this time|present)|needed))?"
    r"(?:\W{0,3}$|[.,;] | ?[-–—(] )|$)",
    r"none \(",
    r"\W{0,3}(?:there (?:are|is) )?(?:none|nothing|no)(?: (?:new|further|other|open|known|major|else|is|are|was|were"
    r"|blockers?|blocking|decisions?|next|steps?|actions?|made|taken|needed|required|identified|found|left|pending|to"
    r"|report|record|note|do|decide|for|in|at|on|right|now|yet|so|far|here|this|the|my|turn|session|task|point|stage"
    r"|time|moment|side|end|currently|today|me|us|progress)){1,8}\W{0,3}$",
)
_RESOLVING = pattern(
    r"\b(?:resolved|fixed|unblocked|sorted|no longer|now (?:works?|pass\w{0,2}|have|set|available)|(?:works?"
    r"|pass\w{0,2}|set|there) now)\b",
    r"\b(?:here (?:is|are)|here's|I(?:'ve| have)? (?:added|set|got|granted)|arrived|granted|approved)\b|解決|解决|해결",
)
_DENYING = pattern(r"\b(?:not|still|until|once|when|if|unless)\b|n't\b")
_OPEN_QUESTION = pattern(r"[?？]|\b(?:decide|whether|which|choose|or|vs)\b")


class Rank(IntEnum):
    GUESSED = 0
    INHERITED = 1
    ANSWERED = 2
    MARKED = 3
    BY_HAND = 4


@dataclass
class Item:
    text: str
    rank: Rank
    weight: float = 0
    question: str = ""


class Ledger:
    def __init__(self, turns: list[Turn], inherited: Work | None) -> None:
        self.decisions: list[Item] = []
        self.blockers: list[Item] = []
        self.next: Item | None = None
        self.has_news = False  # Whether anybody stated something that the session wasn't handed.
        self.taken_back: list[str] = []
        self._handed: list[str] = []
        self._unblocked: list[str] = []
        if inherited:
            self._take(inherited, Rank.INHERITED)
            self._handed = [item.text for item in (*self.decisions, *self.blockers, self.next) if item]
        for index, turn in enumerate(turns):
            self._replay(turn, is_recent=index >= len(turns) - BLOCKER_TURNS)

    def standing_decisions(self) -> list[Item]:
        """The least certain first, as a cut drops from the front."""
        ordered = sorted(self.decisions, key=lambda item: (item.rank, item.weight))
        guessed = [item for item in ordered if item.rank == Rank.GUESSED][-MAX_GUESSES:]
        inherited = [item for item in ordered if item.rank == Rank.INHERITED]
        stated = [item for item in ordered if item.rank > Rank.INHERITED]
        # What was surest in the last session stands at the end of its list, and outranks a guess. The rest doesn't.
        return [*inherited[:-3], *guessed, *inherited[-3:], *stated][-MAX_ITEMS:]

    def standing_blockers(self) -> list[Item]:
        return sorted(self.blockers, key=lambda item: item.rank)[-MAX_ITEMS:]

    def _take(self, work: Work, rank: Rank) -> None:
        for text in work["recent_decisions"]:
            if rank == Rank.INHERITED or all(likeness(text, item.text) < 0.7 for item in self.decisions):
                self.decisions.append(Item(text, rank, 4))
        for text in work["blockers"]:
            self._block(Item(text, rank))
        if work["next"] and not self.next:
            self.next = Item(work["next"], rank)

    def _replay(self, turn: Turn, *, is_recent: bool) -> None:
        if turn.opens:
            self.decisions = [item for item in self.decisions if item.rank not in (Rank.INHERITED, Rank.BY_HAND)]
            self.blockers, self.next = [], None
        elif turn.prompt:
            self._hear(turn)
        for guess in decisions.guesses(turn):
            if not self._is_handed(guess.text):
                self._decide(Item(guess.text, Rank.GUESSED, guess.weight), turn.prompt)
        followed = None  # A next step that work has followed is taken as done when the turn ends.
        for event in turn.events:
            if is_edit(event):
                followed = self.next
            elif event["kind"] == "reply":
                if followed and followed is self.next and followed.rank < Rank.BY_HAND:
                    # One that the user gave with this very prompt is meant for afterwards.
                    self.next = followed if followed.text in turn.prompt else None
                self._read_reply(event.get("text", ""), turn, may_guess=is_recent)
            else:
                self._note(event)

    def _hear(self, turn: Turn) -> None:
        """Closes what the prompt answers or says is resolved."""
        self._take_answer(turn)
        self.blockers = [
            item for item in self.blockers if item.rank > Rank.GUESSED or blockers.outlasts(item.text, turn.prompt)
        ]
        if self.next and self.next.rank == Rank.GUESSED:
            self.next = None
        self._answer(options.picked(turn.prompt, turn.follows))
        for sentence in sentences(turn.prompt):
            self._resolve(sentence)
            if not is_question(sentence) and (rulings.settles(sentence) or size(sentence) <= _CURT_WORDS):
                self._answer(sentence)

    def _take_answer(self, turn: Turn) -> None:
        """The reply before the prompt may hold the question only as a `Blocker:` line, or be in another session."""
        asked = [item for item in self.blockers if item.rank > Rank.GUESSED and is_question(item.text)]
        for item in asked:
            if terms(turn.prompt) & terms(item.text):
                for text in filter(None, answers.in_prose(turn.prompt, item.text)):
                    self._decide(Item(text, Rank.GUESSED, decisions.ANSWER_WEIGHT))
                    self.has_news = True

    def _read_reply(self, reply: str, turn: Turn, *, may_guess: bool) -> None:
        acted = turn.edits or bool(turn.texts("commit")) or prompts.approves(turn.prompt)
        if acted:  # Work that went on, and whose account speaks of the matter, has dealt with it.
            self.blockers = [
                item for item in self.blockers if item.rank > Rank.GUESSED or likeness(item.text, reply) < 0.5
            ]
        for sentence in sentences(reply):
            self._resolve(sentence)
        for text in blockers.in_reply(reply, acted=acted) if may_guess else ():
            if not self._is_handed(text):
                self._block(Item(text, Rank.GUESSED))

    def _note(self, event: Event) -> None:
        match event["kind"]:
            case "answer":
                self._answer(f"{event.get('question', '')} {event.get('text', '')}", 2)
                if text := answers.structured(event):
                    self._decide(Item(text, Rank.ANSWERED, question=event.get("question", "")))
            case "marker":
                if text := self._unrepeated(event["text"]):
                    self._state(event["field"], Item(text, Rank.MARKED))
            case "set":
                self.has_news = True
                self._state(event["field"], Item(event["text"], Rank.BY_HAND))
            case "summary":
                question, step = blockers.in_recap(event["text"])
                if question and not self.blockers:
                    self._block(Item(question, Rank.GUESSED))
                if step and not self.next:
                    self.next = Item(step, Rank.GUESSED)
            case "distilled":
                self.decisions = [item for item in self.decisions if item.rank > Rank.GUESSED]
                self.blockers = [item for item in self.blockers if item.rank > Rank.GUESSED]
                self.next = self.next if self.next and self.next.rank > Rank.GUESSED else None
                self._take(event["work"], Rank.GUESSED)

    def _state(self, field: str, item: Item) -> None:
        if item.rank == Rank.MARKED and _NOTHING.match(item.text):
            before = (self.blockers, self.next)
            if field == "blocker":
                self.blockers = [each for each in self.blockers if each.rank == Rank.BY_HAND]
            elif field == "next" and self.next and self.next.rank < Rank.BY_HAND:
                self.next = None
            self.has_news = self.has_news or before != (self.blockers, self.next)
            return
        self.has_news = True
        if field == "decision":
            self._answer(item.text, 2)
            self._decide(item)
        elif field == "blocker":
            self._block(item)
        elif field == "unblock":
            self._unblocked.append(normal(item.text))
            self.blockers = [each for each in self.blockers if normal(each.text) != normal(item.text)]
        elif field == "next" and not (self.next and self.next.rank > item.rank):
            self.next = item

    def _decide(self, new: Item, occasion: str = "") -> None:
        kept = []
        for old in self.decisions:
            if _replaces(new, old, occasion):
                self.taken_back.append(old.text)
                continue
            if not _is_same(new, old):
                kept.append(old)
            elif (old.rank, old.weight) > (new.rank, new.weight):
                return
        self.decisions = [*kept, new]

    def _block(self, new: Item) -> None:
        if new.rank < Rank.BY_HAND and normal(new.text) in self._unblocked:
            return
        if all(old.rank <= new.rank for old in self.blockers if _is_same(new, old)):
            self.blockers = [*(old for old in self.blockers if not _is_same(new, old)), new]

    def _answer(self, text: str, shared: int = 1) -> None:
        """Closes the open questions that `text` speaks to."""
        self.blockers = [
            item
            for item in self.blockers
            if item.rank == Rank.BY_HAND
            or not (
                _OPEN_QUESTION.search(item.text)
                and len(terms(text) & terms(item.text)) >= shared
                and likeness(text, item.text) >= 0.5
            )
        ]

    def _resolve(self, sentence: str) -> None:
        if self.blockers and _RESOLVING.search(sentence) and not (_DENYING.search(sentence) or is_question(sentence)):
            self.blockers = [
                item for item in self.blockers if item.rank == Rank.BY_HAND or likeness(sentence, item.text) <= 0.5
            ]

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


def _is_same(one: Item, other: Item) -> bool:
    """What somebody stated is only ever the same word for word."""
    if Rank.GUESSED in (one.rank, other.rank) and likeness(one.text, other.text) > 0.5:
        return True
    return normal(one.text) == normal(other.text)


def _replaces(new: Item, old: Item, occasion: str) -> bool:
    if old.rank == Rank.BY_HAND and new.rank < Rank.BY_HAND:
        return False
    return bool(new.question and new.question == old.question) or reverses_in_task(new.text, old.text, occasion)
