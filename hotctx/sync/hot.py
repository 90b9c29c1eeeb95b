"""The team's hot set: Redis says which facts and in which order, and PostgreSQL what they say."""

import time
from collections.abc import Sequence

from hotctx.facts import score
from hotctx.facts.fact import DEFAULT_NAMESPACE
from hotctx.facts.hot_set import Hit, Query
from hotctx.sync.drivers.postgres_facts import Record, Row
from hotctx.sync.drivers.redis_set import RedisSet


def read(hot_set: RedisSet, record: Record, repository: str, query: Query) -> list[Hit]:
    members = hot_set.members(query.limit)
    hits = _hydrate(members, record, repository, query)
    if len(hits) < len(members) == query.limit < score.CAPACITY:
        hits = _hydrate(hot_set.members(), record, repository, query)  # Stale members must not shorten the result.
    return hits[: query.limit]


def scores_of(rows: Sequence[Row]) -> dict[str, float]:
    """Of those that may be in the set."""
    now = time.time()
    return {row.id: row.score(now) for row in rows if row.is_in_force(now) and row.namespace == DEFAULT_NAMESPACE}


def refill(hot_set: RedisSet, members: Sequence[str], scores: dict[str, float]) -> None:
    """`members` were read before the record was, so one that has no score is stale, and not a teammate's newest."""
    rescored = {id: scores[id] for id in members if id in scores} | dict(score.best(scores.items()))
    hot_set.write(rescored.items(), [id for id in members if id not in scores])


def _hydrate(members: list[tuple[str, float]], record: Record, repository: str, query: Query) -> list[Hit]:
    ids = [id for id, _ in members if id.isalnum()]
    found = {row[0]: row for row in record.hydrate(ids, repository, query.min_confidence)} if ids else {}
    return [Hit(id, found[id][1], found[id][2], value) for id, value in members if id in found]
