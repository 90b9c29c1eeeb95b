"""From examples to weights."""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from hotctx.errors import HotctxError
from hotctx.extract.picker import Weights
from training.examples import Examples

MIN_OWNERS = 4  # A feature that fewer use gets no weight, so that the file holds nobody's own words.
SEED = 0
# The strength of each model's L2 penalty.
_RANKING = {"task": 2.0, "state": 10.0}
_JUDGING = {"open": 2.0}
# How far a ranking is content with any one right candidate on top, rather than with all of them high.
_ANY_RIGHT = {"task": 0.6, "state": 0.0}
_DIGITS = 3


def fit(sessions: list[tuple[str, dict[str, Examples]]]) -> Weights:
    """Each session is its owner and its examples."""
    return {model: _fit(model, [(owner, each[model]) for owner, each in sessions]) for model in _RANKING | _JUDGING}


def _fit(model: str, sessions: list[tuple[str, Examples]]) -> dict[str, float]:
    used: dict[str, set[str]] = defaultdict(set)
    for owner, examples in sessions:
        used[owner].update(*(features for features, _ in examples))
    vectorizer = DictVectorizer().fit(
        [{name: 1 for name in set().union(*used.values()) if sum(name in each for each in used.values()) >= MIN_OWNERS}]
    )
    merits = np.array([merit for _, examples in sessions for _, merit in examples], dtype=float)
    if (merits > 0).all() or not merits.any():
        raise HotctxError(f"the {model} model needs both right and wrong examples: label more sessions")
    rows = vectorizer.transform([features for _, examples in sessions for features, _ in examples])
    if model in _RANKING:
        groups = np.repeat(np.arange(len(sessions)), [len(examples) for _, examples in sessions])
        weights = _ranking(rows, merits, groups, _RANKING[model], _ANY_RIGHT[model])
    else:
        regression = LogisticRegression(C=1 / _JUDGING[model], fit_intercept=False, max_iter=500, random_state=SEED)
        weights = regression.fit(rows, merits > 0).coef_[0]
    rounded = (round(float(weight), _DIGITS) for weight in weights)
    return {name: weight for name, weight in zip(vectorizer.feature_names_, rounded, strict=True) if weight}


def _ranking(rows: Any, merits: Any, groups: Any, penalty: float, any_right: float) -> Any:
    """A softmax within each session is fitted to its candidates' merits. scikit-learn has no such loss."""
    totals = np.bincount(groups, merits)[groups]
    rows, wanted = rows[totals > 0], merits[totals > 0] / totals[totals > 0]
    groups = np.unique(groups[totals > 0], return_inverse=True)[1]

    def loss(weights: Any) -> tuple[float, Any]:
        scores = rows @ weights
        odds = np.exp(scores)
        sums, right = np.bincount(groups, odds), np.bincount(groups, odds * wanted)
        fit = any_right * np.log(right).sum() + (1 - any_right) * wanted @ scores
        aim = wanted * (any_right * odds / right[groups] + 1 - any_right)
        value = np.log(sums).sum() - fit + penalty * weights @ weights / 2
        return value, rows.T @ (odds / sums[groups] - aim) + penalty * weights

    return minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
