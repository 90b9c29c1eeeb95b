"""The files that an `apply_patch` call changed. More than one agent has that tool."""

from __future__ import annotations

from hotctx.events import Event

MAX_FILES = 100


def patch_events(patch: str) -> list[Event]:
    """A file's own lines start with a sign or a space, so none of them passes for a header."""
    events: list[Event] = []
    for section in patch.split("\n*** ", 3 * MAX_FILES)[1:]:
        header, _, path = section.partition("\n")[0].strip().partition(": ")
        match header:
            case "Add File":
                events.append({"kind": "file", "path": path, "action": "created"})
            case "Update File":
                events.append({"kind": "file", "path": path, "action": "modified"})
            case "Delete File":
                events.append({"kind": "file", "path": path, "action": "deleted"})
            case "Move to" if events:
                events[-1]["action"] = "deleted"
                events.append({"kind": "file", "path": path, "action": "modified"})
    return events[:MAX_FILES]
