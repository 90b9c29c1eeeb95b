"""A user's machine in a temporary folder: a home, a repository, and hotctx as they would run it."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
HOTCTX = Path(sys.executable).parent / "hotctx"
GITCONFIG = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"


class Sandbox:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.home = self.folder / "home"
        self.state = self.home / ".hotctx"
        self.settings = self.home / ".claude" / "settings.json"
        self.tmp = self.folder / "tmp"
        self.home.mkdir(parents=True)
        self.tmp.mkdir()
        (self.home / ".gitconfig").write_text(GITCONFIG)
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{HOTCTX.parent}:/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin",
            "LANG": "C.UTF-8",
            "TMPDIR": str(self.tmp),
            "HF_HUB_OFFLINE": "1",
        }
        self.repo = self.make_repo("work/api")

    def make_repo(self, name):
        repo = self.folder / name
        repo.mkdir(parents=True)
        (repo / "README.md").write_text("# Demo\n")
        self.sh("git init -q && git add . && git commit -qm 'Start'", cwd=repo)
        return repo

    def sh(self, command, cwd=None):
        done = subprocess.run(command, shell=True, cwd=cwd or self.repo, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def run(self, *arguments, cwd=None, env=None, input="", status=0):
        """The installed `hotctx` command. Its exit status must be `status`."""
        done = subprocess.run(
            [HOTCTX, *map(str, arguments)],
            cwd=cwd or self.repo,
            env={**self.env, **(env or {})},
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def command(self, hook, settings=None):
        """What `hotctx install` registered for a hook. Installs on first use."""
        if settings is None and not self.settings.exists():
            self.run("install")
        groups = json.loads((settings or self.settings).read_text())["hooks"][hook]
        return next(entry["command"] for group in groups for entry in group["hooks"] if "hotctx" in entry["command"])

    def fire(self, command, payload, cwd=None, env=None):
        """Run a hook command as a client does, and return its output, parsed. `payload` may be raw bytes."""
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        done = subprocess.run(
            command,
            shell=True,
            input=data,
            cwd=cwd or self.repo,
            env={**self.env, **(env or {})},
            capture_output=True,
            timeout=60,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout) if done.stdout else {}

    def session(self, **options):
        return Session(self, **options)

    def resume(self, **options):
        """What a new session would be told."""
        return self.session(**options).start()

    def settle(self):
        """Wait for the detached work, whose command line names a folder of this sandbox."""
        deadline = time.monotonic() + 90
        while self.processes("hotctx.worker"):
            assert time.monotonic() < deadline, "the worker never ended"
            time.sleep(0.05)

    def prune(self):
        """Let every journal pass a retention age, and the worker see that."""
        self.run("config", "retention_days", 1)
        for journal in self.state.glob("projects/*/journals/*"):
            os.utime(journal, (time.time() - 200_000,) * 2)
        subprocess.run([sys.executable, "-m", "hotctx.worker", self.repo], env=self.env, check=True)
        self.run("config", "retention_days", 0)

    def lose_database(self):
        (self.state / "state.db").unlink()

    def processes(self, module):
        """The ids of this sandbox's detached runs of a module."""
        found = subprocess.run(["pgrep", "-f", f"{module} {re.escape(str(self.folder))}/"], capture_output=True)
        return list(map(int, found.stdout.split()))

    def end_alarms(self):
        """They would start a worker minutes after the test."""
        for process in self.processes("hotctx.store.alarm"):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGTERM)

    def stored(self):
        """Every byte under HOTCTX_HOME, file names included."""
        files = [path for path in self.state.rglob("*") if path.is_file()]
        return b"\n".join(os.fsencode(path) + path.read_bytes() for path in files)

    def errors(self):
        log = self.state / "hotctx.log"
        return log.read_text() if log.exists() else ""


class Answer:
    def __init__(self, output):
        self.output = output
        self.context = output.get("hookSpecificOutput", {}).get("additionalContext", "")
        self.notice = output.get("systemMessage") or output.get("reason", "")


class Session:
    """Plays Claude Code's part: does the work on disk, and sends the payloads that the client would."""

    def __init__(self, sandbox, cwd=None, id=None, env=None, settings=None):
        self.sandbox = sandbox
        self.cwd = cwd or sandbox.repo
        self.id = id or str(uuid.uuid4())
        self.transcript = sandbox.folder / f"transcript-{uuid.uuid4().hex}.jsonl"
        self.env = {"CLAUDE_PROJECT_DIR": str(self.cwd), "CLAUDE_CODE_ENTRYPOINT": "cli", **(env or {})}
        self.settings = settings

    def payload(self, hook, **fields):
        common = {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(self.cwd)}
        return {**common, "hook_event_name": hook, **fields}

    def send(self, hook, **fields):
        command = self.sandbox.command(hook, self.settings)
        return Answer(self.sandbox.fire(command, self.payload(hook, **fields), cwd=self.cwd, env=self.env))

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def tool(self, name, arguments, response=None):
        fields = {"tool_name": name, "tool_input": arguments, "tool_response": response or {}}
        return self.send("PostToolUse", tool_use_id=f"toolu_{uuid.uuid4().hex}", **fields)

    def write(self, name, content="content\n"):
        path = self.cwd / name
        kind = "update" if path.exists() else "create"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        return self.tool("Write", {"file_path": str(path), "content": content}, {"type": kind, "content": content})

    def bash(self, command):
        return self.tool("Bash", {"command": command}, {"stdout": self.sandbox.sh(command, cwd=self.cwd)})

    def stop(self, reply="Working on it."):
        answer = self.send("Stop", last_assistant_message=reply, stop_hook_active=False)
        self.sandbox.settle()
        return answer

    def end(self, reason="other"):
        answer = self.send("SessionEnd", reason=reason)
        self.sandbox.settle()
        return answer

    def turn(self, prompt, *files, reply="Working on it."):
        self.prompt(prompt)
        for name in files:
            self.write(name)
        self.stop(reply)
        return self
