"""The statements that a conversation has in its context already: each one's key, and its id if it is a stored fact."""

from collections.abc import Collection, Iterable

from hotctx.facts.fact import key
from hotctx.model import Fact, Snapshot
from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout

VERSION = 2


def read(journal: Journal) -> dict[str, str]:
    try:
        stored = fsutil.read_json(_path(journal), VERSION) or {}
    except fsutil.DamagedFileError:
        return {}
    return {each: stored.get("ids", {}).get(each, "") for each in stored.get("keys", ())}


def write(journal: Journal, given: dict[str, str]) -> None:
    if given:
        fsutil.write_json(_path(journal), {"version": VERSION, "keys": list(given), "ids": given}, durable=False)
    else:
        fsutil.remove(_path(journal))


def add(journal: Journal, keys: Iterable[str] = (), facts: Iterable[Fact] = ()) -> None:
    if new := {**dict.fromkeys(keys, ""), **{key(fact["text"]): fact["id"] for fact in facts}}:
        given = read(journal)
        write(journal, given | {each: id or given.get(each, "") for each, id in new.items()})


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


def _path(journal: Journal) -> str:
    return journal.project.session_path(journal.key, layout.IN_CONTEXT)
