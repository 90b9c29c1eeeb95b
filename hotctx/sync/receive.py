"""Making the local store agree with the team's record. What a server holds is data: it is checked and masked again."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field

from hotctx import tokens
from hotctx.errors import HotctxError
from hotctx.facts import claude_md, maintenance, score
from hotctx.facts import fact as facts
from hotctx.facts.intake import Intake
from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.store.forgotten import Forgotten
from hotctx.sync import links
from hotctx.sync.drivers.postgres_facts import EVERYWHERE, Row
from hotctx.sync.links import Identity, Link
from hotctx.system import log

_OUTSIDE = score.CAPACITY + 1  # The place of a shared fact that isn't in the set.


@dataclass
class Plan:
    new: list[tuple[Row, Fact]] = field(default_factory=list)
    restored: list[tuple[Row, Fact]] = field(default_factory=list)  # From an export, which has no links.
    changed: list[tuple[Fact, dict[str, object]]] = field(default_factory=list)
    dropped: list[tuple[Link, Fact, str]] = field(default_factory=list)  # With the status in the record.
    has_queued: bool = False  # Whether carrying it out left something to send.


class Receiver:
    """Make one before reading the record, so that it can tell whether another process has got in between."""

    def __init__(self, project: Project, team: str, repository: str) -> None:
        self._project = project
        self._team = team
        self._repository = repository
        with Store() as store:
            self._links = links.of_team(store, team)

    def receive(self, rows: Iterable[Row], order: list[str]) -> Plan | None:
        """`order` has the ids in the hot set. None if the rows may be out of date: then nothing was done."""
        places = {id: place for place, id in enumerate(order, 1)}
        with Store() as store:
            plan = self._plan(store, {row.identity: row for row in rows}, places)
        if plan == Plan():
            return plan
        self._project.register()
        with maintenance.writing() as store:
            if links.of_team(store, self._team) != self._links:
                return None
            self._carry_out(store, plan, places)
        return plan

    def _plan(self, store: Store, rows: dict[Identity, Row], places: dict[str, int]) -> Plan:
        """The slow part, which needs no lock."""
        plan, now, gone = Plan(), time.time(), Forgotten(self._project)
        shared = {fact["id"]: fact for fact in store.select("shared")}
        placed = dict(store.connection.execute("SELECT id, place FROM facts WHERE shared"))
        unlinked = {key: row for key, row in rows.items() if row.repository in (EVERYWHERE, self._repository)}
        for link in self._links:
            if link.repository != EVERYWHERE and link.via != self._project.id:
                continue
            unlinked.pop(link.identity, None)
            row, fact = rows.get(link.identity), shared.get(link.fact)
            if link.change or fact is None or row is None:  # A missing row is no withdrawal.
                continue
            if row.status != "active":
                plan.dropped.append((link, fact, row.status))
            elif changes := _changes(row, fact, placed.pop(link.fact, None), places):
                plan.changed.append((fact, changes))
        linked = {link.fact for link in self._links}
        for row in unlinked.values():
            if row.id in shared and row.id not in linked and shared[row.id]["project"] == self._scope(row):
                plan.restored.append((row, shared[row.id]))
            elif row.is_in_force(now) and (fact := self._as_fact(row)) and self._is_wanted(store, fact, gone):
                tokens.count_fact(fact)
                plan.new.append((row, fact))
        return plan

    def _carry_out(self, store: Store, plan: Plan, places: dict[str, int]) -> None:
        for row, fact in plan.restored:
            link = self._link(store, row, fact, places)
            if row.status != "active":
                plan.dropped.append((link, fact, row.status))
        for fact, changes in plan.changed:
            store.update(fact, **changes)
        for link, _, _ in plan.dropped:
            links.remove(store, link)
        plan.dropped = list({fact["id"]: (link, fact, status) for link, fact, status in plan.dropped}.values())
        for _, fact, status in plan.dropped:
            if links.have(store, fact["id"], self._team):  # Under another name of the repository.
                store.withdraw(fact, "forget" if status == "forgotten" else "supersede", self._team)
                plan.has_queued = True
            if status == "forgotten" or fact["from_teammate"]:
                store.delete("id = ?", [fact["id"]])
            else:
                store.supersede(fact, None)
        gone = Forgotten(self._project)
        plan.new = [(row, fact) for row, fact in plan.new if self._is_wanted(store, fact, gone)]
        intake = Intake(store, self._project.id)
        for row, fact in plan.new:
            if store.get(fact["id"]):  # As in another clone of the repository.
                fact["id"] = facts.new_id()
            rivals = [rival for rival in intake.contradicted_by(fact) if rival["shared"] and not rival["from_teammate"]]
            store.insert(fact)
            self._link(store, row, fact, places)
            plan.has_queued |= self._settle_dispute(store, fact, rivals)
        claude_md.refresh(store)
        if any(status == "forgotten" for _, _, status in plan.dropped):
            store.wipe_traces()

    def _settle_dispute(self, store: Store, fact: Fact, rivals: list[Fact]) -> bool:
        """Two teammates may share opposite rules before either has the other's. The later one stands.

        Only their own machines settle that: a third can't tell them from two that one person meant to hold together.
        """
        is_settled = False
        for rival in rivals:
            old, new = sorted((fact, rival), key=lambda rule: (rule["mentioned"], rule["id"]))
            is_exception = new["project"] and not old["project"]
            if not is_exception and links.have(store, rival["id"], self._team):
                store.supersede(old, new)
                store.withdraw(old, "supersede", self._team)
                is_settled = True
        return is_settled

    def _link(self, store: Store, row: Row, fact: Fact, places: dict[str, int]) -> Link:
        uses = fact["recalls"] + fact["restatements"]
        store.update(fact, place=places.get(row.id, _OUTSIDE))
        return links.add(store, Link(fact["id"], self._team, *row.identity, self._project.id, uses=uses))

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

    @staticmethod
    def _is_wanted(store: Store, fact: Fact, gone: Forgotten) -> bool:
        """A fact that the user has stated for themselves stays their own."""
        where = "key = ? AND namespace = ? AND project IS ? AND source != 'decision'"
        twins = store.select(where, [facts.key(fact["text"]), fact["namespace"], fact["project"]])
        # One that was superseded before the team stated it anew is history.
        stands = any(twin["status"] == "active" or twin["updated"] > fact["mentioned"] for twin in twins)
        return not stands and not gone.rules_out(fact["text"])


def _changes(row: Row, fact: Fact, place: int | None, places: dict[str, int]) -> dict[str, object]:
    changes: dict[str, object] = {}
    if place not in (None, places.get(row.id, _OUTSIDE)):
        changes["place"] = places.get(row.id, _OUTSIDE)
    # A date in the future is from before this machine's clock was set back.
    if (row.mentioned > fact["mentioned"] or fact["mentioned"] > time.time()) and row.kind in facts.KINDS:
        changes.update(mentioned=row.mentioned, kind=row.kind)
    return changes
