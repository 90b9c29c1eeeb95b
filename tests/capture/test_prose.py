import pytest

from hotctx.capture import prose


def stored(text, kind="prompt"):
    return next(prose.events({"kind": kind, "text": text}))["text"]


def markers(text, kind="reply"):
    _, *found = prose.events({"kind": kind, "text": text})
    return [(event["field"], event["text"].strip()) for event in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fix this:\r\n```py\r\nsecret = 1\r\n```\r\nplease", "Fix this:\n\nplease"),
        ("Fix this: ```a = 1``` please", "Fix this:   please"),
        ("Fix this:\n```\nnever closed", "Fix this:"),
        ("<ide_selection>x = 1</ide_selection>\nRename it", "Rename it"),
        ("<task-notification>\n<status>done</status>\n</task-notification>", ""),
        ("<system-reminder>\nnever closed", ""),
        ("<date-picker> ignores the locale", "<date-picker> ignores the locale"),
        ("Wrap it in <details> when a < b", "Wrap it in <details> when a < b"),
        ("half an emoji \ud83d", "half an emoji"),
    ],
)
def test_code_and_machine_text_are_not_kept(text, expected):
    assert stored(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Decision: use SQLite", [("decision", "use SQLite")]),
        ("- **Blocker:** no key\n1. **Next**: ask", [("blocker", "no key"), ("next", "ask")]),
        ("Done. Decision: use SQLite. Next: docs", [("decision", "use SQLite."), ("next", "docs")]),
        ("Decision：SQLite を使う", [("decision", "SQLite を使う")]),
        ("> Decision: quoted", []),
        ("```\nDecision: in code\n```", []),
        ("The decision: none of ours", []),
        ("Next steps: many", []),
        ("Next:\n- a list", []),
    ],
)
def test_markers(text, expected):
    assert markers(text) == expected


def test_a_plan_holds_no_markers():
    assert markers("Decision: not agreed yet", "plan") == []


@pytest.mark.parametrize("kind", ["prompt", "reply", "report", "plan"])
def test_a_long_message_is_kept_whole(kind):
    text = "This paragraph weighs the matter at length.\n\n| a | b |\n" * 500 + "Which one?"
    assert stored(text, kind) == text


def test_a_huge_reply_keeps_its_ends_and_its_markers():
    filler = "This paragraph weighs the matter at length.\n" * 600
    text = f"Two ways.\n{filler}Decision: no cron\n{filler}Which one?"
    kept = stored(text, "reply")
    assert kept.startswith("Two ways.")
    assert prose.GAP in kept
    assert kept.endswith("Which one?")
    assert markers(text) == [("decision", "no cron")]


@pytest.mark.parametrize("unit", ["word ", "x", "\n", "| a |\n", "<a-b> ", "語"])
def test_any_huge_text_is_cut_to_the_limit(unit):
    assert len(stored("Start\n" + unit * 200_000)) <= prose.MAX_CHARS
