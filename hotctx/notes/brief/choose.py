"""As much of a record as fits, in words."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

from hotctx import tokens
from hotctx.events import Event
from hotctx.extract import observed
from hotctx.model import Brief, Work
from hotctx.notes.brief import frame, record
from hotctx.notes.brief.passages import Passage
from hotctx.notes.brief.record import Entry
from hotctx.text import prompts
from hotctx.text.strings import QUOTE_GAP, shorten
from hotctx.text.terms import telling

_LEAST_SCORE = 0.25  # Below it are greetings, narration and lists of files, which spare room is no reason to quote.
_MOST_CHARS = 4500  # With the snapshot and the blend, it must stay below the 10,000 at which clients cut a context.
_FIRST_EVENTS, _LAST_EVENTS = 2000, 20_000
_MAX_FILES = 200
_OPENING_CHARS = 160
_ENDINGS = (".", "!", "?", ":", ";", "…", "。", "！", "？", "：")


def brief(events: Iterable[Event], work: Work, name: str = "") -> Brief:
    """Of all of a task's events, in the order of time. `work` is what they come to, and `name` is the task's id."""
    kept = _bounded(events)
    made = _without_text(kept, work)
    room = frame.MAX_TOKENS - frame.HEADING_TOKENS - frame.GIT_TOKENS - made["tokens"]
    text = _within(record.entries(kept, work), room, f": hotctx brief --full {name}".rstrip())
    return {**made, "text": text, "tokens": made["tokens"] + tokens.count(f"{text}\n")}


def uncut(events: Sequence[Event], work: Work) -> Brief:
    """It has no budget, so its text isn't counted."""
    entries = record.entries(events, work, whole=True)
    lines = _lines(entries, {passage for entry in entries for passage in entry.passages}, "")
    return {**_without_text(events, work), "text": "\n".join(lines)}


def for_colleague(events: Iterable[Event], work: Work) -> Brief:
    """Without what a handoff has under headings of its own, or a command that works only here."""
    rest: Work = {**work, "recent_decisions": [], "blockers": [], "next": None, "left_off": None}
    kept = _bounded(events)
    return {**_without_text(kept, work), "text": _within(record.entries(kept, rest), frame.MAX_TOKENS, "")}


def _without_text(events: Sequence[Event], work: Work) -> Brief:
    address = observed.pull_request(events)
    opening = next(filter(prompts.is_request, (each["text"] for each in events if each["kind"] == "prompt")), "")
    files = [file["path"] for file in work["working_files"] if file["action"] != "reviewed"][:_MAX_FILES]
    address_tokens, *costs = tokens.count_each([f" {address}" if address else "", *(f" {path}," for path in files)])
    return {
        "text": "",
        "tokens": address_tokens,
        "at": max((event["at"] for event in events), default=0),
        "files": dict(zip(files, costs, strict=True)),
        "commits": [commit["id"] for commit in observed.commits(events) if commit.get("id")][-1:],
        "terms": sorted(telling(shorten(" ".join(prompts.substance(opening)), _OPENING_CHARS))),
        "pull_request": address,
    }


def _bounded(events: Iterable[Event]) -> list[Event]:
    told = (event for event in events if event["kind"] not in ("shell", "usage", "calls", "report"))
    return [*islice(told, _FIRST_EVENTS), *deque(told, _LAST_EVENTS)]


def _within(entries: list[Entry], room: int, pointer: str) -> str:
    groups = list(_by_need(entries))
    sizes = list(accumulate(sum(len(passage.text) for passage in group) for group in groups))

    def text(count: int) -> str:
        return "\n".join(_lines(entries, {passage for group in groups[:count] for passage in group}, pointer))

    def cost(count: int) -> int:
        return tokens.count(f"{text(count)}\n")

    most = bisect_right(sizes, _MOST_CHARS)
    return text(most if cost(most) <= room else bisect_right(range(most), room, key=cost) - 1)


def _by_need(entries: list[Entry]) -> Iterator[list[Passage]]:
    """Each passage with those that it needs, the most needed first. Nothing is said twice."""
    scored = sorted((pair for entry in reversed(entries) for pair in _scores(entry)), key=lambda pair: -pair[0])
    taken: set[Passage] = set()
    said: set[str] = set()
    for score, passage in scored:
        group, waiting = [], [] if score < _LEAST_SCORE or passage.text in said else [passage]
        while waiting:
            if (each := waiting.pop()) not in taken:
                taken.add(each)
                said.add(each.text)
                group.append(each)
                waiting += each.needs
        if group:
            yield group


def _scores(entry: Entry) -> Iterator[tuple[float, Passage]]:
    """The more of a message is quoted, the less another sentence of it adds."""
    quoted = 0
    for passage in sorted(entry.passages, key=_worth_for_its_length, reverse=True):
        yield entry.weight * _worth_for_its_length(passage) / (1 + quoted / (400 + 60 * entry.weight)), passage
        quoted += len(passage.text)


def _worth_for_its_length(passage: Passage) -> float:
    return float(passage.worth * (100 / max(len(passage.text), 60)) ** 0.3)


def _lines(entries: list[Entry], kept: set[Passage], pointer: str) -> Iterator[str]:
    turn, day = 0, ""
    for entry in entries:
        if kept.isdisjoint(entry.passages):
            continue
        if (missing := entry.turn - turn - 1) > 0:
            yield f"({missing} turn{'s' * (missing > 1)} left out{pointer})"
            pointer = ""
        turn, label = entry.turn, entry.label
        if entry.at is not None and day != (date := time.strftime("%d %b", time.localtime(entry.at)).lstrip("0")):
            day, label = date, f"{date}, {label[0].lower()}{label[1:]}"
        yield f"{label}{':' * label[:1].isalnum()} {_quotation(entry.passages, kept)}".lstrip()


def _quotation(passages: list[Passage], kept: set[Passage]) -> str:
    text, has_gap = "", False
    for passage in passages:
        if passage in kept:
            is_new_item = passage.begins_line and not text.endswith(_ENDINGS) and not passage.text.startswith("[")
            text += (QUOTE_GAP if has_gap else "; " if text and is_new_item else " ") + passage.text
        has_gap = passage not in kept
    return (text + QUOTE_GAP * has_gap).strip()
