"""What a source came to on a subject: not the words that matched, but the last that were said of it."""

import itertools
import re
from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from hotctx.history import schema
from hotctx.history.marks import Marker
from hotctx.history.schema import SOURCE, TURN, Entry, Source, Span
from hotctx.history.subject import Subject
from hotctx.text import past, sentences, terms
from hotctx.text.strings import QUOTE_GAP

QUOTE_TOKENS, _USERS_LINE_TOKENS = 248, 14  # With the frame around it, a recall has 300 at most.
TYPED = 20  # A prompt of more passages is a plan or a paste.
_TALK = 10  # Turns.
_COMES_BACK = 0.7  # A later turn does with this share of the first's weight.
_REPEATED = {True: 0.3, False: 0.45}  # A reply on the subject, or not, sums up if this share was said before,
_SUBSTANCE = 8  # and if it has so many. With fewer it only acknowledges or asks.
_TRIFLE_BYTES = 30
_MAX_PASSAGES = 160
_USERS_PASSAGES = 3
_EARLIER_RULE = 1.5  # The weight for which a rule of the user's is quoted from before the last turn.
# These choose what to quote, and label nothing.
_SETTLING = (
    r"\b(?:must|never|always|(?<!i )don['’]t|do not|instead|rather than|because|otherwise|on purpose|no longer"
    r"|deliberate|intentional|decid|decision|agreed|settled|rule|policy|revert|amend|supersed|from now|stay"
    r"|keep(?! going))"
)


class Passage(NamedTuple):
    entry: Entry
    place: int
    text: str
    held: set[str]  # The subject's terms.

    @property
    def asks(self) -> bool:
        return self.entry.kind != "answer" and sentences.is_question(self.text)

    @property
    def settles(self) -> bool:
        """Whether it reads as a rule, a choice or a reason."""
        return not self.asks and (self.entry.kind in ("answer", "set") or bool(re.search(_SETTLING, self.text.lower())))


class Conclusion(NamedTuple):
    source: Source
    quoted: list[Passage]  # In order.
    read: list[Passage]  # With those that led up to them.
    files: list[str]  # Those that the source edited meanwhile.

    @property
    def at(self) -> float:
        return max(passage.entry.at for passage in self.quoted)

    @property
    def text(self) -> str:
        return " ".join(passage.text for passage in self.quoted)

    @property
    def is_trifle(self) -> bool:
        """As a commit that has only a subject, or a reply of a few words."""
        is_short = len(self.quoted) == 1 if self.source.is_commit else len(self.text.encode()) < _TRIFLE_BYTES
        return is_short and not any(passage.settles for passage in self.quoted)

    @property
    def last_word(self) -> str:
        """Without what the user said before, unless the reply only assents."""
        last = self.by_speaker()[-1][2]
        return last if len(last.split()) >= _SUBSTANCE else self.text

    def by_speaker(self) -> list[tuple[float, str, str]]:
        """When, who and what: the user, if at all, and then one other. Gaps are marked."""
        said = []
        for speaker, group in itertools.groupby(self.quoted, lambda passage: passage.entry.speaker):
            own = list(group)
            rest = (_joint(before, passage) + passage.text for before, passage in itertools.pairwise(own))
            said.append((own[-1].entry.at, speaker, own[0].text + "".join(rest)))
        return said


def of(
    connection: Connection, subject: Subject, marker: Marker, turn: int, *, is_asked: bool = False
) -> Conclusion | None:
    """Of the source that has this turn, from there on. None if it said nothing that can be quoted.

    For a plain question, whatever the user said on the subject will do.
    """
    *earlier, last = _on_subject(connection, subject, turn)
    entries = [entry for each in (*earlier, last) for entry in each]
    account = _account(last, subject)
    read = passages(
        [
            *account,
            *(each for each in entries if each not in account and (each.number in subject.held or each is last[0])),
        ],
        marker,
    )
    told = [each for each in read if each.entry in account and not each.asks]
    answered = subject.weight({term for each in told for term in each.held})

    def is_needed(passage: Passage) -> bool:
        weight = subject.weight(passage.held)
        if passage.entry not in last:
            return weight >= _EARLIER_RULE and passage.settles
        if passage.asks:  # The answer may make no sense without it.
            return bool(told) and weight > 2 * answered and not past.question(passage.text)
        return (weight > 0 and (passage.settles or is_asked)) or (bool(earlier) and amends(passage.text))

    typed = [each for each in read if each.entry.speaker == "user" and len(each.entry.tokens) <= TYPED]
    quoted = chosen(list(filter(is_needed, typed))[-_USERS_PASSAGES:], told, subject)
    return Conclusion(schema.source_of(connection, turn), quoted, read, files_of(entries)) if quoted else None


def of_commit(connection: Connection, number: int) -> Conclusion | None:
    """As much of its message as fits."""
    entries = schema.entries_in(connection, schema.span_of(number, SOURCE))
    quoted = chosen([], passages(entries))
    return Conclusion(schema.source_of(connection, number), quoted, quoted, files_of(entries)) if quoted else None


