"""The task in one line: the last request of substance, with what it takes to understand it."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from hotctx.core.events import Kind
from hotctx.core.language.statements import is_shortened
from hotctx.extract import prompts
from hotctx.extract.sentences import capitalised, clip, is_question, pattern, sentences, size
from hotctx.extract.turns import Turn, current
from hotctx.extract.vocabulary import share, terms

MAX_WORDS = 26
UNSTATED = "No task was stated"
_PART_OF = " (part of: "
_COMMITTED = " (committed: "
_LAST_RAN = " (last ran "
_UPKEEP = ("chore", "docs", "style")  # Such a commit seldom names what the work was for.
_CONTEXT_WORDS = 13
_REQUEST_WORDS = 15
_RECAP_LEAD = pattern(r"^(?:(?:the |your )?goal(?::| (?:was|is) to)|you asked me to|(?:we|you)(?:'re| are| were)|we) ")


def describe(turns: list[Turn], inherited: str, is_forgotten: Callable[[str], bool]) -> str:
    """`inherited` describes the task that the session carries on, if it does."""
    return next(
        (text for text in _candidates(turns, inherited, is_forgotten) if text and not is_forgotten(text)), UNSTATED
    )


def _candidates(turns: list[Turn], inherited: str, is_forgotten: Callable[[str], bool]) -> Iterator[str]:
    for turn in reversed(current(turns)):
        yield from (event["text"] for event in reversed(turn.events) if event.get("field") == "task")
    for index, turn in reversed(list(enumerate(turns))):
        yield from (
            event["work"]["active_task"]["description"] for event in turn.events if event["kind"] == "distilled"
        )
        if _sets_task(turn, turns[index + 1 :]) and not is_forgotten(request := prompts.gist(turn.prompt, MAX_WORDS)):
            label, context = _context(turns, index)
            if inherited and not context and not any(each.opens for each in turns):
                yield inherited  # A step of the work that the session carries on.
            if share(terms(context), terms(request)) > 0.7 or not terms(context) or is_forgotten(context):
                yield request
            elif prompts.is_command(request) and " " not in request:  # Its name says how, and the context says what.
                yield f"{capitalised(clip(context, MAX_WORDS))}{_LAST_RAN}{request})"
            else:
                aside = clip(context, max(_CONTEXT_WORDS, MAX_WORDS - size(request)))
                shorter = prompts.gist(turn.prompt, max(MAX_WORDS - size(aside), _REQUEST_WORDS))
                yield f"{request if is_shortened(shorter) and not is_shortened(request) else shorter}{label}{aside})"
    yield inherited
    yield from (prompts.without_label(commit) for commit in reversed(_texts(turns, "commit")))


def _sets_task(turn: Turn, later: list[Turn]) -> bool:
    """A question or remark in passing, or a correction on the way, leaves the task as it was."""
    if turn.opens or not turn.is_request:
        return turn.opens
    if prompts.continues(turn.prompt):
        return False
    if turn.steers and is_question(turn.prompt):
        return False
    acted = any(
        each.edits or each.texts("plan") for each in (turn, *takewhile(lambda each: not each.is_request, later))
    )
    return prompts.asks(turn.prompt) or (acted and not turn.steers and len(terms(turn.prompt)) > 2)


def _context(turns: list[Turn], index: int) -> tuple[str, str]:
    """What the request led to, or else what it belongs to."""
    if commits := _texts(turns[index:], "commit"):
        return _COMMITTED, prompts.without_label(commits[-1])
    subject = current(turns[: index + 1])
    span = [*subject, *turns[index + 1 :]]
    accounts = (
        *(_RECAP_LEAD.sub("", recap) for recap in _texts(span, "summary")[-1:]),
        *map(prompts.title, _texts(span, "plan")[-1:]),
        *(prompts.without_label(commit) for commit in _texts(span, "commit")[-1:] if not commit.startswith(_UPKEEP)),
        *(prompts.gist(turn.prompt, MAX_WORDS) for turn in subject[:-1] if turn.is_request and subject[0].opens),
    )
    return _PART_OF, next((said[0] for said in map(sentences, accounts) if said and len(terms(said[0])) > 1), "")


def _texts(turns: list[Turn], kind: Kind) -> list[str]:
    return [text for turn in turns for text in turn.texts(kind)]
