"""A Windows user's machine: Python for Windows under Wine, with hotctx installed by its pip. `.ci/windows` gets both.

Bash and PowerShell are this system's builds. Each gets a drive `C:` on which every program is a script that hands
over to Wine, so they run the written commands unchanged.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.support.parts import require
from tests.support.sandbox import ROOT, Sandbox

CACHE = (ROOT / ".cache" / "windows").resolve()
NAME = "Zoë O'Neil 日本"


class Windows(Sandbox):
    def __init__(self, folder):
        require(shutil.which("wine") and (CACHE / "wine.txt").exists(), "Wine and what .ci/windows sets up")
        super().__init__(folder)
        prefix = self.folder / "prefix"
        self.drive = prefix / "drive_c"
        self.home = self.drive / "users" / NAME
        self.state, self.settings = self.home / ".hotctx", self.home / ".claude" / "settings.json"
        self.venv = self.home / "my tools [1]" / "it’s $here"
        self.python = self.venv / "Scripts" / "python.exe"
        self.hook_script = self.venv / "Lib" / "site-packages" / "hotctx_hooks" / "hotctx_hook.py"
        self.shims = self.folder / "shims"
        self.env |= {
            "USER": NAME,
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,wbemprox=",  # WMI crashes Wine 8.
            "WINEPATH": r"C:\Python\Library\bin",
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
        }
        self.home.mkdir(parents=True)
        shutil.copy(self.folder / "home" / ".gitconfig", self.home)
        self.temp = self.drive / "temp"
        self.temp.mkdir()
        self.env["HOME"] = str(self.home)
        (prefix / "dosdevices").mkdir()
        (prefix / "dosdevices" / "c:").symlink_to(self.drive)
        (self.drive / "windows").symlink_to(CACHE / "prefix" / "drive_c" / "windows")
        (self.drive / "Python").symlink_to(CACHE / "python")
        for name in ("system.reg", "user.reg", "userdef.reg"):
            shutil.copy(CACHE / "prefix" / name, prefix)
        (prefix / ".update-timestamp").write_text("disable\n")
        self.repo = self.new_repo("api")

    def boot(self):
        """Wine's own processes start here, or they would hold the pipes of the first command."""
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        temp = [
            ["wine", "reg", "add", r"HKCU\Environment", "/f", "/v", name, "/d", r"C:\temp"] for name in ("TEMP", "TMP")
        ]
        for command in (["wineserver", "--persistent=60"], *temp):
            subprocess.run(command, env=self.env, cwd=self.drive, check=True, timeout=120, **silent)

    def shut_down(self):
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=self.env, timeout=60)

    def install_package(self):
        wheels = self.drive / "wheels"
        build = [Path(sys.executable).with_name("uv"), "build", "-q", "--wheel", "--python", sys.executable]
        subprocess.run([*build, "--cache-dir", ROOT / ".cache" / "uv", "--out-dir", wheels, ROOT], check=True)
        self.wine(
            self.drive / "Python" / "python.exe", "-m", "venv", "--without-pip", "--system-site-packages", self.venv
        )
        options = ("--no-deps", "--no-index", "--no-compile", "--no-cache-dir", "--disable-pip-version-check")
        self.wine(self.python, "-m", "pip", "install", *options, *wheels.glob("*.whl"))
        shim = self.shims / "drive" / self.python.relative_to(self.drive)
        shim.parent.mkdir(parents=True)
        (self.shims / "C:").symlink_to("drive")
        call = shlex.join(["exec", "wine", self.native(self.python)])
        shim.write_text(f'#!/bin/sh\ncd {shlex.quote(str(self.home))}\n{call} "$@"\n')
        shim.chmod(0o755)

    def new_repo(self, name):
        return self.make_repo(self.home / "My Projects" / name)

    def native(self, value):
        """With this machine's paths as Windows has them."""
        if isinstance(value, dict):
            return {key: self.native(item) for key, item in value.items()}
        if isinstance(value, str | Path) and str(value).startswith(str(self.drive)):
            return "C:" + str(value).removeprefix(str(self.drive)).replace("/", "\\")
        return value

    def start(self, *words, cwd=None, env=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        variables = self.env | self.native(env or {})
        return subprocess.Popen(["wine", *map(self.native, words)], cwd=cwd or self.repo, env=variables, **pipes)

    def wine(self, *words, input="", status=0, **options):
        with self.start(*words, **options) as process:
            try:
                output, errors = (
                    data.decode(errors="replace") for data in process.communicate(input.encode(), timeout=120)
                )
            finally:
                process.kill()
        assert process.returncode == status, output + errors
        assert "Traceback" not in errors
        return subprocess.CompletedProcess(words, status, output, errors)

    def run(self, *arguments, **options):
        return self.wine(self.venv / "Scripts" / "hotctx.exe", *arguments, **options)

    def script(self, source, *arguments, **options):
        return self.wine(self.python, "-c", source, *arguments, **options).stdout

    def fire(self, command, payload, cwd=None, env=None):
        """In Bash, or in PowerShell where the variable TEST_SHELL says so."""
        variables = self.env | self.native(env or {})
        words = ["bash", "-c", command]
        if variables.get("TEST_SHELL") == "powershell":
            drive = f"$null = New-PSDrive C FileSystem '{self.shims}/drive'; "
            words = [
                CACHE / "powershell" / "bin" / "pwsh",
                "-NoProfile",
                "-NonInteractive",
                "-Command",
                drive + command,
            ]
        data = json.dumps(self.native(payload), ensure_ascii=False).encode()
        done = subprocess.run(words, input=data, cwd=self.shims, env=variables, capture_output=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout) if done.stdout else {}

    def settle(self):
        deadline = time.monotonic() + 90
        while self.detached("hotctx.worker"):
            assert time.monotonic() < deadline, "the worker never ended"
            time.sleep(0.1)

    def detached(self, module):
        """The processes of this machine that run a module."""
        found = subprocess.run(["pgrep", "-f", rf"python\.exe.* {module} "], capture_output=True, text=True)
        return [pid for pid in found.stdout.split() if os.fsencode(self.env["WINEPREFIX"]) in _environment(pid)]


def _environment(pid):
    try:
        return Path("/proc", pid, "environ").read_bytes()
    except OSError:
        return b""
