"""A linear model that picks the sentence which best names a task. `python -m training` makes its weights."""

import json
import math
import pkgutil
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from hotctx.extract.picker import candidates, features
from hotctx.extract.picker.candidates import Candidate
from hotctx.extract.turns import Turn
from hotctx.text.terms import telling

Weights = dict[str, float]

WEIGHTS_FILE = "weights.json"
_AGREEMENT = 2.5  # What it counts that other likely names of the task use the same words.


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(pkgutil.get_data(__name__, WEIGHTS_FILE) or b"")
    return weights


def pick(turns: list[Turn], weights: Weights, is_forgotten: Callable[[str], bool]) -> Candidate | None:
    found = [each for each in candidates.of(turns) if not is_forgotten(each.text)]
    if not found:
        return None
    session = features.Session(turns)
    scores = [sum(weights.get(name, 0) * value for name, value in features.of(each, session).items()) for each in found]
    support: dict[str, float] = defaultdict(float)
    for each, chance in zip(found, _chances(scores), strict=True):
        for term in telling(each.text):
            support[term] += chance
    for index, own in enumerate(telling(each.text) for each in found):
        scores[index] += _AGREEMENT * math.fsum(support[term] for term in own) / math.sqrt(len(own))
    # Rounded, as the order of a sum can differ between runs.
    return found[max(range(len(found)), key=lambda index: round(scores[index], 6))]


def _chances(scores: list[float]) -> list[float]:
    top = max(scores)
    odds = [math.exp(score - top) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]
