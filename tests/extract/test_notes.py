import pytest

from hotctx.extract import notes

NOON = 1_749_988_800  # 2025-06-15, in Greenwich.


@pytest.mark.parametrize(
    "text",
    [
        "# Session Memory\n## Project Decisions\n- [2025-06-15] We chose Redis [cache, infra]",
        "##  decisions: \n\n  *  [2025-06-15]  We chose Redis  ",
        "## Decisions\n### Storage\n1. 2025/6/15: We chose\n   Redis\n## Gotchas\n- [2025-06-15] Slow",
        "**Decisions**\n+ **2025-06-15 14:30** – We chose Redis",
        "## Decisions\n[2025-06-15] We chose Redis\n-[2025-06-15] We chose Redis",
        "# Session Memory\n- [2025-06-15] We chose Redis\n- [2025-06-15] Lunch is at one",
    ],
)
def test_an_entry_is_read_as_people_write_it(text):
    assert notes.decisions(text, NOON, NOON) == ["We chose Redis"]


@pytest.mark.parametrize(
    "entry",
    [
        "- [2025-06-10] Old",
        "- [2099-01-01] Never fresh",
        "- [2025-13-45] No such day",
        "- Undated",
        "- [2025-06-15] ~~Struck out~~",
        "<!--\n- [2025-06-15] Commented out\n-->",
        "```\n- [2025-06-15] An example\n```",
        "## Patterns\n- [2025-06-15] We chose Redis",
    ],
)
def test_anything_else_is_no_fresh_decision(entry):
    assert notes.decisions(f"## Project Decisions\n{entry}\n", NOON, NOON) == []


def test_the_order_is_that_of_the_dates():
    text = "## Decisions\n- [2025-06-15] Later\n- [2025-06-14] Earlier"
    assert notes.decisions(text, NOON - 86_400, NOON) == ["Earlier", "Later"]
