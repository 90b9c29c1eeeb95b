"""Which files the work is in."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hotctx.events import Event
from hotctx.model import WorkingFile

# Files that were only read fill the list up to this length.
SHORT_LIST = 5
MAX_FILES = 100


def surviving(events: Sequence[Event]) -> list[tuple[int, Event]]:
    """The file events that count, with their positions. A file that was created stays so, until it is deleted."""
    found: list[tuple[int, Event]] = []
    deleted: set[str] = set()
    for index in reversed(range(len(events))):
        event = events[index]
        if event["kind"] == "file" and not (deleted and _is_below(event["path"], deleted)):
            found.append((index, event))
            if event["action"] == "deleted":
                deleted.add(event["path"])
    counted: list[tuple[int, Event]] = []
    edited: set[str] = set()
    created: set[str] = set()
    for index, event in reversed(found):
        path, action = event["path"], event["action"]
        if action in ("created", "modified"):
            edited.add(path)
            if action == "created":
                created.add(path)
            counted.append((index, {**event, "action": "created"} if path in created else event))
        elif path not in edited:
            counted.append((index, event))
    return counted


def _is_below(path: str, folders: set[str]) -> bool:
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)


def _as_events(files: list[WorkingFile]) -> list[Event]:
    return [{"kind": "file", "path": file["path"], "action": file["action"]} for file in reversed(files)]


def working_files(
    events: Sequence[Event], inherited: list[WorkingFile], is_forgotten: Callable[[str], bool]
) -> list[WorkingFile]:
    touched = _as_events(inherited)
    for event in events:
        touched += _as_events(event["work"]["working_files"]) if event["kind"] == "note" else [event]
    latest: dict[str, WorkingFile] = {}
    for _, event in reversed(surviving(touched)):
        if (action := event["action"]) != "deleted":
            latest.setdefault(event["path"], {"path": event["path"], "action": action})
    files = [file for path, file in latest.items() if not is_forgotten(path)]
    edited = [file for file in files if file["action"] != "reviewed"]
    reviewed = [file for file in files if file["action"] == "reviewed"]
    return edited[:MAX_FILES] + reviewed[: max(SHORT_LIST - len(edited), 0)]
