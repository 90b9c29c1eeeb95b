import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotctx import extract, tokens
from hotctx.agents.transcripts.base import cursor_at
from hotctx.agents.transcripts.claude import ClaudeTranscript
from hotctx.notes.brief import choose, frame
from tests.extract.stories import agent, answer, commit, edit, journal, note, remark, state, user
from tests.support.transcripts import Transcript

NOON = time.mktime((2026, 3, 12, 12, 0, 0, 0, 0, -1))
OPENING = user("Add partial refunds on invoices. Don't touch the v1 API.")
ACCOUNT = "Steps 1 and 2 are done. Steps 3-5 (webhook, endpoint, admin UI) remain."
NEXT_DAY = {"kind": "start", "source": "startup"}
PARTS = ("ledger", "invoice", "rounding", "currency", "webhook", "export", "receipt", "audit")


def dated(*story):
    events, days = journal(*story), 0
    for event in events:
        days += event["kind"] == "start"
        event["at"] += NOON + days * 86_400
    return events


def stored(*story):
    events = dated(*story)
    return choose.brief(events, extract.work(events))


def text(*story):
    return stored(*story)["text"]


def todo(step, status="pending"):
    return {"kind": "todo", "text": step, "status": status}


def chatter(turns, start=0):
    for number in range(start, start + turns):
        part = PARTS[number % len(PARTS)]
        yield user(f"now also cover refund case {number} in the {part} code, and give its helper a clearer name")
        yield edit("src/refunds.py")
        yield agent(
            f"I extended the {part} code so that it covers refund case {number}, and the helper has a clearer name.\n\n"
            f"- It takes the amount of case {number} in cents and hands back a record that the caller can store.\n"
            f"- Three call sites in the {part} module pass it the invoice of case {number}."
        )


def test_a_short_task_is_told_whole_and_in_order():
    assert text(
        OPENING,
        edit("src/refunds.py", "created"),
        agent("Storing refunds as negative invoices broke the tax report, so I reverted that. Own table, or a column?"),
        user("own table"),
        *(todo("Refund model", "completed"), todo("Webhook")),
        {**commit("Add the Refund model"), "id": "a1b2c3d4e5"},
        {"kind": "check", "text": "pytest tests/refunds", "status": "failed", "summary": "2 failed"},
        NEXT_DAY,
        edit("src/refunds.py"),
        agent(ACCOUNT),
    ).splitlines() == [
        f"12 Mar, user: {OPENING['text']}",
        "Agent: Storing refunds as negative invoices broke the tax report, so I reverted that. Own table, or a column?",
        "User: own table",
        "Plan: [x] Refund model [ ] Webhook",
        "Commit a1b2c3d: Add the Refund model",
        f"13 Mar, agent: {ACCOUNT}",
        "Check: `pytest tests/refunds` failed (2 failed), and files were edited since",
    ]


@pytest.mark.parametrize("turns", [12, 60, 200, 1000])
def test_what_matters_outlasts_any_number_of_turns(turns):
    third = turns // 3
    brief = stored(
        OPENING,
        *chatter(third),
        user("oh and amounts must stay integers, never floats"),
        agent("Understood."),
        *chatter(third, third),
        user("try caching the totals"),
        agent("Here is the outcome.\n\nCaching the totals made refunds race with payments, so I backed it out."),
        *chatter(third, 2 * third),
        user("keep going"),
        edit("src/refunds.py"),
        agent(ACCOUNT),
        user("thanks, that's all for today"),
        agent("See you tomorrow!"),
    )
    for words in (OPENING["text"], "must stay integers, never floats", "race with payments", ACCOUNT):
        assert words in brief["text"]
    assert brief["text"].count(" left out: hotctx brief --full)") == (turns > 12)


