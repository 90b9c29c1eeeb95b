"""What hooks leave undone: counting tokens and recalls, masking old facts, and deleting what has expired."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hotctx import tokens
from hotctx.errors import HotctxError
from hotctx.facts import claude_md, recall_log
from hotctx.facts.fact import MASKING, are_clean
from hotctx.facts.store import Store
from hotctx.store.sqlite import WAIT_SECONDS
from hotctx.text.strings import DAY


@contextmanager
def writing(wait: float = WAIT_SECONDS) -> Iterator[Store]:
    """The store, up to date, in one transaction."""
    with Store(write=True, wait=wait) as store:
        if not are_clean(store):
            _mask_again(store)
        recall_log.add_up(store)
        store.delete_expired()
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
        is_clean = are_clean(store)
        uncounted = list(store.select("tokens IS NULL LIMIT 1"))
        expired = list(store.select("kind = 'session' AND mentioned <= ? LIMIT 1", [time.time() - DAY]))
    if uncounted or expired or not is_clean or recall_log.are_waiting():
        with writing(wait):
            pass


def _mask_again(store: Store) -> None:
    from hotctx.facts import remasking

    if remasking.rewrite(store):
        if claude_md.is_ours():
            claude_md.refresh(store)
        with suppress(HotctxError):  # A reader only puts off the emptying of the log, until it closes the file.
            store.wipe_traces()
        store.begin()
    store.connection.execute(f"PRAGMA application_id = {MASKING}")
