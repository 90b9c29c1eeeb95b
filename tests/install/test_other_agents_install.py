"""Installing for Codex CLI, Gemini CLI and OpenCode, and the limits on any agent's settings."""

import json

import pytest

from hotctx.text import jsontext
from tests.install.helpers import install_copy, put, tree
from tests.support.players import OTHERS
from tests.support.sandbox import HOTCTX, ROOT

THEIRS = '[{"hooks": [{"type": "command", "command": "notify // me"}]}]'
COMMENTED = f"""\
// Mine.
{{
  /* The look. */ "ui": {{"url": "https://example.com/*"}},
  "hooks": {{
    "enabled": true,
    "AfterAgent": {THEIRS} // Tells me.
  }} // The end.
}}
"""
every_agent = pytest.mark.parametrize("agent", OTHERS)


@every_agent
@pytest.mark.parametrize("scope", ["user", "project"])
def test_a_round_trip_leaves_nothing(user, agent, scope):
    options, before = ("--agent", agent, "--scope", scope), tree(user.folder)
    assert "hotctx_hook" in user.run("install", *options, "--dry-run").stdout
    assert tree(user.folder) == before
    user.run("install", *options)
    installed = tree(user.folder)
    assert "Already installed" in user.run("install", *options).stdout
    path = OTHERS[agent](user, scope).file
    assert user.json("status")["installed"] == [{"agent": agent, "scope": scope, "path": str(path)}]
    assert "recorded and resumed" in user.run("doctor", status=int(agent == "codex")).stdout  # Codex waits for trust.
    assert tree(user.folder) == installed
    shared = b"".join(filter(None, tree(user.repo).values()))
    assert not any(bytes(folder) in shared for folder in (user.folder, ROOT, HOTCTX.parent))
    user.run("uninstall", *options)
    assert tree(user.folder) == before


@pytest.mark.parametrize(
    ("agent", "variable"), [("codex", "CODEX_HOME"), ("gemini", "GEMINI_CLI_HOME"), ("opencode", "XDG_CONFIG_HOME")]
)
def test_a_moved_configuration_folder_is_followed(user, agent, variable):
    user.env[variable] = str(user.folder / "elsewhere")
    user.run("install", "--agent", agent)
    assert user.json("status")["installed"][0]["path"].startswith(user.env[variable])


@every_agent
def test_there_is_no_local_scope(user, agent):
    assert "has no local scope" in user.run("install", "--agent", agent, "--scope", "local", status=1).stderr


def test_agents_come_and_go_one_by_one(user):
    before = tree(user.folder)
    agents = ["claude", *OTHERS]
    for agent in agents:
        user.run("install", "--agent", agent)
    while agents:
        assert (user.state / "hotctx_hook.sh").exists()
        report = user.run("uninstall", "--agent", agents.pop(0)).stdout
        assert all(f"hotctx uninstall --agent {agent}" in report for agent in agents)
    assert tree(user.folder) == before


@pytest.mark.parametrize("text", [COMMENTED, "\ufeff" + COMMENTED.replace("\n", "\r\n"), "{ // Empty.\n}"])
def test_comments_stay_also_those_added_since(user, text):
    path = put(user.home / ".gemini" / "settings.json", text)
    user.run("install", "--agent", "gemini")
    installed = path.read_bytes().decode()
    assert jsontext.comments_in(installed) == jsontext.comments_in(text)
    user.run("doctor")
    user.run("uninstall", "--agent", "gemini")
    assert path.read_bytes() == text.encode()

    user.run("install", "--agent", "gemini")
    put(path, installed.replace('"timeout": 10000', '"timeout": 10000 // Since.'))
    user.run("uninstall", "--agent", "gemini")
    left = path.read_text("utf-8-sig")
    assert sorted(jsontext.comments_in(left)) == sorted([*jsontext.comments_in(text), "// Since."])
    assert jsontext.loads(left) == jsontext.loads(text.removeprefix("\ufeff"))


@pytest.mark.parametrize(
    ("agent", "text", "cause"),
    [
        ("codex", "{\n// No comments here.\n}", "line 2: not valid JSON"),
        ("gemini", '/* a\nb */ {\n"a": 1,}', "line 3: not valid JSON"),
        ("gemini", '// a\n{"hooks": []}', "line 2: hooks should be an object"),
        ("gemini", '{"a":\n' + "[" * 100_000 + "]" * 100_000 + "}", "line 2: nested over 100 levels"),
        ("gemini", '"' + '\\"' * 500_000, "not valid JSON"),
        ("claude", '{"a":' * 101 + "1" + "}" * 101, "nested over 100 levels"),
        ("claude", json.dumps({"a": "b" * (2 << 20)}), "over 2 MB"),
        ("opencode", "export const Mine = () => ({})", "is your own"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_edited_is_refused_and_nothing_changes(user, agent, text, cause):
    path = put(OTHERS[agent](user).file if agent in OTHERS else user.settings, text)
    before = tree(user.folder)
    error = user.run("install", "--agent", agent, status=1).stderr
    assert str(path) in error
    assert cause in error
    assert tree(user.folder) == before


def test_codex_entries_go_last_since_trust_is_by_position(user):
    path = put(user.home / ".codex" / "hooks.json", f'{{"hooks": {{"Stop": {THEIRS}}}}}')
    user.run("install", "--agent", "codex")
    assert json.loads(path.read_text())["hooks"]["Stop"][:1] == json.loads(THEIRS)
    assert not (user.home / ".codex" / "config.toml").exists()


@every_agent
def test_an_odd_path_works_and_a_move_is_named_and_mended(user, agent):
    venv = install_copy(user, "My Tools (x) 'é'", "--agent", agent)
    put(user.repo / "json.py", "raise SystemExit('imported from the project')")
    session = OTHERS[agent](user).turn("Add retries to the webhook sender", "sender.py")
    assert "sender.py" in session.start().context
    venv.rename(user.folder / "moved")
    assert session.start().output == {}
    assert "which was moved" in user.run("doctor", status=1).stdout
    user.run("install", "--agent", agent)
    assert "sender.py" in session.start().context


@pytest.mark.parametrize(
    ("agent", "name", "content", "cause"),
    [
        ("codex", "home/.codex/config.toml", "[features]\nhooks = false # Off.\n", "the feature `hooks` is off"),
        ("gemini", "work/api/.gemini/settings.json", '{"hooksConfig": {"enabled": false}} // Off.', "enabled is false"),
        ("gemini", "work/api/.gemini/settings.json", '{"hooksConfig": {"disabled": ["hotctx_hook.py"]}}', "that list"),
    ],
)
def test_doctor_names_a_switch_that_stops_the_hooks(user, agent, name, content, cause):
    user.run("install", "--agent", agent)
    put(user.folder / name, content)
    assert cause in user.run("doctor", status=1).stdout


def test_an_old_plugin_is_named_and_replaced(user):
    user.run("install", "--agent", "opencode")
    assert "OPENCODE_PURE" in user.run("doctor", env={"OPENCODE_PURE": "1"}, status=1).stdout
    path = OTHERS["opencode"](user).file
    path.write_text(path.read_text().replace("session.idle", "session.gone"))
    assert "hotctx install --agent opencode" in user.run("doctor", status=1).stdout
    user.run("install", "--agent", "opencode")
    user.run("doctor")
