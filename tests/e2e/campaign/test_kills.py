import itertools
import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

WRITERS = 32
TASK = "Add retries to the webhook sender"


def test_no_kill_loses_a_finished_event_or_damages_the_state(user, chance, size):
    sessions = [user.session().turn(TASK, "a.py") for _ in range(3)]
    commands = {hook: user.command(hook) for hook in ("PostToolUse", "Stop")}
    commands["worker"] = f"{sys.executable} -I -m hotctx.worker {user.repo}"
    kills, finished, usual_seconds = [], [], dict.fromkeys(commands, 0.5)

    def run(name, payload, chance):
        """True if it ended by itself. The moments of the kills are spread over the time that it usually takes."""
        began, is_target = time.monotonic(), chance.random() < 0.7
        reader, writer = os.pipe()
        os.write(writer, payload)  # Beforehand, since this thread may be kept waiting for seconds.
        os.close(writer)
        with subprocess.Popen(
            commands[name], shell=True, stdin=reader, env=user.env, start_new_session=True
        ) as process:
            os.close(reader)
            try:
                process.wait(chance.uniform(0.2, 1.1) * usual_seconds[name] if is_target else None)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
        if process.returncode == -signal.SIGKILL:
            kills.append(name)
        elif not is_target:
            usual_seconds[name] = (3 * usual_seconds[name] + time.monotonic() - began) / 4
        return process.returncode == 0

    def write(writer, chance):
        for number in itertools.count():
            if len(kills) >= size(40, 1000):
                return
            session, mark = chance.choice(sessions), f"w{writer}n{number}x"
            name = "worker" if writer < 4 else "Stop" if chance.random() < 0.03 else "PostToolUse"
            edit = {"tool_name": "Edit", "tool_input": {"file_path": f"{mark}.py"}}
            payload = session.payload(name, **edit, last_assistant_message=f"Decision: Take the way {mark}")
            if run(name, json.dumps(payload).encode(), chance) and name != "worker":
                finished.append(mark)

    with ThreadPoolExecutor(WRITERS + 4) as pool:
        list(pool.map(write, range(WRITERS + 4), [random.Random(chance.random()) for _ in range(WRITERS + 4)]))
    user.settle()

    journals = "".join(path.read_text() for path in user.state.glob("projects/*/journals/*.jsonl"))
    assert finished
    assert user.errors() == ""
    assert sum(mark not in journals for mark in finished) == 0
    for path in user.state.rglob("*.json"):
        assert json.loads(path.read_bytes())
    kept = user.json("show")["hot_cache"]
    assert kept["active_task"]["description"] == TASK
    with closing(sqlite3.connect(user.state / "state.db")) as state:
        assert state.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        indexed = [text for (text,) in state.execute("SELECT text FROM entries WHERE text GLOB 'w[0-9]*x.py'")]
    assert len(indexed) == len(set(indexed))
    assert {f"{mark}.py" for mark in finished if f"{mark}.py" in journals} <= set(indexed)
    print(f"{len(kills)} kills, {kills.count('worker')} of them of the worker; {len(finished)} finished events kept")