def test_a_long_account_keeps_its_findings_and_options_before_its_lists():
    files = "\n".join(f"- `src/billing/refund_{part}_{n}.py` (+{n}/-2)" for part in PARTS for n in range(20))
    said = text(
        OPENING,
        edit("src/refunds.py"),
        agent(
            f"Let me summarise.\n\nThe root cause is that totals are rounded twice.\n\n## Changed\n{files}\n\n"
            "## Not done yet\n- The webhook\n- The admin UI\n\nWhich do you prefer?\n1. Round once at the end\n"
            f"2. Round each line\n\n## Also changed\n{files.replace('billing', 'tax')}"
        ),
    )
    assert "rounded twice" in said
    assert "Not done yet: The webhook; The admin UI" in said
    assert "Which do you prefer? 1. Round once at the end; 2. Round each line" in said


def test_an_answer_comes_with_its_question_and_a_proposal_with_its_refusal():
    filler = " ".join(f"The {part} code reads the total in a place of its own." for part in PARTS)
    said = text(
        OPENING,
        *chatter(30),
        user("what are the choices for rounding?"),
        agent(f"{filler}\n\n1. Half up\n2. Half to even\n\nWhich one shall it be?"),
        user("2"),
        agent("I recommend that we drop the legacy table instead of migrating it."),
        user("nope"),
        *chatter(2, 30),
    )
    assert "2. Half to even; Which one shall it be?\nUser: 2\n" in said
    assert "instead of migrating it.\nUser: nope\n" in said


def test_a_turn_that_was_cut_off_shows_what_the_agent_was_doing():
    said = text(
        OPENING,
        remark("Let me look at the schema."),
        remark("A negative invoice doesn't work, since the tax report sums them."),
        *(remark(f"Now let me read the {part} code.") for part in PARTS),
        edit("src/refunds.py"),
        remark("Now let me wire up the endpoint."),
    )
    assert "negative invoice doesn't work" in said
    assert "schema" not in said
    assert said.endswith("endpoint.\n(This turn was cut off, or is still under way. It last edited src/refunds.py.)")


def test_a_turns_reply_supersedes_its_waiting_and_its_first_guesses_but_not_its_dead_ends():
    said = text(
        OPENING,
        remark("The root cause is the currency table."),
        remark("Caching the totals made it worse, so I reverted that."),
        agent("The reviewers are still running, and I am waiting for them."),
        user("<task-notification>Job 7 ended</task-notification>"),
        edit("src/refunds.py"),
        agent("Totals were rounded twice, and now they are rounded once."),
        *chatter(1),
    )
    assert "reverted that" in said
    assert "rounded twice" in said
    assert "currency table" not in said
    assert "waiting" not in said


def test_the_account_of_the_main_work_outlasts_the_small_steps_after_it():
    findings = [f"The {part} code summed its lines before it converted them, and now converts first." for part in PARTS]
    main = (user("convert before summing"), *(edit(f"src/{part}.py") for part in PARTS), agent(" ".join(findings)))
    said = text(OPENING, *chatter(20), *main, *chatter(4, 20))
    assert f"User: convert before summing\nAgent: {' '.join(findings)}" in said


def test_an_earlier_request_comes_with_its_outcome():
    said = text(OPENING, *chatter(30))
    asked = [number for number in range(30) if f"now also cover refund case {number} in" in said]
    assert len(asked) > 5
    assert sum(f"so that it covers refund case {number}," not in said for number in asked) <= 1


def test_a_request_has_room_before_what_was_pasted_with_it():
    page = "\n".join(f"Clients must never send more than {number} refunds to this endpoint." for number in range(200))
    request = "Please make our client respect these limits."
    said = text(OPENING, *chatter(9), user(f"Limits\n{page}\n{request}\nThanks a lot for this."), *chatter(9, 9))
    assert request in said
    assert said.count("Clients must never") < 12


