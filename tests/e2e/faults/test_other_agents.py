"""The kinds of fault that tests/faults covers for Claude Code, through each other agent's installed command."""

import ast
import json
import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from hotctx import tokens
from tests.support.agents import recorded
from tests.support.players import OTHERS
from tests.support.sandbox import ROOT

TASK = "Add retries to the webhook sender"
OTHER_TASK = "Translate the changelog into French"
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
HOOKS = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "PreCompact", "SessionEnd")
FIELDS = {
    "prompt": TASK,
    "source": "startup",
    "trigger": "manual",
    "last_assistant_message": "Decision: Retry three times",
    "tool_name": "Edit",
    "tool_input": {"file_path": "README.md"},
}


@pytest.fixture(params=OTHERS)
def new(request, user):
    """Makes a session of the agent."""
    user.run("install", "--agent", request.param)
    return partial(OTHERS[request.param], user)


def test_bad_input_is_logged_and_a_stranger_s_is_ignored(user, new):
    command = new().command("Stop")
    assert user.fire(command, {"hook_event_name": "beforeSubmitPrompt", "prompt": TASK}) == {}
    assert user.errors() == ""
    no_folder = new().payload("Stop") | {"cwd": 7}
    for payload, cause in [(b"", "not JSON"), (b'{"cwd":7}', "no hook_event_name"), (no_folder, "absolute cwd")]:
        assert user.fire(command, payload) == {}
        assert cause in user.json("status")["errors"][-1]["message"]


def test_a_file_in_place_of_the_state_folder(user, new):
    state = user.folder / "state"
    state.write_text("mine")
    session = new(env={"HOTCTX_HOME": str(state)})
    assert [session.send(hook, **FIELDS).output for hook in HOOKS] == [{}] * len(HOOKS)
    assert state.read_text() == "mine"


def test_projects_are_told_apart_and_a_subfolder_is_the_same_one(user, new):
    (user.repo / "src").mkdir()
    new(cwd=user.repo / "src").turn(TASK, "sender.py")
    assert "src/sender.py" in new().start().context
    assert TASK not in new(cwd=user.make_repo("blue/api")).start().context


def test_each_session_gets_its_own_state_back(new):
    first = new().turn(TASK, "sender.py")
    new().turn(OTHER_TASK, "journal.fr")
    new().end()
    assert f"Task: {TASK}" in first.start("resume").notice
    assert f"Task: {OTHER_TASK}" in new().start().context


def test_a_killed_session_is_a_record_with_its_drift(user, new):
    session = new()
    session.prompt(TASK)
    session.write("sender.py")
    user.sh("git checkout -qb other")
    answer = new().start()
    assert all(text in answer.context for text in (TASK, "sender.py", "A record, not a request", "Warning"))
    assert answer.notice.startswith("Resuming from last session (")  # The agent is named only when it was another.


def test_encodings_and_the_budget(new):
    session = new(env={"LANG": "POSIX", "LC_ALL": "POSIX"}, id="../half \ud83d")
    decisions = "\n".join(f"Decision: {word * 200} \udc00" for word in ("設計", "方針", "採用"))
    session.turn("ログイン画面にパスワード再設定の機能を追加してください" * 15, "画面.py", reply=decisions)
    context = new().start().context
    assert "ログイン画面".encode() in context.encode()
    assert tokens.count(context) <= 250


def test_the_resume_text_does_not_feed_itself(user, new):
    new().turn(TASK, "sender.py", reply="Decision: Retry three times")
    before = user.json("show")["hot_cache"]
    session = new()
    session.turn("hello", reply=session.start().context)
    assert user.json("show")["hot_cache"] == before


def test_no_secret_content_or_tool_output_is_stored(user, new):
    session = new()
    session.prompt(f"{TASK} for postgres://app:s3cr3tPw@db/prod")
    session.write("config.py", content="FILE CONTENT")
    session.tool("Bash", {"command": f"echo {TOKEN}"}, {"stdout": "Decision: TOOL OUTPUT\n" + "x" * (20 << 20)})
    session.stop(f"Decision: Use {TOKEN}")
    assert "config.py" in new().start().context
    assert not re.search(b"s3cr3tPw|aB3dE6|FILE CONTENT|TOOL OUTPUT", user.stored())
    assert len(user.stored()) < 1 << 20


def test_hooks_at_once_lose_nothing(user, new):
    session = new()
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(session.write, [f"{number}.py" for number in range(16)]))
    assert len({event["path"] for event in recorded(user, "file")}) == 16


def test_shell_edits_and_commits_are_found_and_leave_no_litter(user, new):
    session = new()
    session.prompt(TASK)
    session.bash("echo more >> README.md && git commit -am 'Describe the retries'")
    session.stop()
    session.end()
    assert "README.md" in new().start().context
    assert [event["text"] for event in recorded(user, "commit")] == ["Describe the retries"]
    assert user.sh("git status --porcelain --ignored") == ""
    assert list(user.tmp.iterdir()) == []


def test_what_is_forgotten_stays_gone(user, new):
    session = new().turn(TASK, "sender.py", reply="Decision: Use the pelican queue")
    session.send("PreCompact", trigger="manual")
    user.run("forget", "pelican", "--all")
    assert "pelican" not in session.prompt("go on").context
    session.stop()
    assert b"pelican" not in user.stored()


def test_off_is_off(user, new):
    new().turn(TASK, "sender.py")
    user.run("off")
    assert new().turn(OTHER_TASK, "journal.fr").start().output == {}
    assert b"French" not in user.stored()


def test_newer_state_is_left_alone(user, new):
    new().turn(TASK, "sender.py")
    with closing(sqlite3.connect(user.state / "state.db")) as state:
        state.execute("PRAGMA user_version = 99")
    assert "newer hotctx" in new().start().notice


def test_hooks_import_nothing_slow(user, new):
    new().turn(TASK, "sender.py")
    session = new()
    for hook in HOOKS:
        command = session.command(hook).replace(" -I ", " -X importtime -I ").replace("2>/dev/null", "")
        payload = json.dumps(session.payload(hook, **FIELDS))
        done = subprocess.run(command, shell=True, input=payload, env=user.env, capture_output=True, text=True)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "_json" in imported
        assert not imported & {"dataclasses", "logging", "pathlib", "subprocess", "site"}


def test_only_the_agents_own_code_and_the_help_know_the_other_agents_names():
    names = re.compile(rf"({'|'.join(OTHERS)})(?!\.md|\|)", re.IGNORECASE)  # A file's name is a word that users type.
    may_know = ("agents", "hosts", "transcripts", "distill", "cli")
    outside = [path for path in (ROOT / "hotctx").rglob("*.py") if path.parent.name not in may_know]
    assert outside
    assert not [path for path in outside if names.search(ast.unparse(ast.parse(path.read_text())))]
