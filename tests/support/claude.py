"""The real Claude Code, with a scripted model."""

import json
import shutil
import subprocess

from tests.support.parts import NODE_MODULES, require
from tests.support.scripted_api import client_env

NEW, OLD = "2.1.358", "2.0.65"
TOOLS = "Read,Edit,Write,Bash"


def executable(version=NEW):
    """The client's command line."""
    if version == OLD:
        script = NODE_MODULES / "claude-code-old" / "cli.js"
        require(script.exists(), f"Claude Code {OLD}: run ./test.sh")
        return [require(shutil.which("node"), "Node.js"), str(script)]
    binaries = sorted(NODE_MODULES.glob("@anthropic-ai/claude-code-*/claude"))
    return [str(require(binaries, f"Claude Code {NEW}: run ./test.sh")[0])]


def environment(user, api, **extra):
    return {**user.env, **client_env(api, user.home, user.env["PATH"]), **extra}


def launch(user, api, prompt, *arguments, version=NEW, cwd=None, env=None):
    command = [*executable(version), "-p", prompt, "--allowedTools", TOOLS, *arguments]
    return subprocess.Popen(
        command,
        cwd=cwd or user.repo,
        env=environment(user, api, **(env or {})),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def run(user, api, prompt, *arguments, **options):
    """One whole session, and the detached work after it. Returns what the client printed."""
    with launch(user, api, prompt, *arguments, **options) as client:
        try:
            output, _ = client.communicate(timeout=120)
        finally:
            client.kill()
    assert client.returncode == 0, output
    user.settle()
    return output


def text_of(request):
    """All that the model would read in a request, but for the tools."""

    def strings(value):
        if isinstance(value, dict):
            return strings(list(value.values()))
        return [text for item in value for text in strings(item)] if isinstance(value, list) else [str(value)]

    return "\n".join(strings([request.get("system", ""), request["messages"]]))


def mcp_config(name, command, *arguments):
    """A value for --mcp-config."""
    return json.dumps({"mcpServers": {name: {"command": str(command), "args": list(map(str, arguments))}}})
