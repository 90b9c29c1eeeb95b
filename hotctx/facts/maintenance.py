"""What hooks leave undone: counting tokens and recalls."""

from collections.abc import Iterator
from contextlib import contextmanager

from hotctx import tokens
from hotctx.facts import claude_md, recall_log
from hotctx.facts.store import Store
from hotctx.store.sqlite import WAIT_SECONDS


@contextmanager
def writing(wait: float = WAIT_SECONDS) -> Iterator[Store]:
    """The store, up to date, in one transaction."""
    with Store(write=True, wait=wait) as store:
        recall_log.add_up(store)
        uncounted = list(store.select("tokens IS NULL"))
        for fact in uncounted:
            tokens.count_fact(fact)
            store.update(fact, tokens=fact["tokens"])
        if any(fact["project"] is None for fact in uncounted):
            claude_md.refresh(store)
        yield store


def run_if_due(wait: float = WAIT_SECONDS) -> None:
    """Takes the writer's lock only if there is something to do."""
    if not Store.exists():
        return
    with Store(wait=wait) as store:
        uncounted = list(store.select("tokens IS NULL LIMIT 1"))
    if uncounted or recall_log.are_waiting():
        with writing(wait):
            pass
