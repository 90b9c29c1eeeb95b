"""Kills, crowds, huge input and damage."""

import json
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hotctx import hook

TASK = "Add retries to the webhook sender"


def journal_of(user):
    [path] = user.state.glob("projects/*/journals/*.jsonl")
    return path


@pytest.mark.parametrize("transcript", [None, '{"type":"user","message":{"role":"us'])
def test_a_session_that_never_stopped(user, transcript):
    session = user.session()
    session.prompt(TASK)
    session.write("sender.py")
    if transcript:
        session.transcript.write_text(transcript)
    user.json("show")  # Takes no short cut that a start wouldn't, and has no time limit for a busy machine to miss.
    context = user.resume().context
    assert f"Task: {TASK}\n" in context
    assert "sender.py" in context


def test_32_hooks_at_once_beside_commits_and_a_torn_write(user):
    session = user.session()
    session.prompt(TASK)
    with journal_of(user).open("ab") as journal:
        journal.write(b'{"at":1,"kind":"file","pa')

    def work(number):
        session.write(f"file{number}.py")
        session.tool("Bash", {"command": "make"})
        session.send("Stop", last_assistant_message="")

    commits = "for n in $(seq 40); do echo $n > log.txt; git add log.txt && git commit -qm $n || exit 1; done"
    with ThreadPoolExecutor(33) as pool:
        for future in [pool.submit(user.sh, commits), *(pool.submit(work, number) for number in range(32))]:
            future.result()
    user.settle()

    recorded = journal_of(user).read_text()
    assert all(f'"path":"file{number}.py"' in recorded for number in range(32))
    assert TASK in user.resume().context


def test_a_hook_that_was_kept_off_the_processor_still_takes_its_payload(user):
    command, payload = user.command("UserPromptSubmit"), user.session().payload("UserPromptSubmit", prompt=TASK)
    with subprocess.Popen(command, shell=True, stdin=subprocess.PIPE, env=user.env, start_new_session=True) as process:
        time.sleep(0.5)  # It is waiting for input by now.
        os.killpg(process.pid, signal.SIGSTOP)
        process.stdin.write(json.dumps(payload).encode())
        process.stdin.flush()
        time.sleep(hook.STDIN_SILENCE_SECONDS)
        os.killpg(process.pid, signal.SIGCONT)
    assert TASK in user.resume().context


def test_huge_input_leaves_a_small_journal(user):
    session = user.session()
    session.prompt(f"{TASK}\n" + "a line of the pasted log\n" * 800_000)
    session.tool("Write", {"file_path": str(user.repo / "big.txt")}, {"type": "create", "content": "{}" * 25_000_000})
    session.stop()
    assert journal_of(user).stat().st_size < 40_000
    assert TASK in user.resume().context
    assert "big.txt" in user.resume().context


def test_a_failed_write_leaves_the_old_state_whole(user):
    session = user.session().turn(TASK, "sender.py")
    before = journal_of(user).read_bytes()
    # The limit on file size falls inside the new event, as a full disk's would.
    limited = f"ulimit -f {len(before) // 512 + 1}; {user.command('UserPromptSubmit')}"
    payload = session.payload("UserPromptSubmit", prompt="Rewrite the whole scheduler. " * 60)
    subprocess.run(limited, shell=True, input=json.dumps(payload), text=True, env=user.env, check=True)
    assert journal_of(user).read_bytes() == before
    assert TASK in user.resume().context