@pytest.mark.parametrize("status", ["proposed", "rejected"])
def test_a_plan_that_is_not_approved_is_marked_and_has_room_before_an_older_one(status):
    steps = "\n".join(
        f"{number}. Move the {part} code into a module of its own" for number, part in enumerate(PARTS, 1)
    )
    old = {"kind": "plan", "text": f"# Split billing\n{steps}", "status": "approved"}
    new = {"kind": "plan", "text": "Send each refund through a queue that retries.", "status": status}
    story = (OPENING, old, *chatter(20), user("plan the retries of refunds"), new)
    assert f"\nPlan, not approved: {new['text']}" in text(*story)
    assert "module of its own" not in text(*story)
    assert "not approved" not in text(*story, {**new, "status": "approved"})


def test_a_plan_that_a_transcript_leaves_unanswered_is_marked(tmp_path):
    call = {"type": "tool_use", "id": "1", "name": "ExitPlanMode", "input": {"plan": "Queue the refunds."}}
    past = Transcript(tmp_path / "past.jsonl", at=NOON)
    past.user(OPENING["text"]).add("assistant", message={"content": [call]})
    with past.path.open("rb") as file:
        *story, _usage = ClaudeTranscript(file, cursor_at(0))
    assert "\nPlan, not approved: Queue the refunds." in text(*story)


def test_of_a_recap_that_the_work_has_overtaken_only_the_goal_is_left():
    recap = {"kind": "summary", "text": "We are making refunds add up in the tax report. The model is still missing."}
    said = text(OPENING, agent("I have read the code."), recap, *chatter(1))
    assert "Agent's recap: We are making refunds add up in the tax report.\n" in said


def test_a_check_with_no_known_result_takes_no_line():
    story = (OPENING, edit("a.py"), {"kind": "check", "text": "pytest | tail"}, agent(ACCOUNT))
    assert "Check:" not in text(*story) + note(*story)


def test_the_last_commit_is_told_however_much_was_said_since():
    assert "Commit: Add the Refund model" in text(OPENING, commit("Add the Refund model"), *chatter(30))


@pytest.mark.parametrize("last", ["commit and push", "thanks"])
def test_the_snapshot_gives_no_earlier_prompt_as_the_users_last(last):
    story = (OPENING, edit("a.py"), agent("It is in."), user("round the totals once"), edit("a.py"), agent(ACCOUNT))
    assert 'User last said: "round the totals once"' in note(*story)
    assert "User last said" not in note(*story, user(last), agent("Done."))


def test_only_what_still_stands_is_listed_as_stated():
    said = text(
        OPENING,
        agent("Blocker: No credentials for staging\nDecision: Refunds get their own table"),
        answer("Who may refund?", "Admins only", "Access"),
        {"kind": "set", "field": "unblock", "text": "No credentials for staging"},
        user("carry on"),
        edit("src/refunds.py"),
        agent(ACCOUNT),
    )
    assert said.endswith("\nDecision: Refunds get their own table")
    assert (said.count("own table"), said.count("Admins only"), said.count("credentials")) == (1, 1, 0)


def test_what_the_last_reply_states_is_said_once():
    said = text(
        OPENING, edit("a.py"), agent(f"{ACCOUNT}\nDecision: Refunds get their own table\nNext: Add the webhook")
    )
    assert said.endswith("\nDecision: Refunds get their own table\nNext: Add the webhook")
    assert (said.count("own table"), said.count("Add the webhook")) == (1, 1)


def test_a_models_note_leads():
    written = {**state("Partial refunds"), "left_off": "The model is in. The webhook isn't."}
    said = text(OPENING, edit("a.py"), agent(ACCOUNT), {"kind": "distilled", "work": written})
    assert said.startswith("Task: Partial refunds\nLeft off: The model is in. The webhook isn't.\n12 Mar, user: ")


def test_a_brief_that_is_read_out_or_pasted_is_not_quoted_again():
    story = (OPENING, *chatter(60), commit("Add refunds"), todo("Webhook"), user("go on"), edit("a.py"), agent(ACCOUNT))
    given = frame.given(stored(*story), {**SEEN, "unpushed": 2})
    assert text(*story, user("continue"), agent(given)) == text(*story)
    assert journal(user(f"{given}\n\nnow do the webhook"))[0]["text"] == "now do the webhook"


