"""A session's digest goes to the agent that ran it, and sets nothing else off there."""

import json
import shlex

import pytest

from tests.support import agents
from tests.support.models import text_of
from tests.support.scripted_api import loopback_only

TASK = "Add a discount code field to the checkout form"
NOTE = {"task": "Let shoppers redeem discount codes", "status": "done", "decisions": ["Codes never stack"]}
SMALL = {"codex": "luna", "gemini": "flash", "opencode": "small"}
USAGE = {
    "codex": {"input_tokens": 400, "output_tokens": 20, "total_tokens": 420},
    "gemini": {"promptTokenCount": 400, "candidatesTokenCount": 20, "totalTokenCount": 420},
    "opencode": {"prompt_tokens": 400, "completion_tokens": 20, "total_tokens": 420},
}


def note_writer(client):
    """The client's scripted model, which also answers digests, and reports its usage."""

    class Writer(client.Model):
        def __init__(self, replies):
            super().__init__(replies)
            self.calls = []

        def respond(self, path, request):
            if "from which a programmer resumes" not in text_of(request):
                return super().respond(path, request)
            self.calls.append((request.get("model", path), request))
            events = self.events(json.dumps(NOTE))
            counted = events[-1]["response"] if client.agent == "codex" else events[0]
            counted["usageMetadata" if client.agent == "gemini" else "usage"] = USAGE[client.agent]
            lines = [event if isinstance(event, str) else json.dumps(event) for event in events]
            return "text/event-stream", "".join(f"data: {line}\n\n" for line in lines)

    return Writer


def add_extras(client, variables, trace):
    """An MCP server and a hook of the user's own. Each leaves a line in `trace` when it is started."""
    server, hook = (f"echo {name} >> {trace}" for name in ("server", "hook"))
    if client.agent == "codex":
        extras = f'notify = ["sh", "-c", "{hook}"]\n[mcp_servers."my.db"]\ncommand = "sh"\nargs = ["-c", "{server}"]\n'
        client.config.write_text(client.config.read_text() + extras)
    elif client.agent == "gemini":
        text = client.settings.read_text()
        settings = json.loads("\n".join(line.partition("// ")[0] for line in text.splitlines()))
        settings["hooks"]["SessionStart"].append({"hooks": [{"type": "command", "command": hook}]})
        settings["mcpServers"] = {"db": {"command": "sh", "args": ["-c", server]}}
        settings["context"] = {"includeDirectories": [str(client.user.home)]}
        client.settings.write_text(json.dumps(settings))
    else:
        settings = json.loads(variables["OPENCODE_CONFIG_CONTENT"])
        models = settings["provider"]["scripted"]["models"]
        models["small"] = models[client.model]
        variables["OPENCODE_CONFIG_CONTENT"] = json.dumps(settings)
        folder = client.user.home / ".config" / "opencode"
        mcp = {"db": {"type": "local", "command": ["sh", "-c", server]}}
        (folder / "opencode.json").write_text(json.dumps({"small_model": "scripted/small", "mcp": mcp}))
        plugin = (
            f'import fs from "node:fs"\nexport const Own = async () => (fs.appendFileSync("{trace}", "hook "), {{}})\n'
        )
        (folder / "plugins" / "own.js").write_text(plugin)


@pytest.mark.parametrize("agent", ["codex", "gemini", "opencode"])
def test_the_agent_that_ran_the_session_writes_its_note(user, agent):
    client, trace, program = agents.CLIENTS[agent](user), user.folder / "trace", user.folder / "bin" / agent
    (user.home / "private.txt").write_text("A private file")
    client.install("--distill")
    with note_writer(client)([]) as model:
        command, variables = client.prepare(model)
        add_extras(client, variables, trace)
        program.parent.mkdir()
        executable = command[:2] if agent == "gemini" else command
        program.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, executable))} "$@"\n')
        program.chmod(0o755)
        user.env.update(loopback_only(model.url), **variables, PATH=f"{program.parent}:{user.env['PATH']}")
        model.replies.append(f"Added, as in @{user.home}/private.txt")
        user.sh(f"{shlex.join([*map(str, command), *client.one_prompt(TASK)])} < /dev/null")
        user.settle()
    assert user.errors() == ""
    ((name, request),) = model.calls
    assert SMALL[agent] in name
    assert request.get("tools", []) in ([], [{"functionDeclarations": []}])
    assert "additional_tools" not in json.dumps(request)
    assert TASK in text_of(request)
    assert "A private file" not in text_of(request)
    assert sorted(trace.read_text().split()) == ["hook", "server"]  # Those of the session itself.
    assert not [path for path in user.home.rglob("*") if path.is_file() and b"Digest of a" in path.read_bytes()]
    assert len(list(user.state.glob("projects/*/journals/*"))) == 1
    status = user.json("status")
    assert (status["snapshot"]["task"], status["distill"]["tokens"]) == (NOTE["task"], 420)
