"""The picker: linear models that choose among a session's own sentences. `python -m training` makes their weights."""

import json
import math
import pkgutil
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from hotctx.extract.picker import candidates, features
from hotctx.extract.picker.candidates import Candidate
from hotctx.extract.picker.features import Features
from hotctx.extract.turns import Turn
from hotctx.text.sentences import clip, is_question, size
from hotctx.text.terms import likeness, share, telling

Weights = dict[str, Features]  # For each model: task, state, open, decision and done.

WEIGHTS_FILE = "weights.json"
MAX_QUOTES = 3
_AGREEMENT = 2.5  # What it counts that other likely names of the task use the same words.
_SURE_OF_TASK = 0.45  # As a probability.
_SECOND_NAME_WORDS = 14
_FEWEST_WORDS = 3
# The rest are log odds.
_WORTH_SAYING = -2.5
_MOST_BEHIND = 2.5
_SURE_OF_DECISION = 0.5
_SURE_OF_STATUS = 1.2
_KNOWN_WORDS = 0.25  # With a smaller share, a reply is in a language that the model hasn't seen.


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(pkgutil.get_data(__name__, WEIGHTS_FILE) or b"")
    return weights


class Picker:
    def __init__(self, turns: list[Turn], weights: Weights, is_forgotten: Callable[[str], bool]) -> None:
        self._turns, self._weights, self.is_forgotten = turns, weights, is_forgotten
        self._session = features.Session(turns)

    def task(self, start: int) -> str:
        """From the turns that begin at `start`. In doubt, a second name follows in brackets."""
        found = self._allowed([each for each in candidates.for_task(self._turns) if each.turn >= start])
        if not found:
            return ""
        scores = self._scores("task", [features.of_task(each, self._session) for each in found])
        support: dict[str, float] = defaultdict(float)
        for each, chance in zip(found, _chances(scores), strict=True):
            for term in telling(each.text):
                support[term] += chance
        for index, own in enumerate(telling(each.text) for each in found):
            scores[index] += _AGREEMENT * math.fsum(support[term] for term in own) / math.sqrt(len(own))
        best, *others = (found[index].text for index in _best_first(scores))
        alike = (share(telling(each.text), telling(best)) >= 0.6 for each in found)
        confidence = sum(chance for chance, is_alike in zip(_chances(scores), alike, strict=True) if is_alike)
        second = next((text for text in others if share(telling(text), telling(best)) < 0.5 and best not in text), "")
        return f"{best} (also: {clip(second, _SECOND_NAME_WORDS)})" if second and confidence < _SURE_OF_TASK else best

    def quotes(self, turn: int) -> list[tuple[int, str]]:
        """In the order said, each behind its rank. The state of the work comes first, and then what is open."""
        found = self._allowed(candidates.for_quote(self._turns, turn))
        if not found:
            return []
        described = [features.of_quote(each, self._session) for each in found]
        state, openness = self._scores("state", described), self._scores("open", described)
        order = _best_first(state)
        # "Done." may well be the best that was said, but adds nothing to another sentence.
        whole = [index for index in order if size(found[index].text) >= _FEWEST_WORDS]
        telling = [index for index in whole if state[index] > max(state) - _MOST_BEHIND] or order[:1]
        likely = (index for index in _best_first(openness) if openness[index] > _WORTH_SAYING)
        pending = [index for index in likely if index in whole and index != telling[0]]
        closing = [len(found) - 1] if is_question(found[-1].text) and len(found) - 1 in whole else []
        chosen: list[int] = []
        for index in (telling[0], *(pending[:1] or closing), *closing, *telling):
            if all(index != other and likeness(found[index].text, found[other].text) < 0.8 for other in chosen):
                chosen.append(index)
        return [(chosen.index(index), found[index].text) for index in sorted(chosen[:MAX_QUOTES])]

    def decisions(self, start: int) -> list[Candidate]:
        """Those that are sure, the surest first."""
        found = self._allowed(candidates.for_decision(self._turns, start))
        scores = self._scores("decision", [features.of_decision(each, self._session) for each in found])
        return [found[index] for index in _best_first(scores) if scores[index] > _SURE_OF_DECISION]

    def is_done(self, turn: int) -> tuple[bool, bool]:
        """The guess, and whether it is sure."""
        described = features.of_status(self._turns, turn)
        [score] = self._scores("done", [described])
        known = [name in self._weights["done"] for name in described if name.startswith(features.REPLY_WORD)]
        is_legible = sum(known) >= _KNOWN_WORDS * len(known)
        return score > 0, abs(score) > _SURE_OF_STATUS and is_legible

    def _allowed(self, found: list[Candidate]) -> list[Candidate]:
        return [each for each in found if not self.is_forgotten(each.text)]

    def _scores(self, model: str, described: list[Features]) -> list[float]:
        weights = self._weights[model]
        return [sum(weights.get(name, 0) * value for name, value in each.items()) for each in described]


def _best_first(scores: list[float]) -> list[int]:
    # Rounded, as the order of a sum can differ between runs.
    return sorted(range(len(scores)), key=lambda index: -round(scores[index], 6))


def _chances(scores: list[float]) -> list[float]:
    top = max(scores)
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]
