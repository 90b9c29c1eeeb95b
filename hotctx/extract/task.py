"""The task in one line: the last request of substance, with what it takes to understand it."""

from collections.abc import Callable, Iterator

from hotctx.extract import prompts
from hotctx.extract.sentences import clip, size
from hotctx.extract.turns import Turn, current
from hotctx.extract.vocabulary import share, terms

MAX_WORDS = 26
UNSTATED = "No task was stated"
_PART_OF = " (part of: "
_COMMITTED = " (committed: "
_CONTEXT_WORDS = 13


def describe(turns: list[Turn], inherited: str, is_forgotten: Callable[[str], bool]) -> str:
    """`inherited` describes the task that the session carries on, if it does."""
    for wordings in _candidates(turns, inherited):
        if wordings[0] and not any(is_forgotten(wording) for wording in wordings if wording):
            return wordings[0]
    return UNSTATED


def _candidates(turns: list[Turn], inherited: str) -> Iterator[tuple[str, ...]]:
    """The best first, each with the texts that it was made from: forgetting any of them rules it out."""
    subject = current(turns)
    for turn in reversed(subject):
        for event in reversed(turn.events):
            if event["kind"] == "set" and event["field"] == "task":
                yield (event["text"],)
    for index in reversed(range(len(turns))):
        turn = turns[index]
        for event in reversed(turn.events):
            if event["kind"] == "distilled":
                yield (event["work"]["active_task"]["description"],)
        if _sets_task(turn):
            whole = prompts.gist(turn.prompt, MAX_WORDS)
            label, context = _context(turns, index, inherited)
            if share(terms(context), terms(whole)) > 0.7 or not terms(context):
                yield whole, turn.prompt
            else:
                aside = clip(context, max(_CONTEXT_WORDS, MAX_WORDS - size(whole)))
                start = prompts.gist(turn.prompt, MAX_WORDS - size(aside))
                yield f"{start}{label}{aside})", whole, context, turn.prompt
    yield (inherited,)
    for turn in reversed(turns):
        for commit in reversed(turn.texts("commit")):
            yield (clip(commit, MAX_WORDS),)


def _sets_task(turn: Turn) -> bool:
    """A question or remark in passing, or a correction on the way, leaves the task as it was."""
    if turn.opens or not turn.is_request:
        return turn.opens
    if prompts.continues(turn.prompt):
        return False
    return prompts.asks(turn.prompt) or (turn.edits and not turn.steers and len(terms(turn.prompt)) > 2)


def _context(turns: list[Turn], index: int, inherited: str) -> tuple[str, str]:
    """What the request led to, or else what it belongs to."""
    commits = [commit for turn in turns[index:] for commit in turn.texts("commit")]
    if commits:
        return _COMMITTED, commits[-1]
    subject = current(turns[: index + 1])
    plans = [prompts.title(plan) for turn in (*subject, *turns[index:]) for plan in turn.texts("plan")]
    if plans and plans[-1]:
        return _PART_OF, plans[-1]
    if turns[index].opens:
        return "", ""
    if subject[0].opens:
        return _PART_OF, prompts.gist(subject[0].prompt, MAX_WORDS)
    _, nested, whole = inherited.partition(_PART_OF)
    return _PART_OF, whole.removesuffix(")") if nested else inherited.partition(_COMMITTED)[0]
