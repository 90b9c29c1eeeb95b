"""Letting a fact in: a repeat is not stored twice, and a rule that reverses an older one supersedes it."""

from __future__ import annotations

from hotctx.core.facts.fact import CONFIDENCE, STANDING
from hotctx.core.language import terms
from hotctx.core.language.reversal import reverses

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.facts.store import Store
    from hotctx.core.model import Fact

# A new rule is held against the most alike of the latest ones, so that a large file takes time in proportion.
_LATEST_RULES = 500
_ALIKE_RULES = 8


class Outcome:
    def __init__(self, fact: Fact, is_new: bool, superseded: list[Fact]) -> None:
        self.fact = fact  # As it is stored.
        self.is_new = is_new
        self.superseded = superseded


class Intake:
    """For one transaction, with facts that are global or of `project`."""

    def __init__(self, store: Store, project: str) -> None:
        store.delete_expired()  # Or a fact would count as the repeat of one that is no longer there.
        self._store = store
        self._project = project
        self._rules: dict[str, list[tuple[set[str], Fact]]] = {}

    def add(self, fact: Fact) -> Outcome:
        """Store it unless it is there, even as a superseded one: reading a file again says nothing new."""
        twin = self._store.twin(fact, fact["project"])
        if twin:
            return Outcome(twin, False, [])
        superseded = self._reverse(fact)
        self._store.insert(fact)
        return Outcome(fact, True, superseded)

    def state(self, fact: Fact, *, kind_is_sure: bool) -> Outcome:
        """The user says it now, so a repeat is counted, and brings back what had been superseded."""
        twin = self._store.twin(fact, self._project)
        if twin and twin["status"] == "superseded" and twin["project"] is None and fact["project"]:
            twin = None  # What is said for one project revives nothing for the others.
        if twin is None:
            superseded = self._reverse(fact)
            self._store.insert(fact)
            return Outcome(fact, True, superseded)
        was_idle = twin["status"] == "superseded" or twin["source"] == "decision"
        kind = fact["kind"] if kind_is_sure or twin["source"] == "decision" else twin["kind"]
        widens = fact["project"] is None and kind == fact["kind"]
        self._store.update(
            twin,
            kind=kind,
            project=None if widens else twin["project"],
            source=fact["source"] if twin["source"] == "decision" else _surer(twin["source"], fact["source"]),
            confidence=max(twin["confidence"], fact["confidence"]),
            updated=fact["updated"],
            mentioned=fact["mentioned"],
            restatements=twin["restatements"] + 1,
            status="active",
            superseded_by=None,
        )
        return Outcome(twin, was_idle, self._reverse(twin))

    def contradicted_by(self, new: Fact) -> list[Fact]:
        """The rules in force that it reverses. It then counts as one of the rules itself."""
        if new["kind"] not in STANDING:
            return []
        rules, words = self._rules_of(new["namespace"]), set(terms.words(new["text"]))
        # A project's rule is an exception to a global one, which other projects still follow.
        rivals = [(len(words & theirs), old) for theirs, old in rules if old["project"] or not new["project"]]
        rivals.sort(key=lambda rival: rival[0], reverse=True)
        rules.insert(0, (words, new))
        del rules[_LATEST_RULES:]
        return [
            old
            for _, old in rivals[:_ALIKE_RULES]
            if old["status"] == "active" and old["id"] != new["id"] and reverses(new["text"], old["text"])
        ]

    def _reverse(self, new: Fact) -> list[Fact]:
        superseded = self.contradicted_by(new)
        for old in superseded:
            self._store.supersede(old, new)
            if old["shared"] and not old["from_teammate"]:
                self._store.withdraw(old, "supersede")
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


def _surer(*sources: str) -> str:
    return max(sources, key=CONFIDENCE.__getitem__)
