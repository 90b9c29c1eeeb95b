"""Where features meet: tasks, the history, forgetting and the note."""

import subprocess
import sys

import pytest

from hotctx.notes import choose, render
from hotctx.project.identity import Project
from tests.support.sandbox import ROOT

TASK, OTHER = "Add CSV export to the reports page", "Unrelated: fix the flaky websocket reconnect test"
# As in a half-built environment.
WORKER_WITHOUT_TOKENIZER = (
    "import sys; sys.modules['tiktoken'] = None; sys.path.insert(0, sys.argv.pop(1)); import hotctx.worker.__main__"
)


def test_a_missing_library_loses_no_work(user):
    session = user.session()
    session.prompt(TASK)
    session.write("export.py")
    command = [sys.executable, "-c", WORKER_WITHOUT_TOKENIZER, ROOT, user.repo]
    subprocess.run(command, cwd=user.repo, env=user.env, check=False)
    assert "tiktoken" in user.errors()
    assert TASK in user.run("tasks").stdout


def test_a_command_is_not_passed_off_as_a_session_of_an_agent(user, monkeypatch):
    session = user.session().turn(TASK, "export.py", reply="Next: Add a download button")
    session.turn(OTHER, "socket.py").end()
    session.transcript.touch()  # Without it, the session can't be reopened.
    user.run("resume", "csv")
    listed = user.json("log")
    assert [(each["task"] == TASK, each["agent"]) for each in listed] == [(True, ""), (False, "claude")]
    reopening = [line for line in user.run("search", "download").stdout.splitlines() if "--resume" in line]
    assert {line.split()[-1] for line in reopening} == {session.id}

    monkeypatch.setenv("HOME", str(user.home))
    banner = render.for_user(choose.current(Project(user.repo)), [], 0, "codex", None, compacted=False)
    assert TASK in banner
    assert "Claude Code" not in banner


def test_a_note_does_not_say_the_task_twice(user):
    session = user.session().turn(TASK, "export.py")
    assert user.run("show").stdout.count(TASK) == 1
    session.turn("quote every CSV field", "export.py")
    assert 'User last said: "quote every CSV field"' in user.run("show").stdout


def test_an_unclear_forget_says_that_it_did_nothing(user):
    session = user.session().turn(TASK, "export.py", reply="Decision: Quote every CSV field")
    assert "nothing was forgotten" in session.prompt("/forget csv").notice
    assert "Quote every CSV field" in user.run("show").stdout


@pytest.mark.parametrize("was_on", ["the same task", "the same task, closed", "another task"])
def test_what_is_set_after_a_resume_outlasts_the_running_session(user, was_on):
    session = user.session().turn(TASK, "export.py", reply="Next: Add a download button")
    if was_on == "another task":
        session.turn(OTHER, "socket.py")
    elif was_on.endswith("closed"):
        user.run("done")
    user.run("resume", "csv")
    if was_on == "another task":
        session.turn("ok", reply="Ready when you are.")
    user.run("decide", "Quote every field")
    user.run("next", "Write the help page")
    session.turn("make the limit 5000 rows", "export.py", reply="Changed.").end()
    told = user.resume().context
    assert all(text in told for text in (f"Task: {TASK}", "Decisions: Quote every field", "Next: Write the help page"))
    assert "[done]" not in told


def test_resume_undoes_done_in_a_running_session(user):
    session = user.session().turn(TASK, "export.py", reply="Next: Add a download button")
    user.run("done")
    user.run("resume", "csv")
    session.turn("what is left?", reply="The download button is still missing.").end()
    assert [task["status"] for task in user.json("tasks")] == [None]
