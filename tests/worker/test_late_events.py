"""The client doesn't wait for a tool's hook, so its event may come late or never."""

import json
import random

from tests.support.sandbox import Sandbox
from tests.support.transcripts import Transcript

TASK = "Add a discount code field to the checkout form"
REPLY = "The field is there.\nNext: Add the tests"
CALLS = [
    ("Write", {"file_path": "old.py"}, "echo 1 > old.py"),
    ("Write", {"file_path": "form.py"}, "echo 1 > form.py"),
    ("Bash", {"command": "rm old.py"}, "rm old.py"),
    ("Read", {"file_path": "README.md"}, "true"),
    ("Write", {"file_path": "codes.py"}, "echo 1 > codes.py"),
    ("Edit", {"file_path": "form.py"}, "echo 2 > form.py"),
]


def work_after(user, deliver):
    """`deliver` sends the hooks' payloads, and the stop."""
    session = user.session()
    session.prompt(TASK)
    transcript, payloads = Transcript.of(session).user(TASK), []
    for name, arguments, effect in CALLS:
        user.sh(effect)
        response = {"type": "create"} if name == "Write" else {}
        transcript.tool(name, arguments, toolUseResult=response)
        id = json.loads(transcript.path.read_text().splitlines()[-1])["message"]["content"][0]["tool_use_id"]
        payloads.append({"tool_name": name, "tool_input": arguments, "tool_response": response, "tool_use_id": id})
    transcript.agent(REPLY)
    deliver(session, payloads)
    session.end()
    assert user.errors() == ""
    work = user.json("show")["hot_cache"]
    session.transcript.unlink()
    user.lose_database()
    assert user.json("show")["hot_cache"] == work, "the journal alone gives another"
    return {name: work[name] for name in work.keys() - {"timestamp", "session_id"}}


def sending(before_stop, after_stop=()):
    def deliver(session, payloads):
        for index in before_stop:
            session.send("PostToolUse", **payloads[index])
        session.stop(REPLY)
        for index in after_stop:
            session.send("PostToolUse", **payloads[index])

    return deliver


def test_the_snapshot_is_the_same_however_the_events_come(user, tmp_path):
    expected = work_after(user, sending(range(6)))
    files = [(file["path"], file["action"]) for file in expected["working_files"]]
    assert files == [("form.py", "created"), ("codes.py", "created"), ("README.md", "reviewed")]
    shuffled = random.Random(1).sample(range(6), 6)
    ways = {"reversed": sending(range(5, -1, -1)), "lost": sending([]), "mixed": sending(shuffled[:3], [0, 4])}
    for name, deliver in ways.items():
        assert work_after(Sandbox(tmp_path / name), deliver) == expected, name
