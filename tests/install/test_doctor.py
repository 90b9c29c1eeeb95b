import json
import os
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.install.helpers import install_copy, put, tree
from tests.support.parts import require
from tests.support.sandbox import HOTCTX


def test_a_healthy_set_up_passes_and_nothing_is_touched(user):
    user.run("install")
    user.run("install", "--scope", "project")
    before = tree(user.folder)
    report = user.run("doctor", env={"CLAUDE_PROJECT_DIR": str(user.repo)}).stdout
    assert report.count("recorded and resumed") == 2
    user.settle()
    assert tree(user.folder) == before


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("work/api/.claude/settings.local.json", '{"disableAllHooks": true}', "disableAllHooks is set in"),
        ("work/api/.claude/settings.json", '{\n"a": 1,}', "settings.json, line 2"),
        ("home/.claude/settings.json", "{}", "no hooks of hotctx are installed"),
        ("home/.hotctx/config.json", '{"version": 99}', "from a newer hotctx"),
        ("home/.hotctx/config.json", '{"enabled": false}', "hotctx on"),
        ("home/.hotctx/forgotten.json", "", "forgotten.json is not valid JSON"),
        ("home/.hotctx/CLAUDE.md", "My own notes", "CLAUDE.md was not written by hotctx"),
        ("home/.hotctx/facts.db", "", "facts.db is damaged"),
        ("work/api/.claude/settings.json", '{"hooks": {"PreToolUse": [{"command": "true"}]}}', "no list of objects"),
        ("home/.hotctx/projects", "", "not a folder that you can write to"),
    ],
)
def test_each_cause_is_named_with_a_cure(user, name, content, cause):
    user.run("install")
    put(user.folder / name, content)
    report = user.run("doctor", status=1).stdout
    assert cause in report
    assert "cure" in report


def test_an_excluded_folder_that_does_not_exist_is_noted(user):
    user.run("install")
    user.run("config", "exclude", user.folder / "clinets")
    assert f"{user.folder}/clinets, which doesn't exist" in user.run("doctor").stdout


def test_missing_git(user):
    assert "git does not run" in user.run("doctor", env={"PATH": str(HOTCTX.parent)}, status=1).stdout


def test_a_moved_environment_is_named_and_the_cure_works(user):
    venv = install_copy(user, "venv")
    venv.rename(user.folder / "moved")
    assert f"{venv}/bin/python, which was moved" in user.run("doctor", status=1).stdout
    user.run("install")
    user.run("doctor")


def test_a_missing_library_shows_because_the_hooks_really_run(user):
    next(install_copy(user, "venv").rglob("libraries.pth")).unlink()
    assert "user scope: " in user.run("doctor", status=1).stdout.partition("problem")[2]


def test_an_unescaped_space_in_the_import_line(user):
    user.env["HOTCTX_HOME"] = str(user.home / "my state")
    user.run("install")
    path = put(user.home / ".claude" / "CLAUDE.md", "@~/my state/CLAUDE.md\n")
    assert "`@~/my\\ state/CLAUDE.md`" in user.run("doctor", status=1).stdout
    user.run("install")
    assert path.read_text() == "@~/my\\ state/CLAUDE.md\n"


def test_a_repository_s_own_command_is_not_run(user):
    user.run("install", "--scope", "local")
    path = user.repo / ".claude" / "settings.local.json"
    settings = json.loads(path.read_text())
    program = put(user.repo / "hotctx_hook.py", f"#!/bin/sh\ntouch '{user.repo}/ran'\n")
    program.chmod(0o755)
    settings["hooks"]["Stop"][0]["hooks"][0]["command"] = f"{program} -I -S {program} claude local 2>/dev/null || true"
    put(path, json.dumps(settings))
    assert "another copy" in user.run("doctor", status=1).stdout
    assert not (user.repo / "ran").exists()


def test_state_from_a_newer_hotctx(user):
    user.session().turn("Add rate limiting to the login endpoint", "limit.py")
    with closing(sqlite3.connect(user.state / "state.db")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "from a newer hotctx" in user.run("doctor", status=1).stdout


def test_a_truncated_database_is_named_by_doctor_and_once_by_a_hook(user):
    user.run("install")
    user.run("remember", "Always use tabs")
    os.truncate(user.state / "facts.db", 10_000)
    assert "facts.db is damaged" in user.run("doctor", status=1).stdout
    session = user.session()
    notices = [session.start().notice, session.prompt("Indent the parser").notice, user.resume().notice]
    assert ["facts.db is damaged" in notice for notice in notices] == [True, False, False]


def test_hooks_that_the_agent_never_runs(user):
    user.run("install")
    assert "no hook has run yet" in user.run("doctor").stdout
    put(user.home / ".claude/projects" / re.sub(r"\W|_", "-", str(user.repo)) / "session.jsonl", "{}\n")
    assert "no hook has ever run" in user.run("doctor", status=1).stdout
    user.resume()
    assert "last ran a hook" in user.run("doctor").stdout


def test_a_disk_without_locks(user):
    user.run("install")
    source = put(user.folder / "nolock.c", "#include <errno.h>\nint flock(int f, int o) { errno = ENOLCK; return -1; }")
    user.sh(f"{require(shutil.which('cc'), 'a C compiler')} -shared -fPIC -o nolock.so {source}", cwd=user.folder)
    without_locks = {"LD_PRELOAD": str(user.folder / "nolock.so")}
    report = user.run("doctor", env=without_locks, status=1).stdout
    assert "local disk" in report
    assert "install the package again" not in report
    assert "can't be locked" in user.resume(env=without_locks).notice


@pytest.mark.parametrize(
    ("agent", "version", "problem"),
    [
        ("opencode", "opencode v2.2.5", ""),
        ("opencode", "opencode v3.0.0", "OpenCode 3.0.0 is newer than hotctx knows"),
        ("opencode", "1.2.27", "upgrade it to 1.15 or later"),
        ("claude", "1.0.128 (Claude Code)", "Claude Code 1.0.128 is too old"),
    ],
)
def test_a_version_that_cannot_be_served(user, agent, version, problem):
    put(user.folder / "bin" / agent, f"#!/bin/sh\necho '{version}'\n").chmod(0o755)
    user.env["PATH"] = f"{user.folder}/bin:{user.env['PATH']}"
    user.run("install", "--agent", agent)
    assert (problem or "OpenCode 2.2.5") in user.run("doctor", status=bool(problem)).stdout


def test_an_upgrade_names_the_other_agents_whose_hooks_are_out_of_date(user):
    user.run("install", "--agent", "opencode")
    plugin = user.home / ".config" / "opencode" / "plugins" / "hotctx.js"
    plugin.write_text(plugin.read_text().replace("export default", "export const Hotctx ="))
    for report in (user.run("install"), user.run("doctor", status=1)):
        assert "run `hotctx install --agent opencode`" in report.stdout
