"""Which turns belong to the work in hand, and which begin another task."""

import pytest

from tests.extract.stories import LATER, agent, edit, user, work

NAME = "Add retry with exponential backoff to the webhook sender"
DECISION, NEXT = "Keep the attempts in memory", "Write the migration guide"
FEATURE = (user(NAME), edit("src/sender.py"), agent(f"It retries.\nDecision: {DECISION}\nNext: {NEXT}"))
READS = [edit(name, "reviewed") for name in ("README.md", "setup.py", "docs/install.md", "Makefile")]


@pytest.fixture(params=["the same session", "a later one"])
def feature(request):
    return FEATURE if request.param == "the same session" else (*FEATURE, LATER)


@pytest.mark.parametrize(
    "turn",
    [
        (user("what does the README say about install?"), *READS, agent("It says to use pip. All done.")),
        (user("what does the README say about install?"),),
        (user("the office wifi is really slow today"), agent("Sorry to hear that.")),
        (user("From now on, always use tabs in Makefiles"), agent("Understood.")),
    ],
)
def test_a_question_a_remark_or_a_rule_changes_nothing(feature, turn):
    assert work(*feature, *turn) in (None, work(*FEATURE))


@pytest.mark.parametrize(
    "prompt", ["just return the 429", "make the cap 120s", "log each failed attempt", "use a monotonic clock"]
)
def test_a_small_change_keeps_the_name_and_the_next_step(feature, prompt):
    result = work(*feature, *[user(prompt), edit("src/sender.py"), agent("All done.")] * 5)
    assert (result["active_task"]["description"], result["recent_decisions"][-1], result["next"]) == (
        NAME,
        DECISION,
        NEXT,
    )


@pytest.mark.parametrize(
    ("prompt", "name"),
    [
        ("bump the year in LICENSE", "bump the year in license"),
        ("just bump the year in LICENSE", "just bump the year in license"),
        ("Park this for now, and bump the year in LICENSE", "bump the year in license"),
        ("Quick unrelated thing: bump the year in LICENSE", "bump the year in license"),
        ("unrelated: also bump the year in LICENSE", "bump the year in license"),
    ],
)
def test_a_side_task_inherits_nothing(feature, prompt, name):
    result = work(*feature, user(prompt), edit("LICENSE"), agent("Bumped it."))
    assert result["active_task"]["description"].lower() == name
    assert (result["recent_decisions"], result["next"], len(result["working_files"])) == ([], None, 1)


def test_a_question_that_leads_to_a_fix_elsewhere_is_a_task(feature):
    asked = (user("why does the login page crash on submit?"), *READS, agent("The form is null."))
    result = work(*feature, *asked, user("fix it"), edit("web/login.js"), agent("Fixed."))
    assert ("login" in result["active_task"]["description"], result["next"]) == (True, None)


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize("path", ["export.py", "pdf.py"])
@pytest.mark.parametrize(
    ("prompt", "is_another"),
    [
        ("add a PDF export", True),
        ("add PDF export support", True),
        ("export as PDF", True),
        ("add a CSV header", False),
        ("add a streaming CSV export", False),
        ("add a test for the export", False),
        ("add a gzipped export", False),
    ],
)
def test_another_thing_of_the_same_sort_is_another_task(is_later, path, prompt, is_another):
    begun = (user("export as CSV"), edit("export.py"), agent(f"Decision: {DECISION}\nNext: Add a gzipped export"))
    before = (*begun, LATER) if is_later else begun
    result = work(*before, user(prompt), edit(path), agent("Begun."))
    expected = (prompt, []) if is_another else ("export as CSV", [DECISION])
    assert (result["active_task"]["description"], result["recent_decisions"]) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "CI is red, fix that first",
        "before that, fix the lint errors",
        "hang on, prod is throwing 500s on login, look at that",
        "urgent: customers can't check out",
        "the build is broken, can you fix it?",
    ],
)
def test_a_detour_into_other_files_is_a_task_named_by_its_prompt(feature, prompt):
    result = work(*feature, user(prompt), edit("src/clock.py"), agent("The timezone was wrong. Fixed."))
    assert (result["active_task"]["description"], result["recent_decisions"], result["next"]) == (prompt, [], None)


@pytest.mark.parametrize("path", ["src/sender.py", "tests/test_sender.py"])
def test_a_breakage_in_the_work_in_hand_belongs_to_it(path):
    result = work(*FEATURE, user("CI is red, fix that first"), edit(path), agent("An import was wrong."))
    assert (result["active_task"]["description"], result["recent_decisions"]) == (NAME, [DECISION])


@pytest.mark.parametrize(
    "turn",
    [
        (user("The webhook signature work from the other team is merged"), agent("Good.")),
        (user("the retry work is merged"), agent("Good.")),
        (user("log each attempt"), edit("src/sender.py"), agent("The retry feature is now complete.")),
    ],
)
def test_a_remark_closes_no_task(feature, turn):
    result = work(*feature, *turn) or work(*FEATURE)
    assert (result["active_task"]["description"], result["next"], result["status_is_sure"]) == (NAME, NEXT, False)
