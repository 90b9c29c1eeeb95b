"""What a text is about, and which entries of a project share it. Rare words count, and common ones hardly."""

import math
import re
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from hotctx.history import names, schema
from hotctx.history.schema import SOURCE, TURN, Span
from hotctx.text import terms

_OPENING_CHARS = 2000  # A long request says first what it is about.
_MAX_WORDS, _MAX_NAMES = 32, 12
_COMMON = 200  # A word that more entries hold tells nothing, and would take long to follow.
# With a slash command's name, which tells how the work is done, and not on what.
_ADDRESS = re.compile(r"https?://\S+|^/[\w:-]+(?!\S)")
_FOLDERS = re.compile(r"(?<![\w./-])[\w./-]*/(?=[\w-]+\.\w)")  # Or one deep path would count as many words.
_ENDING = re.compile(r"(?<=\w)\.[a-z]{1,4}\b")  # A file's.
_SHORT = 4  # All of a shorter subject is easily shared by chance.
_UNSEEN = 20  # Sources that a young project is credited with, or its every word would look common.


def terms_of(text: str) -> list[str]:
    """Its first telling words, each in one form, and its first names."""
    text = _ADDRESS.sub(" ", text[:_OPENING_CHARS])
    text = _FOLDERS.sub("", text)
    words: dict[frozenset[str], str] = {}
    for word in terms.words(re.sub(r"[-_./:@]", " ", names.parts(_ENDING.sub("", text)))):
        if len(words) < _MAX_WORDS and not word.isdigit() and (stem := terms.telling(word)):
            words.setdefault(stem, word)
    return [*words.values(), *list(dict.fromkeys(map(names.exact, names.in_text(text))))[:_MAX_NAMES]]


def holders(connection: Connection, span: Span, term: str, limit: int) -> list[int]:
    """The numbers of the entries that hold a term, the highest first."""
    found = "SELECT rowid FROM terms(?) WHERE rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?"
    return [number for (number,) in connection.execute(found, [terms.as_query(term), *span, limit])]


class Subject:
    """Some terms, held against a project's sessions or its commits: what is rare in one may be common in the other."""

    def __init__(self, connection: Connection, span: Span, wanted: Sequence[str], *, is_asked: bool = False) -> None:
        """What `is_asked` for in so many words counts even if it is common: then the newest holders are followed."""
        self.span = span
        (last,) = connection.execute("SELECT max(number) FROM sources WHERE number BETWEEN ? AND ?", span).fetchone()
        everything = _UNSEEN + ((last - span.first) // SOURCE + 1 if last else 0)
        self.weights: dict[str, float] = {}  # 1 for a term that two sources hold at most, and 0 if all do.
        self.held: dict[int, set[str]] = {}  # By entry.
        for term in dict.fromkeys(wanted) if last else ():
            numbers = holders(connection, span, term, _COMMON + 1)
            if len(numbers) <= _COMMON or is_asked:
                sources = len({number // SOURCE for number in numbers})
                self.weights[term] = 1 - math.log(max(sources - 1, 1), everything)
                for number in numbers:
                    self.held.setdefault(number, set()).add(term)
        self.whole = sum(self.weights.values())
        self.turns = self.held_by(TURN)

    def weight(self, held: Iterable[str]) -> float:
        return math.fsum(self.weights.get(term, 0) for term in held)

    def bearing(self, weight: float) -> float:
        """The weight that is shared, times its share of the whole: four rare words of four give 4, and of 16 only 1."""
        return weight * weight / max(self.whole, _SHORT)

    def held_by(self, size: int) -> dict[int, set[str]]:
        """By turn or by source."""
        found: dict[int, set[str]] = {}
        for number, held in self.held.items():
            found.setdefault(schema.start_of(number, size), set()).update(held)
        return found
