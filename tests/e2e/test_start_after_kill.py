"""A start hands over the last note and the journal's unsaved end, without waiting for persist."""

import json
from contextlib import contextmanager

import filelock
import pytest

from hotctx import tokens
from tests.install.test_plugin import plugin  # noqa: F401

TASK = "Add rate limiting to the upload endpoint"


@pytest.fixture
def killed(user):
    session = user.session()
    session.turn(TASK, "limiter.py", reply="The limiter works.\nDecision: Use tabs\nDecision: One bucket per API key")
    session.prompt("Now cover bursts with a test\nDecision: Use spaces\nNext: Document the limits")
    session.write("test_burst.py")
    return session


@contextmanager
def persist_held_up(user):
    (project,) = user.state.glob("projects/*")
    with filelock.FileLock(project / "persist.lock"):
        yield
    user.settle()


def inherited(user, session):
    lines = (path.read_text().splitlines() for path in user.state.glob("projects/*/journals/*"))
    (events,) = ([*map(json.loads, each)] for each in lines if session.id in each[0])
    return [event for event in events if event["kind"] == "inherit"]


@pytest.mark.parametrize("source", ["startup", "clear"])
def test_the_start_gets_the_unsaved_end_at_once_and_inherits_what_persist_finds(user, killed, source):
    killed.bash("echo x > by_shell.py")
    new = user.session()
    with persist_held_up(user):
        if source == "clear":
            killed.send("SessionEnd", reason="clear")
        lines = new.start(source).context.splitlines()
        assert not list(user.state.glob("projects/*/pending/*/~*")), "it has asked to be waited for"
    assert lines[1:-1] == [
        f"Task: {TASK}",
        "Branch: main",
        "Files: test_burst.py (new), limiter.py (new)",
        'User last said: "Now cover bursts with a test"',
        "Decisions: One bucket per API key; Use spaces",
        "Next: Document the limits",
    ]
    (slot,) = user.state.glob("projects/*/snapshots/*.json")
    (handed,) = inherited(user, new)
    assert handed["work"] == json.loads(slot.read_text())["work"]
    assert "by_shell.py" in new.start("compact").context
    assert user.errors() == ""


def test_a_compaction_in_mid_turn_gets_the_sessions_own_end(user, killed):
    other = user.session()
    other.prompt("Translate the settings page into French")
    with persist_held_up(user):
        context = killed.start("compact").context
    assert "test_burst.py" in context
    assert "French" not in context
    assert inherited(user, killed) == []


def test_a_start_straight_after_a_stop_gets_the_whole_note(user, killed):
    killed.send("Stop", last_assistant_message="The burst test fails on CI only. Should I skip it there?")
    assert "Should I skip it there?" in user.resume().context


def test_what_was_forgotten_stays_out(user, killed):
    user.run("forget", "One bucket per API key")
    killed.prompt("Also log each refusal\nDecision: One bucket per API key")
    context = user.resume().context
    assert "Also log each refusal" in context
    assert "bucket" not in context


def test_without_libraries_sessions_hand_on_their_work_and_persist_catches_up(user, plugin):  # noqa: F811
    plugin.without_venv()
    first, second = plugin.session(), plugin.session()
    first.start()
    plugin.await_failure()
    first.turn(TASK, "limiter.py", reply="Decision: One bucket per API key")
    assert f"Task: {TASK}" in second.start().context
    second.turn("Continue with the rate limiting: cover bursts", "test_burst.py")
    context = plugin.session().start().context
    assert all(text in context for text in (TASK, "test_burst.py (new), limiter.py (new)", "One bucket per API key"))
    assert not list(user.state.glob("projects/*/snapshots/*"))
    assert user.json("show")["hot_cache"]["recent_decisions"] == ["One bucket per API key"]
    assert "source" not in inherited(user, second)[0]


def test_costly_text_stays_within_the_budget(user, killed):
    costly = "𠀀𠀁😀 x9$q " * 40
    killed.prompt("\n".join([costly, *(f"{label}: {label}{costly}" for label in ("Decision", "Blocker", "Next"))]))
    killed.write("𠀀" * 50 + ".py")
    user.sh("git commit -q --allow-empty -m 'Move on' && rm limiter.py")
    with persist_held_up(user):
        context = user.resume().context
    assert "Warning: " in context
    assert "Task: Add rate" in context
    assert tokens.count(context) <= 250


@pytest.mark.parametrize(
    ("prompt", "path", "is_other"),
    [
        ("Fix the login redirect on mobile", "login.py", True),
        ("Fix the login redirect on mobile", "limiter.py", False),
        ("Give it a sliding window", "window.py", False),
        ("Log each upload refusal", "audit.py", False),
    ],
)
def test_a_turn_on_other_work_does_not_pass_for_the_inherited_task(user, prompt, path, is_other):
    user.session().turn(TASK, "limiter.py", reply="Decision: One bucket per API key\nNext: Document the limits")
    killed = user.session()
    killed.start("startup")
    killed.prompt(prompt)
    killed.write(path)
    with persist_held_up(user):
        context = user.session().start("startup").context
    assert f"Task: {prompt if is_other else TASK}\n" in context
    assert ("One bucket per API key" in context, f"Also open: {TASK}" in context) == (not is_other, is_other)
    assert f"Task: {prompt}" in user.resume().context or not is_other


def test_a_question_is_no_task_even_when_persist_cannot_be_waited_for(user):
    user.session().prompt("Which port does the staging server use?")
    with persist_held_up(user):
        assert "staging" not in user.session().start("startup").context
