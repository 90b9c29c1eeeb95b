"""Where Gemini CLI keeps its hooks and slash commands."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from hotctx.agents.base import mapping
from hotctx.agents.gemini import MOMENTS, TOOLS
from hotctx.install.hosts.setup import MARK, SLASH_COMMANDS, Hook, Json, Problem, Scene, Setup
from hotctx.text.commands import PREFIX

# Milliseconds. A start may wait 4 s for a rebuild.
START_TIMEOUT = 10_000
TIMEOUT = 5000
# A pattern for tools, but an exact string for other events.
MATCHERS = {"tool": f"^({'|'.join(TOOLS)})$", "compact": "manual"}
_SYSTEM = {"darwin": "/Library/Application Support/GeminiCli", "win32": "C:/ProgramData/gemini-cli"}
SYSTEM = Path(_SYSTEM.get(sys.platform, "/etc/gemini-cli"))


class GeminiSetup(Setup):
    agent = "gemini"
    versions = (0, 26), (1,)
    print_mode = "gemini -p"
    scopes = ("user", "project")
    has_comments = True
    switches = ("enabled", "disabled", "notifications")
    hooks = tuple(
        Hook(event, START_TIMEOUT if moment == "start" else TIMEOUT, MATCHERS.get(moment))
        for event, moment in MOMENTS.items()
    )
    after_install = "Start a new session for it to take effect. Gemini CLI runs hooks only in a folder that you trust."

    def settings(self, scope: str, root: Path) -> Path:
        home = Path(os.path.abspath(os.environ.get("GEMINI_CLI_HOME") or Path.home()))
        return (home if scope == "user" else root) / ".gemini" / "settings.json"

    def files(self, scope: str, root: Path, program: str) -> dict[Path, str]:
        # The hook gets a command's prompt, and not what was typed.
        return {
            self.settings(scope, root).parent / "commands" / f"{each.name}.toml": (
                f'# {MARK}\ndescription = "{each.description}"\nprompt = "{PREFIX}{each.name} {{{{args}}}}"\n'
            )
            for each in SLASH_COMMANDS
        }

    def obstacles(self, root: Path, read: Callable[[Path], Json]) -> Iterator[Problem]:
        policy = Path(os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or SYSTEM / "settings.json")
        files = [policy.with_name("system-defaults.json"), *(self.settings(each, root) for each in self.scopes), policy]
        configs = {path: mapping(read(path), "hooksConfig") for path in files}
        # The last file that sets the switch decides, while the lists add up.
        deciding = next((path for path in reversed(files) if "enabled" in configs[path]), None)
        if deciding and configs[deciding]["enabled"] is False:
            yield Problem(f"hooksConfig.enabled is false in {deciding}, so Gemini CLI runs no hook", "remove that key")
        for path, config in configs.items():
            if "hotctx_hook." in str(config.get("disabled")):
                yield Problem(f"hooksConfig.disabled in {path} names hotctx's hooks", "take them off that list")

    def payloads(self, scene: Scene) -> list[tuple[str, Json]]:
        write = {"tool_name": "write_file", "tool_input": {"file_path": scene.created.name}}
        return scene.payloads(MOMENTS, write, "prompt_response")


SETUP = GeminiSetup()
