import json

import pytest

from hotctx.distill import answer, digest
from hotctx.errors import HotctxError


def test_the_digest_has_prompts_last_replies_answers_and_commits():
    events = [
        {"kind": "prompt", "text": "/fix the cart"},
        {"kind": "remark", "text": "Looking."},
        {"kind": "file", "path": "cart.py", "action": "modified"},
        {"kind": "answer", "question": "Store?", "topic": "", "text": "Redis"},
        {"kind": "commit", "text": "Fix the cart"},
        {"kind": "reply", "text": "Almost."},
        {"kind": "reply", "text": "Fixed."},
    ]
    assert digest.digest(events).split("\n\n")[1:] == [
        "User: /fix the cart",
        "Agent asked: Store?\nUser answered: Redis",
        "Commit: Fix the cart",
        "Agent: Fixed.",
    ]


def test_a_long_session_keeps_its_first_request_and_its_whole_end():
    events = [{"kind": kind, "text": f"{n} " + "word " * 398} for n in range(90) for kind in ("prompt", "reply")]
    text = digest.digest(events)
    assert 15_000 < len(text) <= 16_000
    assert "User: 0 word" in text
    assert text.endswith(events[-1]["text"])


def test_a_plan_is_sent_once_and_a_turn_that_was_cut_off_tells_how_far_it_got():
    events = [
        {"kind": "prompt", "text": "Implement this: Cache the cart"},
        {"kind": "plan", "text": "Cache the cart", "status": "approved"},
        {"kind": "plan", "text": "Drop the table", "status": "rejected"},
        {"kind": "remark", "text": "Looking."},
        {"kind": "remark", "text": "The cache is in."},
    ]
    assert digest.digest(events).split("\n\n")[1:] == [
        "User: Implement this: Cache the cart",
        "Plan, rejected: Drop the table",
        "Agent, in mid-turn: The cache is in.",
    ]


@pytest.mark.parametrize("kind", ["distilled", "inherit"])
def test_an_earlier_note_is_never_cut_and_is_nothing_new(kind):
    note = {"kind": kind, "work": answer.work_in('{"task": "Cache the cart", "decisions": ["A", "B"]}', str.strip)}
    assert digest.digest([note, {"kind": "end"}], handed=note["work"]) is None
    text = digest.digest([note, *({"kind": "prompt", "text": "word " * 398} for _ in range(200))], handed=note["work"])
    assert len(text) <= 16_000
    assert '"left_off": null, "decisions": ["A", "B"], "blockers": [], "next": null}' in text


def test_an_answer_is_clipped_with_the_most_important_first():
    long = [f"n{number} " + "word " * 40 for number in range(9)]
    lines = dict.fromkeys(("task", "left_off", "next"), long[0])
    text = json.dumps({**lines, "decisions": long, "blockers": long, "working_files": ["/etc/passwd"]})
    work = answer.work_in(f"<think>Is it {{a}} or {{b}}?</think>\n```json\n{text}\n```", str.strip)
    assert (len(work["left_off"].split()), len(work["next"].split())) == (26, 16)
    assert len(work["active_task"]["description"].split()) == 20
    assert [len(text.split()) for text in work["recent_decisions"] + work["blockers"]] == [16] * 5 + [18] * 3
    assert (work["recent_decisions"][0][:2], work["working_files"]) == ("n0", [])


@pytest.mark.parametrize(
    "text",
    [
        "I can't help.",
        '{"task": "A"',
        "{}",
        '{"task": 7}',
        '{"task": "A", "status": []}',
        '{"task": "A", "blockers": [1]}',
        '{"task": "A", "next": ["B"]}',
    ],
)
def test_an_answer_of_another_shape_is_refused(text):
    with pytest.raises(HotctxError, match="JSON"):
        answer.work_in(text, str.strip)
