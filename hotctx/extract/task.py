"""The task in one line: as stated, as a model wrote it, as inherited, or else as picked."""

from collections.abc import Iterator

from hotctx.extract import shifts
from hotctx.extract.gist import gist
from hotctx.extract.picker import Picker
from hotctx.extract.picker.candidates import TASK_WORDS
from hotctx.extract.turns import Turn, opening
from hotctx.model import ActiveTask
from hotctx.text import prompts, wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import is_question, prose, size
from hotctx.text.terms import telling

UNSTATED = "No task was stated"
_NAMELESS = (UNSTATED, "(forgotten)")
_FEW_REQUESTS = 3
_FEW_FILES = 5
_FEW_TURNS = 8
# After real work, such a request mostly rounds that work off.
_UPKEEP = Pattern(
    r"\b(?:review|comments?|conflicts?|release|lint|PR|CI|issues)\b",
    r"^(?!fix).{0,200}\b(?:readme|docs|documentation|changelog|tests?)\b",
)


def describe(turns: list[Turn], before: ActiveTask | None, picker: Picker) -> str:
    """`before` is the task that the session carries on, if it does."""
    return next((text for text in _names(turns, before, picker) if text and not picker.is_forgotten(text)), UNSTATED)


def stands_apart(turns: list[Turn], index: int) -> bool:
    """Whether a turn that opens a subject is surely another task, though nothing was stated of the one before."""
    turn, earlier = turns[index], {path for turn in turns[:index] for path in turn.paths}
    is_order = bool(wording.IMPERATIVE.match(wording.direct(turn.prompt))) and len(prose(turn.prompt)) == 1
    is_elsewhere = bool(earlier and turn.paths) and turn.paths.isdisjoint(earlier)
    return turn.changes_subject or (is_order and is_elsewhere and _names_itself(turns[: index + 1], index))


def _names(turns: list[Turn], before: ActiveTask | None, picker: Picker) -> Iterator[str]:
    start = opening(turns)
    subject = turns[start:]
    events = [event for turn in reversed(subject) for event in reversed(turn.events)]
    yield from (event["text"] for event in events if event.get("field") == "task")
    yield from (event["work"]["active_task"]["description"] for event in events if event["kind"] == "distilled")
    steps = [turn for turn in subject if turn.names_work and turn.edits and not turn.returns]
    steps = [turn for turn in steps if not turn.is_tweak or shifts.builds(turn.prompt)]
    is_small = len(steps) <= _FEW_REQUESTS and not any(turn.texts("plan") for turn in subject)
    if before and before["description"] not in _NAMELESS and is_small:
        further = [turn for turn in steps if _is_plain_request(turn) and len(telling(turn.prompt)) > 2]
        if further and before["status"] == "done":
            yield gist(further[0].prompt, TASK_WORDS)
        yield before["description"]
    is_detour = subject[0].edits and len(subject) <= _FEW_REQUESTS and shifts.detours(subject[0].prompt)
    if is_small and (is_detour or _names_itself(turns, start)):
        yield gist(subject[0].prompt, TASK_WORDS)
    # A name that was given to an earlier subject shows that the subject has really changed.
    was_named = any(e["kind"] == "distilled" or e.get("field") == "task" for turn in turns[:start] for e in turn.events)
    yield picker.task(start if was_named else 0)
    yield before["description"] if before else ""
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
