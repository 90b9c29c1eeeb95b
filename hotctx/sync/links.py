"""Which local facts stand for which of a team's. A link with a change is an entry of the queue.

A change is written in the transaction that changes the fact, so a kill can't part the two.
"""

import os
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from hotctx.facts.store import Store

# To `state` a fact brings back one that the team had dropped. To `add` it, as from a file, doesn't.
Change = Literal["state", "add", "supersede", "forget"]


class Identity(NamedTuple):
    """What makes two facts the same one, whoever shared them."""

    repository: str
    namespace: str
    key: str


class Link(NamedTuple):
    fact: str  # The local id.
    team: str
    repository: str
    namespace: str
    key: str
    via: str  # The project whose settings name the team.
    change: Change | None = None
    changed: float = 0
    uses: int = 0  # The sum of the recalls and restatements that were sent.
    copy: str = ""  # Random. The team keeps this copy's counts under it.

    @property
    def identity(self) -> Identity:
        return Identity(self.repository, self.namespace, self.key)


_IS_DUE = "change IS NOT NULL OR uses != (SELECT recalls + restatements FROM facts WHERE id = fact)"


def of_team(store: Store, team: str) -> list[Link]:
    return _select(store, "team = ? ORDER BY rowid", [team])


def due(store: Store, team: str) -> list[Link]:
    """Those with a change, oldest first, and those whose fact has been used since it was last sent."""
    return _select(store, f"team = ? AND ({_IS_DUE}) ORDER BY changed", [team])


def queued(store: Store) -> list[Link]:
    """For any team."""
    return _select(store, "change IS NOT NULL", [])


def have(store: Store, fact_id: str, team: str) -> bool:
    return bool(_select(store, "fact = ? AND team = ?", [fact_id, team]))


def add(store: Store, link: Link) -> Link:
    """Where the link is there already, only a new statement changes it."""
    link = link._replace(copy=os.urandom(6).hex())
    store.connection.execute(
        f"INSERT INTO links ({', '.join(Link._fields)}) VALUES (?{', ?' * (len(link) - 1)})"
        " ON CONFLICT (fact, team, repository) DO UPDATE SET change = excluded.change, changed = excluded.changed"
        " WHERE excluded.change = 'state'",
        link,
    )
    return link


def stranded(store: Store, team: str, project: str, repository: str) -> list[Link]:
    """Those of the user's own facts of a project that are shared under other names for its repository alone."""
    where = """team = ?1 AND via = ?2 AND coalesce(change, '') NOT IN ('supersede', 'forget')
        AND fact IN (SELECT id FROM facts WHERE status = 'active' AND NOT from_teammate)
        AND fact NOT IN (SELECT fact FROM links WHERE team = ?1 AND repository IN ('', ?3))"""
    return _select(store, where, [team, project, repository])


def widen(store: Store, fact_id: str, team: str) -> None:
    """A fact that is now shared for every project is withdrawn from the single ones."""
    sql = "UPDATE links SET change = 'supersede', changed = ? WHERE fact = ? AND team = ? AND repository != ''"
    store.connection.execute(sql, [time.time(), fact_id, team])


def settle(store: Store, link: Link, uses: int) -> None:
    """The team has it. A link that has changed again meanwhile stays queued."""
    if link.change in ("supersede", "forget"):
        remove(store, link)
    else:
        sql = "UPDATE links SET change = NULL, uses = ? WHERE fact = ? AND copy = ? AND changed = ?"
        store.connection.execute(sql, [uses, link.fact, link.copy, link.changed])


def remove(store: Store, link: Link) -> None:
    sql = "DELETE FROM links WHERE fact = ? AND copy = ? AND changed = ?"
    store.connection.execute(sql, [link.fact, link.copy, link.changed])
    store.connection.execute(
        "UPDATE facts SET shared = 0, from_teammate = 0, place = 0"
        " WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM links WHERE fact = ?1)",
        [link.fact],
    )


def _select(store: Store, where: str, parameters: Sequence[object]) -> list[Link]:
    rows = store.connection.execute(f"SELECT {', '.join(Link._fields)} FROM links WHERE {where}", parameters)
    return [Link(*row) for row in rows]
