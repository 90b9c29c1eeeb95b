"""What the events of a piece of work show, with no guess: its last check, its plan, its commits.

Each function takes the events in the order of time. They may be those of several sessions.
"""

import re
from collections.abc import Sequence

from hotctx.events import Event
from hotctx.model import Check, Step
from hotctx.text.strings import one_line, shorten

_MAX_STEPS = 30
_MAX_STEP = 120
_NUMBER = r"(?:(?:Step|Phase|Task|Part) )?\d{1,2}[a-z]?(?:[.):]| [-–—])"
_NAMED = r"(?m)^#{2,4} \**(?:Step|Phase|Task) \d{1,2}\W+()(.+)"
_HEADING = rf"(?m)^#{{2,4}} \**{_NUMBER}\** +(?:\[([ xX])\] )?(.+)"
_ITEM = rf"(?m)^(?:\**{_NUMBER}\**|[-*+](?= \[[ xX]\])) +(?:\[([ xX])\] +)?(.+)"
# A plan's other lists are of causes, options or how to try the result.
_OF_STEPS = r"(?i)(?:proposed |implementation )?(?:steps|plan|tasks|changes|implementation|approach|to.?do)\b"


def last_check(events: Sequence[Event]) -> Check | None:
    last = next((index for index in reversed(range(len(events))) if events[index]["kind"] == "check"), None)
    if last is None:
        return None
    check, status = events[last], events[last].get("status")
    # What is deleted without ever having been read or written is mostly a build's output.
    known = {event["path"] for event in events[:last] if event["kind"] == "file" and event["action"] != "deleted"}
    return {
        "command": check["text"],
        "result": "passed" if status == "passed" else "failed" if status == "failed" else None,
        "summary": check.get("summary") or None,
        "edited_since": any(
            event["action"] in ("created", "modified") or (event["action"] == "deleted" and event["path"] in known)
            for event in events[last:]
            if event["kind"] == "file"
        ),
    }


def steps(events: Sequence[Event]) -> list[Step]:
    """Those of the to-do list, or of an approved plan that came after it."""
    plan = ""
    todos: dict[str, Step] = {}
    for event in events:
        if event["kind"] == "plan" and event.get("status") == "approved":
            plan, todos = event["text"], {}
        elif event["kind"] == "todo":
            _apply(event, todos)
    return list(todos.values())[-_MAX_STEPS:] or _plan_steps(plan)


def has_open_steps(events: Sequence[Event]) -> bool:
    return any(step["done"] is False for step in steps(events))


def commits(events: Sequence[Event]) -> list[Event]:
    """Without those that were amended."""
    made: list[Event] = []
    for event in events:
        if event["kind"] == "commit":
            if event.get("source") == "amend" and made:
                made.pop()
            made.append(event)
    return made


def pull_request(events: Sequence[Event]) -> str | None:
    return next((event["text"] for event in reversed(events) if event["kind"] == "pull_request"), None)


def _apply(todo: Event, todos: dict[str, Step]) -> None:
    key, source = todo.get("id") or todo["text"], todo.get("source")
    if source == "list" or (source == "new" and key in todos):  # Each session numbers its items from 1.
        todos.clear()
    if todo["status"] in ("deleted", "cancelled"):
        todos.pop(key, None)
    elif text := todo["text"] or (todos[key]["text"] if key in todos else ""):
        todos[key] = {"text": text, "done": todo["status"] == "completed"}


def _plan_steps(plan: str) -> list[Step]:
    """Nobody goes back to tick a plan, so an empty box tells nothing."""
    top, *sections = re.split(r"(?m)^## +", plan)
    parts = [*(section for section in sections if re.match(_OF_STEPS, section)), top]
    lists = [re.findall(_NAMED, plan), *(re.findall(form, part) for part in parts for form in (_HEADING, _ITEM))]
    found = next((items for items in lists if len(items) > 1), [])
    return [
        {"text": shorten(one_line(text.replace("**", "")), _MAX_STEP), "done": True if tick.strip() else None}
        for tick, text in found[:_MAX_STEPS]
    ]
