"""Claude Code's hook payloads."""

from __future__ import annotations

import os
import sys
import time

from hotctx.agents.base import (
    Call,
    Host,
    Json,
    Moment,
    Route,
    hook_name,
    mapping,
    mappings,
    pathname,
    plain_events,
    string,
)
from hotctx.system import fsutil, layout
from hotctx.text import fences

# 2.0.65 runs no hook of a settings file that names an event unknown to it, so add to these with care.
MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "summary",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",
    "SubagentStart": "subagent",
    "Stop": "stop",
    "PreCompact": "compact",
    "SessionEnd": "end",
}
SUMMARY_TOOLS = ("mcp__engram__mem_session_summary", "mcp__plugin_engram_engram__mem_session_summary")

_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
MANAGED = _MANAGED.get(sys.platform, "/etc/claude-code")

_KEPT_CONTEXT = b'"hook_additional_context"'
_TRANSCRIPT_END = 1 << 20


class Claude(Host):
    def read(self, payload: Json) -> Call | None:
        hook = hook_name(payload)
        if hook not in MOMENTS or (hook == "PreToolUse" and payload.get("tool_name") not in SUMMARY_TOOLS):
            return None
        call = Call(payload, hook, MOMENTS[hook], plain_events(MOMENTS[hook], payload))
        call.arguments = mapping(payload, "tool_input")
        if call.moment == "tool":
            from hotctx.agents.claude_tools import call_key, failed_tool_events, tool_events

            tool = string(payload, "tool_name")
            if hook == "PostToolUseFailure":
                call.events = failed_tool_events(tool, call.arguments, string(payload, "error"))
            else:
                call.events = tool_events(tool, call.arguments, payload.get("tool_response"))
            for event in call.events if (tool_use := string(payload, "tool_use_id")) else ():
                event["call"] = call_key(tool_use)
        # `cwd` follows the agent's `cd`.
        call.launch = os.environ.get("CLAUDE_PROJECT_DIR") or call.cwd
        call.transcript = pathname(payload, "transcript_path")
        call.attended = _is_attended()
        call.attribute_to(string(payload, "agent_id") if call.moment in ("subagent", "tool") else "")
        call.scheduled = [string(job, "prompt") for job in mappings(payload, "session_crons")]
        if call.moment == "start" and string(payload, "source") in ("resume", "fork"):
            call.keeps_context = _keeps_context(call.transcript)
            if isinstance(idle := payload.get("seconds_since_last_response"), int) and 0 <= idle < time.time():
                call.last_reply_at = time.time() - idle
        return call

    def answer(self, call: Call, context: str, notice: str) -> Json:
        if call.is_answered:  # The client would repeat the prompt below the answer.
            options = {"hookEventName": call.hook, "suppressOriginalPrompt": True}
            return {**super().answer(call, context, notice), "hookSpecificOutput": options}
        if call.moment != "summary":
            return super().answer(call, context, notice)
        # Without a permissionDecision, the user's own rules still decide whether the call is made.
        arguments = {**call.arguments, "content": context}
        return {"hookSpecificOutput": {"hookEventName": call.hook, "updatedInput": arguments}}

    def shows_answers(self, call: Call) -> bool:
        """With `-p`, 2.0.65 prints nothing of a blocked prompt. It also lacks this variable."""
        return call.attended or "CLAUDE_CODE_SESSION_ATTENDED" in os.environ

    def command_files(self, call: Call, name: str) -> list[str]:
        folders = (user_folder(), os.path.join(call.launch, ".claude"))
        files = (("commands", f"{name}.md"), ("skills", name, "SKILL.md"))
        return [os.path.join(folder, *file) for folder in folders for file in files]

    def blend_route(self) -> Route:
        """Taking the import line out, or putting it in a code fence, is the user's way to turn the blend off.

        The plugin writes no such line.
        """
        data = fsutil.read_bytes(os.path.join(user_folder(), "CLAUDE.md")) or b""
        lines = data.decode(errors="replace").removeprefix("\ufeff").splitlines()
        for line in map(str.strip, filter(None, fences.without_code(lines))):
            if line.startswith("@"):
                target = os.path.join(user_folder(), os.path.expanduser(line[1:].replace("\\ ", " ")))
                if os.path.realpath(target) == os.path.realpath(layout.rendered_facts()):
                    return "file"
        launch = os.environ.get("CLAUDE_PROJECT_DIR") or os.curdir
        return "hook" if layout.PLUGIN_DATA in os.environ and not has_installed_hooks(launch) else "off"


def user_folder() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))


def settings_files(launch: str) -> list[str]:
    """Those of the three scopes. A later one outranks an earlier one."""
    own = (os.path.join(launch, ".claude", name) for name in ("settings.json", "settings.local.json"))
    return [os.path.join(user_folder(), "settings.json"), *own]


def policy_files() -> list[str]:
    """An administrator's settings, in the same order."""
    folder = os.path.join(MANAGED, "managed-settings.d")
    parts = sorted(name for name in fsutil.list_folder(folder) if name.endswith(".json"))
    return [os.path.join(MANAGED, "managed-settings.json"), *(os.path.join(folder, name) for name in parts)]


def has_installed_hooks(launch: str) -> bool:
    """Whether `hotctx install` was run on this machine, and a session in this folder has its hooks."""
    if not os.path.exists(layout.state(layout.LAUNCHER)):
        return False
    return any(b"hotctx_hook." in (fsutil.read_bytes(path) or b"") for path in settings_files(launch))


def _keeps_context(transcript: str) -> bool:
    """2.0.65 leaves what hooks said out of its transcript, and so resumes without it. A fork has no file yet."""
    if not os.path.isfile(transcript):
        return True
    with open(transcript, "rb") as file:
        if _KEPT_CONTEXT in file.read(_TRANSCRIPT_END):
            return True
        file.seek(max(os.path.getsize(transcript) - _TRANSCRIPT_END, 0))
        return _KEPT_CONTEXT in file.read(_TRANSCRIPT_END)


def _is_attended() -> bool:
    """Both variables are undocumented, and old clients have only the second."""
    attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    if attended:
        return attended != "0"
    return not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")


HOST = Claude()
