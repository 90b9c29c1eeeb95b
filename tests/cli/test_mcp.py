"""The MCP server, with many calls under way at once."""

import json
import subprocess
import threading

import pytest

from tests.support.sandbox import HOTCTX

GREETING = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture
def at_once(user):
    """Sends every call before it reads an answer. Returns the answers in the order of the calls."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([HOTCTX, "mcp"], cwd=user.repo, env=user.env, **pipes) as server:
        watchdog = threading.Timer(100, server.kill)
        watchdog.start()

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def call(calls):
            for number, (name, arguments) in enumerate(calls):
                send(id=number, method="tools/call", params={"name": name, "arguments": arguments})
            answers = sorted((json.loads(server.stdout.readline()) for _ in calls), key=lambda answer: answer["id"])
            return [(each["result"].get("isError", False), each["result"]["content"][0]["text"]) for each in answers]

        send(id="hello", method="initialize", params=GREETING)
        server.stdout.readline()
        send(method="notifications/initialized")
        yield call
        watchdog.cancel()
        server.kill()


@pytest.mark.parametrize("count", [3, 100])  # The SDK has 40 threads.
def test_every_call_is_answered_and_every_fact_stored(user, at_once, count):
    wanted = [f"Shard {index} holds region {chr(0x4E00 + index)}" for index in range(count)]
    answers = at_once([("remember", {"text": text}) for text in wanted])
    assert [(failed, text in said) for text, (failed, said) in zip(wanted, answers, strict=True)] == [
        (False, True)
    ] * count
    assert sorted(fact["text"] for fact in user.json("facts")) == sorted(wanted)


def test_a_mix_of_calls_loses_no_count_and_a_bad_one_fails_alone(user, at_once):
    user.run("remember", "The Pelican ledger numbers the invoices")
    user.run("remember", "The Heron queue is retired")
    user.session().prompt("Add retries to the webhook sender")  # Unsaved, so that each reader would save it.
    usual = [("hot", {}), ("prime", {}), ("recall", {"query": "pelican"}), ("remember", {"text": "Always use tabs"})]
    answers = at_once([("remember", {"text": " "}), *usual * 4, ("forget", {"text": "heron"}), *usual * 4])
    assert answers[0][0]
    assert "empty" in answers[0][1]
    assert not [said for failed, said in answers[1:] if failed]
    assert sum("webhook sender" in said for _, said in answers) == 16
    facts = [json.loads(line) for line in user.run("export").stdout.splitlines()]
    assert [(fact["recalls"], fact["restatements"]) for fact in facts] == [(8, 0), (0, 7)]
    assert b"Heron" not in user.stored()
