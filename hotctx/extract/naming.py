"""The task in one line: as stated, as a model or a note has it, or else as picked."""

from collections.abc import Callable, Iterator
from itertools import chain

from hotctx.extract import shifts
from hotctx.extract.gist import gist
from hotctx.extract.picker import Weights, candidates, pick
from hotctx.extract.picker.candidates import TASK_WORDS
from hotctx.extract.turns import Turn, ends, opening
from hotctx.text import prompts, wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import is_question, prose, size
from hotctx.text.terms import telling

UNSTATED = "No task was stated"
_NAMELESS = (UNSTATED, "(forgotten)")
_SPOKEN = ("gist", "prompt", "reply", "remark")
_LAST_TURNS = 60
_FEW_REQUESTS = 3
_FEW_FILES = 5
_FEW_TURNS = 8
# After real work, such a request mostly rounds that work off.
_UPKEEP = Pattern(
    r"\b(?:review|comments?|conflicts?|release|lint|PR|CI|issues)\b",
    r"^(?!fix).{0,200}\b(?:readme|docs|documentation|changelog|tests?)\b",
)


def describe(turns: list[Turn], weights: Weights, is_forgotten: Callable[[str], bool]) -> str:
    names = chain(_given(turns), _found(ends(turns, _LAST_TURNS), weights, is_forgotten))
    return next((text for text in names if text and not is_forgotten(text)), UNSTATED)


def stands_apart(turns: list[Turn], index: int) -> bool:
    """Whether a turn that opens a subject is surely another task, though nothing was stated of the one before."""
    turn, earlier = turns[index], {path for turn in turns[:index] for path in turn.paths}
    is_order = bool(wording.IMPERATIVE.match(wording.direct(turn.prompt))) and len(prose(turn.prompt)) == 1
    is_elsewhere = bool(earlier and turn.paths) and turn.paths.isdisjoint(earlier)
    return turn.changes_subject or (is_order and is_elsewhere and _names_itself(turns[: index + 1], index))


def _given(turns: list[Turn]) -> Iterator[str]:
    events = [event for turn in reversed(turns) for event in reversed(turn.events)]
    yield from (event["text"] for event in events if event.get("field") == "task")
    noted = (event["work"]["active_task"]["description"] for event in events if event["kind"] in ("distilled", "note"))
    yield from (text for text in noted if text not in _NAMELESS)


def _found(turns: list[Turn], weights: Weights, is_forgotten: Callable[[str], bool]) -> Iterator[str]:
    start = opening(turns)
    subject = turns[start:]
    steps = [turn for turn in subject if turn.names_work and turn.edits and not turn.resumes]
    steps = [turn for turn in steps if not turn.is_tweak or shifts.builds(turn.prompt)]
    is_titled = any(turn.texts("plan") or turn.texts("title") for turn in turns)
    if len(steps) <= _FEW_REQUESTS and not is_titled:
        is_detour = subject[0].edits and len(subject) <= _FEW_REQUESTS and shifts.detours(subject[0].prompt)
        if is_detour or _names_itself(turns, start):
            yield gist(subject[0].prompt, TASK_WORDS)
    picked = pick(turns, weights, is_forgotten)
    # A title stands alone, as a sentence out of a conversation may not. It is stale once other work has followed.
    for title in reversed(candidates.titles(turns)):
        is_current = title.turn >= start and all(turn.at <= turns[title.turn].at for turn in steps)
        if is_current and (not picked or picked.source in _SPOKEN):
            yield title.text
    yield picked.text if picked else ""
    # A ruling that led to edits is better than no name, if it says enough.
    rulings = (turn.prompt for turn in turns if turn.is_request and turn.edits and wording.is_ruling(turn.prompt))
    yield from (gist(prompt, TASK_WORDS) for prompt in rulings if len(telling(prompt)) > 3)


def _names_itself(turns: list[Turn], start: int) -> bool:
    """Whether the request that opened the subject is the best name for it. The picker learnt from longer sessions."""
    first, subject = turns[start], turns[start:]
    paths, earlier = ({path for turn in part for path in turn.paths} for part in (subject, turns[:start]))
    came_to_nothing = not first.edits and len(subject) > _FEW_REQUESTS
    if not (first.opens and _is_plain_request(first)) or len(paths) > _FEW_FILES or came_to_nothing:
        return False
    line, matter = gist(first.prompt, TASK_WORDS), len(telling(first.prompt))
    if len(earlier) > 2 and _UPKEEP.search(wording.direct(first.prompt)):
        return False
    is_committed = any(turn.texts("commit") for turn in subject)
    if wording.IMPERATIVE.match(line):
        return matter > 1 + is_committed
    # A report of a fault, or a request in another language.
    is_only = sum(turn.names_work and turn.edits for turn in subject) == first.edits
    is_apart = not earlier or (first.edits and matter > 3 and len(turns) <= _FEW_TURNS and paths.isdisjoint(earlier))
    return is_only and is_apart and matter > 2 and not (is_committed or is_question(first.prompt))


def _is_plain_request(turn: Turn) -> bool:
    """Whether it is short, and needs nothing before it to be understood."""
    if not turn.names_work or prompts.is_command(turn.prompt) or prompts.refers_back(turn.prompt):
        return False
    return sum(map(size, prompts.substance(turn.prompt))) <= TASK_WORDS
