"""The record of a team's facts. Each query names the organisation too, in case the role is exempt from row security."""

import json
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from typing import Any

from hotctx.facts import score
from hotctx.sync.drivers.postgres import Postgres
from hotctx.sync.links import Identity
from hotctx.text.strings import DAY

EVERYWHERE = ""  # The repository of a global fact.
_PAGE = 5000
_STATUSES = ("active", "superseded", "forgotten")


@dataclass
class Row:
    """One that is no longer active keeps only what it takes to refuse an older copy."""

    id: str
    repository: str
    namespace: str
    key: str
    status: str
    since: float  # When it got its status or was last stated, by the server's clock.
    text: str = ""
    kind: str = ""
    source: str = ""
    confidence: float = 0
    # These two are by this machine's clock here, and by the server's in the table.
    created: float = 0
    mentioned: float = 0
    # Recalls and restatements, for each copy of the fact. Totals, so that one sent twice counts once.
    uses: dict[str, list[int]] = field(default_factory=dict)

    @property
    def identity(self) -> Identity:
        return Identity(self.repository, self.namespace, self.key)

    @property
    def standing(self) -> tuple[float, int]:
        """Of two versions of a row, the greater stands."""
        return self.since, _STATUSES.index(self.status)

    def is_in_force(self, now: float) -> bool:
        return self.status == "active" and (self.kind != "session" or self.mentioned > now - DAY)

    def score(self, now: float) -> float:
        recalls, restatements = (sum(use[index] for use in self.uses.values()) for index in (0, 1))
        return score.composite(self.kind, now - self.created, self.confidence, recalls, restatements)


_NAMES = [each.name for each in fields(Row)]
_DATES = ("created", "mentioned")
_COLUMNS = ", ".join(_NAMES)
_READ = _COLUMNS.replace("status", "CASE WHEN deleted_at IS NULL THEN status ELSE 'forgotten' END")
_OURS = "FROM hotctx_facts WHERE org_id = %s AND agent_id = %s"
_SAVE = f"""
    INSERT INTO hotctx_facts (org_id, agent_id, deleted_at, {_COLUMNS})
    SELECT %s, %s, CASE status WHEN 'forgotten' THEN now() END, {_COLUMNS}
    FROM jsonb_populate_recordset(NULL::hotctx_facts, %s::jsonb)
    ON CONFLICT (key, org_id, agent_id, repository, namespace) DO UPDATE
    SET {", ".join(f"{name} = excluded.{name}" for name in [*_NAMES, "deleted_at"])}
"""
HYDRATE = f"""
    SELECT id, text, kind {_OURS} AND id = ANY(string_to_array(%s, ' ')) AND status = 'active' AND deleted_at IS NULL
    AND repository IN ('', %s) AND confidence >= %s AND (kind <> 'session' OR mentioned > %s)
"""


class Record:
    def __init__(self, postgres: Postgres, org: str, agent: str) -> None:
        self.postgres = postgres
        self._team = (org, agent)

    def changing(self) -> AbstractContextManager[None]:
        """One transaction, in which nobody else changes the team's facts."""
        return self.postgres.transaction(json.dumps(self._team))

    def all(self) -> list[Row]:
        """In pages, each of which has the whole time-out."""
        rows: list[Row] = []
        while True:
            page = self._select(f"id > %s ORDER BY id LIMIT {_PAGE}", rows[-1].id if rows else "")
            rows += page
            if len(page) < _PAGE:
                return rows

    def matching(self, keys: list[str], ids: list[str]) -> list[Row]:
        return self._select("(key = ANY(%s) OR id = ANY(%s))", keys, ids)

    def save(self, rows: Sequence[Row]) -> None:
        to_server = self.postgres.clock.to_server
        dated = [{**vars(row), **{name: to_server(getattr(row, name)) for name in _DATES}} for row in rows]
        self.postgres.query(_SAVE, [*self._team, json.dumps(dated)])

    def hydrate(self, ids: Sequence[str], repository: str, min_confidence: float) -> list[Any]:
        """The id, text and kind of those that are in force in a repository, in no order."""
        expired = self.postgres.clock.to_server(time.time() - DAY)
        # One string costs the driver far less than a list does.
        return self.postgres.query(HYDRATE, [*self._team, " ".join(ids), repository, min_confidence, expired])

    def _select(self, where: str, *parameters: object) -> list[Row]:
        found = self.postgres.query(f"SELECT {_READ} {_OURS} AND {where}", [*self._team, *parameters])
        rows, clock = [Row(*row) for row in found], self.postgres.clock
        for row in rows:
            row.created, row.mentioned = clock.to_local(row.created), clock.to_local(row.mentioned)
        return rows
