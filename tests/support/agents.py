"""The real Codex CLI, Gemini CLI and OpenCode, each with a scripted model, and with telemetry and updates off."""

import json
import os
import platform
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

from tests.support.models import ChatCompletions, GenerateContent, Responses, Use
from tests.support.parts import NODE_MODULES, require
from tests.support.scripted_api import PLACEHOLDER_KEY, loopback_only
from tests.support.terminal import Terminal

GEMINI_SETTINGS = """\
{
  // Nothing leaves the machine.
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}} // The key is a placeholder.
}
"""


def recorded(user, kind):
    """The events of one kind, from every journal."""
    lines = [line for path in user.state.glob("projects/*/journals/*") for line in path.read_text().splitlines()]
    return [event for event in map(json.loads, lines) if event["kind"] == kind]


def files(user):
    """Those of the snapshot, each with what was done to it."""
    return {file["path"]: file["action"] for file in user.json("show")["hot_cache"]["working_files"]}


class Client:
    interactive = ()

    def __init__(self, user):
        self.user = user

    def install(self, *arguments):
        return self.user.run("install", "--agent", self.agent, *arguments)

    def trust_project(self):
        """As a user would, so that the project's own settings are read."""

    def stop_servers(self, command, env):
        """Those that the client has left running in the background."""

    @contextmanager
    def connected(self, replies=()):
        """Yields the model, and the client's command and environment."""
        with self.Model(replies) as model:
            command, variables = self.prepare(model)
            env = {**self.user.env, **loopback_only(model.url), **variables}
            try:
                yield model, list(map(str, command)), env
            finally:
                self.stop_servers(command, env)

    @contextmanager
    def launched(self, prompt, replies=(), *arguments, cwd=None, env=None):
        with (
            self.connected(replies) as (model, command, variables),
            subprocess.Popen(
                [*command, *self.one_prompt(prompt, *arguments)],
                cwd=cwd or self.user.repo,
                env={**variables, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                start_new_session=True,
            ) as process,
        ):
            try:
                yield process, model
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    @contextmanager
    def on_terminal(self, replies=()):
        """An interactive session. Yields the terminal and the model."""
        with (
            self.connected(replies) as (model, command, env),
            Terminal([*command, *self.interactive], self.user.repo, env) as terminal,
        ):
            yield terminal, model
        self.user.settle()

    def run(self, prompt, replies=(), *arguments, **options):
        """One whole session, and the detached work after it. Returns the model, with the client's `output`."""
        with self.launched(prompt, replies, *arguments, **options) as (process, model):
            model.output, _ = process.communicate(timeout=180)
        assert process.returncode == 0, model.output
        self.user.settle()
        return model


class Codex(Client):
    agent, title, Model = "codex", "Codex CLI", Responses
    trust = ("--dangerously-bypass-hook-trust",)

    def __init__(self, user):
        super().__init__(user)
        self.config = user.home / ".codex" / "config.toml"
        self.config.parent.mkdir()
        self.config.touch()

    def trust_project(self):
        with self.config.open("a") as file:
            file.write(f'\n[projects."{self.user.repo}"]\ntrust_level = "trusted"\n')

    def stop_servers(self, command, env):
        """On a terminal, Codex starts a daemon and its updater, from a copy of itself that takes 400 MB."""
        updater = self.config.parent / "app-server-daemon" / "daemon-updater.pid"
        if updater.exists():
            with suppress(ProcessLookupError):
                os.kill(json.loads(updater.read_text())["pid"], signal.SIGKILL)
        if updater.parent.exists():
            subprocess.run([*command, "app-server", "daemon", "stop"], env=env, capture_output=True, check=True)
            for folder in (updater.parent, self.config.parent / "packages"):
                shutil.rmtree(folder)

    def prepare(self, model):
        binaries = sorted(NODE_MODULES.glob("@openai/codex-*/vendor/*/bin/codex"))
        binary = require(binaries, "Codex CLI: run ./test.sh")[0]
        settings = {
            "model": "gpt-5.5",  # An unknown model gets no apply_patch.
            'notice.model_migrations."gpt-5.5"': "gpt-6-sol",  # Or it offers that model in a dialog.
            "model_provider": "scripted",
            "check_for_update_on_startup": False,
            "analytics.enabled": False,
            "features.plugins": False,
            "model_providers.scripted.name": "scripted",
            "model_providers.scripted.base_url": f"{model.url}/v1",
            "model_providers.scripted.env_key": "KEY",
        }
        _, bracket, tables = self.config.read_text().partition("\n[")  # Whom the user trusts.
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in settings.items()]
        self.config.write_text("".join(lines) + bracket + tables)
        return [binary], {"KEY": PLACEHOLDER_KEY}

    def one_prompt(self, prompt, *arguments):
        return ["exec", "-s", "workspace-write", *self.trust, *arguments, prompt]

    def create(self, name):
        return self.patch(f"*** Add File: {name}\n+content")

    def edit(self, name, old, new):
        return self.patch(f"*** Update File: {name}\n@@\n-{old}\n+{new}")

    def patch(self, body):
        return Use("apply_patch", f"*** Begin Patch\n{body}\n*** End Patch")

    def shell(self, command):
        return Use("exec_command", {"cmd": command})


