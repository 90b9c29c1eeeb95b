import pytest
import yaml

TASK = "Add retries to the webhook sender"


def test_fields_set_by_hand_need_no_session(user):
    for command in (["task", "Ship", "the importer"], ["decide", "yes: [no]"], ["block", "No key"], ["next", "Ask"]):
        user.run(*command)
    cache = user.json("show")["hot_cache"]
    assert (cache["active_task"]["description"], cache["active_task"]["status"]) == ("Ship the importer", "blocked")
    assert (cache["recent_decisions"], cache["blockers"], cache["next"]) == (["yes: [no]"], ["No key"], "Ask")
    assert yaml.safe_load(user.run("show", "--yaml").stdout) == {"hot_cache": cache}
    [stored] = user.state.glob("projects/*/snapshots/*.yaml")
    assert yaml.safe_load(stored.read_text()) == {"hot_cache": cache}


def test_they_outrank_what_is_extracted_and_end_with_their_task(user):
    session = user.session().turn(TASK, "a.py")
    user.run("task", "Make webhook delivery reliable")
    session.turn("Also log the webhook retries", "b.py")
    assert "Task: Make webhook delivery reliable" in user.resume().context
    other = user.session()
    other.start()
    other.turn("Translate the checkout page into Dutch", "c.py")
    context = user.resume().context
    assert "Task: Translate the checkout page into Dutch" in context
    assert "Also open: Make webhook delivery reliable (uncommitted)" in context


def test_a_session_that_has_just_started_hears_of_the_change(user):
    user.session().turn(TASK, "a.py")
    session = user.session()
    session.start()
    user.run("decide", "Give up after five attempts")
    session.turn("continue", "b.py")
    assert user.json("show")["hot_cache"]["recent_decisions"] == ["Give up after five attempts"]


def test_unblock(user):
    user.session().turn(TASK, "a.py", reply="Blocker: No staging URL\nBlocker: The vendor's docs are down")
    assert "No staging URL" in user.run("unblock", "budget", status=1).stderr
    user.run("unblock", "STAGING")
    assert user.json("show")["hot_cache"]["blockers"] == ["The vendor's docs are down"]
    user.run("unblock")
    assert user.json("show")["hot_cache"]["active_task"]["status"] == "in-progress"


def test_an_answer_to_a_question_is_a_decision(user):
    session = user.session()
    session.prompt(TASK)
    questions = [{"question": "Where should retries be queued?", "header": "Queue"}]
    answers = {"Where should retries be queued?": "PostgreSQL"}
    session.tool("AskUserQuestion", {"questions": questions}, {"questions": questions, "answers": answers})
    session.stop()
    assert "PostgreSQL" in user.json("show")["hot_cache"]["recent_decisions"][0]


@pytest.mark.parametrize(("text", "cause"), [(" ", "empty"), ("word " * 5000, "shorten it")], ids=["empty", "long"])
def test_bad_text_is_refused(user, text, cause):
    assert cause in user.run("decide", text, status=1).stderr
    assert user.json("show")["hot_cache"] is None


def test_a_field_joins_this_branch_s_work_when_its_session_has_moved_on(user):
    user.sh("git checkout -qb retries")
    session = user.session().turn(TASK, "a.py")
    user.sh("git add . && git commit -qm Retries && git checkout -q main")
    session.turn("Translate the checkout page into Dutch", "b.py")
    user.sh("git checkout -q retries")
    user.run("next", "Add jitter")
    assert all(text in user.run("show").stdout for text in (TASK, "a.py", "Add jitter"))
    user.sh("git checkout -q main")
    assert "Dutch" in user.run("show").stdout
    assert "jitter" not in user.run("show").stdout
