import pytest

from hotctx.extract import observed

CHECK = {"kind": "check", "text": "pytest", "status": "failed", "summary": "2 failed"}


def file(path, action):
    return {"kind": "file", "path": path, "action": action}


def todo(text, status="pending", **fields):
    return {"kind": "todo", "text": text, "status": status, **fields}


def plan(text, status="approved"):
    return {"kind": "plan", "text": text, "status": status}


@pytest.mark.parametrize(
    ("later", "is_edit"),
    [
        (("b.py", "created"), True),
        (("a.py", "deleted"), True),
        (("b.py", "reviewed"), False),
        (("dist", "deleted"), False),
    ],
)
def test_the_last_check_tells_of_later_edits(later, is_edit):
    events = [{"kind": "check", "text": "tsc"}, file("a.py", "modified"), CHECK, file(*later)]
    expected = {"command": "pytest", "result": "failed", "summary": "2 failed", "edited_since": is_edit}
    assert observed.last_check(events) == expected


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (
            [todo("A", source="list"), todo("B"), todo("B", "completed", source="list"), todo("C")],
            {"B": True, "C": False},
        ),
        ([todo("A", source="list"), todo("", "deleted", source="list")], {}),
        (
            [todo("A", id="1"), todo("B", id="2"), todo("", "completed", id="1"), todo("", "deleted", id="2")],
            {"A": True},
        ),
        ([todo("A", id="1"), todo("B", id="2"), todo("C", id="1", source="new")], {"C": False}),
        ([plan("1. A\n2. B"), todo("C"), plan("1. D\n2. E", "rejected")], {"C": False}),
        ([todo("C"), plan("## Step 1: A\n1. x\n2. y\n## Step 2: **B**\n- [ ] z")], {"A": None, "B": None}),
        ([plan("## Causes\n1. x\n2. y\n## Steps\n1. A\n2. B\n## Verification\n1. z")], {"A": None, "B": None}),
        ([plan("# Cart\nUse a table.\n## Verification\n1. x\n2. y")], {}),
        ([plan("- [x] A\n- [ ] B")], {"A": True, "B": None}),
    ],
)
def test_steps(events, expected):
    assert {step["text"]: step["done"] for step in observed.steps(events)} == expected
    assert observed.has_open_steps(events) == (False in expected.values())


def test_an_amended_commit_is_replaced():
    first, second = {"kind": "commit", "text": "A"}, {"kind": "commit", "text": "B", "source": "amend"}
    assert observed.commits([first, first, second]) == [first, second]
