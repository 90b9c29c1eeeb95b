"""The agents that hotctx serves. Only this package knows their names, payloads and files."""

from __future__ import annotations

import sys

from hotctx.agents.base import Host
from hotctx.errors import HotctxError

DEFAULT = "claude"
# Each key is a module of this package, with a `HOST`.
TITLES = {"claude": "Claude Code", "codex": "Codex CLI", "gemini": "Gemini CLI", "opencode": "OpenCode"}
SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")  # Set for the commands that a session runs.
# What its transcript says when somebody else's hook has refused a prompt.
BLOCK_NOTICES = {"claude": "UserPromptSubmit operation blocked by hook"}


def load(agent: str) -> Host:
    if agent not in TITLES:
        raise HotctxError(f"unknown agent {agent!r}: upgrade hotctx, or run `hotctx install` again")
    name = f"{__name__}.{agent}"
    __import__(name)  # `importlib` is slow to import.
    host: Host = sys.modules[name].HOST
    return host
