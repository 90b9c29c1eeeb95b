import json
import re
import shlex
import subprocess
from unicodedata import east_asian_width

import pytest

from tests.install.helpers import put

TASK = "Add retries to the webhook sender"
BLOCKER = "Should POST be retried?"


def shown(user, session, **env):
    """What the installed status line prints, run as the client runs it."""
    command = json.loads(user.settings.read_text())["statusLine"]["command"]
    payload = {"session_id": session.id, "cwd": str(session.cwd), "workspace": {"project_dir": str(session.cwd)}}
    done = subprocess.run(
        command,
        shell=True,
        input=json.dumps(payload),
        env=user.env | env,
        cwd=user.home,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_each_session_sees_its_own_task_and_blocker(user):
    user.run("install", "--statusline")
    assert shown(user, user.session()) == "hotctx: no task yet\n"
    first = user.session().turn(TASK, "a.py", reply=f"Blocker: {BLOCKER}")
    user.session().turn("Translate the checkout page into Dutch", "nl.po")
    assert shown(user, first) == f"hotctx: {TASK} · Blocker: {BLOCKER}\n"
    assert "Dutch" in user.run("statusline").stdout


def test_it_fits_the_terminal_and_keeps_the_blocker_in_sight(user):
    user.run("task", "支払い画面に再試行を追加する" * 6)
    user.run("block", BLOCKER * 4)
    for columns in (10, 40, 80, 120):
        [line] = user.run("statusline", env={"COLUMNS": str(columns)}).stdout.splitlines()
        assert columns - 8 <= sum(1 + (east_asian_width(char) == "W") for char in line) < columns
        assert ("Blocker:" in line) == (columns >= 40)


def test_trouble_comes_first(user):
    user.session().turn(TASK, "a.py")
    user.fire(user.command("Stop"), b"[]")
    assert user.run("statusline").stdout.startswith("hotctx: trouble: the payload is not")
    user.run("off")
    assert user.run("statusline").stdout == "hotctx: off here\n"
    (user.state / "config.json").write_text("{")
    assert "not valid JSON" in user.run("statusline", env={"COLUMNS": "400"}).stdout


def test_it_stands_below_the_users_own_and_gives_that_back(user):
    theirs = (
        """python3 -c 'import json, sys; print("it is $HOME:", json.load(sys.stdin)["session_id"], end="")' # mine"""
    )
    before = json.dumps({"statusLine": {"type": "command", "command": theirs, "padding": 0}}, indent=4)
    put(user.settings, before)
    user.run("install", "--statusline")
    installed = user.settings.read_text()
    for again in (["--statusline"], []):
        user.run("install", *again)
        assert user.settings.read_text() == installed
    assert shown(user, user.session(id="abc")) == "it is $HOME: abc\nhotctx: no task yet\n"
    user.run("uninstall")
    assert user.settings.read_text() == before


def test_without_one_of_the_users_nothing_stays(user):
    user.run("install", "--statusline")
    user.run("uninstall")
    assert not user.settings.exists()
    assert "user scope" in user.run("install", "--statusline", "--scope", "project", status=2).stderr


def test_it_loads_nothing_slow(user):
    user.run("install", "--statusline")
    user.run("task", TASK)
    command = json.loads(user.settings.read_text())["statusLine"]["command"]
    traced = user.sh("echo {} | " + command.replace(" -I ", " -X importtime -I ").replace("2>/dev/null", "2>&1"))
    imported = {line.rpartition("|")[2].strip() for line in traced.splitlines()}
    assert "_json" in imported
    assert not imported & {"click", "site", "subprocess"}


CHANGES = {
    "extended": lambda command: f"{command}; echo added",
    "preceded": lambda command: f"echo added; {command}",
    "wrapped": lambda command: f"sh -c {shlex.quote(command)} && echo added",
    "wrapped twice": lambda command: "sh -c " + shlex.quote(f"sh -c {shlex.quote(command)}; echo added"),
    "in double quotes": lambda command: 'sh -c "' + re.sub(r'[\\"$`]', r"\\\g<0>", command) + '; echo add${X:-ed}"',
}


@pytest.mark.parametrize("own", ["", "echo 'my own' # A comment"])
@pytest.mark.parametrize("change", CHANGES)
def test_what_was_added_later_outlives_install_and_uninstall(user, change, own):
    put(user.settings, json.dumps({"statusLine": {"type": "command", "command": own}} if own else {}))
    user.run("install", "--statusline")
    settings = json.loads(user.settings.read_text())
    settings["statusLine"]["command"] = changed = CHANGES[change](settings["statusLine"]["command"])
    user.settings.write_text(json.dumps(settings))
    theirs = {"added", "my own"} if own else {"added"}
    user.run("install", "--statusline")
    assert json.loads(user.settings.read_text())["statusLine"]["command"] == changed
    assert set(shown(user, user.session()).splitlines()) == theirs | {"hotctx: no task yet"}
    user.run("uninstall")
    assert set(shown(user, user.session()).splitlines()) == theirs
    assert "hotctx_hook" not in user.settings.read_text()
