"""The events of a stretch that still matter, bounded however long it is.

Every rule here keeps the first or the latest few of a sort, so condensing in steps gives what condensing at once does.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from hotctx.events import Event
from hotctx.extract import clearing
from hotctx.notes.files import surviving
from hotctx.text.prompts import is_request

RECENT_TURNS = 40
RECENT_REQUESTS = 20
EDITED_FILES = 500
REVIEWED_FILES = 50
_RECENT_EDITS = 100
# How many of the latest to keep, for each field of a kind.
_LATEST = {
    **dict.fromkeys(("inherit", "distilled", "usage", "compact"), 1),
    **dict.fromkeys(("remark", "summary", "plan", "end"), 3),
    **dict.fromkeys(("prompt", "reply", "feedback", "start", "title"), 10),
    **dict.fromkeys(("set", "marker", "answer", "commit", "skill", "engram"), 30),
    **dict.fromkeys(("task", "closed", "reopened", "note", "check"), 10),
    "todo": 60,
    "shell": 200,
}


def condense(events: Sequence[Event]) -> list[Event]:
    """A working set that gives the same `work` as `events`, also when more are added to both."""
    kept = {index: events[index] for index in (*_latest(events), *_conversation(events))}
    kept.update(_files(events))
    return [kept[index] for index in sorted(kept)]


def _latest(events: Sequence[Event]) -> Iterator[int]:
    seen: Counter[tuple[str, str]] = Counter()
    for index in reversed(range(len(events))):
        kind = events[index]["kind"]
        sort = kind, events[index].get("field", "")
        seen[sort] += 1
        if seen[sort] <= _LATEST.get(kind, 0) or index == len(events) - 1:
            yield index
    yield from islice((index for index, event in enumerate(events) if event["kind"] == "session"), 1)


def _conversation(events: Sequence[Event]) -> Iterator[int]:
    """The chosen prompts, each with the reply that it responds to and the first thing that was said back."""
    starts = [index for index, event in enumerate(events) if event["kind"] == "prompt" and event.get("text")]

    def requests(order: Iterator[int], count: int) -> Iterator[int]:
        return islice((index for index in order if is_request(events[index]["text"])), count)

    chosen = {*starts[-RECENT_TURNS:], *requests(reversed(starts), RECENT_REQUESTS), *requests(iter(starts), 1)}
    # Without these, a blocker that was cleared or a decision that was taken back would stand again.
    amending = (index for index in reversed(starts) if _may_amend(events[index]["text"]))
    chosen.update(islice(amending, RECENT_REQUESTS))
    for before, start, after in zip([0, *starts], starts, [*starts[1:], len(events)], strict=False):
        if start in chosen:
            yield start
            yield from islice((index for index in range(start, before, -1) if events[index]["kind"] == "reply"), 1)
            yield from islice((index for index in range(start, after) if events[index]["kind"] == "remark"), 1)


def _may_amend(prompt: str) -> bool:
    return clearing.may_clear(prompt) or " instead" in prompt


def _files(events: Sequence[Event]) -> Iterator[tuple[int, Event]]:
    """Each file's last event, which says whether it was created here. Recent edits tell which turns made any."""
    seen: Counter[str] = Counter()
    paths = set()
    for index, event in reversed(surviving(events)):
        sort: str = event["action"] if event["action"] in ("reviewed", "deleted") else "edited"
        if event["path"] in paths and sort == "edited":
            sort = "edited again"
        elif event["path"] in paths and sort == "reviewed":
            continue
        paths.add(event["path"])
        seen[sort] += 1
        if seen[sort] <= {"edited": EDITED_FILES, "reviewed": REVIEWED_FILES}.get(sort, _RECENT_EDITS):
            yield index, event
