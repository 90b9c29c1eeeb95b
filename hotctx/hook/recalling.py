"""The stored facts that bear on a prompt."""

from hotctx.facts import blend, dating, in_context, recall_log, render, search
from hotctx.facts.fact import cost, key
from hotctx.facts.store import READER_WAIT_SECONDS, Store, visible
from hotctx.store.journal import Journal

RECALL_SIZE = 5
_CANDIDATES = 25  # The best may all be known to the session, or too long.


def at_prompt(journal: Journal, prompt: str, tokens: int) -> tuple[str, int]:
    """The text, and the tokens that it has at most."""
    with Store(wait=READER_WAIT_SECONDS) as store:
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
