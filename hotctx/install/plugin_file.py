"""hotctx's plugin, for an agent that has no hook entries. It runs the same command that an entry would name."""

import json
import re

from hotctx.errors import HotctxError
from hotctx.install import shell
from hotctx.install.edits import Hooks, Registered
from hotctx.install.hosts.setup import MARK

_COMMAND = re.compile(r'^const COMMAND = ("(?:[^"\\\n]|\\["\\bfnrt]|\\u[0-9a-f]{4})*")', re.MULTILINE)


class PluginFile(Hooks):
    def add(self, text: str) -> str:
        if self.remove(text):
            raise HotctxError(f"{self.path} is your own, and hotctx's plugin needs that name: move it away")
        content = self._content(shell.hook_command(self.setup.agent, self.scope))
        return text if text.replace("\r\n", "\n") == content else content

    def remove(self, text: str) -> str:
        return "" if MARK in text else text

    def registered(self, text: str) -> list[Registered]:
        found = _COMMAND.search(text)
        command = json.loads(found[1], strict=False) if found else ""
        is_ours = shell.is_ours(command, self.setup.agent)
        return [Registered(hook.event, None, command) for hook in self.setup.hooks if is_ours]

    def lacking(self, text: str) -> list[str]:
        """The plugin of another version counts for nothing, unless the user has made it their own."""
        found = self.registered(text)
        is_current = found and (MARK not in text or text.replace("\r\n", "\n") == self._content(found[0].command))
        return [] if is_current else [hook.event for hook in self.setup.hooks]

    def _content(self, command: str) -> str:
        return f"// {MARK}\n" + _COMMAND.sub(lambda _: f"const COMMAND = {json.dumps(command)}", self.setup.plugin())
