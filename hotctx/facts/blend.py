"""Choosing the facts that every session gets, whatever it asks."""

from collections.abc import Iterable
from typing import NamedTuple

from hotctx.facts import dating
from hotctx.facts.fact import DEFAULT_NAMESPACE, STANDING, cost, key
from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.project.identity import Project

SIZE = 20
MAX_TOKENS = 600
QUOTAS = {"directive": 5, "vital": 6, "session": 6, "project": 4, "person": 4, "playbook": 3}
# The headings of the rendered file and of the hook's part, without the namespace. A test holds them to this.
FRAME_TOKENS = 66
_PINNED_TOKENS = 340  # Which leaves room for any project's own directives.


class Blend(NamedTuple):
    facts: list[Fact]
    pinned: list[Fact]
    directives_left_out: int = 0
    tokens: int = 0  # What their lines may take.
    namespace: str = DEFAULT_NAMESPACE

    def shown(self) -> list[Fact]:
        """With the dates of those that may disagree. These take the room of the last facts, if there is no other."""
        return fitting(dating.dated(self.facts), len(self.facts), self.tokens)


def pinned(store: Store, namespace: str, size: int | None) -> list[Fact]:
    """The part that is the same in every project, and so can be rendered to a file."""
    candidates = [fact for kind in ("directive", "vital") for fact in store.latest(None, namespace, kind, QUOTAS[kind])]
    return fitting(candidates, size or SIZE, _PINNED_TOKENS)


def choose(store: Store, project: Project, shown: set[str], view: tuple[str, int | None] | None = None) -> Blend:
    """In the order of the kinds. `shown` has the keys of what the session gets anyway.

    A submodule also gets the standing facts of the repositories that hold it, after its own.
    """
    namespace, size = view or store.view()
    size, superprojects = size or SIZE, project.superproject_ids()
    first = pinned(store, namespace, size)
    seen = shown | {key(fact["text"]) for fact in first}
    within: list[Fact] = []
    overflow: list[Fact] = []
    directives: set[str] = set()
    for kind, quota in QUOTAS.items():
        # Twice the size, since some may be repeats or too long.
        own, common = (store.latest(scope, namespace, kind, 2 * size) for scope in (project.id, None))
        for parent in superprojects if kind in STANDING else ():
            own += store.latest(parent, namespace, kind, 2 * size)
        taken = sum(fact["kind"] == kind for fact in first)
        if kind == "directive":
            directives = {key(fact["text"]) for fact in own + common}
            taken = min(taken, max(quota - len(own), 0))  # Global directives don't use up the project's quota.
        fresh = []
        for fact in own + common:
            if (fact_key := key(fact["text"])) not in seen:
                seen.add(fact_key)
                fresh.append(fact)
        within += fresh[: quota - taken]
        overflow += fresh[quota - taken :]
    ordered = within + overflow
    # A directive that has a slot gets its tokens before any other fact does.
    slotted = [fact for fact in ordered[: max(size - len(first), 0)] if fact["kind"] == "directive"]
    tokens = MAX_TOKENS * max(size, SIZE) // SIZE - FRAME_TOKENS - len(namespace.encode())
    chosen = fitting([*first, *slotted, *ordered], size, tokens)
    chosen.sort(key=lambda fact: (list(QUOTAS).index(fact["kind"]), fact["project"] is None))
    given = len(directives & (shown | {key(fact["text"]) for fact in chosen}))
    projects = [project.id, *superprojects]
    left_out = store.count_directives(projects, namespace) - given if given < len(directives) else 0
    return Blend(chosen, first, left_out, tokens, namespace)


def fitting(candidates: Iterable[Fact], size: int, tokens: int) -> list[Fact]:
    """One that is too long is passed over, and never cut."""
    chosen: dict[str, Fact] = {}
    for fact in candidates:
        if len(chosen) < size and fact["id"] not in chosen and cost(fact) <= tokens:
            chosen[fact["id"]] = fact
            tokens -= cost(fact)
    return list(chosen.values())
