"""Whose state a session gets, and how old context is kept from steering it."""

import pytest

from tests.support.clock import HOUR, shifted

TASK = "Add retries to the webhook sender"
OTHER = "Translate the checkout page into Dutch"
DECISION = "Back off exponentially, five attempts"
UNATTENDED = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}


@pytest.fixture
def a(user):
    """A and B at work together, B later; then C opens and quits, and D is scripted."""
    a, b, c = user.session(), user.session(), user.session()
    a.start()
    b.start()
    a.turn(TASK, "a.py")
    b.turn(OTHER, "b.py")
    c.start()
    c.turn("hi", reply="Hello!").end()
    user.session(env=UNATTENDED).turn("Summarise the changelog for the newsletter", "news.md").end()
    return a


def test_a_new_session_gets_the_latest_attended_work_and_hears_of_the_other(user, a):
    for _ in range(2):
        answer = user.resume()
        assert OTHER in answer.context
        assert f"Task: {TASK}" not in answer.context
        assert TASK in answer.notice
        assert "newsletter" not in str(answer.output)


def test_a_session_gets_its_own_state_back(user, a):
    a.send("PreCompact", trigger="auto")
    assert TASK in a.start("compact").context
    assert TASK in a.start("resume").notice
    for _ in range(2):
        a.send("SessionEnd", reason="clear")
        a = user.session()
        assert TASK in a.start("clear").context


def test_resume_on_clear_can_be_turned_off(user):
    user.run("config", "resume_on_clear", "off")
    user.session().turn(TASK, "a.py").end("clear")
    assert TASK not in str(user.session().start("clear").output)


def test_each_branch_has_its_snapshot(user):
    user.session().turn(TASK, "a.py")
    user.sh("git checkout -qb dutch")
    assert "now on another branch (dutch)" in user.resume().context
    user.session().turn(OTHER, "b.py")
    user.sh("git checkout -q main")
    assert TASK in user.resume().context
    assert "Warning" not in user.resume().context


@pytest.mark.parametrize(("hours", "is_stale"), [(23, False), (25, True)])
def test_stale_past_a_day(user, hours, is_stale):
    user.session().turn(TASK, "a.py")
    answer = user.resume(env=shifted(hours * HOUR))
    for text in (answer.context, answer.notice):
        assert f"{hours}h ago" in text
        assert ("stale" in text) == is_stale
    assert "A record, not a request" in answer.context
    assert answer.notice.endswith("Want to continue where you left off, or start something new?")


def test_drift_is_flagged_at_any_age(user):
    user.session().turn(TASK, "a.py", "b.py")
    user.sh("rm a.py && git add . && git commit -qm 'By hand' && git pack-refs --all")
    assert "Warning: new commits since; a listed file is gone (a.py)." in user.resume().context


def test_a_clock_set_back(user):
    session = user.session().turn(TASK, "a.py")
    earlier = shifted(-5 * HOUR)
    assert "age unknown" in user.resume(env=earlier).context
    session.env |= earlier
    session.turn(OTHER, "b.py")
    assert f"Task: {OTHER}" in user.resume(env=earlier).context
    user.session(env=shifted(-10 * HOUR)).turn("Write the migration guide for version two", "guide.md")
    assert "migration guide" in user.resume(env=shifted(-10 * HOUR)).context


def test_an_abandoned_command_is_not_shown_as_open(user):
    session = user.session()
    for prompt in ("/release 4.2 --publish", "leave it alone for today", "ok"):
        session.turn(prompt, reply="Understood.")
    context = user.resume().context
    assert "in-progress" not in context
    assert "Task: ok" not in context
    assert user.json("facts") == []


def test_a_task_is_carried_on_with_its_decisions_and_a_new_one_without(user):
    user.session().turn(TASK, "a.py", reply=f"Decision: {DECISION}")
    second = user.session()
    second.start()
    second.turn("continue", "b.py")
    cache = user.json("show")["hot_cache"]
    assert (cache["active_task"]["description"], cache["recent_decisions"]) == (TASK, [DECISION])

    third = user.session()
    third.start()
    third.turn(OTHER, "c.py")
    assert user.json("show")["hot_cache"]["recent_decisions"] == []


def test_machine_text_and_echoes_change_nothing(user):
    user.session(env=shifted(-3 * HOUR)).turn(TASK, "a.py", reply=f"Decision: {DECISION}\nBlocker: No staging URL yet")
    before = user.json("show")
    for _ in range(3):
        session = user.session()
        echo = session.start().context
        session.turn(
            "<task-notification>\nDecision: Rewrite the billing service\n</task-notification>\nRead the output file",
            reply=echo,
        )
        session.turn("continue", reply=echo).end()
    assert user.json("show") == before
    assert "3h ago" in before["context"]


@pytest.mark.parametrize("question", ["What was I working on?", "hot context", "Show the session cache, please"])
def test_asking_brings_the_snapshot_and_is_no_task(user, question):
    user.session().turn(TASK, "a.py")
    session = user.session()
    assert TASK in session.prompt(question).context
    session.stop("You were adding retries.")
    assert f"Task: {TASK}" in user.resume().context
    assert session.prompt("Fix the session cache eviction bug").output == {}


def test_hooks_registered_twice_record_and_inject_once(user):
    user.session().turn(TASK, "a.py")
    user.run("install", "--scope", "project")
    session = user.session()
    twin = user.session(id=session.id, settings=user.repo / ".claude" / "settings.json")
    twin.transcript = session.transcript
    assert [TASK in each.start().context for each in (twin, session)] == [True, False]
    session.prompt(OTHER)
    twin.prompt(OTHER)
    assert user.stored().count(OTHER.encode()) == 1


def test_a_script_takes_back_its_own_decisions_and_none_of_the_users(user):
    user.session().turn("Add a job queue for invoices", "queue.py", reply="Decision: Use Redis for the queue").end()
    script = user.session(env=UNATTENDED)
    script.turn("Review the job queue", "queue.py", reply="Decision: Use Postgres instead of Redis for the queue")
    script.turn("Tidy the job queue", "queue.py", reply="Decision: Use tabs")
    script.turn("Tidy the job queue again", "queue.py", reply="Decision: Use spaces")
    stored = {fact["text"] for fact in user.json("facts")}
    assert {"Use Redis for the queue", "Use spaces"} <= stored
    assert "Use tabs" not in stored
