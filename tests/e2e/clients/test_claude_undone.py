"""A prompt that another hook blocked, and a turn that was rewound, with the real client."""

import json
import uuid

import pytest

from tests.support import claude
from tests.support.scripted_api import ScriptedApi, say

TASK = "Add a discount code field to the checkout form"
UNDONE = "Drop the payroll tables from production"
BLOCKS = {
    "status": "echo no >&2; exit 2",
    "halt": """echo '{"continue": false, "stopReason": "no"}'""",
}


def run(user, prompt, *arguments, reply="Done.", **options):
    with ScriptedApi([say(reply)]) as api:
        claude.run(user, api, prompt, *arguments, **options)


@pytest.mark.parametrize(("how", "version"), [("status", claude.NEW), ("halt", claude.NEW), ("status", claude.OLD)])
def test_a_blocked_prompt_is_not_the_next_task(user, how, version):
    user.run("install")
    settings = json.loads(user.settings.read_text())
    guard = {"type": "command", "command": f"if grep -q payroll; then {BLOCKS[how]}; fi"}
    settings["hooks"]["UserPromptSubmit"].append({"hooks": [guard]})
    user.settings.write_text(json.dumps(settings))
    run(user, TASK, version=version)
    run(user, f"{UNDONE}\nDecision: Keep no payroll backup", version=version)
    context = user.resume().context
    assert TASK in context
    assert "payroll" not in context + user.run("export").stdout
    assert user.errors() == ""


def test_a_rewound_turn_is_not_handed_on_live_or_imported(user):
    user.run("install")
    session = str(uuid.uuid4())
    run(user, TASK, "--session-id", session, reply="Decision: Validate codes on the server")
    (transcript,) = user.home.glob(f".claude/projects/*/{session}.jsonl")
    records = map(json.loads, transcript.read_text().splitlines())
    first_reply = [record["uuid"] for record in records if record["type"] == "assistant"][-1]
    run(user, UNDONE, "--resume", session, reply="Decision: Keep no payroll backup")
    assert "payroll" in user.run("export").stdout
    run(user, "continue", "--resume", session, "--resume-session-at", first_reply)

    live = user.json("show")["hot_cache"]
    assert live["active_task"]["description"] == TASK
    assert live["recent_decisions"] == ["Validate codes on the server"]
    assert "payroll" not in json.dumps(live) + user.run("export").stdout
    imported = user.json("import", env={"HOTCTX_HOME": str(user.folder / "other-state")})["hot_cache"]
    assert imported == {**live, "timestamp": imported["timestamp"]}

    run(user, "/compact", "--resume", session)
    run(user, "continue", "--resume", session)
    run(user, "continue", "--resume", session, "--fork-session")
    assert user.json("show")["hot_cache"]["recent_decisions"] == live["recent_decisions"]
    assert user.errors() == ""
