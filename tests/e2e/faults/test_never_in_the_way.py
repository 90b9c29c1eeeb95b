"""A hook exits 0 at once and says nothing, whatever it is given and whatever is broken."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from hotctx.agents.claude import MOMENTS

TASK = "Add retries to the webhook sender"


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b"", "not JSON"),
        (b"[]", "not a JSON object"),
        (b'{"cwd":7}', "no hook_event_name"),
        (b'{"hook_event_name":"Stop","session_id":"a","cwd":7}', "absolute cwd"),
        (b"\xff\xfe{", "not JSON"),
        (b'{"a":' * 200_000 + b"1" + b"}" * 200_000, "nested too deeply"),
        (b'{"prompt":"' + b"a" * (65 << 20) + b'"}', "over 64 MB"),
    ],
    ids=["empty", "list", "no event", "cwd", "binary", "deep", "huge"],
)
def test_bad_input_goes_to_the_log_that_status_shows(user, payload, cause):
    assert user.fire(user.command("SessionStart"), payload) == {}
    assert cause in user.json("status")["errors"][-1]["message"]


@pytest.mark.parametrize("is_whole", [True, False])
def test_stdin_left_open(user, is_whole):
    payload = json.dumps(user.session().payload("UserPromptSubmit", prompt=TASK)).encode()
    with subprocess.Popen(user.command("UserPromptSubmit"), shell=True, stdin=subprocess.PIPE, env=user.env) as hook:
        hook.stdin.write(payload if is_whole else payload[:20])
        hook.stdin.flush()
        assert hook.wait(30) == 0
    assert TASK in user.resume().context if is_whole else "stayed open" in user.errors()


def test_a_file_in_place_of_the_state_folder(user):
    user.run("install")
    shutil.rmtree(user.state)
    user.state.write_text("mine")
    assert [user.session().send(hook, prompt=TASK).output for hook in MOMENTS] == [{}] * len(MOMENTS)
    assert user.state.read_text() == "mine"
    assert "is a file" in user.run("status").stdout


def test_a_git_that_hangs_costs_only_the_shell_edits(user):
    folder = user.folder / "bin"
    folder.mkdir()
    (folder / "git").write_text("#!/bin/sh\nsleep 600\n")
    (folder / "git").chmod(0o755)
    session = user.session(env={"PATH": f"{folder}:{user.env['PATH']}"})
    session.prompt(TASK)
    session.bash("true")
    session.stop()
    assert "git failed" in user.errors()
    assert TASK in user.resume().context


def test_the_log_is_capped(user, monkeypatch):
    from hotctx.system import log

    monkeypatch.setenv("HOTCTX_HOME", str(user.state))
    for number in range(1000):
        log.error("test", f"failure {number} " + "of the usual kind " * 100)
    assert sum(path.stat().st_size for path in user.state.iterdir()) < 2.1 * log.MAX_BYTES
    assert user.json("status")["errors"][-1]["message"].startswith("failure 999")


def test_broken_settings_record_nothing_and_are_named(user):
    user.run("install")
    (user.state / "config.json").write_text('{"exclude": ["/secret",]}')
    assert "config.json is not valid JSON" in user.session().prompt(TASK).notice
    assert user.session().prompt(TASK).output == {}
    assert TASK.encode() not in user.stored()
    assert "config.json is not valid JSON" in user.run("status").stdout


def test_a_strangers_payload_is_ignored(user):
    payload = {"hook_event_name": "beforeSubmitPrompt", "conversation_id": "1", "prompt": TASK}
    assert user.fire(user.command("UserPromptSubmit"), payload) == {}
    assert TASK.encode() not in user.stored()
    assert user.errors() == ""


def test_state_from_a_newer_hotctx_is_left_alone(user):
    session = user.session().turn(TASK, "sender.py")
    files = [*user.state.glob("projects/*/journals/*"), user.state / "state.db"]
    files[0].write_text(re.sub(r'"version":\d+', '"version":99', files[0].read_text()))
    with closing(sqlite3.connect(files[1])) as state:
        state.execute("PRAGMA user_version = 99")
    before = [path.read_bytes() for path in files]

    session.turn("Now log every failed delivery", "log.py")
    answer = user.resume()
    user.session().turn("Write the release notes", "notes.md")

    assert [path.read_bytes() for path in files] == before
    assert TASK not in answer.context
    assert "newer hotctx" in answer.notice
    assert "version 99" in user.run("show", status=1).stderr


def test_a_session_leaves_no_litter(user):
    def listing():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in user.repo.rglob("*")}

    os.utime(user.repo / "README.md")  # A plain `git status` would now rewrite the index.
    before = listing()
    session = user.session()
    session.start()
    session.prompt(TASK)
    session.bash("true")
    session.stop()
    session.end()
    assert TASK in user.run("show").stdout
    assert listing() == before
    assert list(user.tmp.iterdir()) == []


@pytest.mark.parametrize("hook", MOMENTS)
def test_hooks_import_nothing_slow(user, hook):
    user.run("remember", "The webhook sender signs each delivery")
    user.session().turn(TASK, "sender.py")
    session = user.session()
    fields = {"prompt": TASK, "source": "startup", "last_assistant_message": "Decision: Retry three times"}
    fields |= {"tool_name": "Bash", "tool_input": {"command": "git commit -m 'Add retries'"}}
    command = user.command(hook).replace(" -I ", " -X importtime -I ").replace("2>/dev/null", "")
    payload = json.dumps(session.payload(hook, **fields))
    done = subprocess.run(command, shell=True, input=payload, env=user.env, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "_json" in imported
    assert not imported & {"dataclasses", "logging", "pathlib", "subprocess", "site"}
    assert hook in ("SessionStart", "UserPromptSubmit", "SubagentStart") or "sqlite3" not in imported
