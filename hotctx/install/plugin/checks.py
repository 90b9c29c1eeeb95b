"""What `status` and `doctor` say of the plugin."""

import json
import os
from pathlib import Path

from hotctx import agents
from hotctx.agents import claude_plugin
from hotctx.errors import HotctxError
from hotctx.install import rehearsal
from hotctx.install.hosts import setup
from hotctx.install.hosts.setup import Findings, Note, Problem
from hotctx.store import libraries
from hotctx.system import layout

TITLE = f"{agents.TITLES[agents.DEFAULT]}, plugin"


def examine(plugin: str, *, may_rehearse: bool) -> Findings:
    data = claude_plugin.data_folder(plugin)
    root = _root(data)
    if not root or not libraries.Libraries(root, data).are_ready():
        failures = [path.read_text(errors="replace") for path in sorted(Path(data).glob("env-*.failed"))]
        if failures:
            yield Problem(f"{TITLE}: {failures[0]}", "remove that cause, and start a new session")
        else:
            yield Note(f"{TITLE}: its libraries are not there yet; the first session that needs them installs them")
    elif may_rehearse:
        events = json.loads(Path(root, "plugin", "hooks.json").read_text("utf-8"))["hooks"]
        commands = {event: groups[0]["hooks"][0]["command"] for event, groups in events.items()}
        variables = {"CLAUDE_PLUGIN_ROOT": root, "CLAUDE_PLUGIN_DATA": data}
        try:
            rehearsal.play_commands(setup.load(agents.DEFAULT), commands, variables)
        except HotctxError as error:
            yield Problem(f"{TITLE}: {error}", f"delete {data}, and start a new session to have it made anew")
        else:
            yield f"{TITLE}: a trial session was recorded and resumed"


def _root(data: str) -> str:
    if layout.PLUGIN_DATA in os.environ:
        return layout.IMPORT_ROOT
    return next((root for root, _ in libraries.adopted(data) if os.path.isdir(root)), "")