class Gemini(Client):
    agent, title, Model = "gemini", "Gemini CLI", GenerateContent

    def __init__(self, user):
        super().__init__(user)
        self.settings = user.home / ".gemini" / "settings.json"
        self.settings.parent.mkdir()
        self.settings.write_text(GEMINI_SETTINGS)

    def prepare(self, model):
        script = NODE_MODULES / "@google" / "gemini-cli" / "bundle" / "gemini.js"
        require(script.exists(), "Gemini CLI: run ./test.sh")
        assert '"usageStatisticsEnabled": false' in self.settings.read_text()
        variables = {
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_API_KEY": PLACEHOLDER_KEY,
            "GOOGLE_GEMINI_BASE_URL": model.url,
        }
        return [require(shutil.which("node"), "Node.js"), script, "-m", "gemini-2.5-pro"], variables

    def one_prompt(self, prompt, *arguments):
        return ["--approval-mode", "yolo", *arguments, "-p", prompt]

    def create(self, name):
        return Use("write_file", {"file_path": name, "content": "content\n"})

    def edit(self, name, old, new):
        return Use("replace", {"file_path": name, "old_string": old, "new_string": new, "instruction": "Edit it"})

    def shell(self, command):
        return Use("run_shell_command", {"command": command})


class OpenCode(Client):
    agent, title, Model = "opencode", "OpenCode", ChatCompletions
    model = "plain"
    binaries = "opencode-*-*/bin/opencode"

    def prepare(self, model):
        binary = require(sorted(NODE_MODULES.glob(self.binaries)), "OpenCode: run ./test.sh")[0]
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{model.url}/v1", "apiKey": PLACEHOLDER_KEY},
            "models": {self.model: {"limit": {"context": 100_000, "output": 4000}}},
        }
        settings = {"model": f"scripted/{self.model}", "share": "disabled", "provider": {"scripted": provider}}
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        variables = {f"OPENCODE_DISABLE_{name}": "1" for name in off}
        return [binary], {**variables, "OPENCODE_CONFIG_CONTENT": json.dumps(settings), "npm_config_offline": "true"}

    def one_prompt(self, prompt, *arguments):
        return ["run", *arguments, prompt]

    def create(self, name):
        return Use("write", {"filePath": name, "content": "content\n"})

    def edit(self, name, old, new):
        return Use("edit", {"filePath": name, "oldString": old, "newString": new})

    def shell(self, command):
        return Use("bash", {"command": command, "description": "Run it"})


class OpenCode2(OpenCode):
    binaries = (
        "@opencode/cli-*-baseline/bin/opencode" if platform.machine() == "x86_64" else "@opencode/cli-*/bin/opencode"
    )

    def prepare(self, model):
        """Its background service has one port for all users, so each test names a free one."""
        command, variables = super().prepare(model)
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = str(free.getsockname()[1])
        env = {**self.user.env, **loopback_only(model.url), **variables}
        subprocess.run([*command, "service", "set", "port", port], env=env, capture_output=True, check=True)
        return command, variables

    def stop_servers(self, command, env):
        subprocess.run([*command, "service", "stop"], env=env, capture_output=True, check=True)

    def create(self, name):
        return Use("write", {"path": name, "content": "content\n"})

    def edit(self, name, old, new):
        return Use("edit", {"path": name, "oldString": old, "newString": new})

    def shell(self, command):
        return Use("shell", {"command": command})


CLIENTS = {"codex": Codex, "gemini": Gemini, "opencode": OpenCode, "opencode2": OpenCode2}
