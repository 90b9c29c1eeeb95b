"""The composite score, by which the hot set is ordered. It knows no query."""

from collections.abc import Iterable

from hotctx.text.strings import DAY

WEIGHTS = {"relevance": 0.40, "recency": 0.25, "usefulness": 0.20, "confidence": 0.10, "frequency": 0.05}
HALF_LIFEDAYS = {"factual": 180, "procedural": 120, "preference": 45, "behavioral": 30, "episodic": 14}
CATEGORIES = {
    "vital": "factual",
    "project": "factual",
    "playbook": "procedural",
    "directive": "preference",
    "person": "behavioral",
    "session": "episodic",
}
CAPACITY = 50
_FREQUENT = 10  # Recalls.


def composite(kind: str, age: float, confidence: float, recalls: int, restatements: int) -> float:
    """From 0.5 to 1. `age` is in seconds, and counts as 0 when a clock has made it negative."""
    half_life = HALF_LIFEDAYS[CATEGORIES.get(kind, "episodic")]
    inputs = {
        "relevance": 1.0,
        "recency": 2 ** (-max(age, 0) / DAY / half_life),
        "usefulness": round((restatements + 1) / (max(restatements, 0) + 2), 2),
        "confidence": confidence,
        "frequency": min(recalls / _FREQUENT, 1),
    }
    for name, value in inputs.items():
        if not 0 <= value <= 1:
            raise ValueError(f"{name} must be from 0 to 1, and is {value}")
    return float(sum(WEIGHTS[name] * value for name, value in inputs.items()))


def best(scores: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """The ids and scores that the set holds, in its order. Ties fall as they do in Redis."""
    return sorted(scores, key=lambda member: (member[1], member[0]), reverse=True)[:CAPACITY]
