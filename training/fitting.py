"""From examples to weights."""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from hotctx.errors import HotctxError
from hotctx.extract.picker import Weights
from training.examples import Examples

MIN_OWNERS = 4  # A feature that fewer use gets no weight, so that the file holds nobody's own words.
_PENALTY = 1.0  # L2.
_ANY_RIGHT = 0.6  # How far the ranking is content with any one right candidate on top, rather than all of them high.
_DIGITS = 3


def fit(sessions: list[tuple[str, Examples]]) -> Weights:
    """Each session is its owner and its examples."""
    used: dict[str, set[str]] = defaultdict(set)
    for owner, examples in sessions:
        used[owner].update(*(features for features, _ in examples))
    vectorizer = DictVectorizer().fit(
        [{name: 1 for name in set().union(*used.values()) if sum(name in each for each in used.values()) >= MIN_OWNERS}]
    )
    merits = np.array([merit for _, examples in sessions for _, merit in examples], dtype=float)
    if (merits > 0).all() or not merits.any():
        raise HotctxError("the picker needs both right and wrong examples: label more sessions")
    rows = vectorizer.transform([features for _, examples in sessions for features, _ in examples])
    groups = np.repeat(np.arange(len(sessions)), [len(examples) for _, examples in sessions])
    weights = _ranking(rows, merits, groups)
    rounded = (round(float(weight), _DIGITS) for weight in weights)
    return {name: weight for name, weight in zip(vectorizer.feature_names_, rounded, strict=True) if weight}


def _ranking(rows: Any, merits: Any, groups: Any) -> Any:
    """A softmax within each session is fitted to its candidates' merits. scikit-learn has no such loss."""
    totals = np.bincount(groups, merits)[groups]
    rows, wanted = rows[totals > 0], merits[totals > 0] / totals[totals > 0]
    groups = np.unique(groups[totals > 0], return_inverse=True)[1]

    def loss(weights: Any) -> tuple[float, Any]:
        scores = rows @ weights
        odds = np.exp(scores)
        sums, right = np.bincount(groups, odds), np.bincount(groups, odds * wanted)
        fit = _ANY_RIGHT * np.log(right).sum() + (1 - _ANY_RIGHT) * wanted @ scores
        aim = wanted * (_ANY_RIGHT * odds / right[groups] + 1 - _ANY_RIGHT)
        value = np.log(sums).sum() - fit + _PENALTY * weights @ weights / 2
        return value, rows.T @ (odds / sums[groups] - aim) + _PENALTY * weights

    return minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
