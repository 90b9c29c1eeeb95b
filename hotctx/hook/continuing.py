"""What a conversation that is resumed or forked still has of the facts that it was given."""

import os
from contextlib import suppress

from hotctx.agents.base import Call
from hotctx.facts import in_context
from hotctx.store.journal import Journal

_LAG_SECONDS = 3  # Between a reply and the hook that records it.


def take_stock(journal: Journal, call: Call) -> None:
    if not call.keeps_context:
        in_context.write(journal, {})
    elif call.events[0].get("source") == "fork":
        given = [set(in_context.read(each).items()) for each in _last_answered_at(journal, call.last_reply_at)]
        in_context.write(journal, dict(set.intersection(*given)) if given else {})


def _last_answered_at(fork: Journal, at: float) -> list[Journal]:
    """A fork isn't told its parent, only when that last replied. Mostly that is one session."""
    found = []
    for journal in Journal.all(fork.project) if at else ():
        with suppress(FileNotFoundError):
            if journal.key != fork.key and os.path.getmtime(journal.path) > at - _LAG_SECONDS:
                replies = [event["at"] for event in journal.last_events() if event["kind"] == "reply"]
                found += [journal] if replies and abs(replies[-1] - at) < _LAG_SECONDS else []
    return found
