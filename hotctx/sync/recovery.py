"""Mending the record: giving back what a restored backup lacks, and masking what was shared unmasked.

Each machine keeps the latest standing that it has seen of every row, without the text. A record that is behind that
has lost something, be it a fact or a withdrawal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from hotctx.facts.store import Store
from hotctx.masking import mask
from hotctx.sync import links, send
from hotctx.sync.drivers.postgres_facts import Record, Row
from hotctx.sync.links import Identity
from hotctx.sync.membership import Team


def restore(record: Record, team: Team, rows: Sequence[Row]) -> int:
    """Returns how many rows it put back."""
    present = {row.identity: row for row in rows}
    with Store() as store:
        seen = _seen(store, team.key)
        lost = {identity: row for identity, row in seen.items() if _is_later(row, present.get(identity))}
        facts = list(_lost_facts(store, team, present, lost))
    return save_later(record, [*(row for row in lost.values() if row.status != "active"), *facts])


def mask_texts(record: Record, rows: Sequence[Row]) -> int:
    """For secrets that the rules have come to know since they were shared. Returns how many rows held one."""
    with Store() as store:
        clean = {text for (text,) in store.connection.execute("SELECT text FROM facts WHERE shared")}
    exposed = [row for row in rows if row.text not in clean and _masked(row) != row]
    return send.write(record, [send.Edit(row.identity, row.id, _masked) for row in exposed])


def note(team: Team, rows: Sequence[Row]) -> None:
    with Store(write=True) as store:
        seen = _seen(store, team.key)
        news = (row for row in rows if _is_later(row, seen.get(row.identity)))
        values = [(team.key, row.id, *row.identity, row.status, row.since) for row in news]
        store.connection.executemany("INSERT OR REPLACE INTO seen VALUES (?, ?, ?, ?, ?, ?, ?)", values)


def _seen(store: Store, team: str) -> dict[Identity, Row]:
    found = store.connection.execute(
        "SELECT id, repository, namespace, key, status, since FROM seen WHERE team = ?", [team]
    )
    return {row.identity: row for row in (Row(*each) for each in found)}


def _lost_facts(store: Store, team: Team, present: dict[Identity, Row], lost: dict[Identity, Row]) -> Iterator[Row]:
    """From any copy, since the author may have left."""
    for link in links.of_team(store, team.key):
        row, before = present.get(link.identity), lost.get(link.identity)
        is_missing = row is None or (before is not None and row.status != "active")
        if link.change or not is_missing or (before and before.status != "active") or not team.serves(link.via):
            continue
        fact = store.get(link.fact)
        if again := send.merged(None, link._replace(change="add"), fact, 0):
            yield replace(again, id=before.id, since=before.since) if before else again


def save_later(record: Record, rows: Sequence[Row]) -> int:
    return send.write(record, [send.Edit(row.identity, row.id, partial(_later, row)) for row in rows])


def _later(ours: Row, theirs: Row | None) -> Row:
    if theirs is None:
        return ours
    if not _is_later(ours, theirs):
        return theirs
    if theirs.status != "active":
        return ours
    return replace(ours, id=theirs.id, uses={**ours.uses, **theirs.uses} if ours.status == "active" else {})


def _is_later(row: Row, other: Row | None) -> bool:
    return other is None or row.standing > other.standing


def _masked(row: Row | None) -> Row | None:
    """Its key stays, since every copy knows the row by that."""
    return row and replace(row, text=mask(row.text))
