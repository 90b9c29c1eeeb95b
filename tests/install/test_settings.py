"""Installing does no damage to settings, and uninstalling leaves nothing behind."""

import json
import os
import pty
import subprocess

import pytest

from hotctx.agents.claude import MOMENTS
from hotctx.agents.claude_tools import MATCHER
from tests.install.helpers import commands, put, tree
from tests.support.sandbox import HOTCTX, ROOT

THEIRS = {"type": "command", "command": "~/bin/my-hotctx-report --script hotctx_hook.py 2>/dev/null || true"}
OTHER_TOOL = {"model": "é", "hooks": {"Stop": [{"hooks": [THEIRS]}], "Notification": [], "PreCompact": []}}
SAVED = {
    "empty": "",
    "empty object": "{ }",
    "empty hooks": '{\n  "hooks": {\n  }\n}\n',
    "one line": json.dumps(OTHER_TOOL),
    "tabs": json.dumps(OTHER_TOOL, indent="\t"),
    "windows": "\ufeff" + json.dumps(OTHER_TOOL, indent=4, ensure_ascii=False).replace("\n", "\r\n") + "\r\n",
    "by hand": '{\n  "permissions": {"allow": ["Bash(ls:*)", "} ]"]},\n\n  "n": 1.50, "hooks": {}, "hooks": {}\n}',
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_install_merges_once_and_uninstall_gives_every_byte_back(user, text):
    put(user.settings, text)
    before = tree(user.folder)
    user.run("install")
    installed = tree(user.folder)
    settings, original = json.loads(user.settings.read_bytes()), json.loads(text.encode() or "{}")
    assert {**settings, "hooks": None} == {**original, "hooks": None}
    for event, groups in original.get("hooks", {}).items():
        assert settings["hooks"][event][: len(groups)] == groups
    assert all(commands(user.settings, event)[-1].endswith("claude user 2>/dev/null || true") for event in MOMENTS)
    assert "Already installed" in user.run("install").stdout
    assert tree(user.folder) == installed
    user.run("uninstall")
    assert tree(user.folder) == before


def test_new_entries_follow_the_file_s_layout(user):
    put(user.settings, SAVED["windows"])
    user.run("install")
    data = user.settings.read_bytes()
    laid_out = json.dumps(json.loads(data), indent=4, ensure_ascii=False) + "\n"
    assert data.decode() == "\ufeff" + laid_out.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("text", "line"),
    [(b'{\n"a": 1,}', 2), (b'{\n\n"hooks": []}', 3), (b'{"hooks": {\n"Stop": {}}}', 2), (b"[]", 1), (b'{\n"\xe9"', 2)],
)
@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_what_cannot_be_parsed_is_refused_by_file_and_line(user, command, text, line):
    put(user.settings, text)
    before = tree(user.folder)
    assert f"{user.settings}, line {line}:" in user.run(command, status=1).stderr
    assert tree(user.folder) == before


def test_a_link_and_its_file_s_mode_stay_and_the_backup_is_private(user):
    real = put(user.home / "dotfiles" / "claude.json", '{"env": {"A": "b"}}')
    real.chmod(0o640)
    user.settings.parent.mkdir()
    user.settings.symlink_to(real)
    user.run("install")
    assert user.settings.is_symlink()
    assert commands(real, "Stop")
    assert real.stat().st_mode & 0o777 == 0o640
    (backup,) = user.state.glob("backups/*settings.json")
    assert (backup.read_text(), backup.stat().st_mode & 0o777) == ('{"env": {"A": "b"}}', 0o600)


@pytest.mark.parametrize("scope", ["user", "project", "local"])
def test_dry_runs_change_nothing_and_a_round_trip_leaves_nothing(user, scope):
    env = {"CLAUDE_CONFIG_DIR": str(user.home / "profiles" / "work")}
    before = tree(user.folder)
    assert '+    "SessionStart"' in user.run("install", "--scope", scope, "--dry-run", env=env).stdout
    assert tree(user.folder) == before
    user.run("install", "--scope", scope, env=env)
    assert (user.home / "profiles" / "work" / "CLAUDE.md").exists()
    assert not user.settings.parent.exists()
    installed = tree(user.folder)
    assert '-    "SessionStart"' in user.run("uninstall", "--scope", scope, "--dry-run", "--purge", env=env).stdout
    assert tree(user.folder) == installed
    user.run("uninstall", "--scope", scope, env=env)
    assert tree(user.folder) == before


