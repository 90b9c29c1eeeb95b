"""Finding what was said: exact names and phrases first, then all of the words, then some, each by BM25."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from hotctx.history import marks, names, schema
from hotctx.history.schema import PROJECT, SOURCE, Entry, Source, Span
from hotctx.text import terms
from hotctx.text.strings import is_unspaced

_EXCERPT_CHARS = 240
_EFFORT = 2000  # Of the entries that hold a word, so many are scored. The newest sessions' come first.
_SPARE = 8  # Entries to read for each that is wanted.
_REPEAT = 0.7  # Each further entry of one source counts this much less, so that other sources show too.
_WEIGHTS = {"marker": 1.2, "answer": 1.2, "note": 1.1, "files": 0.7}
_MAX_WORDS = 32
_SIGNED = re.compile(r"(?<!\w)\w+(?:\+\+|#)(?!\w)")


class Found(NamedTuple):
    source: Source
    at: float
    branch: str | None
    by: str  # user, agent, subagent, note or commit.
    kind: str  # The entry's.
    text: str  # The excerpt, on one line.
    marks: list[tuple[int, int]]  # Where the query's words start and end in it, in order and apart.


class _Query(NamedTuple):
    words: list[str]
    names: list[str]
    phrase: str

    @classmethod
    def of(cls, text: str) -> "_Query":
        unsigned = _SIGNED.sub(" ", text)  # The C of C++ is no word of it.
        words = terms.of_query(f"{names.parts(unsigned)} {unsigned}")
        # A word without spaces is looked for by its pairs of characters. Its last one alone would be found all over.
        ends = {word[1:] for word in words if is_unspaced(word[0])}
        words = [word for word in words if word not in ends and (word.isalnum() or not names.is_name(word))]
        exact = [name for name in names.in_text(text) if name in text.split() or "/" not in text]
        return cls(words[:_MAX_WORDS], exact[:_MAX_WORDS], " ".join(terms.words(names.parts(unsigned))[:_MAX_WORDS]))

    def each(self) -> list[str]:
        return list(map(terms.as_query, [*self.words, *map(names.exact, self.names)]))

    def tiers(self) -> list[str]:
        """An entry ranks above all that meet fewer of these."""
        exact = [terms.as_query(names.exact(name)) for name in self.names]
        whole = " ".join(map(terms.as_query, self.phrase.split()))
        telling = " ".join(terms.as_query(word) for word in self.words if word in self.phrase.split())
        return [query for query in (telling or whole, self.phrase and terms.as_query(self.phrase), *exact) if query]


def find(connection: Connection, project_ids: Sequence[str] | None, text: str, limit: int) -> list[Found]:
    """The best first, in these projects or in all. Any text is a query, and none of it is syntax."""
    query = _Query.of(text)
    ranks: dict[int, tuple[int, float]] = {}
    spans = _spans(connection, project_ids)
    for span in spans:
        ranks |= _ranks(connection, query, span, max(_EFFORT // len(spans), 10 * limit))
    entries = {
        number: schema.entries_in(connection, Span(number, number))[0] for number in _order(ranks)[: limit * _SPARE]
    }
    sources = {number: schema.source_of(connection, number) for number in entries}
    weighed = {
        number: (ranks[number][0], ranks[number][1] * _WEIGHTS.get(entries[number].kind, 1)) for number in entries
    }
    found: list[Found] = []
    with marks.Marker(query.words, query.names) as marker:
        for number in sorted(_order(weighed), key=lambda number: not sources[number].attended):
            entry, source = entries[number], sources[number]
            excerpt = _excerpt(entry, marker)
            if not any(_repeats(excerpt, entry, source, earlier) for earlier in found):
                found.append(
                    Found(source, entry.at, entry.branch, entry.speaker, entry.kind, excerpt, marker.spans(excerpt))
                )
            if len(found) == limit:
                break
    return found


def said(connection: Connection, project_id: str, key: str) -> list[Entry]:
    """All of one source."""
    row = connection.execute("SELECT number FROM sources WHERE project = ? AND key = ?", [project_id, key]).fetchone()
    return schema.entries_in(connection, schema.span_of(row[0], SOURCE)) if row else []


def _spans(connection: Connection, project_ids: Sequence[str] | None) -> list[Span]:
    rows = connection.execute("SELECT number, id FROM indexed_projects")
    return [
        schema.span_of(number * PROJECT, PROJECT) for number, name in rows if project_ids is None or name in project_ids
    ]


def _ranks(connection: Connection, query: _Query, span: Span, effort: int) -> dict[int, tuple[int, float]]:
    """Each entry's tier and score. Word by word, or a common word would crowd out the old entries with a rare one."""

    def scores(match: str) -> Iterator[tuple[int, float]]:
        scored = "SELECT rowid, -bm25(terms) FROM terms(?) WHERE rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?"
        return connection.execute(scored, [match, *span, effort])

    totals: dict[int, float] = {}
    for match in query.each():
        for number, score in scores(match):
            totals[number] = totals.get(number, 0) + score
    tiers: Counter[int] = Counter()
    for match in query.tiers():
        for number, score in scores(match):
            tiers[number] += 1
            totals[number] = max(totals.get(number, 0), score)
    return {number: (tiers[number], score) for number, score in totals.items()}


def _order(ranks: dict[int, tuple[int, float]]) -> list[int]:
    factors: dict[int, float] = {}
    damped = {}
    for number in sorted(ranks, key=lambda number: (ranks[number], number), reverse=True):
        (tier, score), factor = ranks[number], factors.get(number // SOURCE, 1)
        damped[number], factors[number // SOURCE] = (tier, score * factor), factor * _REPEAT
    return sorted(damped, key=damped.__getitem__, reverse=True)


def _excerpt(entry: Entry, marker: marks.Marker) -> str:
    """The run of passages that fits the room and holds most of the query."""
    passages = entry.passages
    held = marker.held(passages)

    def run(first: int) -> range:
        end, size = first + 1, len(passages[first])
        while (
            entry.kind != "files" and end < len(passages) and (size := size + len(passages[end]) + 1) <= _EXCERPT_CHARS
        ):
            end += 1
        return range(first, end)

    runs = [run(index) for index, words in enumerate(held) if words] or [run(0)]
    best = max(runs, key=lambda each: len(_union(held[index] for index in each)))
    return " ".join(passages[best.start : best.stop])


def _union(sets: Iterable[set[str]]) -> set[str]:
    return set().union(*sets)


def _repeats(text: str, entry: Entry, source: Source, earlier: Found) -> bool:
    """A marker's text is also in its reply and in notes, a fork has its parent's, and a commit is in its session."""
    text, other = text.rstrip("."), earlier.text.rstrip(".")
    is_alike = text in other or (len(other) > 20 and other in text)
    is_copy = entry.at == earlier.at or entry.kind == "note" or {entry.kind, earlier.kind} == {"commit", "message"}
    return is_alike and (source == earlier.source or (is_copy and source.project == earlier.source.project))
