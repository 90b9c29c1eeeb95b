"""What Claude Code's settings say of hotctx as a plugin."""

from __future__ import annotations

import json
import os

from hotctx.agents import claude
from hotctx.agents.base import mapping
from hotctx.system import fsutil, layout

NAME = "hotctx"


def enabled(launch: str) -> dict[str, str]:
    """The plugin's id, such as `hotctx@hotctx`, and the file that enables it. The last file that names it decides."""
    deciding = {}
    for path in claude.settings_files(launch):
        try:
            settings = json.loads((fsutil.read_bytes(path) or b"{}").decode().removeprefix("\ufeff"))
        except (OSError, ValueError, RecursionError):
            continue  # The client can't read it either.
        for plugin, is_on in mapping(settings if isinstance(settings, dict) else {}, "enabledPlugins").items():
            if plugin.partition("@")[0] == NAME:
                deciding[plugin] = path if is_on else ""
    return {plugin: path for plugin, path in deciding.items() if path}


def is_redundant(launch: str) -> bool:
    return claude.has_installed_hooks(launch)


def data_folder(plugin: str) -> str:
    name = "".join(each if each.isalnum() or each == "_" else "-" for each in plugin)
    return os.environ.get(layout.PLUGIN_DATA) or os.path.join(claude.user_folder(), "plugins", "data", name)


def past_transcripts(own: str) -> int:
    """How many there are, besides the session's own."""
    projects = os.path.join(claude.user_folder(), "projects")
    folders = (os.path.join(projects, name) for name in fsutil.list_folder(projects))
    names = (name for folder in folders if os.path.isdir(folder) for name in os.listdir(folder))
    return sum(name.endswith(".jsonl") and name != os.path.basename(own) and name[:6] != "agent-" for name in names)
