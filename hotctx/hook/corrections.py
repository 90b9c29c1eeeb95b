"""Telling a running conversation what has been remembered or forgotten since it got its facts, wherever that was."""

from hotctx.facts import blend, in_context, render
from hotctx.facts.fact import key
from hotctx.facts.store import Store, visible
from hotctx.model import Fact
from hotctx.store.journal import Journal

_WAIT_SECONDS = 0.3
_NEWS_TOKENS = 300  # What doesn't fit comes with the next prompt.
_STORED = "hotctx: The user has just stored this, which outranks what you were told before:\n"
_FORGOTTEN = "hotctx: The user has withdrawn some of the stored instructions and facts that you were given. Disregard "


def take(journal: Journal, *, with_news: bool) -> str:
    given = in_context.read(journal)
    with Store(wait=_WAIT_SECONDS) as store:
        had = {id: store.get(id) for id in given.values() if id}
        latest = _stated_meanwhile(store, journal) if with_news else []
    standing = [fact for fact in had.values() if fact and fact["status"] == "active"]
    ended = [fact for fact in had.values() if fact and fact["status"] != "active"]
    new = blend.fitting((fact for fact in latest if key(fact["text"]) not in given), blend.SIZE, _NEWS_TOKENS)
    in_context.drop(journal, had.keys() - {fact["id"] for fact in standing})
    in_context.add(journal, facts=new)
    told = render.ended(ended)
    if None in had.values():  # What was forgotten can't be quoted.
        told = _FORGOTTEN + (f"all but these:\n{render.bullets(standing)}" if standing else "them all.\n")
    return (told + (_STORED + render.bullets(new) if new else "")).rstrip("\n")


def _stated_meanwhile(store: Store, journal: Journal) -> list[Fact]:
    began = next((event["at"] for event, _ in journal.read()), 0)
    where, parameters = visible(journal.project)
    latest = (
        f"source IN ('remember', 'prompt') AND updated >= ? AND NOT from_teammate AND {where} ORDER BY updated DESC"
    )
    return list(store.select(f"{latest} LIMIT {blend.SIZE}", [began, *parameters]))
