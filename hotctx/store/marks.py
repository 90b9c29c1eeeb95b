"""Marks: hashes by which a text is recognised without being kept.

A mark reads OPENING:LETTERS:HASH. The first two say where in a longer text it is worth trying, and the hash begins
with a sign for its kind. The first release's have no sign, and know a text by its letters and digits alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hotctx.system import fsutil
from hotctx.text import sentences, statements
from hotctx.text.strings import is_unspaced, is_word_edge

Span = tuple[int, int]

_WHOLE, _WORDING, _PHRASE, _SECRET, _FIRST_RELEASE = "=", "+", "~", "*", ""
_SHORTEST_SECRET = 8
_OPENING = 3  # Letters whose one-byte hash rules out most places at once, and is too short to give them away.
_DISTINCTIVE = 20  # With fewer letters, a statement inside a longer sentence may well be part of another one.
_PUNCTUATION = "`*_\"'“”‘’«»()[]{},;:!?…—–、。，；：！？「」（）"
_AS_SPACES = dict.fromkeys(map(ord, _PUNCTUATION), " ")
_QUOTES = dict.fromkeys(map(ord, '`"“”'))
_NAME_ENDINGS = "+#"  # As in C++ and C#.


def of_whole(text: str) -> str:
    """Finds the same statement, however it is quoted or emphasised, and nothing that says more."""
    plain = text.replace("**", "").translate(_QUOTES).replace(", ", " ").removesuffix("…")
    return f"-:0:{_WHOLE}{fsutil.digest(statements.normal(plain) or text)}"


def of_statement(text: str) -> set[str]:
    """These also find it in a sentence."""
    return {of_whole(text), *of_sentence(text)}


def of_sentence(text: str) -> set[str]:
    """These find it in prose, and rule out no item."""
    return _of_part(_WORDING, text)


def of_phrase(text: str) -> set[str]:
    """These find it wherever it begins and ends with a word."""
    return _of_part(_PHRASE, text) or {of_whole(text)}


def of_secret(text: str) -> set[str]:
    """For what looks like one: a word of some length, with letters and digits. They find it as a phrase's do."""
    is_word = len(text) >= _SHORTEST_SECRET and len(text.split()) == 1
    return _of_part(_SECRET, text) if is_word and any(map(str.isalpha, text)) and any(map(str.isdigit, text)) else set()


class Marks:
    def __init__(self, marks: Iterable[str]) -> None:
        self.all = set(marks)
        self._by_opening: dict[str, set[tuple[int, str]]] = {}
        self._short: set[tuple[int, str]] = set()
        self._kinds = set()
        for mark in self.all:
            opening, length, hashed = mark.split(":")
            kind = _FIRST_RELEASE if hashed[0].isalnum() else hashed[0]
            self._kinds.add(kind)
            if kind != _WHOLE:
                group = self._short if int(length) < _OPENING else self._by_opening.setdefault(opening, set())
                group.add((int(length), kind))

    def on_item(self, text: str) -> set[str]:
        """Those that rule out a fact, a decision, a path or the like. One that only contains a statement is another."""
        found = self._search(text, (_PHRASE, _FIRST_RELEASE), anywhere=False)
        return {mark for mark, _ in found} | ({of_whole(text)} & self.all)

    def has_phrase(self, text: str) -> bool:
        return any(self._search(text, (_PHRASE,), anywhere=True))

    def secrets_in(self, text: str) -> list[Span]:
        return [span for _, span in self._search(text, (_SECRET,), anywhere=True)]

    def in_prose(self, text: str, *, anywhere: bool = False) -> list[Span]:
        """Where a text repeats something. A short statement counts only as a whole sentence, unless `anywhere`."""
        return [span for _, span in self._search(text, (_WORDING, _PHRASE, _FIRST_RELEASE), anywhere)]

    def _search(self, text: str, kinds: tuple[str, ...], anywhere: bool) -> Iterator[tuple[str, Span]]:
        if self._kinds.isdisjoint(kinds):
            return
        places, letters = _places(text), _letters(text)
        for first, start in enumerate(places):
            if not is_word_edge(text, start):
                continue
            opening = fsutil.digest(letters[first : first + _OPENING], 1)
            for length, kind in (*self._by_opening.get(opening, ()), *self._short):
                if kind not in kinds or first + length > len(places):
                    continue
                end = places[first + length - 1] + 1
                if not is_word_edge(text, end) or (mark := _mark(kind, text, start, end)) not in self.all:
                    continue
                if anywhere or kind == _PHRASE or length >= _DISTINCTIVE or stands_alone(text, start, end):
                    yield mark, (start, end)


def sentence_around(text: str, start: int, end: int) -> Span:
    touched = [span for span in sentences.spans(text) if span[0] < end and span[1] > start]
    return touched[0][0], touched[-1][1]


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a span is its whole sentence, but for a label such as `Decision:` or a command such as `/remember`."""
    first, last = sentence_around(text, start, end)
    lead = text[first:start].rpartition(":")[2]
    return not _letters((lead.partition(" ")[2] if lead.startswith("/") else lead) + text[end:last])


def _of_part(kind: str, text: str) -> set[str]:
    places = _places(text)
    return {_mark(kind, text, places[0], places[-1] + 1)} if places else set()


def _mark(kind: str, text: str, start: int, end: int) -> str:
    """The span runs from a letter to a letter. Signs that cling to it count too: C is not C++, nor uv uv-tools."""
    spelling = letters = _letters(text[start:end])
    if kind in (_PHRASE, _SECRET):
        while end < len(text) and text[end] in _NAME_ENDINGS:
            end += 1
    elif kind == _WORDING:
        while start and _clings(text[start - 1], text[start]):
            start -= 1
        while end < len(text) and _clings(text[end], text[end - 1]):
            end += 1
    if kind != _FIRST_RELEASE:
        words = text[start:end].casefold().translate(_AS_SPACES).split()
        spelling = " ".join(filter(None, [word.rstrip(".") for word in words]))
    return f"{fsutil.digest(letters[:_OPENING], 1)}:{len(letters)}:{kind}{fsutil.digest(spelling)}"


def _clings(char: str, neighbour: str) -> bool:
    return not (char.isspace() or char in _PUNCTUATION or is_unspaced(char) or is_unspaced(neighbour))


def _places(text: str) -> list[int]:
    return [index for index, char in enumerate(text) if char.isalnum()]


def _letters(text: str) -> str:
    # One letter for each, so that places in the result and in the text correspond.
    return "".join([char.lower()[0] for char in text if char.isalnum()])
