import os
import shutil
import subprocess
import sys
from fnmatch import fnmatch

import pytest

from tests.install.helpers import put
from tests.support.sandbox import ROOT

FOR_PIP = ("PIP_*", "SSL_*", "*_CA_BUNDLE")


def install(user, clone, *arguments, status=0, **variables):
    for_pip = {name: value for name, value in os.environ.items() if any(fnmatch(name, each) for each in FOR_PIP)}
    env = {**user.env, **for_pip, "PYTHON": sys.executable, **variables}
    command = [clone / "install.sh", *arguments]
    done = subprocess.run(command, cwd=user.repo, env=env, input="", capture_output=True, text=True, timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def test_it_installs_a_copy_and_upgrades_it(user):
    clone = user.folder / "my clone"
    for name in ("hotctx", "hooks"):
        shutil.copytree(ROOT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("install.sh", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    done = install(user, clone)
    assert "Task: Add rate limiting to the login endpoint" in done.stdout
    assert "is not on your PATH" in done.stderr

    put(clone / "hotctx" / "added.py", "")
    install(user, clone, "--scope", "local")
    assert list((user.home / ".local" / "share" / "hotctx").rglob("hotctx/added.py"))
    shutil.rmtree(clone)
    assert user.sh("~/.local/bin/hotctx doctor").count("recorded and resumed") == 2


@pytest.mark.parametrize(
    ("python", "message"),
    [("exit 1", "needs Python 3.10"), ('case "$*" in *ensurepip*) exit 1 ;; esac', "apt install python3-venv")],
)
def test_an_unfit_python_is_named(user, python, message):
    program = put(user.folder / "python", f"#!/bin/sh\n{python}\n")
    program.chmod(0o755)
    assert message in install(user, ROOT, status=1, PYTHON=str(program)).stderr
    assert not (user.home / ".local").exists()


def test_missing_git_is_named(user):
    assert "needs git" in install(user, ROOT, status=1, PATH=str(user.tmp)).stderr
