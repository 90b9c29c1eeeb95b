"""The task in one line: as stated, as a model wrote it, as inherited, or else as picked."""

from collections.abc import Callable, Iterator

from hotctx.core.model import ActiveTask
from hotctx.extract import prompts
from hotctx.extract.picker import Picker
from hotctx.extract.picker.candidates import TASK_WORDS
from hotctx.extract.sentences import is_question, pattern, size
from hotctx.extract.turns import Turn, opening
from hotctx.extract.vocabulary import terms

UNSTATED = "No task was stated"
_NAMELESS = (UNSTATED, "(forgotten)")
_FEW_REQUESTS = 3
_FEW_FILES = 5
# After real work, a request with one of these words mostly rounds that work off.
_UPKEEP = pattern(r"\b(?:readme|docs|documentation|changelog|review|comments?|conflicts?|release|lint|PR|CI|tests?)\b")


def describe(turns: list[Turn], before: ActiveTask | None, picker: Picker, is_forgotten: Callable[[str], bool]) -> str:
    """`before` is the task that the session carries on, if it does."""
    return next((text for text in _names(turns, before, picker) if text and not is_forgotten(text)), UNSTATED)


def _names(turns: list[Turn], before: ActiveTask | None, picker: Picker) -> Iterator[str]:
    start = opening(turns)
    subject = turns[start:]
    events = [event for turn in reversed(subject) for event in reversed(turn.events)]
    yield from (event["text"] for event in events if event.get("field") == "task")
    yield from (event["work"]["active_task"]["description"] for event in events if event["kind"] == "distilled")
    is_small = sum(turn.names_work and turn.edits for turn in subject) <= _FEW_REQUESTS
    is_small = is_small and not any(turn.texts("plan") for turn in subject)
    if before and before["description"] not in _NAMELESS and is_small:
        further = [turn for turn in subject if turn.edits and _is_plain_request(turn) and len(terms(turn.prompt)) > 2]
        if further and before["status"] == "done":
            yield prompts.gist(further[0].prompt, TASK_WORDS)
        yield before["description"]
    if is_small and _names_itself(turns, start):
        yield prompts.gist(subject[0].prompt, TASK_WORDS)
    # A name that was given to an earlier subject shows that the subject has really changed.
    was_named = any(e["kind"] == "distilled" or e.get("field") == "task" for turn in turns[:start] for e in turn.events)
    yield picker.task(start if was_named else 0)
    yield before["description"] if before else ""
    yield from (
        prompts.gist(turn.prompt, TASK_WORDS) for turn in turns if turn.is_request and turn.edits and not turn.is_pasted
    )


def _names_itself(turns: list[Turn], start: int) -> bool:
    """Whether the request that opened the subject is the best name for it. The picker learnt from longer sessions."""
    first, subject = turns[start], turns[start:]
    if not (first.opens and _is_plain_request(first)):
        return False
    if len({path for turn in subject for path in turn.paths}) > _FEW_FILES or (
        not first.edits and len(subject) > _FEW_REQUESTS
    ):
        return False
    is_committed = any(turn.texts("commit") for turn in subject)
    if not prompts.IMPERATIVE.match(prompts.gist(first.prompt, TASK_WORDS)):
        is_only = sum(turn.names_work and turn.edits for turn in turns) == first.edits
        return is_only and len(terms(first.prompt)) > 2 and not (is_committed or is_question(first.prompt))
    earlier = {path for turn in turns[:start] for path in turn.paths}
    return len(terms(first.prompt)) > 1 + is_committed and (len(earlier) < 3 or not _UPKEEP.search(first.prompt))


def _is_plain_request(turn: Turn) -> bool:
    """Whether it is short, and needs nothing before it to be understood."""
    if not turn.names_work or prompts.is_command(turn.prompt) or prompts.refers_back(turn.prompt):
        return False
    return sum(map(size, prompts.substance(turn.prompt))) <= TASK_WORDS
