"""Having a model read a session's digest, for those who have turned that on."""

import os
from collections.abc import Sequence

from hotctx.core import capture, layout
from hotctx.core.errors import HotctxError
from hotctx.core.events import Event
from hotctx.core.state.forgotten import Forgotten
from hotctx.core.state.journal import Journal
from hotctx.core.util import fsutil
from hotctx.persist.checkpoint import Checkpoint
from hotctx.persist.distill import claude, digest


def closed_at(events: Sequence[Event]) -> float | None:
    """When the session ended or was compacted, if it has done nothing since."""
    last = next((event for event in reversed(events) if event["kind"] in ("prompt", "reply", "compact", "end")), None)
    return last["at"] if last and last["kind"] in ("compact", "end") else None


def is_first_attempt(journal: Journal, closed: float) -> bool:
    """Two runs can see one ending, and a call that failed isn't to be paid for twice."""
    path, attempt = journal.project.path(layout.DISTILL_ATTEMPT), f"{journal.key} {closed}".encode()
    is_first = fsutil.read_bytes(path) != attempt
    fsutil.write_atomic(path, attempt, durable=False)
    return is_first


def ask(events: Sequence[Event], model: str, forgotten: Forgotten) -> Event | None:
    """The `distilled` event, or None if the digest has been answered already. This can take minutes: hold no lock."""
    text = digest.digest(events)
    fingerprint = fsutil.digest(text)
    if text == digest.digest([]) or any(e["kind"] == "distilled" and e.get("id") == fingerprint for e in events):
        return None

    def clean(statement: str) -> str:
        return "" if forgotten.covers(statement[: 2 * capture.MAX_LINE]) else capture.line(statement)

    try:
        work = digest.answered_work(claude.ask(digest.INSTRUCTIONS, text, model), clean)
    except (HotctxError, OSError) as error:
        raise HotctxError(f"not distilled, so the snapshot is from the rules alone: {error}") from None
    # Dated with what it sums up, so that whatever happened during the call comes after it.
    return {"kind": "distilled", "at": events[-1]["at"], "id": fingerprint, "work": work}


def digest_of(journal: Journal) -> str | None:
    return digest.digest(Checkpoint.load(journal).events) if os.path.exists(journal.path) else None
