"""Where the real Claude Code runs none of the hooks, doctor says why."""

import json

from tests.support import claude
from tests.support.scripted_api import ScriptedApi


def runs_hooks(user, cwd):
    with ScriptedApi() as api:
        claude.run(user, api, "hello", cwd=cwd)
    return bool(user.json("status")["last_run"])


def test_another_tools_malformed_hook(user):
    user.run("install")
    settings = json.loads(user.settings.read_text())
    theirs = {"matcher": {"tools": ["Bash"]}, "hooks": [{"type": "command", "command": "true"}]}
    settings["hooks"]["PreToolUse"].append(theirs)
    user.settings.write_text(json.dumps(settings))
    assert not runs_hooks(user, user.repo)
    report = user.run("doctor", status=1).stdout
    assert "a matcher of PreToolUse is not a string" in report
    assert "no hook has ever run" in report


def test_the_project_scope_from_a_subfolder(user):
    user.run("install", "--scope", "project")
    subfolder = user.repo / "web"
    subfolder.mkdir()
    assert not runs_hooks(user, subfolder)
    assert "not in a subfolder" in user.run("doctor", cwd=subfolder, status=1).stdout.partition("problem")[2]
