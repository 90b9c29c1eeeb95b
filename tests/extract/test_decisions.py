import pytest

from tests.extract.stories import (
    agent,
    answer,
    by_hand,
    decisions,
    edit,
    remark,
    replay,
    user,
    work,
)

START = (user("Add a job queue for sending invoices"), edit("queue.py"))
OPTIONS = agent("Where should jobs live?\n\n1. **Redis** - fast, but another service\n2. **Postgres** - already there")


@pytest.mark.parametrize(
    "events",
    [
        (agent("Done."), user("why did you use cron instead of a daemon?")),
        (agent("Done."), user("I don't see the invoices in the log")),
        (agent("Done."), user("also add a progress bar")),
        (agent("Done."), user("2")),
        (OPTIONS, user("2 tests are failing")),
        (OPTIONS, user("2")),
        (agent("Jobs now live in Postgres instead of memory, so they outlast a restart."),),
        (agent("1. Work in this session\n2. Hand the work over"), user("1")),
        (agent("You could use Redis instead of Postgres."),),
        (agent("Fixed the sender, which returned None instead of raising."),),
        (remark("Let me read the file instead."),),
        (answer("What would you like to do next?", "Run the review"),),
        (answer("Which broker?", "You decide"),),
        (answer("Which broker?", "leaning towards SQS, but need more on the cost"),),
        (answer("Can I delete the stale build folder?", "Yes, delete it"),),
        (answer("Which broker?", "what is the difference?"),),
        ({"kind": "plan", "status": "rejected", "text": "# Queue\n- Store ids rather than whole invoices"},),
    ],
)
def test_no_decision_is_found(events):
    assert decisions(*START, *events) == []


@pytest.mark.parametrize(
    ("question", "text", "topic", "expected"),
    [
        ("How should bounced mail be handled?", "Flag it", "Mail", "How should bounced mail be handled? Flag it"),
        ("Should we send daily or weekly?", "Both", "Rate", "Should we send daily or weekly? Both"),
        ("Push the branch?", "Don't push yet", "Push?", "Don't push yet"),
        (f"Which store suits {'the very many large ' * 6}receipts?", "S3", "Store", "Store: S3"),
    ],
)
def test_a_structured_answer_names_its_subject(question, text, topic, expected):
    assert decisions(*START, answer(question, text, topic)) == [expected]


@pytest.mark.parametrize(
    "prompt",
    [
        "No celery, stdlib only",
        "Postgres it is",
        "We won't support fax",
        "Reminders can wait until spring",
        "We're dropping the XML format",
        "The invoice number must stay sequential",
        "I'd rather not add a scheduler",
    ],
)
def test_a_ruling_is_quoted_and_no_new_task(prompt):
    result = work(*START, agent("Done."), user(prompt))
    assert result["last_prompt"] == prompt
    assert result["active_task"]["description"] == START[0]["text"]


@pytest.mark.parametrize(
    "prompt",
    [
        "actually make it hourly",
        "do that instead",
        "keep going",
        "keep in mind that I'm on Windows",
        "don't change anything, just tell me what the worker does",
        "use your judgement",
        "it sends a blank page instead of the invoice",
        "the mail should have arrived but nothing happens",
        "only 3 jobs show up",
        "never seen that error before",
        "Error: amount must not be null",
        "wait, the server wasn't running",
    ],
)
def test_a_complaint_a_passing_direction_or_a_bare_pronoun_is_no_decision(prompt):
    assert decisions(*START, agent("Done."), user(prompt)) == []


def test_a_later_decision_replaces_the_one_it_reverses():
    first = agent("Decision: Use Redis for the queue\nDecision: Use Redis for rate limits")
    assert decisions(*START, first, agent("Decision: Use Postgres instead of Redis for the queue")) == [
        "Use Redis for rate limits",
        "Use Postgres instead of Redis for the queue",
    ]


def test_a_question_asked_again_keeps_its_last_answer():
    assert decisions(*START, answer("Which broker?", "Redis"), answer("Which broker?", "SQS")) == ["Which broker? SQS"]


def test_the_surest_decisions_come_last_and_only_stated_ones_become_facts():
    events = (
        *START,
        by_hand("decision", "Invoices are immutable"),
        agent("Decision: One worker per tenant"),
        answer("Which broker?", "SQS"),
    )
    stated = ["Which broker? SQS", "One worker per tenant", "Invoices are immutable"]
    assert decisions(*events) == stated
    assert replay(*events).stated_decisions(lambda text: "tenant" in text).keys() == {stated[0], stated[2]}


def test_a_marker_stands_verbatim_and_once():
    reply = agent("Decision: use `cron` instead of a daemon; it is simpler.")
    assert decisions(*START, reply, user("ok"), reply) == ["use `cron` instead of a daemon; it is simpler."]


def test_a_reversal_that_names_no_purpose_takes_the_choice_back():
    before = (user("Add rate limiting"), agent("Decision: Use a token bucket per API key"))
    assert not any(
        "per API key" in text for text in decisions(*before, user("use a fixed window instead of a token bucket"))
    )


def test_the_user_takes_a_stated_decision_back_in_plain_words():
    events = (*START, agent("Decision: Use Redis for the queue"), user("ok, use Postgres instead of Redis"))
    assert decisions(*events) == ["Use Postgres instead of Redis"]


def test_an_answer_that_only_steers_the_session_becomes_no_fact():
    steering = answer("Should I work in a separate worktree or on this branch?", "Separate worktree", "Worktree")
    assert replay(*START, steering, answer("Which broker?", "SQS"), agent("Done.")).stated_decisions(
        lambda text: False
    ).keys() == {"Which broker? SQS"}
