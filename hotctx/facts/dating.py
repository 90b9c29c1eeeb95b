"""Facts that read alike may disagree. Where neither plainly replaced the other, both are shown with their dates."""

import time

from hotctx.facts.fact import cost
from hotctx.model import Fact
from hotctx.text import statements
from hotctx.text.patterns import Pattern

TOKENS = 13  # Of the longest date. A test holds it to this.
_KINDS = ("project", "person", "session")
_ONE_FILE_SECONDS = 5
_OF_ITS_DAY = Pattern(
    r"\b(?:(?:for|right) now|currently|at the moment|today|tonight|yesterday|tomorrow|(?:this|next) week)\b"
)


def dated(facts: list[Fact]) -> list[Fact]:
    """For showing, not for storing: a date follows each decision, and each that has a rival or speaks of "now"."""
    said = [(fact, statements.normal(fact["text"]).split()) for fact in facts if fact["kind"] in _KINDS]
    times: dict[str, list[float]] = {}
    for index, (one, ours) in enumerate(said):
        for other, theirs in said[:index]:
            if statements.are_variants(ours, theirs) and not _came_together(one, other):
                times.setdefault(one["id"], []).append(other["updated"])
                times.setdefault(other["id"], []).append(one["updated"])
    wanted = {*times, *(fact["id"] for fact in facts if fact["source"] == "decision")}
    wanted.update(fact["id"] for fact in facts if fact["kind"] == "project" and _OF_ITS_DAY.search(fact["text"]))
    return [
        _with_date(fact, max(times.get(fact["id"], [fact["updated"]]))) if fact["id"] in wanted else fact
        for fact in facts
    ]


def _came_together(one: Fact, other: Fact) -> bool:
    is_read = one["source"] == other["source"] == "ingest"
    return is_read and abs(one["updated"] - other["updated"]) < _ONE_FILE_SECONDS


def _with_date(fact: Fact, latest_rival: float) -> Fact:
    day = time.strftime("%Y-%m-%d", time.localtime(fact["updated"]))
    date = f"{day}, the latest" if fact["updated"] > latest_rival else day
    return {**fact, "text": f"{fact['text']} ({date})", "tokens": cost(fact) + TOKENS}
