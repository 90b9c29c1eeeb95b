"""Codex CLI's hook payloads."""

from __future__ import annotations

import os
import re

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
        began = opening(pathname(payload, "transcript_path"))
        # `codex exec --ephemeral` keeps no transcript.
        call.attended = began.get("source") != "exec" and payload.get("transcript_path", "") is not None
        if (began.get("originator"), began.get("source")) == ("codex-tui", "vscode"):  # A client of the app server.
            call.restart = "codex app-server daemon restart"
        call.model = string(payload, "model")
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


def opening(transcript: str) -> dict[str, str]:
    """The short fields of a transcript's first record, which goes on with the model's whole instructions."""
    if not os.path.isfile(transcript):
        return {}
    with open(transcript, "rb") as file:
        fields = re.findall(r'"(originator|source|model_provider)":"([^"]*)"', file.readline(8192).decode("latin-1"))
    return dict(reversed(fields))


HOST = Codex()
