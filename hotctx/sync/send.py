"""Sending the queue. A change may arrive twice, late or out of order, and the record still ends up the same.

No local lock is held while a server is waited for.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.sync import links
from hotctx.sync.drivers.postgres_facts import Record, Row
from hotctx.sync.links import Identity, Link
from hotctx.sync.membership import Team
from hotctx.system import fsutil

_BATCH = 500


class Edit(NamedTuple):
    identity: Identity
    id: str  # The one that a new row would like.
    apply: Callable[[Row | None], Row | None]


def send(record: Record, team: Team) -> int:
    """Returns the number of changes. One leaves the queue only once PostgreSQL has committed it."""
    with Store() as store:
        store.connection.execute("BEGIN")  # So that the links and their facts are of one moment.
        due = [(link, store.get(link.fact)) for link in links.due(store, team.key)]
    served = set(filter(team.serves, {link.via for link, _ in due}))
    due = [(link, fact) for link, fact in due if link.via in served]
    for start in range(0, len(due), _BATCH):
        batch = due[start : start + _BATCH]
        write(record, [_edit(link, fact, record.postgres.clock.to_server(link.changed)) for link, fact in batch])
        with Store(write=True) as store:
            for link, fact in batch:
                links.settle(store, link, fact["recalls"] + fact["restatements"] if fact else 0)
    return sum(link.change is not None for link, _ in due)


def write(record: Record, edits: Sequence[Edit]) -> int:
    """Returns the number of rows that changed."""
    count = 0
    for start in range(0, len(edits), _BATCH):
        batch = edits[start : start + _BATCH]
        with record.changing():
            known = record.matching([edit.identity.key for edit in batch], [edit.id for edit in batch])
            rows, owners = {row.identity: row for row in known}, {row.id: row.identity for row in known}
            changed = {}
            for identity, _, apply in batch:
                row = apply(rows.get(identity))
                if row and owners.setdefault(row.id, identity) != identity:
                    row = replace(row, id=_second_id(row.id, identity))
                if row and row != rows.get(identity):
                    rows[identity] = changed[identity] = row
            if changed:
                record.save(list(changed.values()))
        count += len(changed)
    return count


def _edit(link: Link, fact: Fact | None, at: float) -> Edit:
    return Edit(link.identity, link.fact, partial(merged, link=link, fact=fact, at=at))


def merged(row: Row | None, link: Link, fact: Fact | None, at: float) -> Row | None:
    """The row after a change that was made at `at`."""
    identity = link.identity
    is_news = row is None or at > row.since
    if link.change == "forget" and (row is None or is_news or row.id == link.fact or row.status != "active"):
        return Row(row.id if row else link.fact, *identity, "forgotten", max(at, row.since) if row else at)
    if link.change == "supersede" and is_news and (row is None or row.status == "active"):
        return Row(row.id if row else link.fact, *identity, "superseded", at)
    if fact is None or link.change in ("forget", "supersede"):
        return row
    if row is None or row.status != "active":
        if not ((link.change == "state" and is_news) or (link.change == "add" and row is None)):
            return row
        row = Row(link.fact, *identity, "active", at, fact["text"], fact["kind"], created=fact["created"])
    # Sharing what the team has already is a restatement.
    is_repeat = row.id not in (link.fact, _second_id(link.fact, identity)) and not fact["from_teammate"]
    counts = [fact["recalls"], fact["restatements"] + is_repeat]
    row = replace(row, uses={**row.uses, link.copy: list(map(max, counts, row.uses.get(link.copy, counts)))})
    if link.change == "state":
        row.since = max(row.since, at)
    if link.change and fact["confidence"] >= row.confidence:
        row.source, row.confidence = fact["source"], fact["confidence"]
    if link.change and fact["mentioned"] >= row.mentioned:
        row.mentioned, row.kind = fact["mentioned"], fact["kind"] if link.change == "state" else row.kind
    return row


def _second_id(first: str, identity: Identity) -> str:
    """For a fact with two rows, as one that is shared for a repository and later for all."""
    return fsutil.digest(f"{first}\0{identity.repository}\0{identity.namespace}")
