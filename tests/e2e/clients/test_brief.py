"""Work that was cut off in Claude Code, with no marker stated, reaches the next model's request when it should."""

import os
import shlex
import signal
import sys
import time
from pathlib import Path

import pytest

from tests.support import claude
from tests.support.agents import CLIENTS, Codex, recorded
from tests.support.scripted_api import SILENCE, ScriptedApi, say, tool

REQUEST = (
    "We need partial refunds on invoices, so that support can give back one line of an order. They keep asking for it. "
    "Whatever you do, the v1 endpoints stay as they are, since the mobile app still calls them."
)
CONSTRAINT = "the v1 endpoints stay as they are"
PLAN = "[x] Refund model [ ] Amount rules [ ] Payout webhook"
DEAD_END = "Storing refunds as negative invoices broke the tax report, so I reverted that."
FAILURE = "unittest test_refunds` failed"
ALL_FOUR = (CONSTRAINT, PLAN, DEAD_END, FAILURE)
TEST = "import unittest\nclass Refunds(unittest.TestCase):\n    def test_cap(self):\n        assert 1 == 2\n"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def held(seen):
    return [text for text in ALL_FOUR if text in seen]


@pytest.fixture
def cut_off(user):
    """The id of the session, which is killed while it waits for its model."""
    user.run("install")
    steps = [
        *(
            tool("TaskCreate", subject=step, description=step)
            for step in ("Refund model", "Amount rules", "Payout webhook")
        ),
        tool("Write", file_path=str(user.repo / "invoices.py"), content="SIGN = -1\n"),
        say(f"{DEAD_END} They get a table of their own.") + tool("Bash", command="rm invoices.py"),
        tool("Write", file_path=str(user.repo / "refunds.py"), content="TABLE = 'refunds'\n"),
        tool("TaskUpdate", taskId="1", status="completed"),
        say("Now for a test.") + tool("Write", file_path=str(user.repo / "test_refunds.py"), content=TEST),
        say("Running it.")
        + tool("Bash", command=f"{shlex.quote(sys.executable)} -m unittest test_refunds 2>&1 | tail -3"),
        SILENCE,
    ]
    with (
        ScriptedApi(steps) as api,
        claude.launch(user, api, REQUEST, env={"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}) as client,
    ):
        try:
            wait_for(lambda: len(api.requests) >= len(steps) and recorded(user, "check"))
            (header,) = recorded(user, "session")
            wait_for(lambda: "Running it." in Path(header["transcript"]).read_text())
        finally:
            os.killpg(client.pid, signal.SIGKILL)
    return header["session_id"]


@pytest.mark.parametrize("agent", CLIENTS)
def test_another_agent_finishes_it(user, cut_off, agent):
    client = CLIENTS[agent](user)
    client.install()
    seen = client.run("finish what it was doing", ["On it."]).seen()
    assert held(seen) == [*ALL_FOUR]
    assert seen.count("The record of this task so far") == 1
    assert "Git: 2 files uncommitted." in seen
    assert len(user.json("tasks")) == 1
    # The kill can come after the client has started a hook, and before it has written the payload.
    assert [line for line in user.errors().splitlines() if "the payload is not JSON" not in line] == []


def test_a_compaction_brings_it(user, cut_off):
    with ScriptedApi([]) as api:
        claude.run(user, api, "/compact", "--resume", cut_off)
    with ScriptedApi([say("On it.")]) as api:
        claude.run(user, api, "go on", "--resume", cut_off)
    seen = claude.text_of(api.requests[0])
    assert seen.count("The record of this task so far") == 1
    assert held(seen.partition("The record of this task so far")[2]) == [*ALL_FOUR]


def test_an_unrelated_request_gets_none_of_it_beyond_the_snapshot(user, cut_off):
    codex = Codex(user)
    codex.install()
    snapshot = user.json("show")["context"]
    model = codex.run("Add a dark theme to the settings page", [codex.create("theme.css"), "Added."])
    seen = model.seen(-1)
    assert "The record of" not in seen
    assert held(seen) == held(snapshot)
    assert PLAN not in seen


@pytest.mark.parametrize("agent", CLIENTS)
def test_an_edit_of_its_file_brings_it_whatever_the_prompt(user, agent):
    user.session().turn(REQUEST, "refunds.py", reply=DEAD_END)
    client = CLIENTS[agent](user)
    client.install()
    steps = [client.edit("refunds.py", "content", "typed"), client.shell("sleep 2"), "Done."]
    model = client.run("Add type annotations to every module", steps)
    assert "The record of" not in model.seen()
    assert model.seen(-1).count("The record of an earlier task that edited this file") == 1


def test_in_claude_code_a_read_brings_it_with_a_later_request(user):
    user.session().turn(REQUEST, "refunds.py", reply=DEAD_END)
    steps = [tool("Read", file_path=str(user.repo / "refunds.py")), tool("Bash", command="sleep 3"), say("Done.")]
    with ScriptedApi(steps) as api:
        claude.run(user, api, "Add type annotations to every module")
    assert "The record of" not in claude.text_of(api.requests[0])
    assert claude.text_of(api.requests[-1]).count("The record of an earlier task that edited this file") == 1
