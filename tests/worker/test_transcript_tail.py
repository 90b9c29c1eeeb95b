import json
import time

import pytest

from tests.support.transcripts import Transcript

TASK = "Add a discount code field to the checkout form"


@pytest.fixture
def live(user):
    session = user.session()
    session.start()
    session.prompt(TASK)
    return session, Transcript.of(session).user(TASK)


def texts(user, kind):
    (journal,) = user.state.glob("projects/*/journals/*.jsonl")
    events = map(json.loads, journal.read_text().splitlines())
    return [event["text"] for event in events if event["kind"] == kind and event["text"]]


def test_what_hooks_miss_is_journalled_once(user, live):
    session, transcript = live
    transcript.agent("Decision: Validate codes on the server").write("a.py")
    transcript.queue("enqueue", "Keep the old form too").queue("remove").reject("Bash", {}, "Never touch the schema")
    transcript.agent("Next: Add the tests")
    transcript.add("ai-title", aiTitle="Discount codes")
    session.stop("Next: Add the tests")
    transcript.add("ai-title", aiTitle="Discount codes")
    transcript.add("system", subtype="away_summary", content="Adding codes. (disable recaps in /config)")
    transcript.add("cost-state", totalCostUSD=0.5)
    session.end()
    user.run("forget", "Add the tests")  # The journal is rewritten, and must still know how far it has read.
    session.end()
    assert texts(user, "prompt") == [TASK, "Keep the old form too"]
    assert texts(user, "marker") == ["Validate codes on the server"]
    assert texts(user, "title") == ["Discount codes"]
    assert (texts(user, "feedback"), texts(user, "summary")) == (["Never touch the schema"], ["Adding codes."])
    cost = user.json("show")["hot_cache"]["session_cost"]
    assert cost == {"total_usd": 0.5, "tokens_used": 4 * 420, "cache_hit_ratio": 0.75}
    assert user.errors() == ""


def test_a_queued_message_that_a_hook_reported_is_not_added(user, live):
    session, transcript = live
    transcript.queue("enqueue", "Keep the old form too")
    session.prompt("Keep the old form too")
    transcript.queue("remove").agent("Done.")
    session.stop("Done.")
    assert texts(user, "prompt") == [TASK, "Keep the old form too"]


def test_an_old_clients_reply_is_found_even_when_it_is_written_after_stop(user, live):
    session, transcript = live
    said_at = time.time()
    session.send("Stop", stop_hook_active=False)
    while not list(user.state.glob("projects/*/snapshots/*.yaml")):
        time.sleep(0.02)
    transcript.at = said_at - 1
    transcript.agent("Blocker: The payment sandbox is down")
    user.settle()
    assert user.json("show")["hot_cache"]["blockers"] == ["The payment sandbox is down"]
    session.end()
    assert texts(user, "reply") == ["Blocker: The payment sandbox is down"]


def test_only_the_new_part_is_read(user, live):
    session, transcript = live
    transcript.agent("One.").add("system", subtype="turn_duration")
    session.stop("One.")
    transcript.path.write_text(transcript.path.read_text().replace('"input_tokens": 100', '"input_tokens": 999'))
    session.prompt("continue")
    transcript.user("continue").agent("Two.")
    session.stop("Two.")
    assert user.json("show")["hot_cache"]["session_cost"]["tokens_used"] == 2 * 420


def test_a_turn_while_hotctx_was_off_is_not_read_later(user, live):
    session, transcript = live
    transcript.agent("Done.")
    session.stop("Done.")
    user.run("off")
    time.sleep(0.5)
    transcript.user("Now the payroll").agent("Decision: Pay in secret").reject("Bash", {}, "A secret").agent("Secret.")
    user.run("on")
    time.sleep(0.5)
    session.turn("continue")
    assert b"secret" not in user.stored().lower()
