"""Codex's transcripts, in the shapes of several versions."""

import io
import json

import pytest

from hotctx import capture
from hotctx.agents.transcripts import agent_of
from hotctx.agents.transcripts.base import cursor_at
from hotctx.agents.transcripts.codex import CodexTranscript

META = {"id": "thread", "cwd": "/code/shop", "source": "cli", "git": {"branch": "feat/cart"}}
PATCH = "*** Begin Patch\n*** Add File: cart.py\n+pass\n*** End Patch"
ADDED = {"/code/shop/cart.py": {"type": "add"}}
COMMIT = "git commit -m 'Add the cart'"


def event(type, **fields):
    return "event_msg", {"type": type, **fields}


def item(type, **fields):
    return "response_item", {"type": type, "call_id": "call", **fields}


def message(role, text, **fields):
    return item("message", role=role, content=[{"type": "text", "text": text}], **fields)


def completed(type, **fields):
    return event("item_completed", item={"type": type, "id": "call", **fields})


def call(name, output, **arguments):
    return [item("function_call", name=name, arguments=json.dumps(arguments)), result(output)]


def result(output):
    return item("function_call_output", output=output)


def rollout(*records, meta=META):
    lines = (
        {"timestamp": f"2026-03-02T10:00:{second:02}Z", "type": type, "payload": payload}
        for second, (type, payload) in enumerate([("session_meta", meta), *records])
    )
    return io.BytesIO("".join(json.dumps(line) + "\r\n" for line in lines).encode("utf-8-sig"))


def told(*records, **options):
    events = capture.prepare(CodexTranscript(rollout(*records, **options), cursor_at(0)), "/code/shop", "/code/shop")
    return [(each["kind"], each.get("text") or each["path"]) for each in events if "text" in each or "path" in each]


@pytest.mark.parametrize(
    "prompt",
    [
        event("user_message", message="Add a cart"),
        event("user_message", message="# Context from my IDE setup:\ncart.py\n## My request for Codex:\nAdd a cart\n"),
        completed("UserMessage", content=[{"type": "text", "text": "Add a cart"}]),
    ],
)
def test_only_the_user_and_the_agent_are_heard_and_each_once(prompt):
    assert told(
        message("developer", "Resuming from last session"),
        message("user", "# AGENTS.md instructions for /code/shop"),
        message("user", "Add a cart"),
        prompt,
        message("assistant", "Looking.", phase="commentary"),
        event("agent_message", message="It is there."),
        message("assistant", "It is there."),
        event("task_complete", last_agent_message="It is there."),
        message("assistant", "Next I will"),
        event("turn_aborted"),
    ) == [("prompt", "Add a cart"), ("remark", "Looking."), ("reply", "It is there."), ("remark", "Next I will")]


APPLY = item("custom_tool_call", name="apply_patch", input=PATCH)
CART, COMMITTED = [("file", "cart.py")], [("commit", "Add the cart")]
SCRIPT = item("custom_tool_call", name="exec", input=f"await tools.exec_command({{cmd:{json.dumps(COMMIT)}}})")


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([APPLY, result('{"output":"Success. Updated the following files"}')], CART),
        ([APPLY, result("apply_patch verification failed")], []),
        ([APPLY, event("patch_apply_end", call_id="call", success=True, changes=ADDED), result("Exit code: 0")], CART),
        ([APPLY, completed("FileChange", status="completed", changes=ADDED), result("Exit code: 0")], CART),
        ([completed("FileChange", status="declined", changes=ADDED)], []),
        (call("shell", '{"output":"","metadata":{"exit_code":0}}', command=["bash", "-lc", COMMIT]), COMMITTED),
        (call("shell_command", "Exit code: 1\nOutput:", command=COMMIT), []),
        (call("exec_command", "Chunk ID: 1\nProcess exited with code 0", cmd=COMMIT, workdir="/code/shop"), COMMITTED),
        ([completed("CommandExecution", command=["/bin/sh", "-c", COMMIT], exit_code=0)], COMMITTED),
        ([SCRIPT, result([{"text": "[main 1a2b3c4] Add the cart"}])], COMMITTED),
        ([SCRIPT, result([{"text": "nothing to commit"}])], []),
        (call("update_plan", "", plan=[{"step": "Price it", "status": "pending"}]), [("todo", "Price it")]),
        (
            call("request_user_input", '{"answers":{"q":{"answers":["Cents"]}}}', questions=[{"id": "q"}]),
            [("answer", "Cents")],
        ),
        ([item("function_call", name="shell", arguments="["), result(7), ("event_msg", []), event(None)], []),
    ],
)
def test_a_tool_call_counts_once_and_only_if_it_succeeded(records, expected):
    assert told(*records) == expected


def test_a_rolled_back_turn_and_a_subagent_are_not_the_user_s():
    prompts = [event("user_message", message=text) for text in ("Add a cart", "Use floats")]
    assert agent_of(rollout(*prompts)) == "codex"
    sent = CodexTranscript.sent(rollout(*prompts, event("thread_rolled_back", num_turns=1)), 0, 0)
    assert [each.fate for each in sent] == ["kept", "rewound"]
    assert told(*prompts, meta={**META, "source": {"subagent": "review"}}) == []


def test_the_desktop_apps_buttons_are_no_part_of_a_reply():
    said = "Committed. See `cart::total{}`."
    file = rollout(message("assistant", f'{said}\n\n::git-stage{{cwd="/code/shop"}}\n::git-commit{{cwd="/code/shop"}}'))
    assert [each["text"] for each in CodexTranscript(file, cursor_at(0)) if each["kind"] == "reply"] == [said]


def test_a_command_that_outlasts_its_call_counts_when_it_has_ended():
    started = call("exec_command", "Process running with session ID 7\nOutput:\n", cmd=COMMIT)
    poll = item("function_call", call_id="poll", name="write_stdin", arguments='{"session_id": 7}')
    ended = item("function_call_output", call_id="poll", output="Process exited with code 0\nOutput:\n")
    assert told(*started) == []
    assert told(*started, poll, ended) == COMMITTED
