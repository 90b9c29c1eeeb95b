"""Taking back the facts that a blocked prompt or a rewound turn has stored."""

import math
from collections.abc import Iterator

from hotctx.events import Event
from hotctx.extract import Replay
from hotctx.facts import claude_md
from hotctx.facts.fact import key
from hotctx.facts.store import IN_SCOPE, Store
from hotctx.model import Fact
from hotctx.store.journal import Journal
from hotctx.text import directives, terms

_WAIT_SECONDS = 2.0
_HOOK_SECONDS = 7  # A hook has given up by then.


def take_back(journal: Journal, before: list[Event], after: list[Event], undone: list[Event]) -> None:
    """What was known earlier, or said again later, stays. What they superseded holds again."""
    if not Store.exists():
        return
    project, since = journal.project.id, undone[0]["at"]
    with Store(write=True, wait=_WAIT_SECONDS) as store:
        touched = list(store.select(f"mentioned >= ? AND NOT from_teammate AND {IN_SCOPE}", [since, project]))
        decisions = _decisions(before) - _decisions(after)
        facts = [fact for fact in touched if fact["source"] == "decision" and key(fact["text"]) in decisions]
        facts += _from_prompts(touched, before, undone)
        for fact in sorted(facts, key=lambda fact: fact["mentioned"], reverse=True):
            _take_back(store, fact, since)
        retired = list(_retired(store, project, undone))
        for fact in retired:
            store.update(fact, status="active")
        if (facts or retired) and claude_md.is_ours():
            claude_md.refresh(store)


def _decisions(events: list[Event]) -> set[str]:
    """The keys of the stated ones, also of those that a later one reversed."""
    replay = Replay(events)
    return set(map(key, [*replay.stated_decisions(lambda _: False), *replay.decisions_taken_back()]))


def _from_prompts(facts: list[Fact], events: list[Event], undone: list[Event]) -> Iterator[Fact]:
    """Those that were last stated while such a prompt's hook ran, and in its words."""
    times = [event["at"] for event in events if event["kind"] == "prompt"]
    for prompt in (event for event in undone if event["kind"] == "prompt"):
        start, words = prompt["at"], set(terms.words(prompt["text"]))
        end = min(start + _HOOK_SECONDS, next((at for at in times if at > start), math.inf))
        for fact in facts:
            is_then = fact["source"] != "decision" and start <= fact["mentioned"] < end
            if is_then and set(terms.words(fact["text"])) - terms.FUNCTION_WORDS <= words:
                yield fact


def _retired(store: Store, project: str, undone: list[Event]) -> Iterator[Fact]:
    """The rules that such a prompt took back."""
    where = f"status = 'superseded' AND superseded_by IS NULL AND NOT shared AND {IN_SCOPE} AND updated BETWEEN ? AND ?"
    for prompt in undone:
        if prompt["kind"] == "prompt" and directives.retraction_in(prompt["text"]):
            yield from store.select(where, [project, prompt["at"], prompt["at"] + _HOOK_SECONDS])


def _take_back(store: Store, fact: Fact, since: float) -> None:
    (now,) = store.select("id = ?", [fact["id"]])  # Taking back a later one may have revived it.
    replaced = list(store.select("superseded_by = ? AND updated >= ?", [fact["id"], since]))
    for old in replaced:
        store.update(old, status=now["status"], superseded_by=now["superseded_by"])
        if old["status"] == "active":
            unsent = "fact = ? AND change = 'supersede'"  # The team must not lose it.
            store.connection.execute(f"UPDATE links SET change = 'state' WHERE {unsent}", [old["id"]])
    if fact["created"] >= since:
        store.withdraw(fact, "forget")
        store.delete("id = ?", [fact["id"]])
    elif replaced and replaced[0]["status"] == "active":  # It had been superseded, and was brought back.
        store.supersede(fact, replaced[0])
