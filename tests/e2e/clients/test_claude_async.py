import json

from tests.support import claude
from tests.support.scripted_api import ScriptedApi, say, tool


def test_the_client_waits_for_no_tool_hook_and_no_call_is_lost(user):
    user.run("install")
    settings = json.loads(user.settings.read_text())
    entry = settings["hooks"]["PostToolUse"][0]["hooks"][0]
    # The first hook is overtaken by the second, and the third is still asleep when the client exits.
    pause = "case $payload in *first.py*) sleep 0.3;; *third.py*) sleep 200;; esac"
    entry["command"] = f'payload=$(cat); {pause}; printf %s "$payload" | {entry["command"]}'
    entry["timeout"] = 300
    user.settings.write_text(json.dumps(settings))
    names = ["first.py", "second.py", "third.py"]
    writes = [tool("Write", file_path=str(user.repo / name), content="x = 1\n") for name in names]
    with ScriptedApi([*writes, say("Done.")]) as api:
        claude.run(user, api, "Add pagination to the orders endpoint")
    files = user.json("show")["hot_cache"]["working_files"]
    assert files == [{"path": name, "action": "created"} for name in reversed(names)]
    assert user.errors() == ""


def test_install_updates_a_tool_hook_that_the_client_waits_for_and_doctor_accepts_one(user):
    user.run("install")
    wanted = user.settings.read_text()
    settings = json.loads(wanted)
    entries = {event: groups[0]["hooks"][0] for event, groups in settings["hooks"].items()}
    assert {event for event, entry in entries.items() if entry.pop("async", 0)} == {"PostToolUse", "PostToolUseFailure"}
    user.settings.write_text(json.dumps(settings, indent=2))
    user.run("doctor")
    user.run("install")
    assert json.loads(user.settings.read_text()) == json.loads(wanted)
