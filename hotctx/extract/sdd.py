"""Which change of a spec-driven flow a session worked on: Gentleman SDD, OpenSpec, spec-kit or Kiro."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hotctx.events import Event
from hotctx.extract import topics, turns
from hotctx.model import ActiveTask
from hotctx.text import checklist

_COMMAND = re.compile(r"(?:[\w-]+:)??(sdd|opsx|openspec|speckit|kiro)[-:.](?:spec-)?([a-z]+)(?:-change|-specs)?$")
_PHASES = {
    **{phase: phase for phase in ("explore", "propose", "spec", "design", "tasks", "apply", "verify", "archive")},
    "exploration": "explore",
    **dict.fromkeys(("proposal", "new", "ff"), "propose"),
    **dict.fromkeys(("specs", "specify", "clarify", "checklist", "requirements", "bugfix"), "spec"),
    **dict.fromkeys(("plan", "research"), "design"),
    **dict.fromkeys(("analyze", "taskstoissues"), "tasks"),
    **dict.fromkeys(("implement", "impl", "apply-progress"), "apply"),
    **dict.fromkeys(("converge", "verify-report"), "verify"),
    "archive-report": "archive",
    **dict.fromkeys(("continue", "update", "sync"), ""),
}
_FOLDER = re.compile(
    r"((?:.*/)??(?:openspec/changes/(archive/\d{4}-\d\d-\d\d-)?|\.kiro/specs/|specs/(?=\d{3,}-))([^/]+))/(.+\.(?:md|yaml))$"
)
_TOPIC = re.compile(r"sdd/([^/]+)/([\w-]+)$")
_NAME = re.compile(r"[a-z0-9][\w.-]{0,80}")


@dataclass
class Focus:
    """What the events tell. The project's files may tell the rest."""

    change: str | None = None
    phase: str | None = None
    task_id: str | None = None
    folder: str | None = None
    flow: str = ""
    commanded: bool = False  # A command of this turn has named the phase, which then outranks the files written.

    def move_to(self, change: str) -> None:
        if self.change and change != self.change:
            self.task_id = self.folder = None
            self.phase = self.phase if self.commanded else None
        self.change = change

    def reach(self, phase: str | None) -> None:
        if phase and not self.commanded:
            self.phase = phase


def focus(events: Sequence[Event], task: ActiveTask) -> Focus | None:
    """None unless the stretch was work on a change. `task` has what the task's other stretches told."""
    history = turns.split(events)
    topics.mark(history, None)
    return _focus(history, task)


def carried(history: list[turns.Turn], task: ActiveTask) -> ActiveTask:
    found = _focus(history, task) or Focus()
    return {**task, "sdd_change": found.change, "sdd_phase": found.phase, "task_id": found.task_id}


def _focus(history: list[turns.Turn], task: ActiveTask) -> Focus | None:
    found = Focus(task["sdd_change"], task["sdd_phase"], task["task_id"])
    is_current = bool(found.change)
    for turn in history:
        is_current = is_current and not (turn.opens and found.flow)
        found.commanded = False
        name, _, arguments = " ".join(turn.prompt.split()).partition(" ")
        is_current |= name.startswith("/") and _command(found, name[1:], arguments)
        for event in turn.events:
            if event["kind"] == "skill":
                is_current |= _command(found, event["name"], event["text"])
            elif event["kind"] == "engram":
                is_current |= _observation(found, event)
            elif event["kind"] == "file":
                is_current |= _file(found, event, turn)
    return found if is_current else None


def with_tasks(found: Focus, tasks: str) -> Focus:
    """In the light of the change's task list."""
    if found.phase in (None, "tasks") and not found.commanded:
        found.phase = "apply" if checklist.is_begun(tasks) else "tasks"
    found.task_id = checklist.open_task(tasks)
    return found


def _command(found: Focus, name: str, arguments: str) -> bool:
    command = _COMMAND.match(name)
    if not command or command[2] not in _PHASES:
        return False
    found.flow, verb = command[1], command[2]
    found.phase = _PHASES[verb] or found.phase
    # Some commands run through several phases.
    found.commanded = _PHASES[verb] not in ("", "propose")
    if verb in ("new", "specify", "explore"):
        found.change = found.task_id = found.folder = None
    first, *rest = arguments.split() or [""]
    # The argument may as well be a description, and for these it always is.
    is_name = _NAME.fullmatch(first) and ("-" in first or (first[0].isalpha() and not rest))
    if is_name and found.flow != "speckit" and verb != "explore":
        found.move_to(first)
    return True


def _observation(found: Focus, event: Event) -> bool:
    topic = _TOPIC.match(event["topic"])
    if not topic:
        return False
    found.move_to(topic[1])
    found.flow = found.flow or "sdd"
    found.reach("apply" if event.get("status") == "begun" else _PHASES.get(topic[2]))
    if "name" in event:
        found.task_id = event["name"] or None
    return True


def _file(found: Focus, event: Event, turn: turns.Turn) -> bool:
    path = _FOLDER.match(event["path"])
    if not path or path[3] == "archive" or event["action"] == "deleted":
        return False
    folder, archived, change, name = path.groups()
    if event["action"] == "reviewed":
        # Reading is no work, but it can tell which change a command or a request was about.
        unnamed = found.flow and found.change in (None, change) and found.phase not in ("explore", "propose", "spec")
        if archived or not (unnamed or (change in turn.prompt and turn.edits)):
            return False
        found.move_to(change)
    else:
        found.move_to(change)
        found.reach("archive" if archived else _PHASES.get(name.partition("/")[0].removesuffix(".md")))
    found.folder, found.flow = folder, found.flow or "files"
    return True
