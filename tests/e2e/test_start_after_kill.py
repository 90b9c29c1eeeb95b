"""A start waits for the worker to save what a killed or running session has recorded."""

from contextlib import contextmanager

import filelock
import pytest

from hotctx import tokens

TASK = "Add rate limiting to the upload endpoint"


@pytest.fixture
def killed(user):
    session = user.session()
    session.turn(TASK, "limiter.py", reply="The limiter works.\nDecision: Use tabs\nDecision: One bucket per API key")
    session.prompt("Now cover bursts with a test\nDecision: No ORM, plain SQL only\nNext: Document the limits")
    session.write("test_burst.py")
    return session


@contextmanager
def worker_held_up(user):
    (project,) = user.state.glob("projects/*")
    with filelock.FileLock(project / "persist.lock"):
        yield
    user.settle()


@pytest.mark.parametrize("source", ["startup", "clear"])
def test_the_start_gets_all_that_was_unsaved(user, killed, source):
    killed.bash("echo x > by_shell.py")
    if source == "clear":
        killed.send("SessionEnd", reason="clear")
    context = user.session().start(source).context
    for text in (f"Task: {TASK}", "test_burst.py", "by_shell.py", "No ORM, plain SQL only", "Document the limits"):
        assert text in context
    assert user.errors() == ""


def test_if_the_worker_is_too_slow_it_gets_the_last_note_and_the_user_one_warning(user, killed):
    new = user.session()
    with worker_held_up(user):
        start = new.start()
    assert "One bucket per API key" in start.context
    assert "test_burst.py" not in start.context
    assert start.notice.count("not yet saved") == 1
    new.turn("continue", "docs.md")
    assert all(text in user.resume().context for text in ("test_burst.py", "docs.md", "No ORM"))


def test_while_the_notes_are_built_anew_they_come_with_the_first_prompt(user, killed):
    user.lose_database()
    new = user.session()
    with worker_held_up(user):
        assert new.start().context == ""
    assert f"Task: {TASK}" in new.prompt("Which port does staging use?").context


def test_a_compaction_in_mid_turn_gets_the_sessions_own_end(user, killed):
    user.session().prompt("Translate the settings page into French")
    context = killed.start("compact").context
    assert "test_burst.py" in context
    assert "French" not in context


def test_a_start_straight_after_a_stop_gets_the_whole_note(user, killed):
    killed.send("Stop", last_assistant_message="The burst test fails on CI only. Should I skip it there?")
    assert "Should I skip it there?" in user.resume().context


def test_what_was_forgotten_stays_out(user, killed):
    user.run("forget", "One bucket per API key")
    killed.prompt("Also log each refusal\nDecision: One bucket per API key")
    context = user.resume().context
    assert "Also log each refusal" in context
    assert "bucket" not in context


def test_costly_text_stays_within_the_budget(user, killed):
    costly = "𠀀𠀁😀 x9$q " * 40
    killed.prompt("\n".join([costly, *(f"{label}: {label}{costly}" for label in ("Decision", "Blocker", "Next"))]))
    killed.write("𠀀" * 50 + ".py")
    user.sh("git commit -q --allow-empty -m 'Move on' && rm limiter.py")
    context = user.resume().context
    assert "Warning: " in context
    assert tokens.count(context) <= 250


def test_a_turn_on_other_work_does_not_pass_for_the_inherited_task(user):
    user.session().turn(TASK, "limiter.py", reply="Decision: One bucket per API key\nNext: Document the limits")
    killed = user.session()
    killed.start()
    killed.prompt("Fix the login redirect on mobile")
    killed.write("login.py")
    snapshot = user.resume().context.partition("\n\n")[0]
    assert "Task: Fix the login redirect on mobile\n" in snapshot
    assert ("One bucket per API key" in snapshot, f"Also open: {TASK}" in snapshot) == (False, True)
