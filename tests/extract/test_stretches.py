"""A session's stretches, and a task's state over all of them."""

import pytest

from hotctx import extract
from tests.extract.stories import LATER, agent, by_hand, edit, journal, state, stated, user, work

NAME = "Add partial refunds on invoices"
BEGUN = (user(NAME), edit("src/refunds.py"), agent("Steps 1 and 2 are done. Steps 3-5 (webhook, admin UI) remain."))
STUCK = (*BEGUN[:2], agent("Blocker: Staging has no key\nNext: Write the webhook"))


def at(times, *events):
    stored = journal(*events)
    return [{**event, "at": time} for event, time in zip(stored, times, strict=True)]


def test_what_two_sessions_state_side_by_side_merges_in_order_of_time():
    one = at((1, 2, 7, 7, 7), *STUCK)
    other = at((3, 4, 4, 4), user("go on"), agent("Decision: Refunds have their own table\nNext: Add the table"))
    for result in (extract.work(one, [other]), extract.work(other, [one])):
        assert (result["blockers"], result["next"]) == (["Staging has no key"], "Write the webhook")
        assert result["recent_decisions"] == ["Refunds have their own table"]


def test_reopening_restores_what_closing_put_away():
    closed = (*STUCK, {"kind": "closed", "id": "a"})
    assert (work(*closed)["active_task"]["status"], work(*closed)["blockers"]) == ("done", [])
    assert work(*closed, {"kind": "reopened", "id": "a"}) == work(*STUCK)
    assert not work(*closed, user("go on"), edit("src/refunds.py"))["status_is_sure"]


def test_a_note_that_comes_again_keeps_what_was_added_and_cleared_since():
    def sent(*decisions):
        return {"kind": "note", "id": "a", "work": state(NAME, decisions=decisions, blockers=["No key"])}

    since = (by_hand("unblock", "No key"), by_hand("decision", "Round down"))
    result = work(sent("Keep v1", "Use cents"), *since, sent("Keep v1", "Use euros"))
    assert stated(result) == state(NAME, decisions=["Keep v1", "Use euros", "Round down"])


def test_pointers_split_a_session():
    returned, resumed = {"kind": "task", "task": "b"}, {"kind": "task", "task": "c", "source": "command"}
    closed = {"kind": "closed", "id": "a"}
    events = journal(LATER, {"kind": "inherit", "task": "a"}, *BEGUN, user("back"), returned, closed, resumed)
    assert [(task, [event["kind"] for event in own]) for task, own in extract.split(events)] == [
        ("a", ["session", "inherit", "prompt", "file", "reply"]),
        ("b", ["session", "prompt", "task"]),
        ("c", ["session", "task"]),
    ]


def test_a_hundred_changes_of_task_give_a_hundred_tasks():
    names = [f"Add the {one}{other}er {other}{one}ix" for one in "bcdfghjklm" for other in "npqrstvwxz"]
    turns = ((user(name), edit(f"{number}.py"), agent("Next: Try it")) for number, name in enumerate(names))
    found = extract.by_task(journal(*(event for turn in turns for event in turn)))
    assert [extract.work(events)["active_task"]["description"] for events in found] == names


@pytest.mark.parametrize("deeds", [(), (edit("src/hooks.py", "created"), agent("That is in place too."))])
@pytest.mark.parametrize(
    "prompt",
    [
        "next step",
        "finish what it was doing",
        "Claude ran out of tokens halfway, please take over and finish the job",
        "pick up where the other agent left off",
        "ok let's knock out the rest",
        "do step 3",
        "tackle the next item on the list",
        "get the failing tests passing",
        "now the webhook",
        "morning! I'm back, keep going",
        "implement the remaining steps",
        "my laptop died. can you continue?",
        "where did we get to? carry on from there",
        "mach weiter",
        "continúa con lo que falta",
        "続きをお願いします",
    ],
)
def test_carrying_on_starts_no_task(prompt, deeds):
    assert (work(*BEGUN, LATER, user(prompt), *deeds) or work(*BEGUN))["active_task"]["description"] == NAME


def test_nor_do_any_words_after_which_the_agent_goes_on_in_the_tasks_files():
    later = (user("the show must roll along, maestro"), edit("src/refunds.py"), agent("More is in place."))
    assert work(*BEGUN, LATER, *later)["active_task"]["description"] == NAME


@pytest.mark.parametrize(
    "prompt",
    ["Add a dark theme", "the login page is blank in Safari", "continue with the search index", "dark mode please"],
)
def test_other_work_is_another_task(prompt):
    result = work(*BEGUN, LATER, user(prompt), edit("web/other.js"), agent("Dark mode is in place."))
    assert [file["path"] for file in result["working_files"]] == ["web/other.js"]


@pytest.mark.parametrize(
    "sign",
    [
        {"kind": "todo", "text": "Admin UI", "status": "pending"},
        {"kind": "check", "text": "pytest", "status": "failed"},
    ],
)
def test_an_interruption_of_unfinished_work_is_a_task_of_its_own(sign):
    interruption = (user("Customers can't log in. Please look into the session cookie."), edit("login.py"), agent(""))
    assert len(list(extract.by_task(journal(*BEGUN[:2], sign, BEGUN[2], *interruption)))) == 2


@pytest.mark.parametrize("is_later", [False, True])
def test_a_prompt_that_takes_up_what_remains_stays_on_the_task(is_later):
    begun = (*BEGUN[:2], agent("The model is in. The account page button and the reminder email are left."))
    later = (user("button next. no new ui libs pls"), edit("web/Account.tsx"), agent("It shows, with a spinner."))
    result = work(*begun, *[LATER] * is_later, *later)
    assert (result["active_task"]["description"], len(result["working_files"])) == (NAME, 2)


def test_the_prompt_that_returns_to_a_task_does_not_rename_it():
    back = (user("lets get back to the partial refunds thing"), {"kind": "task", "task": "a", "source": "return"})
    events = journal(*BEGUN, *back, *map(edit, "abcdef"), agent("Done."))
    assert extract.work(events[3:], [events[:3]])["active_task"]["description"] == NAME
