"""The installed commands start wherever hotctx is, and are silent wherever it isn't."""

import shutil
import subprocess

import pytest

from tests.install.helpers import install_copy, put, tree
from tests.support import claude
from tests.support.sandbox import ROOT
from tests.support.scripted_api import ScriptedApi

TASK = "Add rate limiting to the login endpoint"


@pytest.mark.parametrize("scope", ["user", "project"])
def test_hooks_work_from_an_awkward_path_and_fall_silent_without_it(user, scope):
    venv = install_copy(user, "My Tools (x)/it's", "--scope", scope)
    assert list(venv.rglob("hotctx/hook/__pycache__/dispatch.*.pyc"))
    settings = user.repo / ".claude" / "settings.json" if scope == "project" else user.settings
    put(user.folder / "bin" / "python3", "#!/bin/sh\nexit 2\n").chmod(0o755)
    for name in ("json.py", "yaml.py", "hotctx.py"):
        put(user.repo / name, "raise SystemExit(2)")
    env = {"PATH": f"{user.folder}/bin:/usr/bin:/bin", "PYTHONPATH": str(user.repo)}
    user.session(settings=settings, env=env).turn(TASK, "limit.py")
    assert TASK in user.resume(settings=settings, env=env).context
    for part in ("lib/*/site-packages/hotctx", "lib/*/site-packages/hotctx_hooks", "bin"):
        shutil.rmtree(next(venv.glob(part)))
        assert user.resume(settings=settings).output == {}


def test_project_settings_are_silent_for_a_teammate_until_any_install(user):
    shared = put(user.repo / ".claude" / "settings.json", (ROOT / "settings.example.json").read_text())
    before = tree(user.home)
    assert user.session(settings=shared).turn(TASK, "limit.py").start().output == {}
    assert tree(user.home) == before
    user.run("install")
    user.session(settings=shared).turn(TASK, "limit.py")
    assert TASK in user.resume(settings=shared).context


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
@pytest.mark.parametrize("scope", ["user", "project"])
def test_hot_runs_without_asking_permission(user, scope, version):
    user.run("install", "--scope", scope)
    settings = user.repo / ".claude" / "settings.json" if scope == "project" else user.settings
    user.session(settings=settings).turn(TASK, "limit.py")
    settings.unlink()  # So that only the slash command can bring the task.
    with ScriptedApi() as api:
        command, env = [*claude.executable(version), "-p", "/hot"], claude.environment(user, api)
        subprocess.run(command, cwd=user.repo, env=env, stdin=subprocess.DEVNULL, check=True, timeout=120)
    assert TASK in claude.text_of(api.requests[0])
