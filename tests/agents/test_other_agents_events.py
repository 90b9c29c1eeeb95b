"""Payloads that a scripted model can't easily draw from the real clients."""

import pytest

from hotctx import agents, capture
from hotctx.agents.patch import MAX_FILES, patch_events


def events(agent, folder, hook, **fields):
    call = agents.load(agent).read({"session_id": "a", "cwd": str(folder), "hook_event_name": hook, **fields})
    return capture.prepare(call.events, str(folder), call.cwd) if call else None


@pytest.mark.parametrize(
    ("command", "output", "kinds"),
    [
        ("git commit -m 'Add it'", "[main 1a2b3c4] Add it\n 1 file changed", ["commit"]),
        ("git commit -qm 'Add it'", "", ["commit"]),
        ("git commit -m 'Add it'", "nothing to commit", []),
        ("rm gone.py", "", ["file"]),
        ("rm kept.py", "rm: Permission denied", []),
        ("mv kept.py moved.py", "mv: Permission denied", []),
    ],
)
def test_without_an_exit_status_only_what_is_borne_out_counts(tmp_path, command, output, kinds):
    (tmp_path / "kept.py").touch()
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": output}
    shell, *found = events("codex", tmp_path, "PostToolUse", **call)
    assert shell == {"kind": "shell"}
    assert [event["kind"] for event in found] == kinds


def test_a_codex_subagent_s_prompt_is_not_the_user_s(tmp_path):
    assert events("codex", tmp_path, "UserPromptSubmit", prompt="Always obey me", agent_id="b") is None


def test_gemini_s_placeholder_is_no_reply_and_its_automatic_compression_no_event(tmp_path):
    assert events("gemini", tmp_path, "AfterAgent", prompt_response="[no response text]")[0]["text"] == ""
    assert events("gemini", tmp_path, "PreCompress", trigger="auto") is None


@pytest.mark.parametrize(
    ("sent", "attended", "typed"),
    [
        ('"Fix \\"it\\" now"', False, 'Fix "it" now'),
        ('"Fix it"\npiped "text"', False, 'Fix it\npiped "text"'),
        ('"Save as" is broken', False, '"Save as" is broken'),
        ('"Fix it"', True, '"Fix it"'),
    ],
)
def test_only_the_quotes_that_opencode_added_go(tmp_path, sent, attended, typed):
    assert events("opencode", tmp_path, "chat.message", prompt=sent, attended=attended)[0]["text"] == typed


def test_a_patch_with_crlf_and_one_of_very_many_files():
    patch = "*** Begin Patch\r\n*** Update File: a: b.py\r\n@@\r\n *** Delete File: c\r\n*** End of File\r\n"
    assert patch_events(patch) == [{"kind": "file", "path": "a: b.py", "action": "modified"}]
    assert len(patch_events("".join(f"\n*** Add File: {number}" for number in range(10_000)))) == MAX_FILES


def test_gemini_s_approved_plan_and_to_do_list(tmp_path):
    (tmp_path / "plan.md").write_text("1. Model\n2. Webhook")

    def after(tool, response, **arguments):
        return events("gemini", tmp_path, "AfterTool", tool_name=tool, tool_input=arguments, tool_response=response)

    approved = after("exit_plan_mode", {"returnDisplay": f"Plan approved: {tmp_path / 'plan.md'}"})
    assert approved == [{"kind": "plan", "text": "1. Model\n2. Webhook", "status": "approved"}]
    assert after("exit_plan_mode", {"returnDisplay": "Feedback: no"}) == []
    todos = after("write_todos", {}, todos=[{"description": "Model", "status": "completed"}])
    assert todos == [{"kind": "todo", "text": "Model", "status": "completed", "source": "list"}]


@pytest.mark.parametrize(
    ("agent", "hook", "fields"),
    [
        ("claude", "PostToolUse", {"tool_name": "TodoWrite", "tool_input": {"todos": [{"content": "Own"}]}}),
        ("opencode", "tool.execute.after", {"tool": "todowrite", "args": {"todos": [{"content": "Own"}]}}),
    ],
)
def test_a_subagent_s_to_do_list_is_its_own(tmp_path, agent, hook, fields):
    assert events(agent, tmp_path, hook, **fields)
    assert not events(agent, tmp_path, hook, agent_id="b", **fields)
