"""What a model is shown of a session: its last note, and what has been said since."""

from collections.abc import Iterator, Mapping, Sequence

from hotctx import extract
from hotctx.distill import answer
from hotctx.events import Event
from hotctx.model import Work
from hotctx.text import prompts
from hotctx.text.strings import shorten

MAX_CHARS = 16_000
# A client would run a prompt that began with a slash as a command.
_OPENING = "Digest of a coding session, oldest first."
_ENTRY_LIMITS = (2100, 1200, 700, 400, 200)
_SPEAKERS = {"prompt": "User", "feedback": "User", "commit": "Commit", "reply": "Agent", "remark": "Agent, in mid-turn"}


def digest(
    events: Sequence[Event], open_tasks: Mapping[str, str] | None = None, handed: Work | None = None
) -> str | None:
    """At most MAX_CHARS, or None if nothing is new since the last note.

    `handed` is what other sessions have made of the task. The last exchange stays whole; earlier entries lose their
    middles, and then the oldest go.
    """
    stretch = extract.split(events)[-1].events
    if any(event["kind"] == "task" and "source" in event for event in stretch):
        events = stretch  # After a return, what came before is another task's.
    start = max((index + 1 for index, event in enumerate(events) if event["kind"] == "distilled"), default=0)
    entries = list(_entries(events[start:]))
    if not entries:
        return None
    head = [_OPENING]
    if start:
        head.append(f"Earlier note, on this session so far: {answer.as_answer(events[start - 1]['work'])}")
    elif handed:
        head.append(f"Earlier note, on the session before: {answer.as_answer(handed)}")
    if open_tasks:
        head.append("\n".join(["Open tasks, by id:", *(f"{task}: {name}" for task, name in open_tasks.items())]))
    room = MAX_CHARS - _size(head)
    for limit in _ENTRY_LIMITS:
        kept = [*(_ends(entry, limit) for entry in entries[:-2]), *entries[-2:]]
        if _size(kept) <= room:
            break
    while _size(kept) > room:
        del kept[1]  # The first request often names the subject.
    return "\n\n".join([*head, *kept])


def _entries(events: Sequence[Event]) -> Iterator[str]:
    said = list(_said(events))
    shown = [event for event in said if event["kind"] != "remark"]
    for index, event in enumerate(shown):
        is_superseded = [each["kind"] for each in shown[index : index + 2]] == ["reply", "reply"]
        # A client can hand an approved plan to a fresh context as its first prompt.
        is_repeated = event["kind"] == "plan" and index and event["text"][:100] in shown[index - 1]["text"]
        if not (is_superseded or is_repeated):
            yield _entry(event)
    # A turn that was cut off has no reply to tell how far it got.
    last = next((event for event in reversed(said) if event["kind"] in ("prompt", "remark", "reply")), None)
    if last and last["kind"] == "remark":
        yield _entry(last)


def _said(events: Sequence[Event]) -> Iterator[Event]:
    is_aside = False
    for event in events:
        if event["kind"] == "prompt":
            is_aside = prompts.asks_for_snapshot(event.get("text", ""))  # Reading the note out is no work.
        if not is_aside and event.get("text") and event["kind"] in (*_SPEAKERS, "answer", "plan"):
            yield event


def _entry(event: Event) -> str:
    kind, text = event["kind"], event["text"]
    if kind == "answer":
        return f"Agent asked: {event['question']}\nUser answered: {text}"
    if kind == "plan":
        return f"Plan, {event.get('status', 'proposed')}: {text}"
    return f"{_SPEAKERS[kind]}: {text}"


def _ends(entry: str, limit: int) -> str:
    if len(entry) <= limit:
        return entry
    return f"{shorten(entry, limit // 2)} {entry[-limit // 2 :].split(' ', 1)[-1]}"


def _size(entries: list[str]) -> int:
    return sum(len(entry) + 2 for entry in entries)
