"""A scheduled job's prompt reaches the hook as if it were typed. The turn before it has said what is scheduled."""

from hotctx.agents.base import Call
from hotctx.store import side
from hotctx.store.journal import Journal
from hotctx.store.side import Side
from hotctx.system import fsutil

_TELLING = 200  # Characters. A long prompt may be listed by its start alone.


def mind(call: Call, journal: Journal, state: Side) -> None:
    """Such a prompt is recorded as any that a machine wrote: without its text."""
    known = state.get("scheduled", [])
    if call.moment == "stop" and (listed := list(map(_key, call.scheduled))) != known:
        with side.changing(journal) as changed:
            changed["scheduled"] = listed
    elif call.moment == "prompt" and known and _key(call.events[0]["text"]) in known:
        call.events[0]["text"] = ""


def _key(prompt: str) -> str:
    return fsutil.digest(prompt.strip()[:_TELLING].encode(errors="replace"))
