"""What hotctx needs of an agent."""

from __future__ import annotations

import os
from typing import Any, Literal

from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.system import fsutil

Json = dict[str, Any]
Moment = Literal["start", "prompt", "tool", "stop", "compact", "end", "summary", "subagent"]
Route = Literal["hook", "file", "off"]

MAX_TODOS = 30
MARK = "Written by `hotctx install`. Delete this line to keep your own changes."


class Call:
    """One run of a hook, in hotctx's terms. Its events are raw: `hotctx.capture` makes them fit to store."""

    def __init__(self, payload: Json, hook: str, moment: Moment, events: list[Event]) -> None:
        self.hook = hook  # The agent's own name for it.
        self.moment = moment
        self.events = events
        self.session_id = string(payload, "session_id")
        self.cwd = self.launch = pathname(payload, "cwd")
        self.transcript = ""  # Its path, if hotctx can read it.
        self.attended = True
        self.provider = self.model = ""  # As far as the agent tells.
        self.restart = ""  # If hooks run in a server that sessions share, the command that restarts it.
        self.repeats = False  # The agent may make this call several times over, with payloads that differ.
        self.loses_context = False  # The model won't have what a start tells it, so the next prompt must bring that.
        self.keeps_context = False  # At the start of a resumed or forked session: the model has what hooks gave it.
        self.last_reply_at = 0.0  # At such a start, if the agent tells.
        self.command = self.command_text = ""  # If the prompt is a slash command that hotctx carries out.
        self.is_answered = False  # The user is shown its result, and no model is asked.
        self.subagent = ""  # Its id, if the call is about one.
        self.scheduled: list[str] = []  # At a stop: the prompts that jobs will send.
        self.arguments: Json = {}  # Of the tool call that a `summary` hook may change.
        if not self.session_id or not os.path.isabs(self.cwd):
            raise HotctxError(f"the {hook} payload lacks a session_id or an absolute cwd")

    def attribute_to(self, subagent: str) -> None:
        """A subagent's edits and checks are the session's, but its to-do list is its own."""
        self.subagent = subagent
        if subagent and self.events and self.events[0].get("source") == "list":
            self.events = []

    def enter(self, folder: str) -> None:
        """For a tool that was told where to run."""
        if folder:
            self.cwd = os.path.normpath(os.path.join(self.cwd, folder))


class Host:
    def read(self, payload: Json) -> Call | None:
        """None for a payload that isn't this agent's, or that holds nothing for hotctx."""
        raise NotImplementedError

    def answer(self, call: Call, context: str, notice: str) -> Json:
        """The output that gives `context` to the model and `notice` to the user. Either may be empty."""
        if call.is_answered:
            return {"decision": "block", "reason": notice}
        output: Json = {"systemMessage": notice} if notice else {}
        if context:
            output["hookSpecificOutput"] = {"hookEventName": call.hook, "additionalContext": context}
        return output

    def shows_answers(self, call: Call) -> bool:
        """Whether a hook can keep the prompt from the model, and have the user shown a text in its place."""
        return False

    def command_files(self, call: Call, name: str) -> list[str]:
        """Where a slash command of that name may be defined."""
        return []

    def has_own_command(self, call: Call, name: str) -> bool:
        """Whether the user has a slash command of that name that isn't hotctx's."""
        files = filter(None, map(fsutil.read_bytes, self.command_files(call, name)))
        return any(MARK.encode() not in data for data in files)

    def whereabouts(self, payload: Json) -> tuple[str, str, str]:
        """From the payload of a status line: the session's id, its launch folder and its present one."""
        launch = pathname(mapping(payload, "workspace"), "project_dir")
        return string(payload, "session_id"), launch or pathname(payload, "cwd"), pathname(payload, "cwd")

    def blend_route(self) -> Route:
        """How global facts reach the model: with the hook's answer, or by the rendered file. `off`: no blend at all."""
        return "hook"


def plain_events(moment: Moment, payload: Json, reply: str = "last_assistant_message") -> list[Event]:
    """What a call tells in the fields that most agents share. `reply` names the field of the agent's last message."""
    events: dict[Moment, Event] = {
        "start": {"kind": "start", "source": string(payload, "source")},
        "prompt": {"kind": "prompt", "text": string(payload, "prompt")},
        "stop": {"kind": "reply", "text": string(payload, reply)},
        "compact": {"kind": "compact"},
        "end": {"kind": "end", "source": string(payload, "reason")},
    }
    return [events[moment]] if moment in events else []


def todo_events(todos: list[Json], key: str = "content") -> list[Event]:
    """For a tool that writes the whole list anew."""
    events: list[Event] = [
        {"kind": "todo", "text": string(todo, key), "status": string(todo, "status")}
        for todo in todos[:MAX_TODOS] or [{"status": "deleted"}]
    ]
    events[0]["source"] = "list"
    return events


def shell_event(command: str, output: str, exit_code: object) -> Event:
    event: Event = {"kind": "shell", "command": command, "text": output}
    return {**event, "exit_code": exit_code} if isinstance(exit_code, int) else event


def report_events(text: str) -> list[Event]:
    return [{"kind": "report", "text": text}] if text.strip() else []


def tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def hook_name(payload: Json) -> str:
    if not (name := string(payload, "hook_event_name")):
        raise HotctxError("the payload has no hook_event_name")
    return name


def string(source: Json, key: str) -> str:
    """Payloads are undocumented and change, so a field of another type counts as absent. Likewise below."""
    value = source.get(key)
    return value if isinstance(value, str) else ""


def pathname(source: Json, key: str) -> str:
    """One that no file can have counts as absent."""
    value = string(source, key)
    try:
        return "" if b"\0" in os.fsencode(value) else value
    except UnicodeEncodeError:
        return ""


def mapping(source: Json, key: str) -> Json:
    value = source.get(key)
    return value if isinstance(value, dict) else {}


def mappings(source: Json, key: str) -> list[Json]:
    value = source.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
