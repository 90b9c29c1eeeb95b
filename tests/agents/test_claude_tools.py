import json

import pytest

from hotctx.agents.claude_tools import MATCHER, failed_tool_events, tool_events

SAVE = {"title": "Tasks", "topic_key": "sdd/cart/design", "content": "private"}
WRAPPED = json.dumps({"result": 'Memory saved: "Tasks" (manual)', "id": 41, "candidates": [{"id": 7}]})


@pytest.mark.parametrize(
    ("tool", "arguments", "response", "expected"),
    [
        ("ExitPlanMode", {"plan": "# Old"}, {"plan": "# New"}, {"kind": "plan", "text": "# New", "status": "approved"}),
        ("Skill", {"skill": "sdd-apply", "args": "cart"}, {}, {"kind": "skill", "name": "sdd-apply", "text": "cart"}),
        (
            "TodoWrite",
            {"todos": [{"content": "Test", "status": "pending"}, 7]},
            {},
            {"kind": "todo", "text": "Test", "status": "pending", "source": "list"},
        ),
        (
            "TaskCreate",
            {"subject": "Test"},
            {"task": {"id": "1"}},
            {"kind": "todo", "id": "1", "text": "Test", "status": "pending", "source": "new"},
        ),
        (
            "TaskUpdate",
            {"taskId": "1", "status": "completed"},
            {},
            {"kind": "todo", "id": "1", "text": "", "status": "completed"},
        ),
        (
            "mcp__engram__mem_save",
            SAVE,
            'Memory saved: "Tasks" (manual)',
            {"kind": "engram", "id": "", "topic": "sdd/cart/design"},
        ),
        (
            "mcp__plugin_engram_engram__mem_save",
            SAVE,
            [{"type": "text", "text": WRAPPED}],
            {"kind": "engram", "id": "41", "topic": "sdd/cart/design"},
        ),
        (
            "mcp__engram__mem_update",
            {"id": 41, "content": "- [x] 1.1 Model\n- [ ] 1.2 View"},
            {"content": [{"type": "text", "text": 'Memory updated: #41 "sdd/cart/tasks" (manual, scope=project)'}]},
            {"kind": "engram", "id": "41", "topic": "sdd/cart/tasks", "name": "1.2", "status": "begun"},
        ),
    ],
)
def test_a_call_gives_its_event_unless_it_failed(tool, arguments, response, expected):
    assert tool in MATCHER.split("|")
    assert tool_events(tool, arguments, response) == [expected]
    assert failed_tool_events(tool, arguments, "Exit code 1") == []


@pytest.mark.parametrize("sign", [{"backgroundTaskId": "b1"}, {"returnCodeInterpretation": "No matches found"}])
def test_a_command_that_the_client_takes_for_a_success_may_be_none(sign):
    assert tool_events("Bash", {"command": "tsc"}, {"stdout": ""})[0]["exit_code"] == 0
    assert "exit_code" not in tool_events("Bash", {"command": "tsc"}, {"stdout": "", **sign})[0]


def test_a_refused_command_was_not_run():
    assert failed_tool_events("Bash", {"command": "pytest"}, "Permission denied by a hook") == [{"kind": "shell"}]
