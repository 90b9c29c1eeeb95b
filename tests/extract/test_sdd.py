import pytest

from hotctx.extract import sdd
from hotctx.text import checklist

NOTHING = {"sdd_change": None, "sdd_phase": None, "task_id": None}


def prompt(text):
    return {"kind": "prompt", "text": text}


def file(path, action="created"):
    return {"kind": "file", "path": path, "action": action}


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([prompt("/sdd:verify add-auth")], ("add-auth", "verify")),
        ([prompt("/opsx:propose add dark mode")], (None, "propose")),
        ([prompt("/sdd-ff add-auth"), file("openspec/changes/add-auth/design.md")], ("add-auth", "design")),
        ([prompt("/opsx:apply a-b"), file("openspec/changes/a-b/design.md")], ("a-b", "apply")),
        ([prompt("/opsx:apply"), file("openspec/changes/a-b/tasks.md", "reviewed")], ("a-b", "apply")),
        ([{"kind": "skill", "name": "openspec-verify-change", "text": "a-b"}], ("a-b", "verify")),
        ([file("web/openspec/changes/a-b/specs/auth/spec.md")], ("a-b", "spec")),
        ([file("openspec/changes/archive/2025-01-02-a-b/tasks.md")], ("a-b", "archive")),
        ([prompt("/speckit.plan use-redis"), file("specs/003-cart/plan.md")], ("003-cart", "design")),
        ([file(".kiro/specs/cart/requirements.md")], ("cart", "spec")),
        ([{"kind": "engram", "id": "1", "topic": "sdd/a-b/apply-progress"}], ("a-b", "apply")),
        ([prompt("/sdd-init"), {"kind": "engram", "id": "1", "topic": "sdd-init/shop"}], None),
        ([prompt("What is in the proposal?"), file("openspec/changes/a-b/proposal.md", "reviewed")], None),
        ([file("openspec/specs/auth/spec.md"), file("specs/models/user.md"), file("specs/001-a/test.rb")], None),
        ([prompt("Explain what /sdd-apply does")], None),
    ],
)
def test_the_change_and_its_phase(events, expected):
    focus = sdd.focus(events, NOTHING)
    assert (focus and (focus.change, focus.phase)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [X] 1.1 A\r\n\t*  [ ] **1.2** B", "1.2"),
        ("- [ ] 2. Group\n  - [x] 2.1 A\n  - [ ]* 2.2 Optional\n  - [~] 2.3 B\n- [ ] 3. C", "2.3"),
        ("- [ ] 1. A\n- [-] 2. B", "2"),
        ("```\n- [ ] T001 Example\n```\n- [ ] T012 [P] A", "T012"),
        ("- [ ] Without an id\n- [ ] 1.2 B", None),
        ("- [x] 1.1 A\n- [1](a link)", None),
    ],
)
def test_the_open_task(text, expected):
    assert checklist.open_task(text) == expected
