"""Checks, commits, plans and subagents' reports, as each real client tells of them."""

import shlex
import sys

import pytest

from hotctx.extract import observed
from tests.support import claude
from tests.support.agents import CLIENTS, Codex, recorded
from tests.support.models import Use
from tests.support.scripted_api import ScriptedApi, say, tool

TASK = "Add partial refunds on invoices"
UNITTEST = f"{shlex.quote(sys.executable)} -m unittest"
COMMANDS = [f"{UNITTEST} test_tax 2>&1 | tail -3", f"{UNITTEST} test_tax.Tax", "./build.sh", "./test.sh"]
RESULTS = {"test_tax": "failed", "test_tax.Tax": "failed", "./build.sh": "passed", "./test.sh": "failed"}
FINDING = "The tax report sums negative invoices twice."


@pytest.fixture(autouse=True)
def project(user):
    test = "import unittest\nclass Tax(unittest.TestCase):\n    def test_rate(self):\n        assert 1 == 2, 'ledger'\n"
    (user.repo / "test_tax.py").write_text(test)
    user.sh("echo true > build.sh; echo false > test.sh; chmod +x *.sh")


def results(user):
    assert not any("ledger" in path.read_text() for path in user.state.glob("projects/*/journals/*"))
    return {event["text"].split()[-1]: event.get("status") for event in recorded(user, "check")}


@pytest.mark.parametrize("version", [claude.NEW, claude.OLD])
def test_claude_code(user, version):
    user.run("install")
    steps = [tool("Bash", command=command) for command in (*COMMANDS, "git add . && git commit -m 'Add tests'")]
    with ScriptedApi([*steps, say("The rate test fails.")]) as api:
        claude.run(user, api, TASK, version=version)
    assert results(user) == RESULTS
    assert {event["id"] for event in recorded(user, "commit")} == {user.sh("git log -1 --format=%h").strip()}


@pytest.mark.parametrize("background", [False, True])
def test_a_subagents_report_in_claude_code(user, background):
    user.run("install")
    options = {"subagent_type": "general-purpose", "run_in_background": background}
    call = tool("Agent", description="Study tax", prompt="Study the tax report", **options)
    with ScriptedApi([call, *[say(FINDING)] * 3]) as api:
        claude.run(user, api, TASK)
    assert {event["text"] for event in recorded(user, "report")} == {FINDING}


@pytest.mark.parametrize("agent", CLIENTS)
def test_other_agents(user, agent):
    client = CLIENTS[agent](user)
    client.install()
    client.run(TASK, [*map(client.shell, COMMANDS), "The rate test fails."])
    assert results(user) == RESULTS
    assert user.errors() == ""


def test_codexs_plan(user):
    codex = Codex(user)
    codex.install()
    plan = [{"step": "Refund model", "status": "completed"}, {"step": "Webhook", "status": "pending"}]
    codex.run(TASK, [Use("update_plan", {"plan": plan}), "Begun."], "-c", "tools.update_plan.enabled=true")
    expected = [{"text": "Refund model", "done": True}, {"text": "Webhook", "done": False}]
    assert observed.steps(recorded(user, "todo")) == expected


def test_opencodes_plan_and_report(user):
    client = CLIENTS["opencode"](user)
    client.install()

    def todos(text):
        return Use("todowrite", {"todos": [{"content": text, "status": "pending", "priority": "high"}]})

    task = Use("task", {"description": "Study tax", "prompt": "Study the tax report", "subagent_type": "general"})
    client.run(TASK, [todos("Webhook"), task, FINDING, "Begun."])
    assert observed.steps(recorded(user, "todo")) == [{"text": "Webhook", "done": False}]
    assert [event["text"] for event in recorded(user, "report")] == [FINDING]


def test_a_subagents_report_in_gemini(user):
    client = CLIENTS["gemini"](user)
    client.install()
    call = Use("invoke_agent", {"agent_name": "generalist", "prompt": "Study the tax report"})
    client.run(TASK, [call, Use("complete_task", {"response": FINDING, "result": {"response": FINDING}}), "Begun."])
    assert [FINDING in event["text"] for event in recorded(user, "report")] == [True]
