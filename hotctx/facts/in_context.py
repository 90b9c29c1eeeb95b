"""The keys of the facts that a session has in its context already."""

from __future__ import annotations

from collections.abc import Iterable

from hotctx.facts.fact import key
from hotctx.model import Fact, Snapshot
from hotctx.notes.store import VERSION, read_cache
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout


def read(journal: Journal) -> set[str]:
    stored = read_cache(_path(journal), "keys")
    return set(stored["keys"]) if stored else set()


def write(journal: Journal, keys: set[str]) -> None:
    if keys:
        fsutil.write_json(_path(journal), {"version": VERSION, "keys": sorted(keys)}, durable=False)
    else:
        fsutil.remove(_path(journal))


def add(journal: Journal, keys: set[str]) -> None:
    if keys:
        write(journal, read(journal) | keys)


def keys_of(facts: Iterable[Fact]) -> set[str]:
    return {key(fact["text"]) for fact in facts}


def keys_in(snapshot: Snapshot | None) -> set[str]:
    """Of the statements that a snapshot shows, whole or shortened."""
    if snapshot is None:
        return set()
    work, shown = snapshot["work"], snapshot["hot_cache"]
    decisions = work["recent_decisions"][::-1][: len(shown["recent_decisions"])]  # A cut drops from the front.
    return set(map(key, [work["active_task"]["description"], *decisions, *shown["blockers"], work["next"] or ""]))


def _path(journal: Journal) -> str:
    return journal.project.session_path(journal.key, layout.IN_CONTEXT)
