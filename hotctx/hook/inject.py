"""What the hooks add to a session from the store: the blend at its start, and recall at each prompt."""

from __future__ import annotations

from hotctx.core.facts import blend, in_context, render
from hotctx.core.facts.fact import DEFAULT_NAMESPACE, key
from hotctx.core.facts.store import Store, visible
from hotctx.core.util import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.hosts.base import Route
    from hotctx.core.model import Snapshot
    from hotctx.core.state.journal import Journal

RECALL_SIZE = 5
RECALL_TOKENS = 200
_CANDIDATES = 25  # The best may all be known to the session, or too long.
_WAIT_SECONDS = 0.3  # A writer never holds up a reader, but for the moment in which it closes the file.


def at_start(journal: Journal, route: Route, source: str, snapshot: Snapshot | None) -> tuple[str, str]:
    """The texts for the model and for the user."""
    shown = in_context.keys_in(snapshot)
    chosen = blend.Blend([], [], 0)
    if route != "off":
        with Store(wait=_WAIT_SECONDS) as store:
            chosen = blend.choose(store, journal.project.id, *store.view(), shown)
    # Only a resumed session still has what it was given before.
    earlier = in_context.read(journal) if source == "resume" else set()
    try:
        in_context.write(journal, earlier | shown | in_context.keys_of(chosen.facts))
    except OSError as error:
        log.error("blend", error)
    rest = chosen.facts
    if route == "file" and chosen.pinned:
        from hotctx.core.facts import claude_md

        if claude_md.read().endswith(render.fenced(chosen.pinned)):  # Else the file is out of date, or was deleted.
            rest = [fact for fact in rest if fact not in chosen.pinned]
    return render.for_model(rest), render.left_out(chosen.directives_left_out)


def recall(journal: Journal, prompt: str) -> str:
    from hotctx.core.facts import search

    with Store(wait=_WAIT_SECONDS) as store:
        where, parameters = visible(journal.project.id, DEFAULT_NAMESPACE)
        found = store.numbered(search.relevant(store.connection, prompt, where, parameters, _CANDIDATES))
    if not found:
        return ""
    from hotctx.core.facts import recall_log

    known = in_context.read(journal)
    fresh = {fact_key: fact for fact in found if (fact_key := key(fact["text"])) not in known}
    chosen = blend.fitting(fresh.values(), RECALL_SIZE, RECALL_TOKENS - render.RECALL_HEADING_TOKENS)
    in_context.add(journal, in_context.keys_of(chosen))
    recall_log.note(chosen)
    return render.recalled(chosen)
