"""The statements that a conversation has in its context already: each one's key, and its id if it is a stored fact."""

from collections.abc import Collection, Iterable

from hotctx.facts.fact import key
from hotctx.model import Fact, Snapshot
from hotctx.store import side
from hotctx.store.journal import Journal


def read(journal: Journal) -> dict[str, str]:
    return side.read(journal).get("facts", {})


def write(journal: Journal, given: dict[str, str]) -> None:
    if given != read(journal):
        with side.changing(journal) as state:
            state["facts"] = given


def add(journal: Journal, keys: Iterable[str] = (), facts: Iterable[Fact] = ()) -> None:
    if new := {**dict.fromkeys(keys, ""), **{key(fact["text"]): fact["id"] for fact in facts}}:
        with side.changing(journal) as state:
            given = state.setdefault("facts", {})
            given |= {each: id or given.get(each, "") for each, id in new.items()}


def drop(journal: Journal, ids: Collection[str]) -> None:
    if ids:
        write(journal, {each: id for each, id in read(journal).items() if id not in ids})


def keys_in(snapshot: Snapshot | None) -> set[str]:
    """Of the statements that a snapshot shows, whole or shortened."""
    if snapshot is None:
        return set()
    work, shown = snapshot["work"], snapshot["hot_cache"]
    decisions = work["recent_decisions"][::-1][: len(shown["recent_decisions"])]  # A cut drops from the front.
    return set(map(key, [work["active_task"]["description"], *decisions, *shown["blockers"], work["next"] or ""]))