def passages(entries: Sequence[Entry], marker: Marker | None = None) -> list[Passage]:
    """But for the rows of tables, which say nothing alone."""
    found = [
        (entry, place, text)
        for entry in entries
        if entry.tokens
        for place, text in enumerate(entry.passages[: _MAX_PASSAGES // 2])
        if "| " not in text and not text.endswith("|")
    ][:_MAX_PASSAGES]
    held = marker.held([text for *_, text in found]) if marker else [set() for _ in found]
    return [Passage(*each, own) for each, own in zip(found, held, strict=True)]


def chosen(users: list[Passage], account: list[Passage], subject: Subject | None = None) -> list[Passage]:
    """All that fits, or else what settles something and what bears on the subject. The last turn has room first."""

    def worth(passage: Passage) -> float:
        is_title = passage.entry.kind == "message" and not passage.place
        return min(subject.weight(passage.held) if subject else 0, 2) + passage.settles + is_title

    if subject and sum(map(_cost, account)) > QUOTE_TOKENS * 1.25 and account[0].entry.kind != "message":
        account = [each for each in account if worth(each) >= 1 and not each.text.endswith(":")]
    found, room = [], QUOTE_TOKENS - (_USERS_LINE_TOKENS if users else 0)
    for passage in sorted([*account, *users], key=lambda each: (each.entry.number // TURN, worth(each)), reverse=True):
        if _cost(passage) <= room:
            found.append(passage)
            room -= _cost(passage)
    return sorted(found, key=lambda each: (each.entry.speaker != "user", each.entry.number, each.place))


def files_of(entries: Sequence[Entry]) -> list[str]:
    return list(dict.fromkeys(path for entry in entries if entry.kind == "files" for path in entry.passages))


def _on_subject(connection: Connection, subject: Subject, first: int) -> list[list[Entry]]:
    """That turn, the last that plainly comes back to the subject, and the talk that goes on from there.

    Talk goes on until files are edited, and ends with the last reply that sums it up. The user may then overturn it.
    """
    held, end = subject.turns, schema.span_of(first, SOURCE).last
    enough = subject.weight(held.get(first, ())) * _COMES_BACK
    back = max((turn for turn in held if first < turn < end and subject.weight(held[turn]) >= enough), default=first)
    start = max(first, back - _TALK * TURN)
    entries = schema.entries_in(connection, Span(start, min(back + (_TALK + 1) * TURN - 1, end)))
    turns = [schema.entries_in(connection, schema.span_of(first, TURN))] if start > first else []
    known, concluded, is_done = set[str](), 1, False
    for number, group in itertools.groupby(entries, lambda entry: schema.start_of(entry.number, TURN)):
        turn = list(group)
        asked = [entry for entry in turn if entry.speaker == "user"]
        follows = number in held or concluded == len(turns)
        overturns = follows and any(amends(entry.text) for entry in asked if len(entry.tokens) <= TYPED)
        if is_done and not overturns:
            break
        turns.append(turn)
        known |= _words(asked)
        said = _words([entry for entry in turn if entry.kind == "reply"])
        sums_up = len(said) >= _SUBSTANCE and terms.share(said, known) >= _REPEATED[number in held]
        if number == back or sums_up or overturns:
            concluded = len(turns)
        is_done |= number >= back and bool(files_of(turn))
        known |= said
    return turns[:concluded]


def amends(text: str) -> bool:
    """Whether it speaks of going back on something."""
    cues = r"\b(?:instead|no longer|any ?more|amend|supersed|revert|overrid|from now|chang(?:e of|ed (?:my|our)))"
    return re.search(cues, text.lower()) is not None


def _account(turn: list[Entry], subject: Subject) -> list[Entry]:
    """Its last reply of some substance, unless something else that was said has far more on the subject."""

    def weight(entries: Sequence[Entry]) -> float:
        return subject.weight({term for entry in entries for term in subject.held.get(entry.number, ())})

    replies = [entry for entry in turn if entry.kind in ("reply", "message")]
    last = [entry for entry in replies if len(_words([entry])) >= _SUBSTANCE][-1:] or replies[-1:]
    others = ([entry] for entry in reversed(turn) if entry.tokens and entry.speaker != "user")
    best = max(others, key=weight, default=[])
    return best if weight(best) > 2 * weight(last) + 1 else last


def _words(entries: Sequence[Entry]) -> set[str]:
    said = terms.index_text(" ".join(entry.text for entry in entries)).lower()
    return set(map(terms.stem, set(re.findall(r"[^\W_]{2,}", said)) - terms.FUNCTION_WORDS))


def _cost(passage: Passage) -> int:
    return passage.entry.tokens[passage.place] + 1  # For what joins it to the one before.


def _joint(before: Passage, after: Passage) -> str:
    if (before.entry.number, before.place + 1) != (after.entry.number, after.place):
        return QUOTE_GAP
    return " " if before.text[-1] in ".!:;,。！" or after.text[0].islower() or after.text[0] == "-" else " / "
