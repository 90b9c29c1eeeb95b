"""Which one source bears on a prompt or on a file, if any does. In doubt none does."""

import itertools
import math
import os
import posixpath
import re
from collections.abc import Callable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from hotctx.history import conclusion, files, names, schema, subject
from hotctx.history.conclusion import Conclusion, Passage
from hotctx.history.marks import Marker
from hotctx.history.schema import SOURCE, Source, Span
from hotctx.history.subject import Subject
from hotctx.text import terms

# How much a conclusion must bear on a request (see `Subject.bearing`): with nothing else to tie them; with a rare name
# in common; with the file that the agent has just opened; and with a name that this file defines.
_ALONE, _WITH_NAME, _WITH_FILE, _WITH_DEFINITION = 1.5, 0.9, 0.5, 0.15
_RARE, _UNCOMMON = 0.7, 0.5  # Weights.
_ANSWERS, _AMENDS = 0.45, 0.35  # The share of a question, and of a conclusion, that a source must take up.
_CLOSE = 0.7  # What has this share of the best is as good.
_CONSIDERED, _CANDIDATES = 30, 3
_MAX_AMENDMENTS, _MAX_DEFINED = 3, 30
_DEFINITION = (
    r"(?m)(?:\b(?:def|class|function|func|fn|fun|struct|enum|interface)|^(?:export )?(?:const|type))"
    r" +(?:\([^()\n]{1,99}\) *)?(\w+)"
)


class Recalled(NamedTuple):
    conclusion: Conclusion
    replaces: list[Source]  # Earlier ones on the same matter, which must not be given after it.


class _Rated(NamedTuple):
    bearing: float  # As a multiple of what is needed.
    conclusion: Conclusion


class Past:
    """A project's history, as one conversation sees it. `is_own` tells what that conversation itself said or did."""

    def __init__(self, connection: Connection, project: Span, is_own: Callable[[Source, float], bool]) -> None:
        self._connection, self._project, self._is_own = connection, project, is_own

    def at_prompt(self, prompt: str) -> Recalled | None:
        rated = []
        for about in self._subjects(subject.terms_of(prompt)):
            for found in self._conclusions(about, about.turns, _WITH_NAME):
                is_named = any(names.is_exact(term) and about.weights[term] >= _RARE for term in _held(found.quoted))
                needed = (_WITH_NAME if is_named else _ALONE) * _doubt(about, found)
                # The same matter may have been talked through, and settled in other words than it was raised in.
                talk = [each for each in found.read if len(each.entry.tokens) <= conclusion.TYPED and not found.files]
                raised = _bearing(about, talk) / _ALONE if any(each.settles for each in found.quoted) else 0
                rated.append(_Rated(max(_bearing(about, found.quoted) / needed, raised), found))
        return self._latest(rated)

    def answer(self, question: str) -> Recalled | None:
        """`question` is the subject of a plain question about the past."""
        rated = []
        for about in self._subjects(subject.terms_of(question) or terms.of_query(question), is_asked=True):
            for found in self._conclusions(about, about.turns, 0, is_asked=True):
                shared = (about.weight(_held(found.read)) + about.weight(_held(found.quoted))) / 2
                rated.append(_Rated(shared / about.whole / _ANSWERS, found))
        return self._latest(rated)

    def at_file(self, path: str, content: str, request: str) -> Recalled | None:
        """What was said of the file and bears on the user's request."""
        defined = list(dict.fromkeys(re.findall(_DEFINITION, content)))
        spoken = set(re.findall(r"\w{4,}", request))
        asked = [_term(name) for name in defined if name in spoken][:_CANDIDATES]
        rated = []
        for about in self._subjects([*subject.terms_of(request), *asked]):
            named = {term for term in asked if about.weights.get(term, 0) >= _UNCOMMON}
            tied, speaking = files.turns_on(self._connection, about.span, path), self._speaking_of(about.span, defined)
            turns = {
                turn: held
                for turn, held in about.turns.items()
                if turn in tied or held & named or schema.start_of(turn, SOURCE) in speaking
            }
            for found in self._conclusions(about, turns, 0 if named else _WITH_FILE):
                bearing = _bearing(about, found.quoted) / _WITH_FILE / _doubt(about, found)
                shared = named & _held(found.read)
                if shared or (found.source.number in speaking and not found.files):
                    needed = _WITH_DEFINITION if any(map(names.is_exact, shared)) else _WITH_FILE
                    rated.append(_Rated(max(bearing, _bearing(about, found.read) / needed), found))
                elif len(found.files) <= files.FOCUSED or posixpath.basename(path) in found.text:
                    rated.append(_Rated(bearing, found))
        return self._latest(rated)

    def settled_about(self, path: str) -> Recalled | None:
        """Whatever the request is."""
        found = files.settled(self._connection, self._project, path)
        return self._latest([_Rated(1, each) for each in found if not self._is_own(each.source, each.at)][:1])

    def has_changed(self, found: Conclusion, root: str) -> bool:
        """Whether its files may have. A file's time tells nothing of a commit, which is checked out later."""
        paths, (commits, _) = found.files[: files.FOCUSED], schema.halves(self._project)
        if found.source.is_commit:
            return any(files.last_edit(self._connection, commits, path) > found.at for path in paths)
        return any(
            os.path.getmtime(path) > found.at + 1
            for path in (os.path.join(root, each) for each in paths)
            if os.path.exists(path)
        )

    def _subjects(self, wanted: Sequence[str], *, is_asked: bool = False) -> list[Subject]:
        return [Subject(self._connection, half, wanted, is_asked=is_asked) for half in schema.halves(self._project)]

    def _speaking_of(self, span: Span, defined: list[str]) -> set[int]:
        """The sources that hold any of these names, if few do."""
        found: set[int] = set()
        for name in list(filter(names.is_name, defined))[:_MAX_DEFINED]:
            holding = subject.holders(self._connection, span, names.exact(name), _CONSIDERED)
            found.update(schema.start_of(number, SOURCE) for number in holding if len(holding) < _CONSIDERED)
        return found

    def _conclusions(
        self, about: Subject, turns: dict[int, set[str]], least: float, *, is_asked: bool = False
    ) -> list[Conclusion]:
        """Of the best few sources of these turns, but for the conversation's own."""
        found: list[Conclusion] = []
        if starts := _starts(about, turns, least)[:_CONSIDERED]:
            starts.sort(key=lambda turn: not schema.source_of(self._connection, turn).attended)
            with Marker(list(about.weights)) as marker:
                for turn in starts[: _CANDIDATES * 2]:
                    each = conclusion.of(self._connection, about, marker, turn, is_asked=is_asked)
                    if each and (is_asked or not each.is_trifle) and not self._is_own(each.source, each.at):
                        found.append(each)
                    if len(found) == _CANDIDATES:
                        break
        return found

    def _latest(self, rated: list[_Rated]) -> Recalled | None:
        """Of those that bear about as much as the best, and then whatever amended that one."""
        enough = [each for each in rated if each.bearing >= 1]
        enough = [each for each in enough if each.conclusion.source.attended] or enough
        if not enough:
            return None
        best = max(each.bearing for each in enough)
        close = [each.conclusion for each in enough if each.bearing >= best * _CLOSE]
        found = max(close, key=lambda each: each.at)
        replaces = [each.source for each in close if each is not found]
        for _ in range(_MAX_AMENDMENTS):
            if not (later := self._reversal(found) or self._amendment(found)):
                break
            replaces, found = [*replaces, found.source], later
        return Recalled(found, replaces)

    def _reversal(self, earlier: Conclusion) -> Conclusion | None:
        """The commit that reverted it, which names it by its hash."""
        commits, _ = schema.halves(self._project)
        naming = subject.holders(self._connection, commits, f"reverts commit {earlier.source.key}", 1)
        return conclusion.of_commit(self._connection, naming[0]) if naming else None

    def _amendment(self, earlier: Conclusion) -> Conclusion | None:
        """A later source that takes up much of the conclusion, and speaks of a change."""
        found = []
        for about in self._subjects(subject.terms_of(earlier.last_word)):
            enough = about.whole * _AMENDS
            sources = {source for source, held in about.held_by(SOURCE).items() if about.weight(held) >= enough}
            sources.discard(earlier.source.number)
            turns = {
                turn: held
                for turn, held in about.turns.items()
                if schema.start_of(turn, SOURCE) in sources and self._time_of(turn) > earlier.at
            }
            found += [
                each
                for each in self._conclusions(about, turns, 0)
                if any(len(passage.held) > 1 and conclusion.amends(passage.text) for passage in each.read)
                and about.weight(_held(each.read)) >= enough
                and _bearing(about, each.quoted) >= _WITH_NAME
            ]
        return max(found, key=lambda each: each.at, default=None)

    def _time_of(self, turn: int) -> float:
        return float(self._connection.execute("SELECT at FROM entries WHERE number >= ?", [turn]).fetchone()[0])


