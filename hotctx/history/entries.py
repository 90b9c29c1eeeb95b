"""What the index holds of events and of notes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hotctx.capture.prose import GAP
from hotctx.events import Event
from hotctx.model import Snapshot
from hotctx.store import forgotten
from hotctx.text import sentences
from hotctx.text.strings import one_line

PASSAGE_BYTES = 220
SPEAKERS = {
    **dict.fromkeys(("prompt", "feedback", "answer", "set"), "user"),
    **dict.fromkeys(("reply", "remark", "marker", "plan", "summary", "title", "commit", "file"), "agent"),
}


class Entry(NamedTuple):
    at: float
    kind: str
    speaker: str
    branch: str | None
    text: str  # One passage on each line.


def of_events(events: Iterable[Event], branch: str | None, files: set[str]) -> Iterator[Entry]:
    """`branch` stands until an event names another. `files` are those that the session's entries name already."""
    for event in events:
        kind, branch = event["kind"], event.get("branch", branch) or None
        if kind not in SPEAKERS or event.get("status") == "rejected" or event.get("field") == "unblock":
            continue
        text = event.get("text", "")
        if kind == "file":
            if event["action"] == "reviewed" or event["path"] in files:
                continue
            files.add(text := event["path"])
        elif kind == "answer":
            text = f"{event.get('question') or event.get('topic', '')} → {text}"
        elif "field" in event:
            text = f"{event['field'].title()}: {text}"
        if passages := _passages(text):
            yield Entry(event["at"], kind, event.get("by") or SPEAKERS[kind], branch, passages)


def name_of(snapshot: Snapshot) -> str | None:
    """Its task's, unless that was forgotten."""
    name = snapshot["work"]["active_task"]["description"]
    return None if name == forgotten.TASK else name


def of_note(snapshot: Snapshot) -> list[Entry]:
    """The task's name first."""
    work, origin = snapshot["work"], snapshot["origin"]
    lines = [
        ("Task", name_of(snapshot)),
        ("Left off", work.get("left_off")),
        *(("Decision", text) for text in work["recent_decisions"]),
        *(("Blocker", text) for text in work["blockers"]),
        ("Next", work["next"]),
    ]
    return [
        Entry(origin["at"], "note", "note", origin["branch"], _passages(f"{label}: {text}"))
        for label, text in lines
        if text
    ]


def _passages(text: str) -> str:
    """Sentences, and pieces of those that are too long for an excerpt."""
    passages = []
    for sentence in filter(None, map(one_line, sentences.split(text.replace(GAP, "\n…\n")))):
        while len(data := sentence.encode()) > PASSAGE_BYTES:
            start = data[:PASSAGE_BYTES].decode(errors="ignore")
            space = start.rfind(" ", len(start) // 2)
            passages.append(start[:space] if space > 0 else start.rstrip())
            sentence = sentence[len(passages[-1]) :].lstrip()
        passages.append(sentence)
    return "\n".join(passages)
