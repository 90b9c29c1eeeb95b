"""A read of the hot set, and the set of this machine's own facts."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from hotctx.errors import HotctxError
from hotctx.facts import maintenance, score, store
from hotctx.model import Fact
from hotctx.project.identity import Project


@dataclass(frozen=True)
class Query:
    limit: int = 20
    min_confidence: float = 0

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= score.CAPACITY:
            raise HotctxError(f"the limit must be from 1 to {score.CAPACITY}")
        if not 0 <= self.min_confidence <= 1:
            raise HotctxError("the least confidence must be from 0 to 1")


class Hit(NamedTuple):
    id: str
    text: str
    kind: str
    similarity: float  # The score, and no likeness to any query.
    source: str = "hot_cache"


def read(project: Project, query: Query) -> list[Hit]:
    """Of the facts in force in a project, scored now."""
    maintenance.run_if_due()
    facts, now = {fact["id"]: fact for fact in store.read(*store.visible(project))}, time.time()
    members = score.best((id, _score(fact, now)) for id, fact in facts.items())
    sure = [(facts[id], value) for id, value in members if facts[id]["confidence"] >= query.min_confidence]
    return [Hit(fact["id"], fact["text"], fact["kind"], value) for fact, value in sure[: query.limit]]


def _score(fact: Fact, now: float) -> float:
    return score.composite(
        fact["kind"], now - fact["created"], fact["confidence"], fact["recalls"], fact["restatements"]
    )