def _term(name: str) -> str:
    return names.exact(name) if names.is_name(name) else name.lower()


def _starts(about: Subject, turns: dict[int, set[str]], least: float) -> list[int]:
    """Where each source takes the subject up, the best source first. Its best turn must bear at least so much."""
    # No term weighs more than 1, so most turns needn't be weighed.
    fewest = next(count for count in itertools.count(1) if about.bearing(count / _CLOSE) >= least)
    weights = {turn: about.weight(held) for turn, held in turns.items() if len(held) >= fewest}
    best: dict[int, float] = {}
    for turn in sorted(weights, key=lambda turn: (weights[turn], turn), reverse=True):
        if about.bearing(weights[turn]) >= least:
            best.setdefault(turn // SOURCE, weights[turn])
    first: dict[int, int] = {}
    for turn in sorted(weights):
        if weights[turn] >= best.get(turn // SOURCE, math.inf) * _CLOSE:
            first.setdefault(turn // SOURCE, turn)
    return [first[source] for source in best]


def _bearing(about: Subject, passages: Sequence[Passage]) -> float:
    """Words that stand together count in full. Any long text has scattered ones, so further passages count less."""
    total, left = 0.0, [each.held for each in passages]
    for factor in (1, 0.7, 0.4, 0.2):
        best = max(left, key=about.weight, default=set[str]())
        total += factor * about.weight(best)
        left = [held - best for held in left]
    return about.bearing(total)


def _doubt(about: Subject, found: Conclusion) -> float:
    """A mere report of work done is seldom worth a word, so it has to bear more than a rule or a reason."""
    return 1 if any(each.settles and about.weight(each.held) >= 1 for each in found.quoted) else 2


def _held(passages: Sequence[Passage]) -> set[str]:
    return {term for passage in passages for term in passage.held}
