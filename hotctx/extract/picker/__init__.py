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

Weights = dict[str, Features]  # For each model: task, state and open.

WEIGHTS_FILE = "weights.json"
_AGREEMENT = 2.5  # What it counts that other likely names of the task use the same words.
_SURE_OF_TASK = 0.45  # As a probability.
_SECOND_NAME_WORDS = 14
_FEWEST_WORDS = 3
# The rest are log odds.
_WORTH_SAYING = -2.5
_MOST_BEHIND = 2.5


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(pkgutil.get_data(__name__, WEIGHTS_FILE) or b"")
    return weights


class Picker:
    def __init__(self, turns: list[Turn], weights: Weights, is_forgotten: Callable[[str], bool]) -> None:
        self._turns, self._weights, self.is_forgotten = turns, weights, is_forgotten
        self._session = features.Session(turns)

    def task(self) -> str:
        """In doubt, a second name follows in brackets."""
        found = self._allowed(candidates.for_task(self._turns))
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

    def quotes(self, turns: list[int]) -> tuple[list[str], list[str]]:
        """What the agent said in those turns, and the best of it: the state of the work first, then what is open."""
        found = self._allowed([each for turn in turns for each in candidates.for_quote(self._turns, turn)])
        if not found:
            return [], []
        described = [features.of_quote(each, self._session, turns) for each in found]
        state, openness = self._scores("state", described), self._scores("open", described)
        order = _best_first(state)
        # "Done." may well be the best that was said, but adds nothing to another sentence.
        whole = [index for index in order if size(found[index].text) >= _FEWEST_WORDS]
        good = [index for index in whole if state[index] > max(state) - _MOST_BEHIND] or order[:1]
        account = [index for index in whole if found[index].turn == turns[0]][:1] or good[:1]
        latest = [index for index in (*whole, *order) if found[index].turn == turns[-1]][:1]
        likely = (index for index in _best_first(openness) if openness[index] > _WORTH_SAYING)
        pending = [index for index in likely if index in whole and index not in account]
        closing = [len(found) - 1] if is_question(found[-1].text) and len(found) - 1 in whole else []
        best: list[str] = []
        for index in (*account, *good[:1], *(pending[:1] or closing), *latest, *good[1:2], *closing, *good):
            if all(found[index].text != other and likeness(found[index].text, other) < 0.8 for other in best):
                best.append(found[index].text)
        return [each.text for each in found], best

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
