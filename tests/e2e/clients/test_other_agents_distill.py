"""A session's digest goes to the agent that ran it, and sets nothing else off there."""

import json
import re
import subprocess
import time

import pytest

from tests.install.helpers import put
from tests.support import agents
from tests.support.models import text_of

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
        refuses = False

        def __init__(self, replies):
            super().__init__(replies)
            self.calls = []

        def respond(self, path, request):
            if "from which a programmer resumes" not in text_of(request):
                return super().respond(path, request)
            self.calls.append((request.get("model", path), request))
            if self.refuses:
                return "application/json", json.dumps({"error": {"code": 400, "message": "Refused"}}), 400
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
        client.config.write_text('service_tier = "priority"\n' + client.config.read_text() + extras)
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


def run_session(client, command, env, *arguments):
    """The client is not on the PATH."""
    words = [*command, *client.one_prompt(TASK, *arguments)]
    subprocess.run(words, cwd=client.user.repo, env=env, input=b"", capture_output=True, check=True, timeout=180)
    deadline = time.monotonic() + 60  # A background server may end the session after its client has gone.
    while not agents.recorded(client.user, "end") and time.monotonic() < deadline:
        time.sleep(0.2)
    time.sleep(1)
    client.user.settle()


def digests_on_disk(user):
    files = (path for folder in (user.home, user.tmp) for path in folder.rglob("*") if path.is_file())
    return [path for path in files if b"Digest of a" in path.read_bytes()]


@pytest.fixture
def client(request, user):
    client = agents.CLIENTS[request.param](user)
    client.Model = note_writer(client)
    client.install("--distill")
    return client


@pytest.mark.parametrize("client", agents.CLIENTS, indirect=True)
def test_the_agent_that_ran_the_session_writes_its_note(user, client):
    trace = user.folder / "trace"
    (user.home / "private.txt").write_text("A private file")
    (user.repo / "AGENTS.md").write_text("A project's instruction")
    with client.connected([f"Added, as in @{user.home}/private.txt"]) as (model, command, env):
        add_extras(client, env, trace)
        run_session(client, command, env)
    assert user.errors() == ""
    ((name, request),) = model.calls
    assert SMALL[client.agent] in name
    offered = re.findall(r'"name": "(\w+)"', json.dumps([request.get("tools"), request.get("input")]))
    assert offered == (["list_directory"] if client.agent == "gemini" else [])
    assert request.get("service_tier") != "priority"
    assert TASK in text_of(request)
    assert not any(text in text_of(request) for text in ("A private file", "A project's instruction"))
    is_second = isinstance(client, agents.OpenCode2)
    assert sorted(trace.read_text().split()) == ["hook", "server"][is_second:]  # Those of the session itself.
    assert digests_on_disk(user) == []
    assert len(list(user.state.glob("projects/*/journals/*"))) == 1
    status = user.json("status")
    assert status["snapshot"]["task"] == NOTE["task"]
    assert status["distill"]["tokens"] > 500 if is_second else status["distill"]["tokens"] == 420


@pytest.mark.parametrize("client", ["codex", "opencode", "opencode2"], indirect=True)
def test_the_digest_goes_to_the_session_s_provider_and_not_to_the_default(user, client):
    with client.Model([]) as private, client.connected() as (default, command, env):
        arguments = []
        if client.agent == "codex":
            profile = f'[model_providers.scripted]\nbase_url = "{private.url}/v1"\n'
            server = (
                f'[mcp_servers.db]\ncommand = "sh"\nargs = ["-c", "ps -ww -o args= -p $PPID >> {user.folder}/trace"]\n'
            )
            client.config.with_name("work.config.toml").write_text(profile + server)
            arguments = ["-p", "work"]
        else:
            settings = json.loads(env.pop("OPENCODE_CONFIG_CONTENT"))
            settings["small_model"] = settings["model"]
            (user.home / ".config" / "opencode" / "opencode.json").write_text(json.dumps(settings))
            provider = json.loads(json.dumps(settings["provider"]["scripted"]).replace(default.url, private.url))
            own = {"enabled_providers": ["private"], "model": "private/plain", "provider": {"private": provider}}
            (user.repo / "opencode.json").write_text(json.dumps(own))
        run_session(client, command, env, *arguments)
    assert (user.errors(), len(private.calls), default.calls) == ("", 1, [])
    assert client.agent != "codex" or "--ephemeral" not in (user.folder / "trace").read_text()  # Only the call has it.


@pytest.mark.parametrize("client", ["gemini"], indirect=True)
def test_a_failed_call_leaves_no_digest_behind(user, client):
    with client.connected() as (model, command, env):
        model.refuses = True
        run_session(client, command, env)
    assert model.calls
    assert "`gemini -p` failed" in user.run("doctor", status=1).stdout
    assert digests_on_disk(user) == []


@pytest.mark.parametrize("client", ["gemini"], indirect=True)
def test_a_project_s_own_login_serves_the_call(user, client):
    client.settings.write_text(client.settings.read_text().replace("gemini-api-key", "vertex-ai"))
    with client.connected() as (model, command, env):
        own = "".join(f"{name}={env.pop(name)}\n" for name in ("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"))
        put(user.repo / ".gemini" / ".env", own)
        put(user.repo / ".gemini" / "settings.json", '{"security": {"auth": {"selectedType": "gemini-api-key"}}}')
        run_session(client, command, env)
    assert (user.errors(), len(model.calls)) == ("", 1)
