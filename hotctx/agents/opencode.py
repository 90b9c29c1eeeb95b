"""The payloads that `hooks/hotctx_opencode.js` makes of OpenCode's events."""

from __future__ import annotations

import os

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
    tagged,
    todo_events,
)
from hotctx.events import Event

MOMENTS: dict[str, Moment] = {
    "session.created": "start",
    "chat.message": "prompt",
    "tool.execute.after": "tool",
    "session.idle": "stop",
    "experimental.session.compacting": "compact",
    "dispose": "end",
}
TOOLS = ("read", "write", "edit", "apply_patch", "bash", "question", "todowrite", "skill", "task")


class OpenCode(Host):
    def read(self, payload: Json) -> Call | None:
        hook = hook_name(payload)
        if hook not in MOMENTS:
            return None
        if payload.get("attended") is False:
            payload["prompt"] = _unquoted(string(payload, "prompt"))
        events = plain_events(MOMENTS[hook], payload | {"reason": "exit"}, "reply") or _tool_events(payload)
        call = Call(payload, hook, MOMENTS[hook], events)
        call.enter(pathname(mapping(payload, "args"), "workdir"))
        call.attended = payload.get("attended") is not False
        call.provider, call.model = (string(mapping(payload, "model"), key) for key in ("providerID", "id"))
        call.restart = "opencode service restart" if payload.get("is_shared") else ""
        call.attribute_to(string(payload, "agent_id"))
        return call


def _unquoted(prompt: str) -> str:
    """`opencode run` puts an argument with spaces in quotes, and escapes its own. Piped text follows as it is."""
    end = prompt.replace('\\"', "  ").find('"', 1) if prompt.startswith('"') else -1
    if end < 0 or prompt[end + 1 : end + 2] not in ("", "\n"):
        return prompt
    return prompt[1:end].replace('\\"', '"') + prompt[end + 1 :]


def _tool_events(payload: Json) -> list[Event]:
    """No event comes for a call that failed, but for a command's."""
    arguments, metadata = mapping(payload, "args"), mapping(payload, "metadata")
    path = string(arguments, "filePath")
    match string(payload, "tool"):
        case "bash":
            output = string(payload, "output") or string(metadata, "output")
            return [shell_event(string(arguments, "command"), output, metadata.get("exit"))]
        case "read" if not os.path.isdir(os.path.join(pathname(payload, "cwd"), path)):
            return [{"kind": "file", "path": path, "action": "reviewed"}]
        case "write" | "edit":
            is_new = metadata.get("exists") is False or arguments.get("oldString") == ""
            return [{"kind": "file", "path": path, "action": "created" if is_new else "modified"}]
        case "apply_patch":
            from hotctx.agents.patch import patch_events

            return patch_events(string(arguments, "patchText"))
        case "question" if isinstance(answers := metadata.get("answers"), list):
            return [
                {"kind": "answer", "question": string(each, "question"), "topic": string(each, "header"), "text": text}
                for each, labels in zip(mappings(arguments, "questions"), answers, strict=False)
                if isinstance(labels, list) and (text := ", ".join(map(str, labels)))
            ]
        case "todowrite":
            return todo_events(mappings(arguments, "todos"))
        case "task":
            output = string(payload, "output")
            return report_events(tagged(output, "task_result") if payload.get("version") != 2 else output)
        case "skill":
            return [{"kind": "skill", "name": string(arguments, "name"), "text": ""}]
    return []


HOST = OpenCode()
