"""The tool calls in Codex's transcripts as events."""

import json
import re
import shlex
from typing import Any

from hotctx.agents.base import mapping, mappings, report_events, shell_event, string, todo_events
from hotctx.agents.patch import MAX_FILES, patch_events
from hotctx.capture.shell import MAX_COMMAND
from hotctx.events import Event

Json = dict[str, Any]

_SHELLS = ("shell", "shell_command", "exec_command")
_EXIT = re.compile(r'(?:^Exit code:|^Process exited with code|"exit_code":) ?(-?\d{1,10})', re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_MAX_OUTPUT = 262_144
_SCRIPTED = re.compile(r'\bcmd"?: ?("(?:[^"\\]|\\.)*")')  # The tool `exec` runs JavaScript, which calls the others.


class Call:
    """A call that waits for its output."""

    def __init__(self, item: Json) -> None:
        self._tool = string(item, "name")
        self._arguments = _object(string(item, "arguments"))
        self._input = string(item, "input") or string(self._arguments, "input")
        self.process = ""  # If its command outlasts the call. Later calls then poll for the rest of its output.
        self.polls = str(self._arguments.get("session_id")) if self._tool == "write_stdin" else None
        self._printed = ""

    def events(self, output: str) -> list[Event]:
        running = _RUNNING.search(output[:300]) if self._tool == "exec_command" else None
        self.process = running[1] if running else ""
        self._printed = (self._printed + _printed(output))[-_MAX_OUTPUT:]
        if running:
            return [{"kind": "shell"}]
        exit_code = _EXIT.search(output[:300]) or _EXIT.search(output[-100:])
        status = int(exit_code[1]) if exit_code else None
        match self._tool:
            case "apply_patch" if status == 0 or "Success. Updated" in output[:300]:
                return patch_events(self._input)
            case "exec":
                scripts = (_object(f'{{"cmd": {text}}}') for text in _SCRIPTED.findall(self._input[:MAX_COMMAND]))
                return [_shell(arguments, None, output) for arguments in scripts]
            case "update_plan" if not output.startswith("unsupported call"):
                return todo_events(mappings(self._arguments, "plan"), "step")
            case "wait" | "wait_agent":
                agents = mapping(_object(output), "status")
                return [event for name in agents for event in report_events(string(mapping(agents, name), "completed"))]
            case "request_user_input":
                return _answers(mappings(self._arguments, "questions"), mapping(_object(output), "answers"))
        return [_shell(self._arguments, status, self._printed)] if self._tool in _SHELLS else []


def patched(end: Json) -> list[Event]:
    if not end.get("success", end.get("status") == "completed"):
        return []
    events: list[Event] = []
    changes = mapping(end, "changes")
    for path in list(changes)[:MAX_FILES]:
        kind, moved_to = string(mapping(changes, path), "type"), string(mapping(changes, path), "move_path")
        if kind == "delete" or moved_to:
            events.append({"kind": "file", "path": path, "action": "deleted"})
        if kind != "delete":
            action: Any = "created" if kind == "add" else "modified"
            events.append({"kind": "file", "path": moved_to or path, "action": action})
    return events


def executed(end: Json) -> list[Event]:
    arguments = {"command": end.get("command"), "workdir": string(end, "cwd").removeprefix("file://")}
    return [_shell(arguments, end.get("exit_code"), string(end, "aggregated_output"))]


def text_of(source: Json, key: str) -> str:
    return (string(source, key) or "\n".join(string(block, "text") for block in mappings(source, key))).strip()


def _shell(arguments: Json, status: object, output: str) -> Event:
    words = arguments.get("command")
    command = string(arguments, "cmd") or string(arguments, "command")
    if isinstance(words, list) and all(isinstance(word, str) for word in words):
        command = words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)
    if folder := string(arguments, "workdir"):
        command = f"cd {shlex.quote(folder)}\n{command}"
    return shell_event(command, output, status)


def _printed(output: str) -> str:
    """Without what Codex wraps it in."""
    return string(_object(output), "output") if output.startswith("{") else output.split("\nOutput:", 1)[-1]


def _answers(questions: list[Json], answers: Json) -> list[Event]:
    events: list[Event] = []
    for question in questions:
        chosen = mapping(answers, string(question, "id")).get("answers")
        if isinstance(chosen, list) and chosen and not question.get("isSecret"):
            asked: Event = {"question": string(question, "question"), "topic": string(question, "header")}
            events.append({"kind": "answer", **asked, "text": ", ".join(map(str, chosen))})
    return events


def _object(text: str) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
