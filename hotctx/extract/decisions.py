"""Decisions that nobody labelled, guessed from how people word them. Each guess has a weight, for how sure it is."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hotctx.extract import blockers, options, prompts
from hotctx.extract.rulings import CHOOSING, LIMITING, PROPOSING, RULING
from hotctx.extract.sentences import brief, capitalised, is_question, pattern, sentences, size
from hotctx.extract.turns import Turn
from hotctx.extract.vocabulary import terms

MAX_WORDS = 16
SURE_ENOUGH = 2.0
_PASTED = 8  # Of a prompt with more sentences, only the ends are taken to be the user's own.

_NOT_DECIDING = pattern(
    r"^(?:why|how|what|where|when|which|who|is|are|was|were|do (?:we|you|I)|does|did|(?:should|would|can) \w|if)",
    r"\b(?:I (?:don'?t|do not) (?:see|know|understand|remember|get)|I wonder|not sure|don'?t (?:forget|worry))\b",
    r"^(?:check|look|read|review|explain|investigate|verify|find|show|tell|see|try|think)\b",
)
_CORRECTING = pattern(r"(?:actually|nah|nope|wait)\b|no[,.]|いや|やっぱり|不对|아니")
_ACKNOWLEDGING = pattern(
    r"(?:got it|understood|makes sense|agreed|okay|ok|right|fair(?: enough| point)?|noted|will do|sounds good"
    r"|(?:that'?s a )?(?:good|great) (?:call|point|idea|choice)|you'?re (?:absolutely )?right|option \w it is"
    r"|了解(?:です|しました)?|承知しました|わかりました|好的|明白了?|알겠습니다)(?:[.!,:。，！]| ?[-–—]{1,2}) ?"
)
# The agent accounts for a choice of its own.
_ACCOUNTING = pattern(
    CHOOSING.pattern,
    r"^(?:I |we )?(?:kept|left|skipped|dropped|omitted|avoided)\b|\b(?:I|we) (?:deferred|picked|assumed|defaulted)\b",
    r"\b(?:as a follow-up|out of scope|by design)\b",
)
_POLICY = pattern(
    r"(?:\S{1,40}: )?(?:use|treat|keep|drop|default|require|allow|disable|enable|move|pin|stop|prefer|only)\b"
)
_NARRATION = pattern(
    r"^(?:now,? )?(?:let me|I(?:'ll| will| can| need to| should)) (?:\w{1,9} )?"
    r"(?:check|look|read|see|try|verify|run|find|search|start)\b",
    r"^(?:I (?:can )?see|looking|if|when|want|do you|the (?:issue|problem|bug|error)|it (?:looks|seems))\b",
    r"\b(?:could|might|would|was|were|if you)\b",
    # A mended fault was nobody's choice.
    r"^(?:fix(?:ed|es)?|corrected)\b|\b(?:proper(?:ly)?|correctly|incorrectly)\b",
)
_OBSERVING = pattern(r"(?:the|that|this|it|there|I|my|your?)\b")
_POINTING = pattern(r"(?:this|that|it)(?:'s| is| was| would| should| seems)\b|ここ|これ|それ")
_REPORTING = pattern(
    r"(?:\S{1,40}: )?(?:I |I've |we |\w{2,12}ed (?!\W)|(?:kept|left|chose|went|made|put|built) )|.{0,80}\bnow\b"
    r"|.{0,200}(?:ました|しています|了|습니다)"
)
_LEAD = pattern(
    r"^(?:so |now,? )?(?:let me|I(?:'ll| will|'ve| have)|we(?:'ll| will)|you want to|I (?:think|guess|feel like"
    r"|believe)(?: that)?) "
)
_NEW_CLAUSE = re.compile(r" [-–—]{1,2} |; |, (?:so|but|and) |、")


class Guess(NamedTuple):
    text: str
    weight: float


def guesses(turn: Turn) -> list[Guess]:
    found = (*_by_user(turn), *_restated(turn), *_by_agent(turn))
    return [Guess(capitalised(text), weight) for text, weight in found if weight >= SURE_ENOUGH and _is_telling(text)]


def _is_telling(text: str) -> bool:
    shouted = text.isupper() and text.isascii()
    return size(text) >= 2 and bool(terms(RULING.sub(" ", text))) and not (shouted or _POINTING.match(text))


def _weight(text: str) -> float:
    return 2.5 if CHOOSING.search(text) else 2 if LIMITING.search(text) else 0


def _statement(sentence: str, cue: re.Pattern[str]) -> str:
    """The first short, whole statement in a sentence that holds the cue."""
    for start in (0, *islice((clause.end() for clause in _NEW_CLAUSE.finditer(sentence)), 4)):
        clause = _LEAD.sub("", prompts.bare(sentence[start:]))
        if statement := brief(prompts.direct(clause), MAX_WORDS, cue) or prompts.direct(brief(clause, MAX_WORDS, cue)):
            return statement
    return ""


def _by_user(turn: Turn) -> Iterator[Guess]:
    answers = not turn.opens and blockers.awaits_choice(turn.follows)
    if (choice := options.picked(turn.prompt, turn.follows)) and not _asks_anew(turn.prompt):
        yield Guess(choice, 2.5)
    elif advice := options.accepted(turn.prompt, turn.follows):
        yield from (Guess(text, 2.25) for text in advice)
    elif turn.edits and _is_curt(turn.prompt) and (answers or blockers.open_question(turn.follows, acted=False)):
        yield Guess(_outcome(turn), 2)
    task = prompts.gist(turn.prompt, MAX_WORDS).lower() if turn.opens else ""
    said = _in_words(turn.prompt, 1 if turn.steers or answers or _CORRECTING.match(turn.prompt) else 0)
    yield from (guess for guess in said if guess.text.lower() != task)
    for feedback in turn.texts("feedback"):
        yield from _in_words(feedback, 2)


def _asks_anew(prompt: str) -> bool:
    """After its pick, the prompt says what is wanted better than the option did."""
    return prompts.asks(prompt) and len(terms(prompt)) > 5


def _is_curt(prompt: str) -> bool:
    return len(terms(prompt)) < 3 and not is_question(prompt)


def _outcome(turn: Turn) -> str:
    """A curt answer names nothing, but the account of what was then done does."""
    reported = (each for reply in turn.texts("reply") for each in sentences(reply)[:4] if _REPORTING.match(each))
    accounts = (*map(prompts.without_label, turn.texts("commit")), *filter(_is_plain, reported))
    return next((brief(each, MAX_WORDS) for each in accounts if size(each) > 5 and not each.endswith(":")), "")


def _in_words(text: str, standing: float) -> Iterator[Guess]:
    """`standing` is what the occasion adds: a correction or an answer settles something more often than a request."""
    said = prompts.substance(text)
    for sentence in map(options.without_pick, said if len(said) <= _PASTED else (said[0], said[-1])):
        if statement := _statement(sentence, RULING):
            weight = max(_weight(statement), 2)
        elif statement := _statement(sentence, PROPOSING):
            weight = 1
        else:
            statement, weight = brief(prompts.direct(sentence), MAX_WORDS), 0
        if _NOT_DECIDING.search(prompts.direct(sentence)) or _NOT_DECIDING.search(statement):
            continue
        if not is_question(statement) or (standing and weight > 1):
            yield Guess(statement.rstrip("?"), weight + standing)


def _restated(turn: Turn) -> Iterator[Guess]:
    """An agent that is told something tends to say it back, and more clearly: "Got it - a task, not a hook"."""
    said = next(filter(None, (*turn.texts("remark"), *turn.texts("reply"))), "")
    first, *rest = sentences(said) or ("",)
    if not (lead := _ACKNOWLEDGING.match(first)):
        return
    for index, sentence in enumerate(list(filter(None, (first[lead.end() :], *rest)))[:2]):
        statement = brief(_LEAD.sub("", sentence), MAX_WORDS)
        weight = _weight(statement)
        if _is_plain(sentence) and (weight or not (index or _OBSERVING.match(statement) or sentence.endswith(":"))):
            yield Guess(statement, 2.5 + weight / 4)


def _by_agent(turn: Turn) -> Iterator[Guess]:
    """Only from accounts of what was done or agreed: advice is not a decision."""
    commits = [prompts.without_label(commit) for commit in turn.texts("commit")]
    yield from (Guess(brief(commit, MAX_WORDS), 2) for commit in commits if _POLICY.match(commit))
    plans = [event["text"] for event in turn.events if event["kind"] == "plan" and event.get("status") == "approved"]
    accounts = [sentences(text) for text in (*plans, *commits)]
    if turn.edits or commits:
        accounts += [tuple(filter(_REPORTING.match, sentences(reply))) for reply in turn.texts("reply")]
    for account in accounts:
        statements = (_statement(sentence, _ACCOUNTING) for sentence in account if _is_plain(sentence))
        yield from (Guess(each, 2) for each in islice((each for each in statements if size(each) > 3), 2))


def _is_plain(sentence: str) -> bool:
    return not (is_question(sentence) or _NARRATION.search(sentence))
