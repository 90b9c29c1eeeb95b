"""The main job, in the real Claude Code."""

import os
import signal
import time

import pytest

from hotctx import tokens
from tests.support import claude
from tests.support.scripted_api import ScriptedApi, say, tool

TASK = "Add rate limiting to the upload endpoint"
DECISION = "Use a token bucket per API key"
BLOCKER = "Should the limits live in Redis or in memory?"
FILES = ["limiter.py", "upload.py", "settings.ini"]


@pytest.fixture
def edits(user):
    (user.repo / "upload.py").write_text("def upload(): ...\n")
    (user.repo / "settings.ini").write_text("limit = none\n")
    user.sh("git add . && git commit -qm 'Add upload' && git checkout -qb feat/limits")
    user.run("install")
    upload = str(user.repo / "upload.py")
    return [
        tool("Write", file_path=str(user.repo / "limiter.py"), content="class Bucket: ...\n"),
        tool("Read", file_path=upload),
        tool("Edit", file_path=upload, old_string="def upload", new_string="def limited_upload"),
        tool("Bash", command="sed -i.bak s/none/10/ settings.ini && rm settings.ini.bak", description="Set a limit"),
    ]


def next_snapshot(user, version=claude.NEW):
    with ScriptedApi() as api:
        claude.run(user, api, "hello", version=version)
    seen = claude.text_of(api.requests[0])
    start = seen.index("Resuming from last session")
    return seen[start : seen.index("or Next:", start) + len("or Next:")]


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_the_next_session_knows_where_the_work_stood(user, edits, version):
    reply = say(f"The limiter is wired in.\nDecision: {DECISION}\nBlocker: {BLOCKER}")
    with ScriptedApi([*edits, reply]) as api:
        claude.run(user, api, TASK, version=version)

    snapshot = next_snapshot(user, version)

    for expected in (TASK, "feat/limits", *FILES, DECISION, BLOCKER):
        assert expected in snapshot
    assert tokens.count(snapshot) <= 250
    assert user.errors() == ""


def test_a_session_killed_in_mid_turn_is_resumed(user, edits):
    waiting = user.folder / "waiting"
    hang = tool("Bash", command=f"touch {waiting}; while [ -e {waiting} ]; do sleep 0.1; done", description="Wait")
    with ScriptedApi([*edits, hang]) as api, claude.launch(user, api, TASK) as client:
        deadline = time.monotonic() + 90
        while not waiting.exists() and client.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        os.killpg(client.pid, signal.SIGKILL)
        waiting.unlink()

    snapshot = next_snapshot(user)

    # Only git can tell of the shell's edit, and the start doesn't wait for that.
    assert all(expected in snapshot for expected in (TASK, "upload.py", "limiter.py (new)"))
    assert all(expected in user.resume().context for expected in (TASK, *FILES))
