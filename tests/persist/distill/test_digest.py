import json

import pytest

from hotctx.core.errors import HotctxError
from hotctx.persist.distill import digest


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


def test_an_answer_is_clipped_with_the_most_important_last():
    long = [f"n{number} " + "word " * 40 for number in range(9)]
    answer = json.dumps({"task": long[0], "decisions": long, "blockers": long, "working_files": ["/etc/passwd"]})
    work = digest.answered_work(f"```json\n{answer}\n```", str.strip)
    assert len(work["active_task"]["description"].split()) == 20
    assert [len(text.split()) for text in work["recent_decisions"] + work["blockers"]] == [11] * 5 + [14] * 2
    assert (work["recent_decisions"][-1][:2], work["working_files"]) == ("n0", [])


@pytest.mark.parametrize(
    "answer",
    [
        "I can't help.",
        '{"task": "A"',
        "{}",
        '{"task": 7}',
        '{"task": "A", "status": []}',
        '{"task": "A", "blockers": [1]}',
    ],
)
def test_an_answer_of_another_shape_is_refused(answer):
    with pytest.raises(HotctxError, match="JSON"):
        digest.answered_work(answer, str.strip)
