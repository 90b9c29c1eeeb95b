"""What the hooks add to a session from the store: the blend at its start, and recall at each prompt."""

from hotctx.agents.base import Route
from hotctx.facts import blend, claude_md, dating, in_context, recall_log, render, search
from hotctx.facts.blend import Blend
from hotctx.facts.fact import STANDING, cost, key
from hotctx.facts.store import Store, visible
from hotctx.model import Fact, Snapshot
from hotctx.store.journal import Journal
from hotctx.system import log

RECALL_SIZE = 5
_CANDIDATES = 25  # The best may all be known to the session, or too long.
_WAIT_SECONDS = 0.3  # A writer never holds up a reader, but for the moment in which it closes the file.


def at_start(journal: Journal, route: Route, snapshot: Snapshot | None, *, goes_on: bool) -> tuple[str, str]:
    """The texts for the model and for the user. A conversation that `goes_on` gets only what it lacks."""
    shown = in_context.keys_in(snapshot)
    chosen = _blend(journal, route, shown)
    earlier = in_context.read(journal) if goes_on else {}
    keys = {fact["id"]: key(fact["text"]) for fact in chosen.facts}
    listed = chosen.shown()
    try:
        given = {keys[fact["id"]]: fact["id"] for fact in listed}
        in_context.write(journal, dict.fromkeys(shown, "") | earlier | given)
    except OSError as error:
        log.error("facts", error)
    fresh = [fact for fact in listed if keys[fact["id"]] not in earlier]
    return render.for_model(_not_in_file(fresh, chosen, route)), render.left_out(chosen.directives_left_out)


def for_subagent(journal: Journal, route: Route) -> str:
    """The rules alone: whoever starts a subagent tells it what it needs of the work."""
    chosen = _blend(journal, route, set())
    return render.for_model(_not_in_file([fact for fact in chosen.facts if fact["kind"] in STANDING], chosen, route))


def recall(journal: Journal, prompt: str, tokens: int) -> tuple[str, int]:
    """The text, and the tokens that it has at most."""
    with Store(wait=_WAIT_SECONDS) as store:
        found = store.numbered(search.relevant(store.connection, prompt, *visible(journal.project), _CANDIDATES))
    if not found:
        return "", 0
    known = in_context.read(journal)
    stored = {fact["id"]: fact for fact in found}
    fresh = {key(fact["text"]): shown for fact, shown in zip(found, dating.dated(found), strict=True)}
    unknown = (fact for each, fact in fresh.items() if each not in known)
    chosen = blend.fitting(unknown, RECALL_SIZE, tokens - render.RECALL_HEADING_TOKENS)
    in_context.add(journal, facts=[stored[fact["id"]] for fact in chosen])
    recall_log.note(chosen)
    return render.recalled(chosen), render.RECALL_HEADING_TOKENS + sum(map(cost, chosen)) if chosen else 0


def _blend(journal: Journal, route: Route, shown: set[str]) -> Blend:
    if route == "off":
        return Blend([], [])
    with Store(wait=_WAIT_SECONDS) as store:
        return blend.choose(store, journal.project, shown)


def _not_in_file(facts: list[Fact], chosen: Blend, route: Route) -> list[Fact]:
    """The file may be empty, out of date or gone."""
    is_imported = route == "file" and claude_md.read().endswith(render.fenced(chosen.pinned))
    return [fact for fact in facts if not (is_imported and fact in chosen.pinned)]
