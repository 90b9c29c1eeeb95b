"""Gemini CLI's hook payloads."""

from __future__ import annotations

import json
import os
import re
import sys

from hotctx.agents.base import (
    Call,
    Host,
    Json,
    Moment,
    hook_name,
    mapping,
    mappings,
    pathname,
    plain_events,
    report_events,
    shell_event,
    string,
    todo_events,
)
from hotctx.events import Event
from hotctx.system import fsutil

MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "AfterTool": "tool",
    "AfterAgent": "stop",
    "PreCompress": "compact",
    "SessionEnd": "end",
}
TOOLS = (
    *("read_file", "write_file", "replace", "run_shell_command", "ask_user", "write_todos", "activate_skill"),
    *("exit_plan_mode", "invoke_agent"),
)
_FILES_FOLLOW = "--- Content from referenced files ---"
_NO_REPLY = "[no response text]"


class Gemini(Host):
    def read(self, payload: Json) -> Call | None:
        hook = hook_name(payload)
        # An automatic PreCompress comes before every request, with or without anything to compress.
        if hook not in MOMENTS or (hook == "PreCompress" and payload.get("trigger") != "manual"):
            return None
        said = {
            "prompt": _as_typed(string(payload, "prompt")),
            "reply": string(payload, "prompt_response").removeprefix(_NO_REPLY),
        }
        call = Call(
            payload, hook, MOMENTS[hook], plain_events(MOMENTS[hook], payload | said, "reply") or _tool_events(payload)
        )
        call.enter(pathname(mapping(payload, "tool_input"), "dir_path"))
        call.repeats = call.moment == "end"  # Three times, at /quit.
        if call.moment in ("start", "prompt"):
            call.attended = _is_attended()
        if call.moment == "start":
            # After /clear, a start's context never reaches the model. With `-p` it is put before the prompt, which
            # then is no slash command any more. Doctor's trial has no terminal either, but also no transcript.
            is_print_mode = not call.attended and os.path.isfile(pathname(payload, "transcript_path"))
            call.loses_context = is_print_mode or payload.get("source") == "clear"
        call.loses_context |= call.moment == "compact"  # No start follows it.
        return call

    def shows_answers(self, call: Call) -> bool:
        return True


def _as_typed(prompt: str) -> str:
    """With `-p`, what the start's hooks said comes first. The content of every `@file` comes last."""
    if prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2]
    return prompt.partition(_FILES_FOLLOW)[0].strip()


def _tool_events(payload: Json) -> list[Event]:
    arguments, response = mapping(payload, "tool_input"), mapping(payload, "tool_response")
    tool, report = string(payload, "tool_name"), string(response, "llmContent")
    if tool == "run_shell_command":
        return [_shell_event(string(arguments, "command"), report)]
    if response.get("error"):
        return []
    display = mapping(response, "returnDisplay")
    path = string(display, "filePath") or string(arguments, "file_path")
    match tool:
        case "read_file":
            return [{"kind": "file", "path": path, "action": "reviewed"}]
        case "write_file" | "replace":
            is_new = display.get("isNewFile") is True or report.startswith("Created new file")
            return [{"kind": "file", "path": path, "action": "created" if is_new else "modified"}]
        case "ask_user":
            return _answers(mappings(arguments, "questions"), report)
        case "write_todos":
            return todo_events(mappings(arguments, "todos"), "description")
        case "exit_plan_mode" if plan := pathname(response, "returnDisplay").partition("Plan approved: ")[2]:
            text = (fsutil.read_bytes(plan) or b"").decode(errors="replace")
            return [{"kind": "plan", "text": text, "status": "approved"}]
        case "invoke_agent":
            parts = (string(part, "text") for part in mappings(response, "llmContent"))
            return report_events("\n".join(parts).partition("\nResult:\n")[2])
        case "activate_skill":
            return [{"kind": "skill", "name": string(arguments, "name"), "text": ""}]
    return []


def _shell_event(command: str, report: str) -> Event:
    """Of a command that has ended, the report has the output, and then a line for whatever went wrong."""
    output = re.sub(r"^<untrusted_context[^>\n]*>\n", "", report).removesuffix("\n</untrusted_context>")
    if not output.startswith("Output: "):
        return shell_event(command, "", None) if output.startswith("Command ") else {"kind": "shell"}
    output, *lines = re.split(r"\n(?=(?:Exit Code|Signal|Background PIDs|Process Group PGID): [\w, ]+(?:\n|$))", output)
    told = dict(line.partition(": ")[::2] for line in lines)
    status = "" if "Signal" in told else told.get("Exit Code", "0")
    exit_code = int(status) if status.isdecimal() and len(status) < 11 else None
    return shell_event(command, output.removeprefix("Output: ").removeprefix("(empty)"), exit_code)


def _answers(questions: list[Json], report: str) -> list[Event]:
    try:
        answers = mapping(json.loads(report), "answers") if report.startswith("{") else {}
    except (ValueError, RecursionError):
        return []
    return [
        {"kind": "answer", "question": string(each, "question"), "topic": string(each, "header"), "text": answer}
        for index, each in enumerate(questions)
        if (answer := string(answers, str(index)))
    ]


def _is_attended() -> bool:
    """Nothing that a hook is given tells `gemini -p`. Only an interactive session starts on a terminal in raw mode."""
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            import termios

            try:
                return not termios.tcgetattr(terminal)[3] & termios.ICANON
            except termios.error:
                return False
    except OSError:
        return False


HOST = Gemini()
