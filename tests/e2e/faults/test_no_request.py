"""What is no request leaves the open task as it was, and what is stated is always taken."""

import json
from datetime import datetime, timezone

import pytest

TASK = "Add rate limiting to the upload endpoint"
STATED = "Decision: Use a token bucket\nBlocker: Should the limits live in Redis?"
JOB = "Check the deploy queue and report any stuck release"


def open_work(user):
    work = user.json("show")["hot_cache"]
    return work["active_task"]["description"], work["recent_decisions"], work["blockers"]


@pytest.fixture
def before(user):
    user.session().turn(TASK, "limiter.py", reply=STATED).end()
    return open_work(user)


def test_a_new_session_of_rules_facts_notices_and_pasted_notes(user, before):
    session = user.session()
    start = session.start()
    prompts = [
        "Stop using emojis in commit messages",
        "remember that staging is on 5433",
        "[Background task completed] The nightly export finished with 3 warnings",
        start.context,
        "  ⎿  SessionStart:startup says: " + start.notice[start.notice.index("Resuming") :].replace("\n", "\n     "),
        "以后所有提交信息都要用中文写",
    ]
    notices = []
    for prompt in prompts:
        notices.append(session.prompt(prompt).notice)
        session.stop("Noted.")
        assert open_work(user) == before, prompt
    stored = {each["text"]: each for each in user.json("facts") if each["source"] == "prompt"}
    assert list(stored) == [prompts[0], "Staging is on 5433", prompts[-1]]
    assert f"hotctx forget {stored['Staging is on 5433']['id']}" in notices[1]
    assert "Resuming from" not in str(user.json("show")["hot_cache"])


def test_a_scheduled_jobs_prompt_is_no_task_and_no_rule(user):
    session, job = user.session(), f"{JOB}. Always answer with JSON."
    session.prompt(TASK)
    session.write("limiter.py")
    session.send("Stop", last_assistant_message=STATED, session_crons=[{"id": "1", "prompt": job}])
    user.settle()
    before = open_work(user)
    session.turn(job, reply="The queue is empty.")
    assert open_work(user) == before
    assert b"deploy queue" not in user.stored()
    session.turn(JOB, "queue.py")  # No longer listed, so it was typed.
    assert open_work(user)[0].startswith("Check the deploy queue")


def test_a_question_about_the_last_work_gets_the_snapshot(user, before):
    for question in ("What was I doing?", "where did we stop?", "Catch me up"):
        assert TASK in user.session().prompt(question).context


def test_a_decision_is_taken_however_it_begins(user):
    decided = ["No, keep the v1 API", "Resolved - use Postgres", "None (of the caches) may be shared"]
    decided += ["Nothing is logged twice", "Cleared, then rebuilt nightly"]
    logs = 2 * ("```\n" + "worker: restarting after a signal\n" * 740 + "```\n")
    user.session().turn(logs + TASK, "limiter.py", reply="\n".join(f"Decision: {text}" for text in [*decided, "None"]))
    assert open_work(user)[:2] == (TASK, decided)


def test_a_job_that_was_never_listed_is_known_by_the_transcript(user, before):
    session, job = user.session(), f"{JOB}. Always answer with JSON."
    session.start()
    session.prompt(job)
    record = {"type": "user", "uuid": "1", "parentUuid": None, "isMeta": True, "message": {"content": job}}
    session.transcript.write_text(json.dumps({**record, "timestamp": datetime.now(timezone.utc).isoformat()}) + "\n")
    session.stop("The queue is empty.")
    assert open_work(user) == before
    assert "JSON" not in user.resume().context
