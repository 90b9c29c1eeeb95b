"""Search by keyword, among the facts that meet an SQL condition. No other fact has any bearing on a result.

The functions return rowids, best first.
"""

from collections.abc import Sequence
from math import log
from sqlite3 import Connection

from hotctx.text import sentences, terms
from hotctx.text.strings import is_unspaced

_MAX_PROMPT_WORDS = 40
_TOO_COMMON = 1000  # A word that this many facts hold points to none of them.
_RARE = 5
_CANDIDATES = 500
_NEAR_BEST = 0.7
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75  # BM25's usual k1 and b.
_MATCHING = "FROM facts_index CROSS JOIN facts ON number = facts_index.rowid WHERE facts_index MATCH ?"
# Nearly every request to a coding agent has some of these, whatever its subject.
_EVERYDAY = frozenset(
    """add agent always ask back bad best better big branch bug build call case change check clean code come command
    comment commit continue correct create current day default different doc end error example exist explain fail false
    feature feel file find fine first fix folder follow function get give go going good great happen help idea implement
    include issue keep kind know last later like line list little long look lot main make may mean move name need never
    new next note old one open option part path place plan point possible pr problem process project push put question
    read reason remember remove repo result review right run say see seem set show small sound start step stop support
    take tell test think time today true try two type update use used user using value version want way work working
    write wrong
    """.split()  # noqa: SIM905
)
_PARTICLES = "的了是在吗呢什么怎哪这那我你们请把和은는을를에요"
_ASKING = ("what", "which", "who", "whose", "where", "when", "why", "how")


def ranked(connection: Connection, query: str, where: str, parameters: Sequence[object], limit: int) -> list[int]:
    """BM25 over any of the query's words, for somebody who asked to search. A word counts once in a fact."""
    sizes = f"SELECT count(*), avg(length(text)) FROM facts WHERE {where}"
    total, usual = connection.execute(sizes, parameters).fetchone()
    holding = f"SELECT number, length(text) {_MATCHING} AND {where}"
    scores: dict[int, float] = {}
    # SQLite's own bm25() would judge a word's rarity by every project's facts.
    for word in terms.of_query(query):
        rows = connection.execute(holding, [terms.as_query(word), *parameters]).fetchall()
        rarity = log(1 + (total - len(rows) + 0.5) / (len(rows) + 0.5))
        for number, length in rows:
            damping = 1 + _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / usual)
            scores[number] = scores.get(number, 0) + rarity / damping
    return sorted(scores, key=lambda number: (scores[number], number), reverse=True)[:limit]


def holding_all(
    connection: Connection, words: list[str], where: str, parameters: Sequence[object], limit: int
) -> list[int]:
    """The newest first."""
    query = f"SELECT number {_MATCHING} AND {where} ORDER BY facts_index.rowid DESC LIMIT ?"
    return [
        number for (number,) in connection.execute(query, [" ".join(map(terms.as_query, words)), *parameters, limit])
    ]


def relevant(connection: Connection, prompt: str, where: str, parameters: Sequence[object], limit: int) -> list[int]:
    """For a prompt, which nobody meant as a search: only facts that hold much of what one of its sentences says."""
    holders: dict[str, list[int]] = {}
    too_common: set[str] = set()
    scores: dict[int, float] = {}
    # A long prompt's request stands at its start or its end.
    said = sentences.split(prompt)
    for sentence in dict.fromkeys([*said[:2], *said[::-1]]):
        words = terms.words(sentence)
        weights = {word: weight for word in words if (weight := _weight(word))}
        if len(too_common.union(holders, weights)) > _MAX_PROMPT_WORDS:
            continue
        for word in weights.keys() - holders.keys() - too_common:
            if (numbers := _holders(connection, word, where, parameters)) is None:
                too_common.add(word)
            else:
                holders[word] = numbers
        asks = any(word in _ASKING for word in words[:2])
        for number, score in _fitting(weights, holders, asks).items():
            scores[number] = max(score, scores.get(number, 0))
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATES]
    if not best:
        return []
    listed = f"SELECT number, length(text) FROM facts WHERE number IN ({','.join(map(str, best))})"
    rows = sorted(connection.execute(listed), key=lambda row: (-scores[row[0]], row[1], -row[0]))
    return [number for number, _ in rows[:limit] if scores[number] >= _NEAR_BEST * scores[rows[0][0]]]


def _holders(connection: Connection, word: str, where: str, parameters: Sequence[object]) -> list[int] | None:
    """None if there are too many. As one text, since fetching a thousand rows takes as long as finding them."""
    query = f"SELECT count(*), group_concat(number) FROM (SELECT number {_MATCHING} AND {where} LIMIT {_TOO_COMMON})"
    count, listed = connection.execute(query, [terms.as_query(word), *parameters]).fetchone()
    if count == _TOO_COMMON:
        return None
    return sorted(map(int, listed.split(","))) if count else []


def _fitting(weights: dict[str, float], holders: dict[str, list[int]], asks: bool) -> dict[int, float]:
    """The facts that fit one sentence. A word scores more the fewer facts hold it, as in BM25."""
    weights = {word: weight for word, weight in weights.items() if word in holders}
    matched: dict[int, float] = {}
    scores: dict[int, float] = {}
    seen: list[list[int]] = []
    for word, weight in weights.items():
        if (numbers := holders[word]) in seen and any(word[:4] == other[:4] for other in weights if other != word):
            continue  # Two forms of one word.
        seen.append(numbers)
        score = weight * (8 * _TOO_COMMON // (len(numbers) + 1)).bit_length()
        for number in numbers:
            matched[number] = matched.get(number, 0) + weight
            scores[number] = scores.get(number, 0) + score
    said = sum(weights.values())
    enough = min(max(1.6, 0.45 * said), max(3.5, 0.3 * said))
    fitting = {number for number, weight in matched.items() if weight >= enough}
    if asks and not fitting:  # A question is a search, and one rare word may be all that it has.
        rare = (holders[word] for word, weight in weights.items() if weight >= 1 and len(holders[word]) <= _RARE)
        fitting = {number for numbers in rare for number in numbers if matched[number] >= 0.4 * said}
    return {number: scores[number] for number in fitting}


def _weight(word: str) -> float:
    """How much a word says of a sentence's subject."""
    if word in terms.FUNCTION_WORDS or len(word) < 2:
        return 0
    if is_unspaced(word[0]):
        # A pair is half a word. With hiragana or a particle in it, it is mostly grammar.
        return (0.7, 0.1, 0)[sum("\u3040" <= char <= "\u309f" or char in _PARTICLES for char in word)]
    if word.isdecimal():
        return 1 if len(word) > 2 else 0
    if any(
        form in _EVERYDAY for form in (word, word.removesuffix("s"), word.removesuffix("ed"), word.removesuffix("d"))
    ):
        return 0.3
    return 2 if "_" in word else 1
