"""Codex CLI's hook payloads."""

from __future__ import annotations

import os

from hotctx.agents.base import Call, Host, Json, Moment, hook_name, mapping, pathname, plain_events, shell_event, string
from hotctx.agents.patch import patch_events
from hotctx.events import Event

MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "tool",
    "Stop": "stop",
    "PreCompact": "compact",
    "SessionEnd": "end",
}
MATCHER = "apply_patch|Bash"


class Codex(Host):
    def read(self, payload: Json) -> Call | None:
        hook = hook_name(payload)
        # A subagent's edits are the session's, but its prompts are not the user's.
        if hook not in MOMENTS or (payload.get("agent_id") and MOMENTS[hook] != "tool"):
            return None
        call = Call(payload, hook, MOMENTS[hook], plain_events(MOMENTS[hook], payload) or _tool_events(payload))
        # A tool's `cwd` is where it ran, which may be in another repository. The hook itself runs in the session's.
        is_shell = payload.get("tool_name") == "Bash"
        call.launch = os.getcwd() if is_shell else pathname(payload, "workspace_cwd") or call.cwd
        call.attended = _is_attended(payload)
        call.attribute_to(string(payload, "agent_id"))
        call.transcript = "" if call.subagent else pathname(payload, "transcript_path")
        return call


def _tool_events(payload: Json) -> list[Event]:
    tool, output = string(payload, "tool_name"), string(payload, "tool_response")
    command = string(mapping(payload, "tool_input"), "command")
    if tool == "Bash":  # Only the transcript tells the exit status.
        return [shell_event(command, output, None)]
    if tool != "apply_patch" or (output.startswith("Exit code: ") and not output.startswith("Exit code: 0")):
        return []
    return patch_events(command)


def _is_attended(payload: Json) -> bool:
    """Only the transcript's first record tells `codex exec`, which with `--ephemeral` keeps no transcript."""
    path = pathname(payload, "transcript_path")
    if not os.path.isfile(path):
        return payload.get("transcript_path", "") is not None
    with open(path, "rb") as file:
        return b'"source":"exec"' not in file.readline(8192)


HOST = Codex()
