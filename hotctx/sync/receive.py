"""Making the local store agree with the team's record. What a server holds is data: it is checked and masked again."""

import time
from collections.abc import Iterable

from hotctx import tokens
from hotctx.errors import HotctxError
from hotctx.facts import claude_md, score
from hotctx.facts import fact as facts
from hotctx.facts.intake import Intake
from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.store.forgotten import Forgotten
from hotctx.sync import links
from hotctx.sync.drivers.postgres_facts import EVERYWHERE, Row
from hotctx.sync.links import Link
from hotctx.system import log

_OUTSIDE = score.CAPACITY + 1  # The place of a shared fact that isn't in the set.


class Receiver:
    """For one transaction. `order` has the ids in the hot set."""

    def __init__(self, store: Store, project: Project, team: str, order: list[str]) -> None:
        self._store = store
        self._project = project
        self._team = team
        self._places = {id: place for place, id in enumerate(order, 1)}
        self._needs_wiping = False
        self.received = 0
        self.dropped: set[str] = set()
        self.has_queued = False  # Whether it has left something to send.

    def receive(self, rows: Iterable[Row], repository: str) -> None:
        store, before = self._store, self._store.connection.total_changes
        known = {row.identity: row for row in rows}
        unlinked = {key: row for key, row in known.items() if row.repository in (EVERYWHERE, repository)}
        every = links.of_team(store, self._team)
        for link in every:
            if link.repository == EVERYWHERE or link.via == self._project.id:
                unlinked.pop(link.identity, None)
                # A missing row is no withdrawal.
                if not link.change and (row := known.get(link.identity)) and (fact := store.get(link.fact)):
                    self._follow(link, row, fact)
        linked, gone = {link.fact for link in every}, Forgotten(self._project)
        intake = Intake(store, self._project.id)
        for row in unlinked.values():
            copy = store.get(row.id) if row.id not in linked else None
            if copy and copy["shared"] and copy["project"] == self._scope(row):  # From an export, which has no links.
                self._follow(self._link(row, copy), row, copy)
            elif row.is_in_force(time.time()) and (fact := self._as_fact(row)) and self._is_wanted(fact, gone):
                self._add(row, fact, intake)
        if store.connection.total_changes > before:
            claude_md.refresh(store)
        if self._needs_wiping:
            store.wipe_traces()

    def _follow(self, link: Link, row: Row, fact: Fact) -> None:
        store = self._store
        if row.status == "active":
            self._rank(row, fact)
            # A date in the future is from before this machine's clock was set back.
            if (row.mentioned > fact["mentioned"] or fact["mentioned"] > time.time()) and row.kind in facts.KINDS:
                store.update(fact, mentioned=row.mentioned, kind=row.kind)
            return
        links.remove(store, link)
        self.dropped.add(fact["id"])
        self._needs_wiping |= row.status == "forgotten"
        if links.have(store, fact["id"], self._team):  # Under another name of the repository.
            store.withdraw(fact, "forget" if row.status == "forgotten" else "supersede", self._team)
            self.has_queued = True
        if row.status == "forgotten" or fact["from_teammate"]:
            store.delete("id = ?", [fact["id"]])
        else:
            store.supersede(fact, None)

    def _add(self, row: Row, fact: Fact, intake: Intake) -> None:
        """Two teammates may share opposite rules before either has the other's. The later one stands.

        Only their own machines settle that: a third can't tell them from two that one person meant to hold together.
        """
        store = self._store
        if store.get(fact["id"]):  # As in another clone of the repository.
            fact["id"] = facts.new_id()
        own = [rival for rival in intake.contradicted_by(fact) if rival["shared"] and not rival["from_teammate"]]
        tokens.count_fact(fact)
        store.insert(fact)
        self._link(row, fact)
        self._rank(row, fact)
        self.received += 1
        for rival in own:
            old, new = sorted((fact, rival), key=lambda rule: (rule["mentioned"], rule["id"]))
            is_exception = new["project"] and not old["project"]
            if not is_exception and links.have(store, rival["id"], self._team):
                store.supersede(old, new)
                store.withdraw(old, "supersede", self._team)
                self.has_queued = True

    def _link(self, row: Row, fact: Fact) -> Link:
        uses = fact["recalls"] + fact["restatements"]
        return links.add(self._store, Link(fact["id"], self._team, *row.identity, self._project.id, uses=uses))

    def _rank(self, row: Row, fact: Fact) -> None:
        place = self._places.get(row.id, _OUTSIDE)
        self._store.connection.execute("UPDATE facts SET place = ?1 WHERE id = ?2 AND place != ?1", [place, fact["id"]])

    def _scope(self, row: Row) -> str | None:
        return None if row.repository == EVERYWHERE else self._project.id

    def _as_fact(self, row: Row) -> Fact | None:
        try:
            if row.kind not in facts.KINDS or row.source not in facts.CONFIDENCE:
                raise HotctxError("its kind or source is unknown here: upgrade hotctx")
            text, namespace = facts.clean(row.text), facts.check_namespace(row.namespace)
        except HotctxError as error:
            log.error("sync", f"the shared fact {row.id} was left out: {error}")
            return None
        fact = facts.new(text, row.kind, self._scope(row), row.source, namespace)
        fact["id"], fact["confidence"] = row.id, row.confidence
        fact["created"], fact["updated"], fact["mentioned"] = row.created, row.mentioned, row.mentioned
        fact["shared"] = fact["from_teammate"] = True
        return fact

    def _is_wanted(self, fact: Fact, gone: Forgotten) -> bool:
        """A fact that the user has stated for themselves stays their own."""
        twins = (twin for twin in self._store.copies(fact) if twin["source"] != "decision")
        # One that was superseded before the team stated it anew is history.
        stands = any(twin["status"] == "active" or twin["updated"] > fact["mentioned"] for twin in twins)
        return not stands and not gone.rules_out(fact["text"])
