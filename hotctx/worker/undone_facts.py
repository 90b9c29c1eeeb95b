"""Taking back what a blocked prompt or a rewound turn did to the facts."""

from hotctx.events import Event
from hotctx.facts import changes, claude_md, in_context
from hotctx.facts.store import Store
from hotctx.store.journal import Journal

_WAIT_SECONDS = 2.0


def take_back(journal: Journal, undone: list[Event]) -> None:
    """What was known earlier, or said again later, stays. What they superseded holds again."""
    if not Store.exists():
        return
    with Store(write=True, wait=_WAIT_SECONDS) as store:
        unstated = changes.take_back(store, {changes.event_id(journal.key, event["at"]) for event in undone})
        if claude_md.is_ours():
            claude_md.refresh(store)
    in_context.drop(journal, unstated)
