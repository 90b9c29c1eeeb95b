import pytest

from tests.extract.stories import LATER, agent, by_hand, commit, edit, handed, note, remark, state, user, work

REQUEST = "Add rate limiting to the upload endpoint"
ACCOUNT = "The limiter is in place, and all 14 tests pass."
BUILT = (user(REQUEST), edit("limiter.py", "created"), agent(ACCOUNT))
READING = {
    **state("Limit uploads per key", "blocked", decisions=["One bucket per key"], blockers=["Redis or memory?"]),
    "left_off": "The limiter works; the burst test fails on CI only",
    "next": "Cover bursts with a test",
}
NOTED = (*BUILT, {"kind": "distilled", "work": READING})


def said(*events, **options):
    result = work(*events, **options)
    return result["last_prompt"], result["left_off"]


def test_without_a_model_the_note_quotes():
    reply = "The commit hook fails on the burst test.\n\nHere is its output:\n\nShould I skip it with --no-verify?"
    lines = note(user(REQUEST), edit("limiter.py", "created"), agent(""), user("commit it"), agent(reply)).splitlines()
    assert lines[0] in (f"Task: {REQUEST}", f"Task: {REQUEST} [in-progress]")
    assert lines[1:] == [
        "Files: limiter.py (new)",
        'Agent last said: "The commit hook fails on the burst test. … Should I skip it with --no-verify?"',
    ]


def test_a_models_note_takes_the_place_of_the_quotations():
    assert note(*NOTED).splitlines() == [
        "Task: Limit uploads per key [blocked]",
        "Files: limiter.py (new)",
        "Left off: The limiter works; the burst test fails on CI only",
        "Decisions: One bucket per key",
        "Blocker: Redis or memory?",
        "Next: Cover bursts with a test",
    ]


def test_turns_since_a_models_note_are_quoted_under_its_task():
    lines = note(*NOTED, user("go on"), edit("limiter.py"), agent("Bursts are covered now.")).splitlines()
    assert lines[0].startswith("Task: Limit uploads per key")
    assert lines[2:] == [
        'Agent last said: "Bursts are covered now."',
        "Decisions: One bucket per key",
    ]
    assert "Limit uploads" not in note(*NOTED, user("Translate the welcome email"))


def test_what_was_stated_outranks_a_models_note():
    result = work(*BUILT, by_hand("task", "Throttle uploads"), agent("Decision: Limits are per hour"), NOTED[-1])
    assert result["active_task"]["description"] == "Throttle uploads"
    assert result["recent_decisions"] == ["One bucket per key", "Limits are per hour"]


def test_a_model_may_call_work_done_that_has_an_open_question():
    reading = {**READING, "active_task": {**READING["active_task"], "status": "done"}}
    assert "[done]" in note(*BUILT, {"kind": "distilled", "work": reading})


@pytest.mark.parametrize("prompt", ["What was I working on?", "/hot", "From now on, keep answers short."])
@pytest.mark.parametrize("before", [BUILT, NOTED])
def test_a_look_at_the_note_or_a_standing_rule_changes_nothing(before, prompt):
    assert work(*before, user(prompt), agent(f"You were at this:\n{note(*before)}")) == work(*before)


def test_an_account_outlasts_thanks_and_a_commit():
    assert said(*BUILT, user("thanks"), agent("Any time!")) == (None, ACCOUNT)
    assert said(*BUILT, user("nice, I'm off for lunch"), agent("Enjoy!"))[1] == ACCOUNT
    committed = (user("commit it"), commit("Limit uploads"), agent("Committed as 4f2a9c1."))
    assert said(*BUILT, *committed) == (None, f"{ACCOUNT} … Committed as 4f2a9c1.")


def test_a_request_that_got_no_answer_comes_after_the_account():
    lines = note(*BUILT, user("the burst test fails now, fix it")).splitlines()
    assert lines[-2:] == [f'Agent last said: "{ACCOUNT}"', 'User last said: "the burst test fails now, fix it"']


def test_a_turn_that_was_cut_off_is_quoted_by_its_last_remark():
    events = (user(REQUEST), remark("Reading the router."), edit("a.py"), remark("Now wiring the limiter in."))
    assert said(*events) == (REQUEST, "Now wiring the limiter in.")


