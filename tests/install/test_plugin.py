"""The plugin's files, and its hooks for as long as it has no libraries. No test here installs any."""

import json
import os
import sys
import time

import pytest
import tomli

from hotctx.install.plugin import build
from hotctx.store.libraries import Libraries
from tests.install.helpers import put
from tests.support import plugin_files
from tests.support.sandbox import ROOT

TASK = "Add rate limiting to the login endpoint"


class Plugin:
    """The checkout as an enabled plugin, on a machine whose only `python3` is a script."""

    def __init__(self, user):
        self.user = user
        self.data = user.home / ".claude" / "plugins" / "data" / "hotctx-hotctx"
        self.calls = user.folder / "calls"
        self.env = {"CLAUDE_PLUGIN_ROOT": str(ROOT), "CLAUDE_PLUGIN_DATA": str(self.data), "PIP_NO_INDEX": "1"}
        self.env |= {"PIP_CONFIG_FILE": "/dev/null", "PATH": str(user.folder / "bin")}
        put(user.settings, json.dumps({"enabledPlugins": {"hotctx@hotctx": True}}))
        self.python(f'exec {sys.executable} "$@"')
        user.sh(f"for name in sh git mkdir mv rm date dirname; do ln -s $(command -v $name) {user.folder}/bin; done")

    def python(self, script):
        put(self.user.folder / "bin" / "python3", f"#!/bin/sh\necho >>{self.calls}\n{script}\n").chmod(0o755)

    def without_venv(self):
        """A Python as Debian has it. Its attempts fail at once, which keeps tests quick."""
        home = self.user.folder / "debian"
        (home / "bin").mkdir(parents=True)
        library = next(path for path in sys.path if path.endswith("lib-dynload")).removesuffix("/lib-dynload")
        own = home / "lib" / library.rpartition("/")[2]
        copy = f"cp -L {sys.executable} {home}/bin/python3"
        self.user.sh(f"{copy} && mkdir -p {own} && ln -s {library}/* {own} && rm {own}/ensurepip")
        self.user.sh(f"find {library}/.. -maxdepth 1 -name '*.so*' -exec ln -s {{}} {home}/lib ';'")
        self.python(f'exec {home}/bin/python3 "$@"')

    def session(self, **env):
        return self.user.session(settings=ROOT / "plugin" / "hooks.json", env={**self.env, **env})

    def await_failure(self):
        deadline = time.monotonic() + 120
        while not list(self.data.glob("*.failed")):
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def command(self, arguments):
        variables = " ".join(f"{name}={value}" for name, value in self.env.items())
        return self.user.sh(f"{variables} {ROOT}/bin/hotctx {arguments} 2>&1; echo status $?")


@pytest.fixture
def plugin(user, monkeypatch):
    def command(hook, settings):
        return json.loads(settings.read_text())["hooks"][hook][0]["hooks"][0]["command"]

    monkeypatch.setattr(user, "command", command)
    return Plugin(user)


def test_the_generated_files_are_up_to_date():
    assert plugin_files.on_disk() == plugin_files.files(), "run: python -m tests.support.plugin_files"


def test_the_requirements_are_those_of_the_package(tmp_path):
    project = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
    plain = Libraries(str(ROOT), str(tmp_path))
    assert plain.requirements == project["dependencies"] + project["optional-dependencies"]["mcp"]
    put(tmp_path / "extras", "\ufeffteam, semantic\r\n")
    wider = Libraries(str(ROOT), str(tmp_path))
    extras = {name: each for name, each in project["optional-dependencies"].items() if name != "dev"}
    assert wider.lists == {"dependencies": project["dependencies"], **extras}
    assert wider.folder != plain.folder


def test_an_environment_goes_once_no_version_has_it(tmp_path):
    data = tmp_path / "data"
    for name, root in (("kept", tmp_path), ("gone", tmp_path / "0.0.1")):
        put(data / "ready" / root.name, f"{root}\n{put(data / f'env-{name}' / 'bin' / 'python', '')}\n")
        put(data / f"env-{name}.log", "")
    build._remove_unused(Libraries(str(ROOT), str(data)))
    assert sorted(path.name for path in data.glob("env-*")) == ["env-kept", "env-kept.log"]
    assert os.listdir(data / "ready") == [tmp_path.name]


def test_an_old_python_is_told_once_and_looked_for_only_at_a_start(user, plugin):
    plugin.python("exit 0")  # As one does whose version is too low.
    session = plugin.session()
    assert "no Python 3.10 or later" in session.start().notice
    assert (session.prompt(TASK).output, session.write("limit.py").output) == ({}, {})
    assert plugin.calls.read_text() == "\n"
    assert plugin.session().start().output == {}
    assert "no Python 3.10 or later" in plugin.command("status")

    plugin.without_venv()
    assert "hotctx is recording" in plugin.session().start().notice
    plugin.await_failure()


def test_a_missing_venv_is_told_once_and_nothing_is_lost(user, plugin):
    plugin.without_venv()
    session = plugin.session()
    session.start()
    plugin.await_failure()
    assert "apt install python3-venv" in session.prompt(TASK).notice
    calls = plugin.calls.read_text()
    session.write("limit.py")
    session.stop()
    assert session.prompt("Go on").notice == ""
    session.stop("Decision: Deploy to zebra7731")
    assert "Forgot" in session.prompt("/hotctx:forget zebra7731").notice
    assert b"zebra7731" not in user.stored()
    assert plugin.calls.read_text() == calls

    [attempt] = plugin.data.glob("*.attempt")
    os.utime(attempt, (0, 0))
    assert session.prompt("Go on").notice == ""
    assert attempt.stat().st_mtime > 0  # After a while, a prompt tries again.
    assert plugin.command("show").endswith("tries again by itself.\nstatus 1\n")
    assert "python3-venv" in user.run("doctor", status=1).stdout
    assert [place["scope"] for place in user.json("status")["installed"]] == ["plugin"]
    assert TASK in user.run("show").stdout
    assert "limit.py" in user.run("show").stdout
    assert user.errors() == ""


def test_a_session_outlasts_a_purge_and_the_plugin_without_bringing_them_back(user, plugin):
    plugin.without_venv()
    plugin.session().prompt(TASK)  # It was installed in the middle of this session.
    assert TASK.encode() in user.stored()
    plugin.await_failure()

    user.sh(f"rm -r {plugin.data} {user.settings}")
    plugin.session().prompt(TASK)
    assert not list(plugin.data.glob("env-*"))
    user.run("uninstall", "--purge")
    plugin.session().turn(TASK, "limit.py").start("clear")
    assert not user.state.exists()


def test_it_installs_nothing_where_hotctx_is_off(plugin):
    assert plugin.session(HOTCTX_DISABLE="1").start().output == {}
    assert not list(plugin.data.glob("env-*"))
