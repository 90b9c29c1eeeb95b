"""Which part of an entry to show, and where a search's words stand in it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from hotctx.text import terms
from hotctx.text.strings import is_word_edge


def roots(words: Iterable[str]) -> set[str]:
    return {_root(_folded(word)) for word in words}


def matches(text: str, wanted: set[str]) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the root of each word that has one of these roots."""
    text = _folded(text)
    for root in wanted:
        start = -1
        while (start := text.find(root, start + 1)) >= 0:
            end = start + len(root)
            while not is_word_edge(text, end):
                end += 1
            if is_word_edge(text, start) and _root(text[start:end]) == root:
                yield start, end, root


def choose(passages: Sequence[str], sizes: Sequence[int], wanted: set[str], room: int) -> tuple[str, int, set[str]]:
    """The run of passages that fits the room and holds most of the roots, with its size and those roots."""
    held = [{root for _, _, root in matches(passage, wanted)} for passage in passages]
    chosen: tuple[str, int, set[str]] = "", 0, set()
    for first in [index for index, found in enumerate(held) if found] or [0]:
        end, size = first, 0
        while end < len(passages) and size + sizes[end] <= room:
            end, size = end + 1, size + sizes[end]
        found = {root for each in held[first:end] for root in each}
        if end > first and (len(found) > len(chosen[2]) or not chosen[0]):
            chosen = " ".join(passages[first:end]), size, found
    return chosen


def repeats(text: str, earlier: Iterable[str]) -> bool:
    """A marker's text, for one, is also in its reply and in the note."""
    text = text.rstrip(".")
    return any(text in other or (len(other) > 20 and other.rstrip(".") in text) for other in earlier)


def _root(word: str) -> str:
    return terms.stem(word)


def _folded(text: str) -> str:
    """Small and without accents, as the index has it, but with each character in its place."""
    if text.isascii():
        return text.lower()
    from unicodedata import normalize

    return "".join([(normalize("NFD", char) if char < "\u0250" else char).lower()[0] for char in text])
