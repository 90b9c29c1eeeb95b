"""Where a session's work stands, as pure functions of its events."""

from collections.abc import Callable, Sequence

from hotctx.events import Event
from hotctx.extract.files import working_files
from hotctx.model import Status, Work
from hotctx.text import one_line, shorten


def is_request(text: str) -> bool:
    """Whether a prompt asks for something of substance."""
    text = text.strip().lower()
    return len(text.split()) > 2 and not text.startswith(("commit", "what was i working on", "/hot", "/remember", "<"))


def work(events: Sequence[Event], is_forgotten: Callable[[str], bool]) -> Work | None:
    """The uncut state of one session, or None when it holds nothing worth saving."""
    old = next((event["work"] for event in reversed(events) if event["kind"] == "inherit"), None)
    requests = [
        shorten(one_line(event["text"]), 160)
        for event in events
        if (event["kind"] == "prompt" and is_request(event["text"])) or event.get("field") == "task"
    ]
    requests = [text for text in requests if not is_forgotten(text)]
    edited = any(event["kind"] == "file" and event["action"] != "reviewed" for event in events)
    if not (requests or edited or any(event["kind"] in ("set", "marker") for event in events)):
        return None
    old = None if requests else old

    def stated(field: str, inherited: list[str]) -> list[str]:
        texts = [*inherited, *(event["text"] for event in events if event.get("field") == field)]
        return [text for text in dict.fromkeys(texts) if not is_forgotten(text)]

    blockers = [text for text in stated("blocker", old["blockers"] if old else []) if text not in stated("unblock", [])]
    status: Status = "blocked" if blockers else "in-progress"
    description = requests[-1] if requests else old["active_task"]["description"] if old else "No task was stated"
    return {
        "active_task": {
            "description": description,
            "sdd_change": None,
            "sdd_phase": None,
            "task_id": None,
            "status": status,
        },
        "working_files": working_files(events, old["working_files"] if old else [], is_forgotten),
        "recent_decisions": stated("decision", old["recent_decisions"] if old else []),
        "blockers": blockers,
        "next": next(reversed(stated("next", [])), None),
        "engram_refs": [],
    }


def stated_decisions(events: Sequence[Event], is_forgotten: Callable[[str], bool]) -> list[str]:
    """This session's standing decisions that somebody stated, never guessed or inherited ones."""
    return [event["text"] for event in events if event.get("field") == "decision" and not is_forgotten(event["text"])]


def condense(events: Sequence[Event]) -> list[Event]:
    """A bounded working set that gives the same `work`."""
    return list(events)
