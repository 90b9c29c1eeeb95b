"""Claude Code's tool calls as events. Hooks and transcripts both come through here."""

from __future__ import annotations

import json
import re

from hotctx.agents.base import Json, mapping, mappings, report_events, shell_event, string, todo_events
from hotctx.events import Event
from hotctx.system import fsutil
from hotctx.text import checklist

# The tools that `tool_events` reads. No hook runs for any other. Plain names only: the client matches those exactly.
MATCHER = (
    "Read|Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|AskUserQuestion|ExitPlanMode|Skill|Agent|Task"
    "|TodoWrite|TaskCreate|TaskUpdate|mcp__engram__mem_save|mcp__engram__mem_update"
    "|mcp__plugin_engram_engram__mem_save|mcp__plugin_engram_engram__mem_update"
)
_SHELLS = ("Bash", "PowerShell")
# The client also takes a command for a success that is still running, or whose status 1 may be grep's.
_NO_SUCCESS = ("backgroundTaskId", "interrupted", "returnCodeInterpretation")


def call_key(tool_use_id: str) -> str:
    return fsutil.digest(tool_use_id, 5)


def failed_tool_events(tool: str, arguments: Json, error: str) -> list[Event]:
    if tool not in _SHELLS:
        return []
    if ended := re.match(r"(?:Error: )?Exit code (\d{1,10})\n?", error):
        return [shell_event(string(arguments, "command"), error[ended.end() :], int(ended[1]))]
    return [{"kind": "shell"}]  # It was refused or interrupted, and may still have edited files.


def tool_events(tool: str, arguments: Json, response: object) -> list[Event]:
    result = response if isinstance(response, dict) else {}
    if tool in _SHELLS:
        output = f"{string(result, 'stdout')}\n{string(result, 'stderr')}" if result else text_of(response)
        is_unknown = any(map(result.get, _NO_SUCCESS)) or arguments.get("run_in_background")
        return [shell_event(string(arguments, "command"), output, None if is_unknown else 0)]
    path = string(arguments, "file_path") or string(arguments, "notebook_path")
    match tool:
        case "Read":
            return [{"kind": "file", "path": path, "action": "reviewed"}]
        case "Write" if result.get("type") == "create":
            return [{"kind": "file", "path": path, "action": "created"}]
        case "Write" | "Edit" | "MultiEdit" | "NotebookEdit":
            return [{"kind": "file", "path": path, "action": "modified"}]
        case "AskUserQuestion":
            return _answers(mappings(result, "questions") or mappings(arguments, "questions"), result)
        case "ExitPlanMode":
            # The response has the plan as approved, with the user's edits.
            return [{"kind": "plan", "text": string(result, "plan") or string(arguments, "plan"), "status": "approved"}]
        case "Skill":
            name = string(arguments, "skill") or string(arguments, "command")
            return [{"kind": "skill", "name": name, "text": string(arguments, "args")}]
        case "TodoWrite":
            return todo_events(mappings(arguments, "todos"))
        case "TaskCreate":
            told = text_of(response).partition("#")[2].partition(" ")[0]
            todo: Event = {"id": string(mapping(result, "task"), "id") or told, "text": string(arguments, "subject")}
            return [{"kind": "todo", **todo, "status": "pending", "source": "new"}]
        case "TaskUpdate" if status := string(arguments, "status"):
            task_id = string(arguments, "taskId")
            return [{"kind": "todo", "id": task_id, "text": string(arguments, "subject"), "status": status}]
        case "Agent" | "Task" if result.get("status") == "completed":
            return report_events(text_of(result.get("content")))
        case _ if tool.endswith(("engram__mem_save", "engram__mem_update")):
            return [_observation(arguments, text_of(result.get("content", response)))]
    return []


def text_of(content: object) -> str:
    """The text of a message or of a tool's result, which is either a string or a list of blocks."""
    if isinstance(content, list):
        return "\n".join(string(block, "text") for block in content if isinstance(block, dict) and "text" in block)
    return content if isinstance(content, str) else ""


def _observation(arguments: Json, reply: str) -> Event:
    """Early Engram servers answer in plain text, and tell no id on saving. Later ones wrap that text in JSON."""
    try:
        wrapped = json.loads(reply) if reply.startswith("{") else {}
    except ValueError:
        wrapped = {}
    number = wrapped.get("id") or arguments.get("id")
    title = (string(wrapped, "result") or reply).partition("\n")[0].partition('"')[2].rpartition('"')[0]
    topic = string(arguments, "topic_key") or string(arguments, "title") or title
    event: Event = {"kind": "engram", "id": str(number) if isinstance(number, int | str) else "", "topic": topic}
    if topic.endswith("/tasks") and (tasks := string(arguments, "content")[:65_536]):
        event.update({"name": checklist.open_task(tasks) or "", "status": "begun" if checklist.is_begun(tasks) else ""})
    return event


def _answers(questions: list[Json], result: Json) -> list[Event]:
    topics = {string(question, "question"): string(question, "header") for question in questions}
    return [
        {"kind": "answer", "question": question, "topic": topics.get(question, ""), "text": answer}
        for question, answer in mapping(result, "answers").items()
        if isinstance(answer, str)
    ]
