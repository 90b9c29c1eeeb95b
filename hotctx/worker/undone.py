"""Taking out what never happened: prompts that another hook blocked or no person sent, and rewound turns."""

import os
from collections.abc import Iterator, Sequence

from hotctx import capture
from hotctx.agents.transcripts.base import Sent
from hotctx.capture.confidences import Confidences
from hotctx.events import Event
from hotctx.notes import unsaving
from hotctx.worker import undone_facts
from hotctx.worker.record import Record

_OF_THE_SESSION = (
    "session",
    "start",
    "inherit",
    "usage",
    "set",
    "closed",
    "reopened",
    "note",
    "pin",
    "compact",
    "end",
)  # No turn's doing.
_WORK = ("reply", "file", "shell")
_SLOWEST_HOOK_SECONDS = 120  # The client notes a block only when the blocking hook has answered.
_LAG_SECONDS = 2
_COMPARED = 60


def is_undone(event: Event, sent: Sequence[Sent], root: str) -> bool:
    """For an event that has the transcript's own time."""
    at = event.get("at", 0)
    return any(each.at <= at < each.until for each in sent) and not _outlasts_turn(event, root)


def take_out(record: Record, sent: Sequence[Sent]) -> None:
    """From the journal and the store. The caller holds the project's lock."""
    if all(each.fate == "kept" for each in sent):
        return
    journal = record.journal
    events = sorted((event for event, _ in journal.read()), key=lambda event: event["at"])
    undone = _undone(events, sent, journal.project.checkout.root)
    if not undone:
        return
    names = set(map(repr, undone))
    # The store first: after a kill in between, the journal still tells what is to go.
    undone_facts.take_back(journal, undone)
    unsaving.unindex(journal)
    journal.rewrite(lambda before: (event for event in before if repr(event) not in names))
    record.reload()


def _undone(events: list[Event], sent: Sequence[Sent], root: str) -> list[Event]:
    prompts = [event for event in events if event["kind"] == "prompt" and event.get("source") != "queued"]
    hooked = _pair(sent, prompts)
    # The client also calls it a block when hotctx has carried out a command, and answered it.
    answered = {event["at"] for event in prompts if event.get("source") == "answered"}
    blocked = {
        *_blocked(events, sent, hooked),
        *(at for each, at in hooked.items() if each.fate == "scheduled"),
    } - answered
    hook_time = {each.at: at for each, at in hooked.items()}
    spans = [
        (hooked.get(each, each.at), hook_time.get(each.until, each.until)) for each in sent if each.fate == "rewound"
    ]
    found = [
        event
        for event in events
        if (event["at"] in blocked and event["kind"] in ("prompt", "marker"))
        or (any(start <= event["at"] < end for start, end in spans) and not _outlasts_turn(event, root))
    ]
    turn = 0.0
    for event in events if blocked else ():
        turn = event["at"] if event["kind"] == "prompt" else turn
        if event["kind"] == "task" and turn in blocked:
            found.append(event)
    # A model's note may have been written from them.
    later = [event for event in events if found and event["kind"] == "distilled" and event["at"] > found[0]["at"]]
    return found + later


def _pair(sent: Sequence[Sent], prompts: list[Event]) -> dict[Sent, float]:
    """When a hook saw each prompt. Of prompts with the same words, those are one that are each other's nearest."""
    alike: dict[str, list[Sent]] = {}
    told = Confidences(prompt for prompt in prompts if "withheld" in prompt)
    for each in sent:
        text = capture.prepare([told.keep({"kind": "prompt", "text": each.text})], os.sep, os.sep)[0]["text"]
        alike.setdefault(_start(text), []).append(each)
    hooked: dict[Sent, float] = {}
    for prompt in prompts:
        at = prompt["at"]
        if prompt["text"] and (rivals := alike.get(_start(prompt["text"]))):
            _, index = min((abs(each.at - at), index) for index, each in enumerate(rivals))
            nearest = rivals[index]
            if abs(nearest.at - at) < abs(nearest.at - hooked.get(nearest, nearest.at + _SLOWEST_HOOK_SECONDS)):
                hooked[nearest] = at
    return hooked


def _blocked(events: list[Event], sent: Sequence[Sent], hooked: dict[Sent, float]) -> Iterator[float]:
    """The times of the blocked prompts. One that the agent answered is another, whatever its words."""
    for each in sent:
        if each.fate != "blocked":
            continue
        at = hooked.get(each)
        if not each.text:  # A hook can keep the prompt out of the notice.
            at = max((e["at"] for e in events if e["kind"] == "prompt" and e["at"] <= each.until), default=None)
            if at in hooked.values() or each.until - (at or 0) > _SLOWEST_HOOK_SECONDS:
                continue
        if at is None or at > each.until + _LAG_SECONDS:
            continue
        after = (event for event in events if event["at"] > at and event["kind"] in ("prompt", *_WORK))
        if at <= each.until and each.text:  # It may have been sent in mid-turn, while the work went on.
            if not any(event["kind"] == "reply" and event["at"] <= each.until for event in after):
                yield at
        elif next((event["kind"] for event in after), "prompt") == "prompt":
            yield at


def _outlasts_turn(event: Event, root: str) -> bool:
    """A rewind may leave the code as it is. An edit stands if the file hasn't been written since."""
    if event["kind"] != "file" or event["action"] == "reviewed":
        return event["kind"] in _OF_THE_SESSION
    try:
        return abs(os.path.getmtime(os.path.join(root, event["path"])) - event["at"]) < _LAG_SECONDS
    except (OSError, ValueError):
        return event["action"] == "deleted"


def _start(text: str) -> str:
    return " ".join(text.split())[:_COMPARED]
