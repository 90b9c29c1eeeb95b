"""Which turns belong to the work in hand, and which begin another task."""

import pytest

from hotctx.notes.tasks import is_open
from hotctx.service import importing
from tests.extract.stories import agent, edit, journal, user

NAME = "Add retry with exponential backoff to the webhook sender"
DECISION, NEXT = "Keep the attempts in memory", "Write the migration guide"
FEATURE = (user(NAME), edit("src/sender.py"), agent(f"It retries.\nDecision: {DECISION}\nNext: {NEXT}"))
READS = [edit(name, "reviewed") for name in ("README.md", "setup.py", "docs/install.md", "Makefile")]


def last(*events):
    return importing.stretches(journal(*events))[-1].replay.work(lambda text: False)


@pytest.fixture(params=["the same session", "a later one"])
def feature(request):
    return FEATURE if request.param == "the same session" else ({"kind": "inherit", "work": last(*FEATURE)},)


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
    assert last(*feature, *turn) in (None, last(*FEATURE))


@pytest.mark.parametrize(
    "prompt", ["just return the 429", "make the cap 120s", "log each failed attempt", "use a monotonic clock"]
)
def test_a_small_change_keeps_the_name_and_the_next_step(feature, prompt):
    work = last(*feature, *[user(prompt), edit("src/sender.py"), agent("All done.")] * 5)
    assert (work["active_task"]["description"], work["recent_decisions"][-1], work["next"]) == (NAME, DECISION, NEXT)
    assert is_open(work)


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
    work = last(*feature, user(prompt), edit("LICENSE"), agent("Bumped it."))
    assert work["active_task"]["description"].lower() == name
    assert (work["recent_decisions"], work["next"], len(work["working_files"])) == ([], None, 1)


def test_a_question_that_leads_to_a_fix_elsewhere_is_a_task(feature):
    asked = (user("why does the login page crash on submit?"), *READS, agent("The form is null."))
    work = last(*feature, *asked, user("fix it"), edit("web/login.js"), agent("Fixed."))
    assert ("login" in work["active_task"]["description"], work["next"]) == (True, None)


@pytest.mark.parametrize(
    ("turn", "stays_open"),
    [
        ((user("go on"), edit("src/sender.py"), agent("The retry feature is now complete.")), False),
        ((user("the retry work is merged"), agent("Good.")), False),
        ((user("go on"), edit("src/sender.py"), agent("The work is done, but the key is still missing.")), True),
        ((user("is the work done?"), agent("No.")), True),
    ],
)
def test_plain_completion_closes_what_was_open(turn, stays_open):
    assert is_open(last(*FEATURE, user("go on"), agent("Blocker: The staging key is missing"), *turn)) == stays_open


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
    before = ({"kind": "inherit", "work": last(*begun)},) if is_later else begun
    work = last(*before, user(prompt), edit(path), agent("Begun."))
    expected = (prompt, []) if is_another else ("export as CSV", [DECISION])
    assert (work["active_task"]["description"], work["recent_decisions"]) == expected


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
    work = last(*feature, user(prompt), edit("src/clock.py"), agent("The timezone was wrong. Fixed."))
    assert (work["active_task"]["description"], work["recent_decisions"], work["next"]) == (prompt, [], None)


@pytest.mark.parametrize("path", ["src/sender.py", "tests/test_sender.py"])
def test_a_breakage_in_the_work_in_hand_belongs_to_it(path):
    work = last(*FEATURE, user("CI is red, fix that first"), edit(path), agent("An import was wrong."))
    assert (work["active_task"]["description"], work["recent_decisions"]) == (NAME, [DECISION])


@pytest.mark.parametrize(
    ("name", "prompt", "stays_open"),
    [
        ("Translate the onboarding emails into German", "I finished the German emails myself", False),
        ("Implement dark mode for the settings screen", "dark mode is merged", False),
        ("Implement dark mode for the settings screen", "dark mode is done, but not on tablets", True),
        ("Implement dark mode for the settings screen", "the dark mode toggle is done", True),
        ("Add CSV export and import", "the CSV export is done", True),
        (NAME, "the exponential backoff is done", True),
    ],
)
def test_the_user_finishes_a_task_by_its_name(name, prompt, stays_open):
    begun = (user(name), edit("src/one.py"), agent(f"Begun.\nNext: {NEXT}"))
    for before in (begun, ({"kind": "inherit", "work": last(*begun)},)):
        assert is_open(last(*before, user(prompt), agent("Good."))) == stays_open
