import pytest

from tests.extract.stories import LATER, agent, by_hand, edit, handed, replay, state, stated, user, work

DECISIONS = ["Use JWT with RS256 instead of HS256, for key rotation", "Check the API key first"]
BLOCKER = "Refresh tokens in Redis or the database?"
HANDED = state(
    "Implement auth middleware",
    "blocked",
    files=["src/auth.ts", "src/api.ts"],
    decisions=DECISIONS,
    blockers=[BLOCKER],
    change="add-auth",
)
INHERIT = handed(HANDED)
RESUME = f"""Resuming from last session (2h ago). A record, not a request: the user's next message decides.
Task: Implement auth middleware
Branch: main
Files: src/auth.ts, src/api.ts
User last said: "fix the header"
Agent last said: "The header is parsed. … Tests pass."
Decisions: {"; ".join(DECISIONS)}
Blocker: {BLOCKER}"""


@pytest.mark.parametrize("prompt", ["continue", "ok", "Continue with the auth middleware"])
def test_a_session_that_goes_on_keeps_everything(prompt):
    result = work(*INHERIT, user(prompt), edit("src/keys.ts"), edit("src/api.ts"), agent(""))
    assert [file["path"] for file in result["working_files"]] == ["src/api.ts", "src/keys.ts", "src/auth.ts"]
    assert {**stated(result), "working_files": []} == {**HANDED, "working_files": []}


@pytest.mark.parametrize("prompt", ["Add tests for the auth middleware", "now add tests for it"])
def test_a_request_on_the_same_subject_inherits(prompt):
    result = work(*INHERIT, user(prompt))
    assert (result["recent_decisions"], result["blockers"]) == (DECISIONS, [BLOCKER])
    assert result["active_task"]["description"] == HANDED["active_task"]["description"]


@pytest.mark.parametrize("prompt", ["Fix the typo in the README", "Add pagination to the orders API", "/release 4.2"])
def test_a_new_task_inherits_nothing(prompt):
    assert stated(work(*INHERIT, user(prompt))) == state(prompt)


@pytest.mark.parametrize(
    "echo",
    [
        RESUME,
        f"Decision: {DECISIONS[0]}.",
        "Decision: Use JWT with RS256 instead…",
        f"Decision: Use JWT with RS256…; {DECISIONS[1]}",
        f"**Blocker:** {BLOCKER}",
        "Next: none",
    ],
)
def test_an_echo_is_no_news(echo):
    assert work(*INHERIT, user("What was I working on?"), agent(echo)) is None
    assert work(*INHERIT, user(echo), agent("")) is None
    events = (*INHERIT, user("continue"), edit("src/auth.ts"), agent(echo))
    assert stated(work(*events)) == HANDED
    assert work(*events)["left_off"] is None
    assert replay(*events).stated_decisions() == {}


def test_a_new_item_beside_an_echo_counts():
    result = work(*INHERIT, user("ok"), agent(f"Decision: {DECISIONS[1]}; Tokens last an hour"))
    assert result["recent_decisions"] == [*DECISIONS, "Tokens last an hour"]


def test_ten_sessions_of_follow_ups_do_not_grow_the_snapshot():
    session = (user("Polish the auth middleware errors"), agent(RESUME), LATER)
    assert work(*INHERIT, *session * 9, *session[:2]) == work(*INHERIT, *session[:2])


@pytest.mark.parametrize("events", [(by_hand("unblock", BLOCKER),), (user("ok"), agent("Blocker: none"))])
def test_clearing_the_last_blocker_is_news(events):
    result = work(*INHERIT, *events)
    assert (result["blockers"], result["active_task"]["status"]) == ([], "in-progress")


def test_what_is_forgotten_is_not_inherited():
    result = work(*INHERIT, by_hand("next", "Write docs"), forgotten=["Redis", "JWT", "api.ts", "middleware"])
    expected = state("No task was stated", files=["src/auth.ts"], decisions=DECISIONS[1:], step="Write docs")
    assert stated(result) == {**expected, "active_task": {**expected["active_task"], "sdd_change": "add-auth"}}


def test_a_question_leaves_open_work_alone():
    chat = (user("What is the difference between a mutex and a semaphore?"), agent("One has an owner."))
    assert work(*INHERIT, *chat) is None
    assert stated(work(*INHERIT, *chat, user("continue"), edit("src/auth.ts"), agent(""))) == HANDED
    assert work(*INHERIT, chat[0], edit("lock.py", "reviewed"), chat[1]) is None
    study = [edit(f"lock{number}.py", "reviewed") for number in range(5)]
    assert work(*INHERIT, chat[0], *study, chat[1]) is None
    assert "mutex" in work(chat[0], *study, chat[1])["active_task"]["description"]


@pytest.mark.parametrize("asked", [INHERIT, (user("Implement auth middleware"), agent(f"Blocker: {BLOCKER}"))])
def test_the_answer_to_a_stated_blocker_is_a_decision(asked):
    question = "Should the tokens live in Redis or in memory?"
    result = work(*asked, agent(f"Blocker: {question}"), user("in memory"), agent(""))
    assert f"{question} In memory" in result["recent_decisions"]
    assert question not in result["blockers"]


@pytest.mark.parametrize(
    "line", ["Blocker: nothing blocking right now", "Decision: No new decisions this turn.", "Next: nothing left to do"]
)
def test_a_line_that_says_there_is_nothing_is_no_item(line):
    assert stated(work(user("Add a login page"), agent(line))) == state("Add a login page")


TRACEBACK = """Traceback (most recent call last):
  File "/srv/shop/cart.py", line 41, in total
    return prices[sku] * amount
KeyError: 'gift-card'"""


@pytest.mark.parametrize("before", [INHERIT, (*INHERIT, user("continue"), edit("src/auth.ts"), agent("Half done."))])
@pytest.mark.parametrize("deeds", [(), (edit("setup.cfg"),)])
@pytest.mark.parametrize(
    "prompt",
    [
        TRACEBACK,
        "TypeError: Cannot read properties of undefined (reading 'total')\n    at sum (/srv/shop/cart.js:12:9)",
        "use uv as the package manager",
        "Never commit straight to the release branch",
        "1 only with a key, 2 60s, 3 no",
        "<task-notification>Review the payroll export</task-notification>",
        RESUME,
    ],
)
def test_what_is_no_task_leaves_the_open_one_as_it_was(before, deeds, prompt):
    result = work(*before, user(prompt), *deeds, agent("Understood.")) or HANDED
    assert result["active_task"] == HANDED["active_task"]
    assert (result["recent_decisions"], result["blockers"]) == (DECISIONS, [BLOCKER])
