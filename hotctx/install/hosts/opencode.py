"""Where OpenCode keeps its plugins and slash commands."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from hotctx.agents.opencode import MOMENTS, TOOLS
from hotctx.install.hosts.setup import HOT, MARK, Hook, Json, Problem, Scene, Setup
from hotctx.system import layout

_IN_POWERSHELL = '"powershell.exe", ["-NoProfile", "-Command", COMMAND], { windowsHide: true,'


class OpenCodeSetup(Setup):
    agent = "opencode"
    versions = (1, 15), (3,)
    print_mode = "opencode run"
    scopes = ("user", "project")
    hooks = tuple(Hook(event) for event in MOMENTS)
    after_install = "Restart OpenCode for it to take effect."

    def settings(self, scope: str, root: Path) -> Path:
        return _folder(scope, root) / "plugins" / "hotctx.js"

    def plugin(self) -> str:
        source = Path(layout.hook_file("hotctx_opencode.js")).read_text("utf-8")
        if sys.platform == "win32":
            source = source.replace('"/bin/sh", ["-c", COMMAND], {', _IN_POWERSHELL)
        return source.replace("const TOOLS = []", f"const TOOLS = {json.dumps(TOOLS)}")

    def files(self, scope: str, root: Path, program: str) -> dict[Path, str]:
        command = f"---\n# {MARK}\ndescription: {HOT.description}\n---\n{HOT.phrase}\n"
        return {_folder(scope, root) / "commands" / f"{HOT.name}.md": command}

    def obstacles(self, root: Path, read: Callable[[Path], Json]) -> Iterator[Problem]:
        if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            yield Problem("OPENCODE_PURE is set, so OpenCode loads no plugin", "unset that variable")

    def payloads(self, scene: Scene) -> list[tuple[str, Json]]:
        write = {"tool": "write", "args": {"filePath": scene.created.name}, "metadata": {"exists": False}}
        return scene.payloads(MOMENTS, write, "reply")


def _folder(scope: str, root: Path) -> Path:
    if scope == "project":
        return root / ".opencode"
    return Path(os.path.abspath(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"), "opencode")


SETUP = OpenCodeSetup()
