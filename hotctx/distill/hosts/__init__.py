"""One question to a model, through the user's own agent: no tools, no hooks and no saved session.

Each agent has a module of its name, with `ask(instructions, text, model)`. An empty `model` means its small one.
"""

from __future__ import annotations

import importlib
import os

from hotctx import agents, tokens
from hotctx.distill.hosts import process
from hotctx.distill.hosts.process import Reply
from hotctx.errors import HotctxError
from hotctx.store import config


def ask(agent: str, instructions: str, text: str, settings: config.Settings) -> Reply:
    if command := settings["distill_command"]:
        return _through_command(command, f"{instructions}\n\n{text}\n")
    agents.load(agent)  # Refuses one that this release doesn't know.
    module = importlib.import_module(f"{__name__}.{agent}")
    reply: Reply = module.ask(instructions, text, _model(agent, settings["distill_model"]))
    return reply


def _model(agent: str, setting: str) -> str:
    """The setting is a list of AGENT=MODEL. A bare name is for the default agent."""
    pairs = (entry.rpartition("=") for entry in setting.split(","))
    return {name.strip() or agents.DEFAULT: model.strip() for name, _, model in pairs}.get(agent, "")


def _through_command(command: str, text: str) -> Reply:
    done = process.run("distill_command", command, text, folder=os.path.expanduser("~"))
    if done.returncode:
        raise HotctxError(f"distill_command ended with status {done.returncode}: {done.stderr}")
    return Reply(done.stdout, tokens.count(text) + tokens.count(done.stdout[-20_000:]))
