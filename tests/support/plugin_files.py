"""The plugin's files and settings.example.json, made of what `hotctx install` writes.

`python -m tests.support.plugin_files` writes them anew.
"""

import json

import tomli

from hotctx.install.hosts import claude
from hotctx.install.hosts.setup import MARK, SLASH_COMMANDS, SlashCommand
from hotctx.install.registrations import Registration
from tests.support.sandbox import ROOT

PROGRAM = "${CLAUDE_PLUGIN_ROOT}/bin/hotctx"
# `hotctx install` asks this question, and a plugin has no such moment.
DISTILL = SlashCommand(
    name="distill",
    description="Let a small model write the note, from a masked digest of each session, on your plan",
    arguments="config distill on",
    instruction=(
        "Above is hotctx's answer. Tell me the outcome in one line, and that `! hotctx config distill off` undoes it."
        " Start no work."
    ),
)


def files():
    settings = Registration("claude", "project", ROOT).entries.add("")
    hooks = json.loads(settings)
    for event, groups in hooks["hooks"].items():
        for entry in (entry for group in groups for entry in group["hooks"]):
            entry["command"] = f'(set -- {event}; . "${{CLAUDE_PLUGIN_ROOT}}/plugin/hook.sh") 2>/dev/null || true'
    project = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
    about = {"name": project["name"], "description": project["description"]}
    plugin = {  # Without a version, the client takes every commit for an update.
        **about,
        "author": {"name": project["name"]},
        "license": project["license"],
        "hooks": "./plugin/hooks.json",
        "commands": "./plugin/commands",
        "mcpServers": {"memory": {"command": "sh", "args": [PROGRAM, "mcp"]}},
    }
    marketplace = {
        "name": project["name"],
        "owner": plugin["author"],
        "metadata": {"description": project["description"]},
        "plugins": [{**about, "source": "./"}],
    }
    documents = {
        "plugin/hooks.json": hooks,
        ".claude-plugin/plugin.json": plugin,
        ".claude-plugin/marketplace.json": marketplace,
    }
    commands = {each.name: claude._command_file(each, f'"{PROGRAM}"') for each in (*SLASH_COMMANDS, DISTILL)}
    return {
        "settings.example.json": settings,
        **{name: json.dumps(document, indent=2) + "\n" for name, document in documents.items()},
        **{f"plugin/commands/{name}.md": text.replace(f"# {MARK}\n", "") for name, text in commands.items()},
    }


def on_disk():
    patterns = ("settings.example.json", "plugin/*.json", ".claude-plugin/*", "plugin/commands/*")
    return {path.relative_to(ROOT).as_posix(): path.read_text() for each in patterns for path in ROOT.glob(each)}


if __name__ == "__main__":
    wanted = files()
    for name in on_disk().keys() - wanted.keys():
        (ROOT / name).unlink()
    for name, text in wanted.items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_text(text)
