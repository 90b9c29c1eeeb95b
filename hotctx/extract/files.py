"""Which files the work is in."""

from collections.abc import Callable, Iterable

from hotctx.events import Event
from hotctx.model import Action, WorkingFile

# Files that were only read fill the list up to this length.
SHORT_LIST = 5
MAX_FILES = 100


def touched(events: Iterable[Event]) -> dict[str, Action]:
    """Each surviving file with the most that was done to it, the most recent last."""
    actions: dict[str, Action] = {}
    for event in events:
        if event["kind"] != "file":
            continue
        path, action = event["path"], event["action"]
        if action == "deleted":
            actions = {other: done for other, done in actions.items() if not f"{other}/".startswith(f"{path}/")}
        elif action != "reviewed" or actions.get(path, action) == action:
            actions[path] = "created" if actions.pop(path, None) == "created" else action
    return actions


def working_files(
    events: Iterable[Event], inherited: list[WorkingFile], is_forgotten: Callable[[str], bool]
) -> list[WorkingFile]:
    earlier: list[Event] = [{"kind": "file", **file} for file in reversed(inherited)]
    files: list[WorkingFile] = [
        {"path": path, "action": action}
        for path, action in reversed(touched([*earlier, *events]).items())
        if not is_forgotten(path)
    ]
    edited = [file for file in files if file["action"] != "reviewed"]
    reviewed = [file for file in files if file["action"] == "reviewed"]
    return edited[:MAX_FILES] + reviewed[: max(SHORT_LIST - len(edited), 0)]
