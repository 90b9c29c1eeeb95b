import json
import time

import pytest

TASKS = "## 1. Model\n- [x] 1.1 Add the table\n- [ ] 1.2 Add the view\n"
TASK = "Add a discount code field to the checkout form"


def put(user, files):
    for name, text in files.items():
        (user.repo / name).parent.mkdir(parents=True, exist_ok=True)
        (user.repo / name).write_text(text)


def tags(user):
    task = user.json("show")["hot_cache"]["active_task"]
    return task["sdd_change"], task["sdd_phase"], task["task_id"]


@pytest.mark.parametrize(
    ("files", "prompt", "expected"),
    [
        ({"openspec/changes/cart/tasks.md": TASKS}, "/opsx:apply", ("cart", "apply", "1.2")),
        ({"openspec/changes/cart/tasks.md": TASKS}, TASK, (None, None, None)),
        ({f"openspec/changes/{name}/tasks.md": TASKS for name in "ab"}, "/sdd-apply", (None, None, None)),
        ({f"openspec/changes/{name}/tasks.md": TASKS for name in "ab"}, "/sdd-apply b", ("b", "apply", "1.2")),
        ({"openspec/changes/archive/2025-01-02-cart/tasks.md": TASKS}, "/opsx:archive cart", ("cart", "archive", None)),
        (
            {
                "specs/001-login/tasks.md": "- [ ] T001 Start\n",
                "specs/002-cart/tasks.md": "- [X] T001 Start\n- [ ] T002 [P] [US1] Go on\n",
                ".specify/feature.json": '{"feature_directory": "specs/002-cart"}',
            },
            "/speckit-implement",
            ("002-cart", "apply", "T002"),
        ),
    ],
)
def test_a_command_finds_its_change_in_the_project(user, files, prompt, expected):
    put(user, files)
    user.session().turn(prompt, "src/cart.py")
    assert tags(user) == expected


def test_a_change_is_carried_on_and_ends_with_its_task(user):
    session = user.session()
    session.prompt("Build the shopping cart")
    session.write(".kiro/specs/cart/tasks.md", "- [x] 1. Table\n- [ ] 2. View\n- [-] 3. Totals\n")
    session.stop()
    assert "[sdd:cart, apply, task 3]" in user.run("show").stdout
    put(user, {".kiro/specs/cart/tasks.md": "- [x] 1. Table\n- [ ] 2. View\n- [x] 3. Totals\n"})
    heir = user.session()
    heir.start()
    heir.turn("continue", "src/totals.py")
    assert tags(user) == ("cart", "apply", "2")
    heir.turn("Translate the installation manual into French", "docs/fr.md")
    assert tags(user) == (None, None, None)


def test_engram_saves_give_references_and_the_change(user):
    session = user.session()
    session.prompt(TASK)
    saved = [{"type": "text", "text": json.dumps({"id": 41, "result": "Memory saved"})}]
    session.tool("mcp__engram__mem_save", {"topic_key": "sdd/cart/tasks", "content": "- [ ] 1.1 Table"}, saved)
    session.tool("mcp__engram__mem_save", {"topic_key": "hot-cache/api", "content": "x"}, "Memory saved")
    session.tool("mcp__engram__mem_save", {"title": "Codes expire", "content": "x"}, "Memory saved")
    session.tool("mcp__engram__mem_update", {"id": 41, "content": TASKS}, 'Memory updated: #41 "sdd/cart/tasks" (x)')
    session.stop()
    assert "Engram: Codes expire, 41 sdd/cart/tasks\n" in user.run("show").stdout
    assert tags(user) == ("cart", "apply", "1.2")
    assert b"Add the view" not in user.stored()


def test_a_change_that_can_be_no_folder_stops_nothing(user):
    session = user.session()
    session.prompt(TASK)
    session.tool("mcp__engram__mem_save", {"topic_key": f"sdd/{'cart-' * 56}/design"}, "Memory saved")
    session.stop()
    assert (tags(user)[1], user.errors()) == ("design", "")


def test_todays_notes_are_decisions_until_they_are_forgotten(user):
    today = time.strftime("%Y-%m-%d")
    entries = f"- [2020-01-01] Use MySQL\r\n- [{today}] Keep codes in postgres://app:hunter2hunter2@db/shop [db]"
    put(user, {".ai-memory/session.md": f"\ufeff## Project Decisions\r\n{entries}"})
    session = user.session().turn(TASK)
    (decision,) = user.json("show")["hot_cache"]["recent_decisions"]
    assert decision.startswith("Keep codes in postgres://")
    assert b"hunter2" not in user.stored()
    user.run("forget", "Keep codes in")
    session.turn("continue")
    assert b"Keep codes" not in user.stored()


def test_notes_behind_a_link_out_of_the_project_are_not_read(user):
    (user.home / "session.md").write_text(f"## Decisions\n- [{time.strftime('%Y-%m-%d')}] Something private\n")
    (user.repo / ".ai-memory").symlink_to(user.home)
    user.session().turn(TASK)
    assert user.json("show")["hot_cache"]["recent_decisions"] == []