def test_machine_text_and_forgotten_text_are_not_quoted():
    assert said(*BUILT, user("<task-notification>Job 7 ended</task-notification>"))[0] == REQUEST
    reply = "The staging password was rotated. The limiter is deployed."
    events = (*BUILT, user("rotate the staging password"), edit("deploy.sh"), agent(reply))
    assert said(*events, forgotten=["password"]) == (None, "The limiter is deployed.")


def test_a_long_prompt_is_quoted_from_its_request():
    prompt = (
        "The logs of last night show many slow uploads from a single key in the morning. " * 2 + "Please throttle it."
    )
    assert said(*BUILT, user(prompt))[0] == "…Please throttle it."


def test_an_inherited_ending_stands_until_the_session_has_its_own():
    assert said(*BUILT, LATER, by_hand("decision", "Limits are per hour")) == (REQUEST, ACCOUNT)
    assert said(*BUILT, LATER, user("continue"), edit("limiter.py")) == (None, None)


def test_a_notes_status_shows_only_if_it_was_stated():
    assert "[" not in note(*handed(state(REQUEST, "done")), by_hand("decision", "Keep v1"))


def test_a_question_off_the_subject_leaves_finished_work_as_it_was():
    assert work(*BUILT, user("what's the difference between md5 and sha1?"), agent("The digest.")) == work(*BUILT)


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize(
    "turn",
    [
        (user("rename it to Throttle"), edit("limiter.py"), agent("Renamed.")),
        (user("why is the upload limit so low?"), agent("That is the proxy's own limit.")),
    ],
)
def test_the_account_outlasts_a_curt_reply_and_a_question(is_later, turn):
    before = (*BUILT, LATER) if is_later else BUILT
    assert work(*before, *turn)["left_off"] == f"{ACCOUNT} … {turn[-1]['text']}"


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize(
    "later",
    [
        (user("ok, that's it for today"), agent("Sounds good. See you tomorrow!")),
        (user("great work, heading home now"), agent("Thanks! Have a good evening. Let me know if you need more.")),
        (user("commit"), commit("Limit"), agent("Committed as a1b2c3d."), user("push"), agent("Pushed to origin.")),
        (
            user("oh and the constant should be called MAX_PER_HOUR rather than LIMIT, can you change that please"),
            edit("limiter.py"),
            agent("I renamed the constant in all three places. The tests pass. Nothing else changed. It reads well."),
        ),
        (user("continue"), remark("Let me read the router."), edit("router.py")),
    ],
)
@pytest.mark.parametrize(
    "left",
    ["Steps 3-5 (headers, admin page) remain.", "I haven't started on the headers.", "Still to do: the headers."],
)
def test_nothing_slight_displaces_what_remains(left, later, is_later):
    account = f"The counter is in place. It is keyed by user. Its window slides. It has a test. {left} All is green."
    result = work(*BUILT[:2], agent(account), *[LATER] * is_later, *later) or work(*BUILT[:2], agent(account))
    assert result["left_off"].split(" … ")[result["quote_ranks"].index(0)] == left
    assert not any(farewell in result["left_off"] for farewell in ("tomorrow", "evening"))


def test_what_remained_is_not_quoted_once_it_has_been_worked_on():
    begun = (*BUILT[:2], agent("The counter is in place. The headers remain."))
    account = "The response now carries the limit, the count and the time of the reset."
    for prompt in ("go on", "now add the headers"):
        assert said(*begun, user(prompt), edit("limiter.py"), agent(account))[1] == account


@pytest.mark.parametrize("heading", ["Still to do:", "**Remaining**", "## Next steps", "What's left:"])
def test_a_list_of_what_remains_is_quoted_with_its_heading(heading):
    reply = f"{ACCOUNT}\n\nDone:\n- The counter\n- The window\n\n{heading}\n\n- The headers\n- The admin page\n\nBye!"
    assert f"{heading.strip('*#: ')}: The headers; The admin page." in said(*BUILT[:2], agent(reply))[1]


def test_an_answer_that_later_talk_has_overturned_is_not_quoted():
    asked = (user("How should we round invoice totals?"), agent("Round each total half up, as the bank does."))
    moved = user("We have moved to another bank, whose ledger rounds half to even.")
    overturned = (LATER, moved, agent("From now on totals are rounded half to even instead of half up."))
    other = (LATER, user("Draw a basket icon for the shop header"), agent("It is drawn."))
    assert said(*asked, *overturned)[1] == overturned[-1]["text"]
    assert work(*asked, *overturned, *other) is None  # So that note stands.
