import pytest

from hotctx import capture

REQUEST = "Find out why the worker restarts."


def log(size, fence="```"):
    return f"{fence}\n" + "worker: restarting after a signal\n" * (size // 34) + f"{fence}\n"


def recorded(text):
    return capture.prepare([{"kind": "prompt", "text": text}], "/", "/")


@pytest.mark.parametrize(
    "before",
    [
        *(2 * log(25_000), 3 * log(400_000), 2 * log(400_000, "~~~"), 9001 * log(68)),
        *("word " * 100_000, "<ide_selection>\n" + "signal\n" * 5000 + "</ide_selection>\n" + "word\n" * 5000),
    ],
    ids=["two logs", "huge logs", "tildes", "many logs", "one line", "a selection"],
)
def test_the_end_is_read_and_no_code_is_kept(before):
    text = recorded(before + REQUEST)[0]["text"]
    assert text.endswith(REQUEST)
    assert "signal" not in text


def test_a_request_between_logs_is_read():
    assert recorded(f"{log(25_000)}{REQUEST}\n{log(25_000)}")[0]["text"] == REQUEST


def test_a_stated_line_in_the_middle_is_taken_unless_it_is_code():
    filler = "plain words\n" * 30_000
    events = recorded(f"{filler}Decision: Keep v1\n```\nDecision: Drop v2\n```\n{filler}")
    assert [event["text"] for event in events[1:]] == ["Keep v1"]
