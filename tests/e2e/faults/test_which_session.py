"""A command inside a session means that session. One from outside takes effect at its next prompt."""

import json

import pytest

from tests.e2e.test_tasks import BLOCKER, DECISION, FEATURE, OTHER, begun, shown


@pytest.fixture
def first(user):
    """It shares its folder with a session that has worked since."""
    session, later = begun(user), begun(user)
    session.turn(FEATURE, "sender.py")
    later.turn(OTHER, "export.py")
    return session


def test_commands_and_the_status_line_mean_their_own_session(user, first):
    inside = {"env": {"CLAUDE_CODE_SESSION_ID": first.id}}
    assert FEATURE in user.run("statusline", input=json.dumps(first.payload("Status"))).stdout
    assert FEATURE in user.run("handoff", **inside).stdout
    user.run("block", BLOCKER, **inside)
    assert shown(user, **inside)["blockers"] == [BLOCKER]
    assert user.run("done", **inside).stdout == f"Done: {FEATURE}\n"
    assert {task["description"]: task["status"] for task in user.json("tasks")} == {FEATURE: "done", OTHER: None}


def test_resume_from_a_second_terminal_waits_for_the_turn_to_end(user, first):
    first.prompt("Now add jitter to the retry delay")
    user.run("resume", "invoices")
    first.write("jitter.py")
    first.stop(f"Decision: {DECISION}")
    assert OTHER in first.prompt("go on").context
    first.stop("Looking.")
    now = shown(user)
    assert (now["active_task"]["description"], now["recent_decisions"]) == (OTHER, [])
    assert [file["path"] for file in now["working_files"]] == ["export.py"]


def test_what_is_stated_in_a_terminal_reaches_the_running_session_once(user):
    session = begun(user).turn(FEATURE, "sender.py")
    user.run("decide", DECISION)
    user.run("block", BLOCKER)
    context = session.prompt("go on").context
    assert all(line in context for line in (f"Decision: {DECISION}", f"Blocker: {BLOCKER}"))
    session.stop()
    assert BLOCKER not in session.prompt("and now?").context
