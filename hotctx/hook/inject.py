"""The blend of facts that a session or a subagent gets at its start."""

from hotctx.agents.base import Route
from hotctx.facts import blend, claude_md, in_context, render
from hotctx.facts.blend import Blend
from hotctx.facts.fact import STANDING, key
from hotctx.facts.store import READER_WAIT_SECONDS, Store
from hotctx.model import Fact, Snapshot
from hotctx.store.journal import Journal
from hotctx.system import log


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


def _blend(journal: Journal, route: Route, shown: set[str]) -> Blend:
    if route == "off":
        return Blend([], [])
    with Store(wait=READER_WAIT_SECONDS) as store:
        return blend.choose(store, journal.project, shown)


def _not_in_file(facts: list[Fact], chosen: Blend, route: Route) -> list[Fact]:
    """The file may be empty, out of date or gone."""
    is_imported = route == "file" and claude_md.read().endswith(render.fenced(chosen.pinned))
    return [fact for fact in facts if not (is_imported and fact in chosen.pinned)]
