"""What the hooks add to a session from the store: the blend at its start, and recall at each prompt.

Most prompts recall nothing, so what only an answer needs is imported late.
"""

from __future__ import annotations

from hotctx.agents.base import Route
from hotctx.facts.blend import Blend
from hotctx.facts.fact import DEFAULT_NAMESPACE, STANDING, cost, key
from hotctx.facts.store import Store, visible
from hotctx.model import Fact, Snapshot
from hotctx.store.journal import Journal
from hotctx.system import log

RECALL_SIZE = 5
_CANDIDATES = 25  # The best may all be known to the session, or too long.
_WAIT_SECONDS = 0.3  # A writer never holds up a reader, but for the moment in which it closes the file.


def at_start(journal: Journal, route: Route, snapshot: Snapshot | None, *, goes_on: bool) -> tuple[str, str]:
    """The texts for the model and for the user. A conversation that `goes_on` gets only what it lacks."""
    from hotctx.facts import in_context, render

    shown = in_context.keys_in(snapshot)
    chosen = _blend(journal, route, shown)
    earlier = in_context.read(journal) if goes_on else set()
    keys = {fact["id"]: key(fact["text"]) for fact in chosen.facts}
    listed = chosen.shown()
    try:
        in_context.write(journal, earlier | shown | {keys[fact["id"]] for fact in listed})
    except OSError as error:
        log.error("facts", error)
    fresh = [fact for fact in listed if keys[fact["id"]] not in earlier]
    return render.for_model(_not_in_file(fresh, chosen, route)), render.left_out(chosen.directives_left_out)


def for_subagent(journal: Journal, route: Route) -> str:
    """The rules alone: whoever starts a subagent tells it what it needs of the work."""
    from hotctx.facts import render

    chosen = _blend(journal, route, set())
    return render.for_model(_not_in_file([fact for fact in chosen.facts if fact["kind"] in STANDING], chosen, route))


def _blend(journal: Journal, route: Route, shown: set[str]) -> Blend:
    from hotctx.facts import blend

    if route == "off":
        return blend.Blend([], [], 0)
    with Store(wait=_WAIT_SECONDS) as store:
        return blend.choose(store, journal.project.id, *store.view(), shown, journal.project.superproject_ids())


def _not_in_file(facts: list[Fact], chosen: Blend, route: Route) -> list[Fact]:
    if route == "file" and chosen.pinned:
        from hotctx.facts import claude_md, render

        if claude_md.read().endswith(render.fenced(chosen.pinned)):  # Else the file is out of date, or was deleted.
            return [fact for fact in facts if fact not in chosen.pinned]
    return facts


def recall(journal: Journal, prompt: str, tokens: int) -> tuple[str, int]:
    """The text, and the tokens that it has at most."""
    from hotctx.facts import search

    with Store(wait=_WAIT_SECONDS) as store:
        where, parameters = visible(journal.project.id, DEFAULT_NAMESPACE, journal.project.superproject_ids())
        found = store.numbered(search.relevant(store.connection, prompt, where, parameters, _CANDIDATES))
    if not found:
        return "", 0
    from hotctx.facts import blend, dating, in_context, recall_log, render

    known = in_context.read(journal)
    keys = {fact["id"]: key(fact["text"]) for fact in found}
    fresh = {keys[fact["id"]]: fact for fact in dating.dated(found) if keys[fact["id"]] not in known}
    chosen = blend.fitting(fresh.values(), RECALL_SIZE, tokens - render.RECALL_HEADING_TOKENS)
    in_context.add(journal, {keys[fact["id"]] for fact in chosen})
    recall_log.note(chosen)
    return render.recalled(chosen), render.RECALL_HEADING_TOKENS + sum(map(cost, chosen)) if chosen else 0
