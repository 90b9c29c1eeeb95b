"""Sessions that send another agent's payloads to the command that `hotctx install` wrote for it.

Each takes the steps of `Session`, in Claude Code's terms. tests/e2e/clients shows that the real clients send the same.
"""

import json
import re
import uuid
from pathlib import Path

from hotctx.text import jsontext
from tests.support.sandbox import Answer, Session


class Player(Session):
    has_clear = True
    ends_at_clear = True

    def __init__(self, sandbox, scope="user", **options):
        super().__init__(sandbox, **options)
        self.env = options.get("env") or {}
        self.scope = scope
        self.file = sandbox.home / self.user_file if scope == "user" else sandbox.repo / self.project_file

    def name(self, hook):
        return hook

    def command(self, hook):
        if not self.file.exists():
            self.sandbox.run("install", "--agent", self.agent, "--scope", self.scope)
        return self.registered(self.name(hook))

    def registered(self, name):
        return jsontext.loads(self.file.read_text())["hooks"][name][-1]["hooks"][0]["command"]

    def payload(self, hook, **fields):
        if hook == "PostToolUse":
            tool, arguments, response = fields["tool_name"], fields["tool_input"], fields.get("tool_response", {})
            text = "".join(map(str, response.values()))
            if tool == "Bash":
                fields = self.shell(arguments["command"], text)
            else:
                fields = self.edit(arguments["file_path"], response.get("type") == "create", text)
        return super().payload(self.name(hook), **self.renamed(fields))

    def renamed(self, fields):
        return fields

    def send(self, hook, **fields):
        return Answer(self.sandbox.fire(self.command(hook), self.payload(hook, **fields), cwd=self.cwd, env=self.env))


class Claude(Session):
    agent, has_clear, ends_at_clear = "claude", True, True

    def command(self, hook):
        return self.sandbox.command(hook)


class Codex(Player):
    agent, ends_at_clear = "codex", False
    user_file = project_file = Path(".codex/hooks.json")

    def shell(self, command, output):
        return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": output}

    def edit(self, path, is_new, content):
        lines = "".join(f"+{line}\n" for line in content.splitlines())
        patch = f"*** Begin Patch\n*** {'Add' if is_new else 'Update'} File: {path}\n{lines}*** End Patch"
        return {"tool_name": "apply_patch", "tool_input": {"command": patch}, "tool_response": "Exit code: 0\n"}


class Gemini(Player):
    agent = "gemini"
    user_file = project_file = Path(".gemini/settings.json")

    def name(self, hook):
        names = {"UserPromptSubmit": "BeforeAgent", "PostToolUse": "AfterTool", "Stop": "AfterAgent"}
        return {**names, "PreCompact": "PreCompress"}.get(hook, hook)

    def renamed(self, fields):
        return {"prompt_response" if key == "last_assistant_message" else key: value for key, value in fields.items()}

    def shell(self, command, output):
        response = {"llmContent": f"Output: {output}"}
        return {"tool_name": "run_shell_command", "tool_input": {"command": command}, "tool_response": response}

    def edit(self, path, is_new, content):
        response = {"returnDisplay": {"filePath": path, "isNewFile": is_new, "newContent": content}}
        return {"tool_name": "write_file", "tool_input": {"file_path": path}, "tool_response": response}


class OpenCode(Player):
    agent, has_clear, ends_at_clear = "opencode", False, False
    user_file, project_file = Path(".config/opencode/plugins/hotctx.js"), Path(".opencode/plugins/hotctx.js")

    def name(self, hook):
        return {
            "SessionStart": "session.created",
            "UserPromptSubmit": "chat.message",
            "PostToolUse": "tool.execute.after",
            "Stop": "session.idle",
            "PreCompact": "experimental.session.compacting",
            "SessionEnd": "dispose",
        }[hook]

    def registered(self, name):
        return json.loads(re.search("^const COMMAND = (.*)", self.file.read_text(), re.MULTILINE)[1])

    def renamed(self, fields):
        return {"reply" if key == "last_assistant_message" else key: value for key, value in fields.items()}

    def shell(self, command, output):
        return {"tool": "bash", "args": {"command": command}, "metadata": {"exit": 0, "output": output}}

    def edit(self, path, is_new, content):
        arguments = {"filePath": path, "content": content}
        return {"tool": "write", "callID": uuid.uuid4().hex, "args": arguments, "metadata": {"exists": not is_new}}


OTHERS = {player.agent: player for player in (Codex, Gemini, OpenCode)}
PLAYERS = {Claude.agent: Claude, **OTHERS}
