"""Where Claude Code keeps its hooks, slash commands and instructions."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from hotctx.agents.claude import MOMENTS, SUMMARY_TOOLS, policy_files, user_folder
from hotctx.agents.claude_tools import MATCHER
from hotctx.install.hosts.setup import MARK, SCOPES, SLASH_COMMANDS, Hook, Json, Problem, Scene, Setup, SlashCommand

# Seconds. A start may wait 4 for a rebuild, and SessionEnd is cancelled after about 1.5 unless it has a timeout.
START_TIMEOUT = 10
TIMEOUT = 5
MATCHERS = {"tool": MATCHER, "summary": "|".join(SUMMARY_TOOLS)}
# Without its own event, a subagent gets the rules with its first tool call.
_NEEDED = {event: moment for event, moment in MOMENTS.items() if moment != "subagent"}
# A permission rule can't name a path with brackets or quotes, and PowerShell doesn't run one that needs quoting.
_NAMEABLE = re.compile(r"[A-Za-z]:[\w./-]+" if sys.platform == "win32" else r"[\w@+./ -]+")
_HOOK_FIELDS = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool"}


class ClaudeSetup(Setup):
    agent = "claude"
    ignores_project_in_subfolders = True
    versions = (2, 0, 65), (3,)
    print_mode = "claude -p"
    hooks = tuple(
        Hook(
            event,
            START_TIMEOUT if moment in ("start", "summary") else TIMEOUT,
            MATCHERS.get(moment),
            event in _NEEDED,
            is_async=moment == "tool",
        )
        for event, moment in MOMENTS.items()
    )

    def settings(self, scope: str, root: Path) -> Path:
        if scope == "user":
            return Path(user_folder()) / "settings.json"
        return root / ".claude" / ("settings.json" if scope == "project" else "settings.local.json")

    def files(self, scope: str, root: Path, program: str) -> dict[Path, str]:
        # A project has no folder for commands that stay out of git, so the local scope uses the user's.
        folder = (root / ".claude" if scope == "project" else Path(user_folder())) / "commands"
        if scope == "project" or not _NAMEABLE.fullmatch(program):  # The project's files name no path at all.
            program = "hotctx"
        elif sys.platform != "win32":
            program = shlex.quote(program)
        return {folder / f"{command.name}.md": _command_file(command, program) for command in SLASH_COMMANDS}

    def instructions(self) -> Path:
        return Path(user_folder()) / "CLAUDE.md"

    def obstacles(self, root: Path, read: Callable[[Path], Json]) -> Iterator[Problem]:
        policies = list(map(Path, policy_files()))
        own = [self.settings(scope, root) for scope in SCOPES]
        for key, files in (("disableAllHooks", own + policies), ("allowManagedHooksOnly", policies)):
            # The last file that sets a key decides.
            deciding = next((path for path in reversed(files) if key in read(path)), None)
            if deciding and read(deciding)[key] is True:
                cure = "ask your administrator to lift it" if deciding in policies else "remove that key"
                yield Problem(f"{key} is set in {deciding}, so Claude Code runs none of these hooks", cure)
        for path in dict.fromkeys(own):
            for fault in _malformed(read(path)):
                cause = f"{path}: {fault}, for which Claude Code can drop the whole file, with every hook in it"
                yield Problem(cause, "mend or remove that entry")

    def payloads(self, scene: Scene) -> list[tuple[str, Json]]:
        write = {"tool_name": "Write", "tool_input": {"file_path": str(scene.created)}}
        return scene.payloads(_NEEDED, {**write, "tool_response": {"type": "create"}})

    def environment(self, scene: Scene) -> dict[str, str]:
        return {"CLAUDE_PROJECT_DIR": str(scene.folder), "CLAUDE_CODE_SESSION_ATTENDED": "1"}


def _malformed(settings: Json) -> Iterator[str]:
    """2.1 drops a file for a bad setting, or for a bad hook that guards tools."""
    for key in ("env", "permissions"):
        if not isinstance(settings.get(key, {}), dict):
            yield f"{key} is not an object"
    for event, groups in settings.get("hooks", {}).items():
        for group in groups:
            entries = group.get("hooks") if isinstance(group, dict) else None
            if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
                yield f"an entry of {event} has no list of objects under `hooks`"
                continue
            if not isinstance(group.get("matcher", ""), str):
                yield f"a matcher of {event} is not a string"
            for entry in entries:
                needed = _HOOK_FIELDS.get(str(entry.get("type")))
                if not needed:
                    yield f"a hook of {event} has no known type"
                elif not isinstance(entry.get(needed), str):
                    yield f"a hook of {event} has no {needed}"
                elif not isinstance(entry.get("timeout", 1), int | float):
                    yield f"a timeout of {event} is not a number"


def _command_file(command: SlashCommand, program: str) -> str:
    line = f"{program} {command.arguments}"
    permission = f"allowed-tools: {json.dumps(f'Bash({line})', ensure_ascii=False)}\n" if command.arguments else ""
    output = f"!`{line}`\n\n" if command.arguments else ""
    return f"""\
---
# {MARK}
description: {command.description}
{permission}disable-model-invocation: true
---
{output}{command.instruction}
"""


SETUP = ClaudeSetup()
