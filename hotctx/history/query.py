"""Finding the entries that best fit some words, by BM25, in a time that grows little with the index."""

from __future__ import annotations

from collections.abc import Sequence
from sqlite3 import Connection

from hotctx.history.index import PLACE_BITS
from hotctx.text import terms

_REPEAT = 0.7  # Each further entry of one session counts this much less, so that other sessions show too.
_WEIGHTS = {"marker": 1.2, "answer": 1.2, "note": 1.1, "file": 0.7}
_SPARE = 8  # Entries to read for each that is wanted.


class Entry:
    def __init__(
        self, number: int, at: float, kind: str, speaker: str, branch: str | None, text: str, tokens: bytes
    ) -> None:
        self.number, self.session = number, number >> PLACE_BITS
        self.at, self.kind, self.speaker, self.branch = at, kind, speaker, branch
        self.passages, self.tokens = text.split("\n"), tokens


def best(
    connection: Connection, words: Sequence[str], where: str, parameters: Sequence[object], wanted: int, effort: int
) -> list[Entry]:
    """Several times `wanted` entries of the sessions that meet an SQL condition. About `effort` are scored."""
    queries = list(map(terms.as_query, words))
    numbers = _candidates(connection, queries, where, parameters, effort)
    if not numbers:
        return []
    # Without the plus, SQLite would run the whole search once for each number.
    scored = connection.execute(
        f"SELECT rowid, bm25(terms) FROM terms WHERE terms MATCH ? AND rowid BETWEEN ? AND ? AND +rowid IN "
        f"({','.join(map(str, numbers))}) ORDER BY 2, 1 DESC",
        [" OR ".join(queries), min(numbers), max(numbers)],
    )
    scores = dict(scored.fetchall())
    chosen = _spread(scores)[: wanted * _SPARE]
    rows = connection.execute(f"SELECT * FROM entries WHERE number IN ({','.join(map(str, chosen))})")
    # A note repeats what it inherited, so of equals the oldest is the source.
    entries = {row[0]: Entry(*row) for row in sorted(rows, key=lambda row: row[1] if row[2] == "note" else -row[1])}
    weighted = {number: scores[number] * _WEIGHTS.get(entry.kind, 1) for number, entry in entries.items()}
    return [entries[number] for number in _spread(weighted)]


def _candidates(
    connection: Connection, queries: list[str], where: str, parameters: Sequence[object], effort: int
) -> set[int]:
    """The holders of the rarest words, which decide a score. Of a word that too many hold, the newest."""
    holding = (
        f"SELECT rowid FROM terms WHERE terms MATCH ? AND rowid >> {PLACE_BITS} IN "
        f"(SELECT number FROM sessions WHERE {where}) ORDER BY rowid DESC LIMIT {effort}"
    )

    def holders(query: str) -> list[int]:
        return [number for (number,) in connection.execute(holding, [query, *parameters])]

    held = {query: numbers for query in queries if (numbers := holders(query))}
    found: set[int] = set()
    for numbers in sorted(held.values(), key=len):
        found.update(numbers[: effort - len(found)])
        if len(found) >= effort:
            break
    is_partial = any(len(numbers) == effort or not found.issuperset(numbers) for numbers in held.values())
    return found.union(holders(" ".join(held))) if is_partial and len(held) > 1 else found


def _spread(scores: dict[int, float]) -> list[int]:
    """Best first, which for SQLite is lowest first."""
    factors: dict[int, float] = {}
    damped = {}
    for number in sorted(scores, key=scores.__getitem__):
        factor = factors.get(number >> PLACE_BITS, 1)
        damped[number], factors[number >> PLACE_BITS] = scores[number] * factor, factor * _REPEAT
    return sorted(damped, key=damped.__getitem__)
