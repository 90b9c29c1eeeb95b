"""Decisions that nobody labelled, guessed from how people word them. Each guess has a weight, for how sure it is."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hotctx.extract import answers, options, prompts, questions, rulings
from hotctx.extract.sentences import brief, capitalised, is_question, listed_under, pattern, sentences, size
from hotctx.extract.turns import Turn
from hotctx.extract.vocabulary import likeness, terms

MAX_WORDS = 16
SURE_ENOUGH = 2.0
ANSWER_WEIGHT = 3.25
_PASTED = 8  # Of a prompt with more sentences, only the ends are taken to be the user's own.

_NOT_DECIDING = pattern(
    r"^(?:why|how|what|where|when|which|who|is|are|was|were|do (?:we|you|I)|does|did|(?:should|would|can) \w|if)\b",
    r"\b(?:I (?:don'?t|do not) (?:see|know|understand|remember|get)|wonder\w{0,3}|not sure|(?:look|seem)s like)\b",
    r"^(?:check|look|read|review|explain|investigate|verify|find|understand|tell|see|try|think)\b|^(?:error|warning): ",
    # How to go about this turn, which is over when the turn is.
    r"\b(?:don'?t (?:forget|worry|\w{1,12} anything)|in mind|keep (?:going|\w{2,12}ing)|sub-?agents?)\b",
    r"\b(?:me|your|my (?:last |previous )?message|an explanation|leave a comment)\b|(?<!\S)/[a-z-]{2,40}(?!\S)",
    r"^use .{1,60} to (?:check|look|find|search|verify)\b",
    # A complaint.
    r"\b(?:but .{0,30}still|but nothing)\b",
)
# "It shows a blank page instead of the table" tells what is, and not what shall be.
_DESCRIBING = pattern(
    r"(?:the|that|this|these|it|its|they|there|my|your?"
    r"|I (?:\w{1,9} )?(?!changed my|need|decided)(?:\w{2,12}ed|get|got|see))\b"
)
_WILLING = pattern(
    r"\b(?:should(?! have)\w{0,2}|must|can|let'?s|wants?|needs?|ha(?:s|ve) to|belongs?|goes in|fine|enough|for now)\b"
)
_RESPONDING = pattern(r"(?:actually|nah|nope|wait|yes|yeah|yep|agreed|sounds good)\b|no[,.]|いや|やっぱり|不对|아니")
_ACKNOWLEDGING = pattern(
    r"(?:got it|understood|makes sense|agreed|okay|ok|noted|will do|sounds good|option \w it is"
    r"|(?:that'?s a )?(?:good|great) (?:call|idea|choice)|(right|fair(?: enough| point)?|good point"
    r"|you'?re (?:absolutely )?right)"
    r"|了解(?:です|しました)?|承知しました|わかりました|好的|明白了?|알겠습니다)(?:[.!,:。，！]| ?[-–—]{1,2}) ?"
)
_INTENDING = pattern(r"(?:I|we)(?:'ll| will) ")
_CONTRAST = r", not (?:by|on|in|at|per|as|from|an?|the) "
# The agent tells what it left out or took for granted.
_ACCOUNTING = pattern(
    r"^(?:I |we )?(?:kept|left|skipped|omitted|avoided|did(?:n't| not) (?:add|include|implement|use))\b",
    r"\b(?:I|we) (?:deferred|picked|assumed|defaulted)\b|\b(?:as a follow-up|out of scope|by design)\b",
    rf"{_CONTRAST}|^(?:I |I've )?(?:capped|limited|pinned)\b",
)
_DECIDED = pattern(r"(?:\w{1,15} ){0,2}(?:decisions|choices)(?: \w{1,12}){0,2}$|決定事項|设计决策")
_EXCLUDED = pattern(r"out of scope|non-goals|not in scope|スコープ外")
_POLICY = pattern(
    r"(?:\S{1,40}: )?(?:use|treat|keep|drop|default|require|allow|disable|enable|move|pin|stop|prefer|only)\b"
)
_NARRATION = pattern(
    r"^(?:now,? )?(?:let me|I(?:'ll| will| can| need to| should)) (?:\w{1,9} )?"
    r"(?:check|look|read|see|try|verify|run|find|search|start)\b",
    r"^(?:I (?:can )?see|looking|if|when|want|do you|the (?:issue|problem|bug|error)|it (?:looks|seems))\b",
    r"\b(?:could|might|would|was|were|previously|if you)\b",
    # A mended fault was nobody's choice.
    r"^(?:fix(?:ed|es)?|corrected)\b|\b(?:proper(?:ly)?|correctly|incorrectly)\b",
)
_REPORTING = pattern(
    r"(?:\S{1,40}: )?(?:I |I've |we |\w{2,12}ed (?!\W)|(?:kept|left|chose|went|made|put|built|uses) )",
    r".{0,40} I (?:chose|picked|decided|went)\b|.{0,100}" + _CONTRAST,
    r".{0,100}(?:\bnow\b|\brather than\b|, (?:so )?I )|.{0,200}(?:ました|しています|了|습니다)",
)
_LEAD = pattern(
    r"^(?:so |now,? )?(?:let me|I(?:'ll| will|'ve| have)|we(?:'ll| will)|you want to|really|honestly|basically"
    r"|(?:\w{1,9} ){0,3}(?=I want)|I (?:\w{1,9} )?(?:think|guess|feel like|believe)(?: that)?)[, ]{0,2}(?<!\w)"
)
_NEW_CLAUSE = re.compile(r" [-–—]{1,2} |; |, (?:so|but|and) |, (?=I |we |let'?s )")
_FRAGMENT = pattern(
    r"(?:it|they|which|like|because|th(?:is|at)(?! \w{1,20} (?:should|must)))\b|ここ|これ|それ|[をがはにでの]"
)
_LEANING = pattern(
    r"\b(?:it(?! is$)|them|(?:this|that|these|those)(?= (?:in|to|as|via|on|for|with|instead|too|one|out"
    r"|\w{3,12}ly)\b|$))\b"
)


class Guess(NamedTuple):
    text: str
    weight: float


def guesses(turn: Turn) -> list[Guess]:
    """One turn often says a thing twice, as when the agent repeats the user, so only the surest wording is kept."""
    kept: list[Guess] = []
    for text, weight in sorted((*_by_user(turn), *_restated(turn), *_by_agent(turn)), key=lambda each: -each.weight):
        if weight >= SURE_ENOUGH and _stands_alone(text) and all(likeness(text, each.text) < 1 / 3 for each in kept):
            kept.append(Guess(capitalised(text), weight))
    return kept


def _stands_alone(text: str) -> bool:
    if size(text) < 2 or (text.isupper() and text.isascii()) or _FRAGMENT.match(text):
        return False
    pronoun = _LEANING.search(text)
    leans = pronoun and not terms(text[: pronoun.start()].partition(" ")[2])
    return sum(bool(terms(word)) for word in rulings.without_cues(text).split()) >= (3 if leans else 1)


def _statements(sentence: str) -> Iterator[Guess]:
    """The short, whole statements in a sentence, each with the weight of its wording."""
    for start in (0, *islice((clause.end() for clause in _NEW_CLAUSE.finditer(sentence)), 4)):
        clause = brief(prompts.bare(sentence[start:]), MAX_WORDS + 2)
        if statement := prompts.direct(_LEAD.sub("", clause)):
            yield Guess(statement, max(rulings.weight(clause), rulings.weight(statement)))


def _by_user(turn: Turn) -> Iterator[Guess]:
    is_answer = not turn.opens and questions.awaits_choice(turn.follows)
    if (choice := options.picked(turn.prompt, turn.follows)) and not _asks_anew(turn.prompt):
        yield Guess(choice, 2.5)
    elif advice := options.accepted(turn.prompt, turn.follows):
        yield from (Guess(text, 2.25) for text in advice)
    elif settled := answers.in_prose(turn.prompt, turn.follows):
        yield from (Guess(text, ANSWER_WEIGHT) for text in settled)
    elif turn.edits and _is_curt(turn.prompt) and (is_answer or questions.left_open(turn.follows, acted=False)):
        yield Guess(_outcome(turn), 2)
    task = prompts.gist(turn.prompt, MAX_WORDS).lower() if turn.opens else ""
    standing = 1 if turn.steers or is_answer or _RESPONDING.match(turn.prompt) else 0 if turn.opens else 0.5
    yield from (guess for guess in _in_words(turn.prompt, standing) if guess.text.lower() != task)
    for feedback in turn.texts("feedback"):
        yield from _in_words(feedback, 2)


def _asks_anew(prompt: str) -> bool:
    """After its pick, the prompt says what is wanted better than the option did."""
    return prompts.asks(prompt) and len(terms(prompt)) > 5


def _is_curt(prompt: str) -> bool:
    return size(prompt) < 5 and not is_question(prompt)


def _outcome(turn: Turn) -> str:
    """A curt answer names nothing, but the account of what was then done does."""
    reported = (each for reply in turn.texts("reply") for each in sentences(reply)[:4] if _REPORTING.match(each))
    accounts = (*map(prompts.without_label, turn.texts("commit")), *filter(_is_plain, reported))
    asked = terms(turn.follows[-500:])
    return next((brief(each, MAX_WORDS) for each in accounts if len(terms(each) & asked) > 1 and each[-1] != ":"), "")


def _in_words(text: str, standing: float) -> Iterator[Guess]:
    """`standing` is what the occasion adds: a correction or an answer settles something more often than a request."""
    said = prompts.substance(text)
    for sentence in map(options.without_pick, said if len(said) <= _PASTED else (said[0], said[-1])):
        found = _statements(sentence)
        statement, weight = max(found, key=lambda each: min(each.weight, rulings.LIMITED), default=("", 0))
        if _NOT_DECIDING.search(prompts.direct(sentence)) or _NOT_DECIDING.search(statement):
            continue
        if _DESCRIBING.match(statement) and not _WILLING.search(statement):
            continue
        if not is_question(statement) or (standing >= 1 and weight >= rulings.LIMITED):
            yield Guess(statement.rstrip("?"), weight + standing)


def _restated(turn: Turn) -> Iterator[Guess]:
    """An agent that is told something tends to say it back, and more clearly: "Got it - a task, not a hook"."""
    said = next(filter(None, (*turn.texts("remark"), *turn.texts("reply"))), "")
    first, *rest = sentences(said) or ("",)
    if not (lead := _ACKNOWLEDGING.match(first)):
        return
    for index, sentence in enumerate(list(filter(None, (first[lead.end() :], *rest)))[:2]):
        statement = brief(_LEAD.sub("", sentence), MAX_WORDS)
        weight = rulings.weight(statement)
        if lead[1]:  # "You're right" mostly goes on to a fact.
            is_ruling = bool(rulings.chooses(statement) or _INTENDING.match(sentence))
        else:
            is_ruling = weight >= rulings.LIMITED or not (index or _DESCRIBING.match(statement) or sentence[-1] == ":")
        if is_ruling and _is_plain(sentence):
            yield Guess(statement, 2.6 + weight / 4)


def _by_agent(turn: Turn) -> Iterator[Guess]:
    """Only from accounts of what was done or agreed: advice is not a decision."""
    commits = [prompts.without_label(commit) for commit in turn.texts("commit")]
    yield from (Guess(brief(commit, MAX_WORDS), 2) for commit in commits if _POLICY.match(commit))
    plans = [event["text"] for event in turn.events if event["kind"] == "plan" and event.get("status") == "approved"]
    reports = turn.texts("reply") if turn.edits or commits else []
    for text in (*plans, *reports):
        yield from (Guess(brief(each, MAX_WORDS), 2.25) for each in listed_under(_DECIDED, text)[:3])
        excluded = (brief(each, MAX_WORDS - 3) for each in listed_under(_EXCLUDED, text)[:1])
        yield from (Guess(f"Out of scope: {each}", 2) for each in excluded)
    for account in (*map(sentences, (*plans, *commits)), *(filter(_REPORTING.match, sentences(x)) for x in reports)):
        statements = (text for sentence in filter(_is_plain, account) for text, _ in _statements(sentence))
        yield from (Guess(each, 2) for each in islice(filter(_accounts, statements), 2))


def _accounts(statement: str) -> bool:
    return size(statement) > 3 and (rulings.chooses(statement) or bool(_ACCOUNTING.search(statement)))


def _is_plain(sentence: str) -> bool:
    return not (is_question(sentence) or _NARRATION.search(sentence))
