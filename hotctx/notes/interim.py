"""A stand-in for a snapshot that persist has yet to write: the last one, with what the journal plainly adds to it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from hotctx.events import Event
from hotctx.model import Work
from hotctx.notes import bound, render
from hotctx.notes.files import working_files
from hotctx.text import prompts, returns, terms
from hotctx.text.reversal import reverses_in_task
from hotctx.text.statements import repeats
from hotctx.text.strings import one_line, shorten

_LONGEST_TASK = 200  # Characters. Of a longer prompt, only the picker can tell what it asks for.
_NO_FLOW: Any = dict.fromkeys(("sdd_change", "sdd_phase", "task_id"))
# A stated line that begins so may say that there is nothing to state.
_DOUBTFUL = ("no", "none", "nothing", "n/a", "na", "there", "resolved", "cleared", "unblocked", "なし", "无", "없음")
# With one of these, a prompt leans on what came before it.
_LEANING = frozenset(
    {"also", "again", "instead", "it", "same", "still", "that", "them", "these", "this", "those", "too"}
)
# In order: how many files, decisions and blockers stay, and how many bytes of the prompt and of any other text.
_CUTS = (
    *((10, 5, 3, 200, 300), (5, 5, 3, 140, 300), (5, 3, 2, 100, 300), (3, 3, 1, 100, 300), (3, 2, 1, 80, 160)),
    *((3, 2, 1, 60, 100), (2, 1, 1, 60, 80), (2, 1, 1, 45, 50), (1, 1, 1, 30, 30), (0, 1, 1, 20, 20), (0, 0, 0, 0, 20)),
)


def first_work(events: list[Event]) -> tuple[Work, bool]:
    """Where a session stands that was handed nothing, and whether its first prompt plainly names the task."""
    said = [text for text in _prompts(events) if len(text.split()) > 2 or not text.isascii()]
    has_acted = any(each["kind"] in ("file", "marker") for each in events)
    description = next((text for text in said if has_acted or not text.endswith(("?", "？"))), "")
    is_plain = 0 < len(description) <= _LONGEST_TASK and has_acted
    task: Any = {"description": shorten(description, _LONGEST_TASK), "status": "in-progress", **_NO_FLOW}
    work: Work = {
        "active_task": task,
        "working_files": [],
        "recent_decisions": [],
        "blockers": [],
        "next": None,
        "engram_refs": [],
    }
    return work, is_plain


def is_other_work(before: Work, events: list[Event]) -> bool:
    """Whether the session has plainly turned to something else: it shares no word and no edit with that task."""
    edited = {event["path"] for event in events if event["kind"] == "file" and event["action"] != "reviewed"}
    if not (edited and (said := _prompts(events))) or any(file["path"] in edited for file in before["working_files"]):
        return False
    wish, cues = returns.Wish(said[0][:_LONGEST_TASK]), "".join(returns.cues_of(before))
    asked, _ = wish.needs()
    is_apart = len(asked) > 1 and not any(f" {term} " in cues for term in asked)
    return is_apart and not wish.is_explicit and _LEANING.isdisjoint(terms.words(said[0]))


def carried_on(before: Work, events: list[Event]) -> Work:
    """Nothing is guessed, and what a later prompt may have made out of date is left out."""
    work: Work = {**before, "working_files": working_files(events, before["working_files"], lambda _: False)}
    if said := _prompts(events):
        is_news = not repeats(work["active_task"]["description"], said[-1])
        work.update({"last_prompt": said[-1] if is_news else None, "left_off": None, "status_is_sure": False})
        work["blockers"] = [text for text in work["blockers"] if not text.endswith(("?", "？"))]
    for event in events:
        if event["kind"] == "prompt":
            work["recent_decisions"] = _standing(work["recent_decisions"], event["text"][:300])
        elif event["kind"] == "marker":
            _state(work, event["field"], event["text"])
    return work


def fitted(work: Work, branch: str | None, room: int, known: dict[str, int]) -> tuple[Work, str, int]:
    """The fullest cut that is sure to fit, its body, and the most tokens that this can have."""
    for cut, name in _ever_shorter(work, branch):
        body = render.body(cut, name)
        if (tokens := bound.most_tokens(body, known)) <= room:
            break
    return cut, body, tokens


def _prompts(events: list[Event]) -> list[str]:
    """Without their stated lines, which show by themselves."""
    stated = tuple(event["text"] for event in events if event["kind"] == "marker")
    texts = (event["text"] for event in events if event["kind"] == "prompt" and not event["text"].startswith("/"))
    own = (
        one_line(" ".join(line for line in text.split("\n") if not one_line(line).endswith(stated)))
        for text in texts
        if prompts.kind_of(text) == "request"
    )
    return list(filter(None, own))


def _state(work: Work, field: str, text: str) -> None:
    stated = [] if (terms.words(text) or ["no"])[0] in _DOUBTFUL else [text]
    if field == "next":
        work["next"] = text if stated else None
    elif field == "blocker":
        work["blockers"] = [*(old for old in work["blockers"] if stated and not repeats(old, text)), *stated]
        work["status_is_sure"] = False
    else:
        kept = (old for old in _standing(work["recent_decisions"], text) if not (stated and repeats(old, text)))
        work["recent_decisions"] = [*kept, *stated]


def _standing(decisions: list[str], later: str) -> list[str]:
    return [old for old in decisions[-5:] if not reverses_in_task(later, old)]


def _ever_shorter(work: Work, branch: str | None) -> Iterator[tuple[Work, str | None]]:
    for number, (files, decisions, blockers, prompt, size) in enumerate(_CUTS):
        task: Any = {**work["active_task"], "description": _clip(work["active_task"]["description"], 2 * size)}
        if number > 4:
            task.update(_NO_FLOW)
        cut: Work = {
            **work,
            "active_task": task,
            "working_files": work["working_files"][:files],
            "last_prompt": _clip(work.get("last_prompt") or "", prompt) or None,
            "left_off": work.get("left_off") if number < 4 else None,
            "recent_decisions": [_clip(text, size) for text in work["recent_decisions"][-decisions:] if decisions],
            "blockers": [_clip(text, size) for text in work["blockers"][-blockers:] if blockers],
            "next": _clip(work["next"] or "", size) or None,
            "engram_refs": [] if number else work["engram_refs"][-5:],
        }
        yield cut, branch and _clip(branch, size)


def _clip(text: str, size: int) -> str:
    return shorten(text, len(text.encode()[:size].decode(errors="ignore"))) if size and text else ""
