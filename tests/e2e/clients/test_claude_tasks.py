"""Interrupted work, in the real Claude Code."""

import json
import shlex

from tests.e2e.test_tasks import BLOCKER, DECISION, FEATURE, LEFT, QUESTION, SIDE
from tests.support import claude
from tests.support.scripted_api import ScriptedApi, say, tool


def session(user, prompt, *steps):
    with ScriptedApi(list(steps)) as api:
        claude.run(user, api, prompt)
    return claude.text_of(api.requests[0])


def test_a_feature_outlasts_a_side_task_and_a_question(user):
    user.run("install")
    session(user, FEATURE, tool("Write", file_path=str(user.repo / "sender.py"), content="tries = 3\n"), say(LEFT))
    session(user, SIDE, tool("Write", file_path=str(user.repo / "LICENSE"), content="2026\n"), say("Bumped it."))
    seen = session(user, QUESTION, tool("Read", file_path=str(user.repo / "README.md")), say("Nothing."))
    assert f"Also open: {FEATURE}" in seen
    assert BLOCKER not in seen

    seen = session(user, "back to the retry work", say("Where shall I begin?"))

    assert f"Also open: {FEATURE}" in seen
    assert f"Decisions: {DECISION}\nBlocker: {BLOCKER}" in seen
    assert user.json("show")["hot_cache"]["active_task"]["description"] == FEATURE
    assert user.errors() == ""


def test_a_command_that_the_agent_runs_means_its_own_session(user):
    user.run("install")
    beside = user.session()
    write = tool("Write", file_path=str(user.repo / "sender.py"), content="tries = 3\n")
    payload = json.dumps(beside.payload("UserPromptSubmit", prompt="Translate the checkout page into Dutch"))
    later_work = f"echo {shlex.quote(payload)} | ({user.command('UserPromptSubmit')})"
    session(user, FEATURE, write, tool("Bash", command=f"{later_work} && hotctx done"), say("Closed it."))
    assert [task["description"] for task in user.json("tasks") if task["status"] == "done"] == [FEATURE]
