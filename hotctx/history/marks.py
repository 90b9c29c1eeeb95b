"""Where a query's words stand in a text, by the stemmer that the index itself has."""

import re
import sqlite3
from collections.abc import Sequence

from hotctx.history import names
from hotctx.text import terms
from hotctx.text.strings import is_unspaced, is_word_edge

_MARKED = re.compile("\1(.*?)\2")


class Marker:
    """For one `with` block. The index keeps no text to highlight, so this has a small one of its own in memory."""

    def __init__(self, words: Sequence[str], exact: Sequence[str] = ()) -> None:
        self._queries = {word: terms.as_query(word) for word in words}
        self._queries |= {name: terms.as_query(names.exact(name)) for name in exact}
        self._literal = {*exact, *(word for word in words if is_unspaced(word[0]))}
        self._connection = sqlite3.connect(":memory:")
        self._connection.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = '{terms.TOKENIZER}')")

    def __enter__(self) -> "Marker":
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def held(self, texts: Sequence[str]) -> list[set[str]]:
        """The words and names that each text has."""
        self._load(texts)
        found: list[set[str]] = [set() for _ in texts]
        for word, query in self._queries.items():
            for (index,) in self._connection.execute("SELECT rowid FROM texts(?)", [query]):
                found[index].add(word)
        return found

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where they start and end, in order and apart."""
        self._load([text])
        highlighted = "SELECT highlight(texts, 0, char(1), char(2)) FROM texts(?)"
        rows = self._connection.execute(highlighted, [" OR ".join(self._queries.values())])
        # What was highlighted is the text as it is indexed, so the same words are looked for in the text itself.
        forms = {form for (marked,) in rows for run in _MARKED.findall(marked) for form in (run, *run.split())}
        spaced = {form for form in forms if not is_unspaced(form[0])}
        places = sorted(place for form in spaced | self._literal for place in _places(form, text))
        merged: list[tuple[int, int]] = []
        for start, end in places:
            if merged and start <= merged[-1][1]:
                start, before = merged.pop()
                end = max(end, before)
            merged.append((start, end))
        return merged

    def _load(self, texts: Sequence[str]) -> None:
        self._connection.execute("DELETE FROM texts")
        rows = enumerate(map(names.indexed, texts))
        self._connection.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", rows)


def _places(form: str, text: str) -> list[tuple[int, int]]:
    found = (match.span(1) for match in re.finditer(f"(?=({re.escape(form)}))", text, re.IGNORECASE))
    return [(start, end) for start, end in found if _is_edge(text, start) and _is_edge(text, end)]


def _is_edge(text: str, index: int) -> bool:
    return is_word_edge(text, index) or names.is_hump(text, index)
