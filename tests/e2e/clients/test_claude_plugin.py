"""The plugin's whole life in the real Claude Code. It is one story, because installing the libraries is slow."""

import fcntl
import json
import os
import re
import shutil
import subprocess
import sys
import time
from fnmatch import fnmatch

from hotctx.store.libraries import Libraries
from tests.install.helpers import put
from tests.support import claude
from tests.support.sandbox import ROOT
from tests.support.scripted_api import ScriptedApi, say, tool

TASK = "Add rate limiting to the upload endpoint"
RULE = "Always keep answers short"
SOURCE = "http://127.0.0.1/hotctx.git"  # git maps it to a folder. The client refuses a `file://` URL.
PARTS = (".claude-plugin", "bin", "hooks", "hotctx", "plugin")
HOT = "mcp__plugin_hotctx_memory__hot"


class AwaitingTools(ScriptedApi):
    """Keeps the session going until the client offers the MCP server's tools."""

    def _next_reply(self, request):
        is_waiting = request.get("tools") and HOT not in json.dumps(request)
        return tool("Bash", command="sleep 5") if is_waiting else super()._next_reply(request)


class Story:
    def __init__(self, user):
        self.user = user
        self.source = user.folder / "source"
        self.data = user.home / ".claude" / "plugins" / "data" / "hotctx-hotctx"
        for name in PARTS:
            shutil.copytree(ROOT / name, self.source / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", self.source)
        user.sh("git init -q && git add . && git commit -qm Source", cwd=self.source)
        user.sh(f"git config --global url.file://{self.source}.insteadOf {SOURCE}")
        put(user.folder / "bin" / "python3", f'#!/bin/sh\nexec {sys.executable} "$@"\n').chmod(0o755)
        user.env["PATH"] = f"{user.folder}/bin:/usr/local/bin:/usr/bin:/bin"
        # The client has no network in tests, so pip gets wheels that were fetched here, and are kept for the next run.
        self.wheels = ROOT / ".cache" / "plugin-wheels"
        user.env |= {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull}

    def fetch_wheels(self):
        wanted = ("PIP_*", "SSL_*", "*_CA_BUNDLE", "PATH")
        env = {name: value for name, value in os.environ.items() if any(fnmatch(name, each) for each in wanted)}
        requirements = Libraries(str(ROOT), str(self.data)).requirements
        command = [sys.executable, "-m", "pip", "download", "-q", "--dest", self.wheels, *requirements]
        subprocess.run(command, env={**env, "HOME": str(self.user.home)}, check=True, timeout=600)
        self.user.env["PIP_FIND_LINKS"] = str(self.wheels)

    def manage(self, *arguments):
        with ScriptedApi() as api:
            command, env = [*claude.executable(), "plugin", *arguments], claude.environment(self.user, api)
            done = subprocess.run(command, cwd=self.user.repo, env=env, input="", capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def session(self, prompt, *replies, **options):
        """What the model was sent, request by request."""
        with ScriptedApi(replies) as api:
            claude.run(self.user, api, prompt, **options)
        return [claude.text_of(request) for request in api.requests]

    def release(self):
        """Any commit is an update. Returns the name that the client gives that version."""
        self.user.sh("git commit --allow-empty -qam Release", cwd=self.source)
        self.manage("marketplace", "update", "hotctx")
        self.manage("update", "hotctx@hotctx")
        return self.user.sh("git rev-parse HEAD", cwd=self.source)[:12]

    def await_file(self, pattern):
        deadline = time.monotonic() + 240
        while not list(self.data.glob(pattern)):
            assert time.monotonic() < deadline, [path.read_text() for path in self.data.glob("*.log")]
            time.sleep(0.2)

    def await_builders(self):
        for path in self.data.glob("*.attempt"):
            with path.open() as attempt:
                fcntl.flock(attempt, fcntl.LOCK_EX)

    def hotctx(self, arguments):
        return self.user.sh(f"{self.data}/hotctx {arguments}")


def test_the_client_finds_the_plugin_valid(user):
    story = Story(user)
    for target in (story.source, story.source / ".claude-plugin" / "plugin.json"):
        report = story.manage("validate", target)
        warnings = re.findall(r"⚠ Found (\d+) warnings?:\s+❯ (.*)", report)
        assert {(count, "No version specified" in text) for count, text in warnings} == {("1", True)}  # On purpose.


def test_install_update_and_uninstall(user):
    story = Story(user)
    story.manage("install", "hotctx", "--marketplace", SOURCE)

    # Offline, the first session is recorded all the same.
    write = tool("Write", file_path=str(user.repo / "limiter.py"), content="class Bucket: ...\n")
    story.session(TASK, write, say("Decision: Use a token bucket per API key"))
    story.await_file("*.failed")
    assert "pip failed" in story.session("hello", tool("Bash", command="hotctx show"))[1]

    # The next session installs the libraries, and its MCP server gains its tools when they are there.
    story.await_builders()
    story.fetch_wheels()
    calls = [tool("ToolSearch", query=f"select:{HOT}"), tool(HOT)]
    with AwaitingTools(calls) as api, claude.launch(user, api, "hello", "--allowedTools", HOT) as client:
        try:
            client.communicate(timeout=240)
        finally:
            client.kill()
    *_, result = (message for message in api.requests[-1]["messages"] if message["role"] == "user")
    assert "limiter.py" in json.dumps(result)
    [environment] = story.data.glob("env-*/complete")

    with ScriptedApi() as api:
        assert "Use a token bucket" in claude.run(user, api, "/hotctx:hot")
    assert "Claude Code, plugin: a trial session was recorded and resumed" in story.hotctx("doctor")
    assert "Claude Code, plugin" in story.hotctx("status")
    assert "install.sh" in story.hotctx("install 2>&1 || true")
    assert not list((user.home / ".claude" / "plugins" / "cache").rglob("__pycache__"))

    # An update keeps the libraries, and beside installed hooks nothing is doubled.
    version = story.release()
    story.session(f"/hotctx:remember {RULE}")
    elsewhere = user.make_repo("work/web")
    assert story.session("hello", cwd=elsewhere)[0].count(RULE) == 1
    assert not (user.home / ".claude" / "CLAUDE.md").exists()
    assert (story.data / "ready" / version).read_text().split()[1].startswith(str(environment.parent))
    user.run("install")
    prompt = "Cover bursts of uploads with a test"
    seen = story.session(prompt, tool("Write", file_path=str(user.repo / "test_bursts.py"), content="pass\n"))[0]
    assert (seen.count("Resuming from last session"), seen.count(RULE)) == (1, 1)
    [journal] = [text for path in user.state.glob("projects/*/journals/*") if prompt in (text := path.read_text())]
    assert (journal.count(prompt), journal.count("test_bursts.py")) == (1, 1)
    assert "claude plugin uninstall hotctx" in user.run("uninstall").stdout

    # One that needs other libraries gets them.
    project = story.source / "pyproject.toml"
    project.write_text(project.read_text().replace("\ndependencies = [", '\ndependencies = [\n  "pip>=1",'))
    version = story.release()
    story.session("hello")
    story.await_file(f"ready/{version}")
    assert len(list(story.data.glob("env-*/complete"))) == 2  # A running session may still use the first.
    assert "test_bursts.py" in story.hotctx("show")

    assert user.errors() == ""
    story.session("/hotctx:distill")
    assert json.loads((user.state / "config.json").read_text())["distill"] is True

    story.await_builders()
    story.manage("uninstall", "hotctx")
    assert not story.data.exists()
    assert "Resuming" not in story.session("hello")[0]
    assert "test_bursts.py" in user.run("show").stdout
