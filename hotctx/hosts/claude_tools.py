"""Claude Code's tool calls as events. Hooks and transcripts both come through here."""

from __future__ import annotations

from hotctx.hosts.base import mapping, mappings, string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.events import Event
    from hotctx.hosts.base import Json

# The tools that `tool_events` reads. No hook runs for any other.
MATCHER = "Read|Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|AskUserQuestion"


def tool_events(tool: str, arguments: Json, response: object) -> list[Event]:
    """`response` is None when the call failed."""
    if tool in ("Bash", "PowerShell"):
        # A command that failed may still have edited files, but its commit can't be taken as made.
        return [{"kind": "shell", "command": "" if response is None else string(arguments, "command")}]
    if response is None:
        return []
    result = response if isinstance(response, dict) else {}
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
    return []


def _answers(questions: list[Json], result: Json) -> list[Event]:
    topics = {string(question, "question"): string(question, "header") for question in questions}
    return [
        {"kind": "answer", "question": question, "topic": topics.get(question, ""), "text": answer}
        for question, answer in mapping(result, "answers").items()
        if isinstance(answer, str)
    ]