def test_old_entries_are_replaced_in_place_and_the_user_s_stay(user):
    command = "'/old env/python' -I -S /old/hotctx_hook.py claude user 2>/dev/null || true"
    old = {"type": "command", "command": command}
    hooks = {
        "Stop": [{"hooks": [old, THEIRS]}, {"hooks": [old]}],
        "PostToolUse": [{"matcher": "Edit", "hooks": [THEIRS, old]}],
        "PostCompact": [{"hooks": [old]}],
    }
    put(user.settings, json.dumps({"hooks": hooks}))
    user.run("install")
    settings = json.loads(user.settings.read_text())
    assert settings["hooks"].keys() == MOMENTS.keys()
    assert commands(user.settings, "Stop") == [*commands(user.settings, "SessionEnd"), THEIRS["command"]]
    assert [group["matcher"] for group in settings["hooks"]["PostToolUse"]] == ["Edit", MATCHER]
    put(user.settings, json.dumps({**settings, "added": "since"}))
    user.run("uninstall")
    left = {"Stop": [{"hooks": [THEIRS]}], "PostToolUse": [{"matcher": "Edit", "hooks": [THEIRS]}]}
    assert json.loads(user.settings.read_text()) == {"hooks": left, "added": "since"}


def test_the_example_is_what_the_project_scope_writes(user):
    user.run("install", "--scope", "project")
    assert (user.repo / ".claude" / "settings.json").read_text() == (ROOT / "settings.example.json").read_text()
    written = b"".join(filter(None, tree(user.repo / ".claude").values())).decode()
    assert not any(str(path) in written for path in (user.folder, ROOT, HOTCTX.parent))


def test_the_home_folder_is_no_project(user):
    assert "another scope" in user.run("install", "--scope", "project", cwd=user.home, status=1).stderr


def test_uninstall_names_other_scopes_and_keeps_what_they_need(user):
    user.run("install")
    user.run("install", "--scope", "local")
    assert "hotctx uninstall --scope local" in user.run("uninstall").stdout
    assert not user.settings.exists()
    assert (user.home / ".claude" / "commands" / "hot.md").exists()
    assert [each["scope"] for each in user.json("status")["installed"]] == ["local"]


def test_the_user_s_own_slash_command_stays(user):
    own = put(user.home / ".claude" / "commands" / "hot.md", "Run hotctx show, my way")
    assert "is your own" in user.run("install").stderr
    user.run("uninstall")
    assert own.read_text() == "Run hotctx show, my way"


def test_data_goes_only_with_purge(user):
    user.session().turn("Add rate limiting to the login endpoint", "limit.py").end()
    user.run("decide", "Use a token bucket")
    user.run("forget", "token bucket")
    user.run("config", "markers", "off")
    user.run("uninstall")
    assert b"rate limiting" in user.stored()
    user.run("uninstall", "--purge")
    assert not user.state.exists()


def test_purge_spares_other_things_in_the_state_folder(user):
    for name in ("projects/thesis/notes.txt", "backups/photos.tar", "CLAUDE.md"):
        put(user.state / name, "mine")
    put(user.state / "config.json", '{"theme": "dark"}')
    before = tree(user.state)
    user.session().turn("Add rate limiting to the login endpoint", "limit.py")
    user.run("uninstall", "--purge")
    assert tree(user.state) == before


@pytest.mark.parametrize(("typed", "stored"), [(b"y\n", True), (b"\n", False)])
def test_a_terminal_is_offered_distillation_once(user, typed, stored):
    def install_on_terminal():
        ours, theirs = pty.openpty()
        os.write(ours, typed)
        subprocess.run([HOTCTX, "install"], cwd=user.repo, env=user.env, stdin=theirs, stdout=theirs, timeout=60)
        shown = os.read(ours, 65_536).decode()
        os.close(ours)
        os.close(theirs)
        return shown

    assert "16,000" not in user.run("install").stdout
    assert "16,000" in install_on_terminal()
    assert json.loads((user.state / "config.json").read_text())["distill"] is stored
    assert "16,000" not in install_on_terminal()