def test_the_full_one_leaves_nothing_out():
    events = dated(OPENING, *chatter(100), user("ok"), agent("Let me see. " + "very " * 200 + "long."))
    whole = choose.uncut(events, extract.work(events))["text"]
    assert "left out" not in whole
    assert "…" not in whole
    assert all(
        f"Three call sites in the {PARTS[n % 8]} module pass it the invoice of case {n}." in whole for n in range(100)
    )


PIECES = [
    "退款功能不要改动。",
    "🧪",
    "never ",
    "a/b_c.py ",
    "\n",
    "\n- ",
    "\n## ",
    "| x |",
    "? ",
    "𓀀",
    "User: ",
    "\x1b[2J",
]
TEXTS = st.tuples(st.lists(st.sampled_from(PIECES), max_size=9), st.integers(1, 150)).map(
    lambda pair: "".join(f"{''.join(pair[0])}{number}" for number in range(pair[1]))
)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([user, agent, remark, commit, todo, edit]), TEXTS), max_size=12))
def test_it_never_passes_its_budget_and_every_entry_is_one_line(story):
    brief = stored(OPENING, edit("a.py"), *(kind(words) for kind, words in story))
    assert tokens.count(f"{brief['text']}\n") == brief["tokens"]
    assert brief["tokens"] <= frame.MAX_TOKENS - frame.HEADING_TOKENS - frame.GIT_TOKENS
    assert OPENING["text"] in brief["text"]
    assert "\x1b" not in brief["text"]
    assert brief["text"].count("\nUser: ") <= sum(kind is user for kind, _ in story)


SEEN = {"uncommitted": [], "unpushed": None, "merged": False, "default_branch": "origin/main", "changed_upstream": []}
ADDRESS = "https://github.com/example-org/billing/pull/1234"


@pytest.mark.parametrize(
    ("seen", "line"),
    [
        ({}, "nothing uncommitted."),
        ({"unpushed": 0}, "nothing uncommitted, nothing to push."),
        ({"unpushed": 0, "merged": True}, "nothing uncommitted, nothing to push. origin/main has this work merged."),
        (
            {"uncommitted": ["a.py", "b.py"], "unpushed": 1, "changed_upstream": ["a.py"]},
            "2 files uncommitted, 1 commit not pushed. origin/main has since changed a.py.",
        ),
    ],
)
def test_the_line_on_git(seen, line):
    brief = stored(OPENING, edit("a.py"), edit("b.py"), {"kind": "pull_request", "text": ADDRESS})
    assert frame.given(brief, {**SEEN, **seen}).endswith(f"\nGit: {line} Pull request: {ADDRESS}")


@pytest.mark.parametrize("default", ["origin/main", "upstream/" + "分支" * 40, "o/" + "𓀀" * 4])
@pytest.mark.parametrize("name", ["a.py", "退款/" * 30 + "a.py"])
def test_with_any_heading_and_any_state_of_git_it_has_at_most_its_budget(default, name):
    paths = [f"{number}{name}" for number in range(150)]
    brief = stored(OPENING, *map(edit, paths), {"kind": "pull_request", "text": ADDRESS})
    room = frame.MAX_TOKENS - frame.HEADING_TOKENS - frame.GIT_TOKENS
    brief = {**brief, "text": brief["text"] + " word" * (room - brief["tokens"] - 1) + ".", "tokens": room, "at": 0}
    seen = {**SEEN, "uncommitted": paths, "unpushed": 1234567, "default_branch": default, "changed_upstream": paths}
    for heading in (frame.OF_TASK, frame.OF_FILE, frame.OF_SESSION, frame.CARRIED_ON):
        assert tokens.count(frame.given(brief, seen, heading)) <= frame.MAX_TOKENS
