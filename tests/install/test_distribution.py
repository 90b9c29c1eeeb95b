"""The main job from a wheel and from a git URL, through each installer, outside the checkout and with it gone."""

import json
import os
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import pytest

from tests.support.parts import require
from tests.support.sandbox import ROOT

OLDEST, NEWEST = "3.10", "3.15"
TASK = "Add retries to the webhook sender"
TOOLS = Path(sys.executable).parent
INSTALLERS = {
    "pip": "{python} -m venv --without-pip ~/env && {tools}/pip --python ~/env/bin/python install -q {source}"
    " && mkdir -p ~/.local/bin && ln -sf ~/env/bin/hotctx ~/.local/bin",
    "pipx": "{tools}/pipx install --force --python {python} {source}",
    "uv": "{tools}/uv tool install --force --reinstall-package hotctx --python {python} {source}",
}


def interpreter(version):
    def works(path):
        return path and os.path.exists(path) and subprocess.run([path, "-V"], capture_output=True).returncode == 0

    candidates = (ROOT / ".cache" / "pythons" / version / "bin" / "python", shutil.which(f"python{version}"))
    found = require(next(filter(works, candidates), None), f"Python {version}")
    return subprocess.check_output([found, "-c", "import sys; print(sys.executable)"], text=True).strip()


def install(user, installer, python, form):
    """From a copy of the source, which is then deleted."""
    source = user.folder / "source"
    for name in ("hotctx", "hooks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    if form == "wheel":
        user.sh(f"{TOOLS}/uv build -q --wheel --python {sys.executable}", cwd=source)
        [requirement] = source.glob("dist/*.whl")
    else:
        user.sh("git init -q && git add . && git commit -qm Source", cwd=source)
        requirement = f"git+file://{source}"
    user.sh(INSTALLERS[installer].format(python=python, tools=TOOLS, source=requirement))
    shutil.rmtree(source)
    user.sh("hotctx install </dev/null")


@pytest.fixture
def user(user):
    wanted = ("PIP_*", "UV_*", "SSL_*", "*_CA_BUNDLE")
    user.env |= {name: value for name, value in os.environ.items() if any(fnmatch(name, each) for each in wanted)}
    user.env |= {f"{name}_CACHE_DIR": str(ROOT / ".cache" / name.lower()) for name in ("PIP", "UV")}
    user.env["PATH"] = f"{user.home}/.local/bin:/usr/local/bin:/usr/bin:/bin"
    return user


@pytest.mark.parametrize("version", [OLDEST, NEWEST])
@pytest.mark.parametrize("form", ["wheel", "git"])
@pytest.mark.parametrize("installer", INSTALLERS)
def test_the_main_job(user, installer, form, version):
    install(user, installer, interpreter(version), form)
    assert str(ROOT / "h") not in user.settings.read_text()

    session = user.session()
    session.prompt("From now on, always keep answers short.")
    session.prompt(TASK)
    session.write("sender.py")
    session.bash("echo more >> README.md")
    session.stop("Decision: Give up after five attempts")

    context = user.resume().context
    assert user.errors() == ""
    for expected in (TASK, "sender.py", "README.md", "five attempts", "answers short"):
        assert expected in context


def test_an_upgrade_keeps_the_data_and_leaves_one_set_of_hooks(user):
    install(user, "uv", sys.executable, "wheel")
    user.session().turn(TASK, "sender.py")
    user.sh(f"hotctx remember 'Staging listens on port 8443' && {TOOLS}/uv tool uninstall hotctx")

    install(user, "pip", sys.executable, "wheel")

    hooks = json.loads(user.settings.read_text())["hooks"]
    assert {sum(len(group["hooks"]) for group in groups) for groups in hooks.values()} == {1}
    assert f"{user.home}/env/" in user.command("Stop")
    assert TASK in user.resume().context
    assert "8443" in user.sh("hotctx recall staging")
