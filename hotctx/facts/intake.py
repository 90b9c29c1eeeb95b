"""Letting a fact in: a repeat is not stored twice, and one that reverses an older one supersedes it."""

from hotctx.facts import search
from hotctx.facts.fact import STANDING, Outcome, key
from hotctx.facts.store import Store, unlapsed
from hotctx.model import Fact
from hotctx.text import revision, terms
from hotctx.text.reversal import opposes, reverses
from hotctx.text.terms import MAX_QUERY_WORDS

# A new rule is held against the most alike of the latest ones, so that a large file takes time in proportion.
_LATEST_RULES = 500
_ALIKE_RULES = 8
# Any other fact is held against the latest that have its words. Fewer for each line of a file, for the same reason.
_ALIKE_FACTS, _ALIKE_FACTS_OF_FILE = 40, 4


class Intake:
    """For one transaction, with facts that are global or of `project`.

    `together` has the keys of statements that are made at once, as in a file. Two values in those both hold.
    """

    def __init__(self, store: Store, project: str, together: frozenset[str] = frozenset()) -> None:
        self._store = store
        self._project = project
        self._together = together
        last = "SELECT coalesce(max(number), 0) FROM facts"
        self._last_before: int | None = store.connection.execute(last).fetchone()[0] if together else None
        self._rules: dict[str, list[tuple[set[str], Fact]]] = {}

    def add(self, fact: Fact) -> Outcome:
        """Store it unless it is there, even as a superseded one: reading a file again says nothing new."""
        twin = self._store.twin(fact, fact["project"])
        return Outcome(twin, False, []) if twin else self._insert(fact)

    def state(self, fact: Fact, *, kind_is_sure: bool) -> Outcome:
        """The user says it now, so a repeat is counted, and brings back what had been superseded."""
        twin = self._store.twin(fact, self._project)
        # What is said for one project revives nothing for the others.
        if twin is None or (twin["status"] == "superseded" and twin["project"] is None and fact["project"]):
            return self._insert(fact)
        was_decision = twin["source"] == "decision"
        was_idle = was_decision or twin["status"] == "superseded"
        kind = fact["kind"] if kind_is_sure or was_decision else twin["kind"]
        self._store.restate(
            twin,
            fact["mentioned"],
            kind=kind,
            project=None if fact["project"] is None and kind == fact["kind"] else twin["project"],
            source=fact["source"] if was_decision or fact["confidence"] > twin["confidence"] else twin["source"],
            confidence=max(twin["confidence"], fact["confidence"]),
        )
        return Outcome(twin, was_idle, self._reverse(twin))

    def contradicted_by(self, new: Fact) -> list[Fact]:
        """The facts in force that it reverses. A rule then counts as one of the rules itself."""
        rivals = self._rival_rules(new) if new["kind"] in STANDING else self._rival_facts(new)
        return [
            old
            for old in rivals
            if old["status"] == "active"
            and old["id"] != new["id"]
            and (opposes if key(old["text"]) in self._together else reverses)(new["text"], old["text"])
        ]

    def _rival_facts(self, new: Fact) -> list[Fact]:
        """What holds only for today takes nothing back for good, and a project's fact nothing that is global."""
        words = revision.subject_words(new["text"])[:MAX_QUERY_WORDS]
        if not words or self._last_before == 0:
            return []
        where = "status = 'active' AND namespace = ? AND (project = ? OR project IS ?) AND kind != 'directive'"
        where += f" AND {unlapsed()}" + " AND kind = 'session'" * (new["kind"] == "session")
        where += f" AND facts_index.rowid <= {self._last_before}" if self._together else ""
        parameters = [new["namespace"], self._project, new["project"]]
        limit = _ALIKE_FACTS_OF_FILE if self._together else _ALIKE_FACTS
        found = (
            search.holding_all(self._store.connection, some, where, parameters, limit) for some in (words, words[:2])
        )
        rivals = self._store.numbered(dict.fromkeys(number for numbers in found for number in numbers))
        return [old for old in rivals if key(old["text"]) not in self._together]

    def _rival_rules(self, new: Fact) -> list[Fact]:
        rules, words = self._rules_of(new["namespace"]), set(terms.words(new["text"]))
        # A project's rule is an exception to a global one, which other projects still follow.
        rivals = [(len(words & theirs), old) for theirs, old in rules if old["project"] or not new["project"]]
        rivals.sort(key=lambda rival: rival[0], reverse=True)
        rules.insert(0, (words, new))
        del rules[_LATEST_RULES:]
        alike = [old for _, old in rivals[:_ALIKE_RULES]]
        return alike + [old for old in self._rival_facts(new) if old["kind"] not in STANDING]

    def _insert(self, new: Fact) -> Outcome:
        superseded = self._reverse(new)
        self._store.insert(new)
        return Outcome(new, True, superseded)

    def _reverse(self, new: Fact) -> list[Fact]:
        """On this machine alone. Only sharing the new fact takes the old one from a team."""
        superseded = self.contradicted_by(new)
        for old in superseded:
            self._store.supersede(old, new)
        return superseded

    def _rules_of(self, namespace: str) -> list[tuple[set[str], Fact]]:
        if namespace not in self._rules:
            scopes = [(project, kind) for project in (self._project, None) for kind in STANDING]
            rules = [
                rule for scope, kind in scopes for rule in self._store.latest(scope, namespace, kind, _LATEST_RULES)
            ]
            rules.sort(key=lambda rule: rule["mentioned"], reverse=True)
            self._rules[namespace] = [(set(terms.words(rule["text"])), rule) for rule in rules]
        return self._rules[namespace]
