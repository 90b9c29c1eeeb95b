"""What a forgotten text rules out, and what it doesn't."""

import pytest

from hotctx.store import marks
from hotctx.worker.scrubbing import Sieve

QUEUE = "Use Redis for the job queue"
FIRST_RELEASE = ("Always sign with the Heron key", "eb:25:78316ebb627f1dfa")


@pytest.mark.parametrize(
    ("forgotten", "same", "others"),
    [
        ("Use uv", ["use UV.", "Use `uv`", "**Use uv**"], ["Use uvicorn", "Use uv-tools", "Use uv for scripts"]),
        ("Ship bindings for C", ["ship bindings for C!"], ["Ship bindings for C++", "Ship bindings for C#"]),
        ("Write the parser's core in C++", [], ["Write the parser's core in C", "Write the parser's core in C#"]),
        ("Pin the base image to release 1.5", [], ["Pin the base image to release 15"]),
        ("Keep the queue's length < 5", [], ["Keep the queue's length > 5"]),
        ("Target NET in every library", [], ["Target .NET in every library"]),
        ("a.py", [], ["data.py", "src/a.py", "a.pyi", "test_a.py"]),
        ("請求書は台帳で採番する", ["請求書は台帳で採番する。"], ["請求書は台帳で採番するな"]),
    ],
)
def test_a_statement_rules_out_itself_alone(forgotten, same, others):
    known = marks.Marks(marks.of_statement(forgotten))
    for text in (forgotten, *same, *others):
        expected = text not in others
        assert (bool(known.on_item(text)), bool(known.in_prose(f"Fine.\nDecision: {text}"))) == (expected,) * 2, text


def test_a_long_statement_is_found_in_prose_but_is_not_its_opposite():
    known = marks.Marks(marks.of_statement(QUEUE))
    assert known.in_prose("So we use **Redis** for the job queue, as agreed.")
    assert not known.on_item(f"Never {QUEUE}")


@pytest.mark.parametrize(
    ("phrase", "holding", "others"),
    [
        ("uv", ["Use UV", "uv-tools", "(uv)"], ["uvicorn", "luv"]),
        ("for C", ["Bindings for C."], ["Bindings for C++", "Bindings for C#", "for CSS"]),
        ("c++", ["Use C++ here"], ["Use C here"]),
        ("Winter(2024)!", ["pass=Winter(2024)!"], ["Winter(20245)"]),
        ("台帳", ["請求書は台帳で採番する"], ["台本"]),
    ],
)
def test_a_phrase_matches_at_word_edges(phrase, holding, others):
    known = marks.Marks(marks.of_phrase(phrase))
    assert [text for text in (*holding, *others) if known.on_item(text)] == holding


def test_the_first_releases_marks_hold():
    text, mark = FIRST_RELEASE
    assert marks.Marks([mark]).on_item(text.upper()) == {mark}
    assert marks.Marks([mark]).in_prose(f"From now on, {text}.")


@pytest.mark.parametrize(
    ("text", "stored", "passes"),
    [
        ("Use uv", r'"USE\n`uv`"', True),
        ("Über Änderungen", r'"\u00fcber \u00c4NDERUNGEN"', True),
        ("台帳", r'"\u306f\u53f0\u5e33"', True),
        ("Use uv", '"Use pip"', False),
    ],
)
def test_the_sieve_sees_through_case_and_escapes(text, stored, passes):
    assert Sieve([text]).passes(stored.encode()) is passes
