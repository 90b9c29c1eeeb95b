"""Decisions that nobody labelled, guessed from how people word them. Each guess has a weight, for how sure it is."""

from collections.abc import Iterator
from typing import NamedTuple

from hotctx.extract import options, prompts
from hotctx.extract.sentences import brief, capitalised, is_question, pattern, sentences, size
from hotctx.extract.turns import Turn
from hotctx.extract.vocabulary import terms

MAX_WORDS = 16
SURE_ENOUGH = 2.0

_CONTRAST = pattern(
    r"\b(?:instead|rather than|in favou?r of|as opposed to)\b|, not (?!sure|yet|just|only)|\breplac\w{1,3} .{1,60} with\b",
    r"\bswitch(?:ed|ing)? (?:\S{1,40} ){0,4}to\b|ではなく|じゃなく|代わりに|而不是|改用|改为|换成|대신|말고",
)
_CHOOSING = pattern(
    r"\b(?:decided|chose|opted|settled on|(?:go|going|went|stick|sticking) with|(?:I|we)(?:'d| would)? (?:prefer|rather))\b",
    r"にしま(?:す|しょう|した)|にして|でいき|で行き|方針|採用|决定|采用|选择|就用|(?:기|으)로 (?:하|했|결정|가)",
)
_LIMITING = pattern(
    r"^(?:don'?t|do not|never|no need|keep|leave|skip|ignore|drop|avoid|only|use|defer|stay)\b",
    r"\b(?:(?:don'?t|do not) (?:need|want|think we)|no need|not needed|should(?: not|n'?t| only| always| never| stay)|out of scope)\b",
    r"\b(?:by default|for now|as[- ]is|(?:separate|follow-up|later|own) (?:task|feature|PR|issue|change|step))\b",
    r"\b(?:let'?s|we should|we can|like to|want to) (?:just |only )?(?:use|keep|not|skip|drop|leave|remove|go|stay|ignore)\b",
    r"不要|しないで|のまま|だけ[でに]|使って|不用|保持|只用|지 ?마|유지|필요 ?없",
)
_PROPOSING = pattern(r"\b(?:should|let'?s|I think we|we want|I want|(?:you|we) can|must)\b|べき|ましょう|应该|하자")
_ACKNOWLEDGING = pattern(
    r"(?:got it|understood|makes sense|agreed|okay|ok|right|fair(?: enough| point)?|noted|will do|sounds good"
    r"|(?:good|great) (?:call|point|idea|choice)|that'?s a good (?:idea|point|call)|you'?re (?:absolutely )?right"
    r"|了解(?:です|しました)?|承知しました|わかりました|好的|明白了?|알겠습니다)(?:[.!,:。，！]| ?[-–—]{1,2}) ?"
)
_NARRATION = pattern(
    r"^(?:now,? )?(?:let me|I(?:'ll| will| can| need to)|I'm going to) (?:\w{1,9} )?(?:check|look|read|see|try|verify|run|find|search|start)\b",
    r"^(?:I (?:can )?see|looking|if|when|would|could|want|do you|the (?:issue|problem|bug|error)|it (?:looks|seems))\b|:$",
    r"\b(?:could|might|would|was|were)\b",
)
_AGENT_LEAD = pattern(r"^(?:so |now,? )?(?:let me|I(?:'ll| will|'ve| have)|we(?:'ll| will)|you want to) ")
_USER_LEAD = pattern(r"^(?:I (?:think|guess|feel like|believe)(?: that)?) ")
_NOT_DECIDING = pattern(
    r"^(?:why|how|what|where|when|which|who|is|are|was|were|do (?:we|you|I)|does|did|should (?:we|I)|if)\b",
    r"\b(?:I (?:don'?t|do not) (?:see|know|understand|remember|get)|I wonder|not sure|don'?t (?:forget|worry))\b",
    r"^(?:check|look|read|review|explain|investigate|verify|find|show|tell|see|try)\b",
)
_DECIDING_HEADING = pattern(r"\b(?:decisions?|out of scope|non-goals)\b|決定|方針|决定|결정")


class Guess(NamedTuple):
    text: str
    weight: float


def guesses(turn: Turn) -> list[Guess]:
    found = [*_by_user(turn), *_by_agent(turn)]
    return [guess for guess in found if guess.weight >= SURE_ENOUGH and _is_telling(guess.text)]


def _is_telling(text: str) -> bool:
    return size(text) >= 2 and bool(terms(text)) and not prompts.is_routine(text)


def _cue_weight(text: str) -> float:
    return max(2.5 * bool(_CONTRAST.search(text) or _CHOOSING.search(text)), 2 * bool(_LIMITING.search(text)))


def _by_user(turn: Turn) -> Iterator[Guess]:
    if choice := options.picked(turn.prompt, turn.follows):
        yield Guess(choice, 3)
    answers = "?" in turn.follows[-400:] or "？" in turn.follows[-400:] or bool(options.offered(turn.follows))
    yield from _in_words(turn.prompt, 1 if turn.steers or (answers and not turn.opens) else 0)
    for feedback in turn.texts("feedback"):
        yield from _in_words(feedback, 2)


def _in_words(text: str, standing: float) -> Iterator[Guess]:
    """`standing` is what the occasion adds: a correction or an answer settles something more often than a request."""
    said = prompts.substance(text)
    if len(said) > 8:  # Pasted text, of which only the ends can be the user's own.
        said = (said[0], said[-1])
    for sentence in said:
        statement = brief(prompts.direct(_USER_LEAD.sub("", prompts.bare(sentence))), MAX_WORDS)
        if _NOT_DECIDING.search(statement):
            continue
        weight = _cue_weight(statement) or float(bool(_PROPOSING.search(sentence) or prompts.is_ask(sentence)))
        if not is_question(statement):
            yield Guess(capitalised(statement), weight + standing)


def _by_agent(turn: Turn) -> Iterator[Guess]:
    said = [text for text in (*turn.texts("remark"), *turn.texts("reply")) if text]
    if said and (restated := _restated(said[0])):
        yield Guess(restated, 2 + _cue_weight(restated) / 2)
    plans = [event["text"] for event in turn.events if event["kind"] == "plan" and event.get("status") == "approved"]
    done = [*plans, *turn.texts("commit"), *(turn.texts("reply") if turn.edits else ())]
    for text in done:
        for sentence in sentences(text):
            statement = brief(_AGENT_LEAD.sub("", sentence), MAX_WORDS)
            if (_CONTRAST.search(statement) or _CHOOSING.search(statement)) and _is_plain(sentence):
                yield Guess(capitalised(statement), 2)


def _restated(text: str) -> str:
    """An agent that is told something tends to say it back, and more clearly: "Got it - a task, not a hook"."""
    opening = " ".join(sentences(text)[:2])
    if not (lead := _ACKNOWLEDGING.match(opening)):
        return ""
    sentence = next(iter(sentences(opening[lead.end() :])), "")
    return capitalised(brief(_AGENT_LEAD.sub("", sentence), MAX_WORDS)) if _is_plain(sentence) else ""


def _is_plain(sentence: str) -> bool:
    return not (is_question(sentence) or _NARRATION.search(sentence))


def settles(sentence: str) -> bool:
    """Whether a user's sentence is worded as a ruling."""
    return bool(_cue_weight(prompts.direct(sentence)) or prompts.IMPERATIVE.match(prompts.direct(sentence)))
