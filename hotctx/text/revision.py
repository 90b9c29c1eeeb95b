"""Whether a statement is an earlier one with another value, or with the opposite sense."""

import re
from functools import lru_cache

from hotctx.text import grammar, terms
from hotctx.text.patterns import Pattern
from hotctx.text.phrases import ORDER_VERBS, listed, without_duration, without_lead_in
from hotctx.text.strings import is_unspaced

_NEGATING = frozenset(listed("not, never, no, cannot, isn't, aren't, doesn't, don't, won't, can't, mustn't, shouldn't"))
_IDLE = frozenset(listed("now, currently, actually, instead, always, please"))
_FILLER = _IDLE | set(listed("the, a, an, longer, anymore, is, are, be, do, does, will, can, must, should, moved"))
_TIMES = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "january february march april june july august september october november december",
)
# What has one of these has no other.
_SCALES = tuple(
    frozenset(map(terms.stem, scale.split()))
    for scale in (
        *(*_TIMES, "hourly daily nightly weekly monthly quarterly yearly", "enabled disabled", "on off", "true false"),
        *("required optional", "public private", "allowed forbidden"),
    )
)
# These exclude each other only after the words before them: an app may be "available in" French and in German.
_CHOICES = (
    (Pattern(r"\b(?:use|with|is)$"), Pattern("(?:npm|pnpm|yarn|bun)$")),
    (Pattern(r"\b(?:use|with|is)$"), Pattern("(?:pip|poetry|uv|pipenv)$")),
    (Pattern(r"\b(?:use|in)$"), Pattern("(?:camelcase|snake_case|kebab-case|pascalcase)$")),
    (Pattern(r"^(?:branch (?:from|off)|open prs against|target)$"), Pattern("(?:main|master|develop)$")),
    (Pattern(r"\b(?:is|is at|is on|lives at)$"), Pattern(r"[\w.-]+\.(?:com|net|org|io|dev|internal|local)$")),
    (
        Pattern(r"^(?:answer|reply|respond|speak|talk|write (?:\w+ ){0,2}in|use)\b"),
        Pattern("(?:english|french|german|spanish|italian|portuguese|dutch|chinese|japanese|korean|british|american)$"),
    ),
)
_NUMBER = r"(?:\d[\d.]*|one|two|three|four|five|six|seven|eight|nine|ten)"
_AMOUNT = Pattern(rf"(?:{_NUMBER}|once|twice)$", r"v?\d", r"\S*(?:[-.:/@]\d|\d[-.:/]|://)")  # Not a name such as S3.
_UNIT = Pattern(r"(?:m|ms|s|sec|second|minute|min|hour|day|week|month|year|kb|mb|gb|tb|am|pm)s?$")
# A bare number after one of these measures. After another noun it tells which one is meant: "rule 7".
_MEASURES = frozenset(
    listed(
        """port, version, level, size, limit, timeout, length, width, status, code, http, max, maximum, minimum, node,
        python, java, go, ruby, php, postgres, react"""
    )
)
_BOUNDS = {
    "most": Pattern(
        r"\b(?:under|below|(?:less|fewer|shorter|smaller) than|at most|up to|within)\b",
        r"\b(?:max(?:imum)?|limit(?:ed)?|cap(?:ped)?)\b",
        r"\b(?:never|not?|don't|avoid|shouldn't|mustn't)\b.{0,60}\b(?:exceed|over|above|(?:more|longer|bigger) than)\b",
    ),
    "least": Pattern(r"\b(?:above|over|more than|at least|min(?:imum)?)\b"),
}
_OF_BOUNDS = Pattern(
    r"\b(?:less|fewer|shorter|smaller|longer|bigger|least|max(?:imum)?|min(?:imum)?|limit(?:ed)?|cap(?:ped)?|exceed"
    r"|keep|kept|stay|make|let|go|write|open|never|avoid|long)\b"
)
# These patterns are for the words from the verb up to the value. After them, a second value leaves the first true.
_ADDING = Pattern(
    r"(?:\S+ )?(?:support|accept|allow|include|add|fix|close|ship|test|expose|see|open|block|handle|remove|ignore|skip"
    r"|reject|forward|publish)(?:e?s|e?d|n)?\b"
)
_ONE_CASE = Pattern(
    r"\d|\b(?:for|when|if|unless|except|while|during) |^avoid( \S+)?$|^(?:was|were|had) .*\b(?:on|in|at)\b"
)
_RECURRING = Pattern(
    r"\b(?:avoid|call|duty|leave|holiday|vacation|away|off|out|sick|busy|free|(?:un)?available|remote|office|open|closed"
    r"|down|frozen)\b.*\b(?:on|in|at)$"
)
_TIME = Pattern(rf"\b(?:{'|'.join(' '.join(_TIMES).split())}|may|\d*[ap]m|\d+-\d+-\d+)s?\b")
_PLACE = Pattern(
    r"(.+?) (?:(?:has|have|was) )?(?:(?:is|are) (?:on|at)|(?:runs|listens) on|moved to) (?:port )?(\S+)(?: not \S+)?$"
)
_CJK_OF_VALUES = "是为為はが은는"


def revises(new: str, old: str) -> bool:
    ours, theirs = _words(new), _words(old)
    if _corrects(ours, theirs) or _has_moved(ours, theirs) or _has_other_bound(ours, theirs):
        return True
    if _NEGATING.isdisjoint(ours) != _NEGATING.isdisjoint(theirs):
        return _turns(ours, theirs, is_news=bool(re.search(r"\bnow\b", new)))
    return _NEGATING.isdisjoint(ours) and {"also", "too"}.isdisjoint(ours) and _has_other_value(new, old)


def subject_words(text: str) -> list[str]:
    """The words that any statement which it revises is likely to share with it."""
    telling = (word for word in terms.words(without_duration(text)) if word not in terms.FUNCTION_WORDS)
    return [word for word in telling if not (word in _FILLER or word in _NEGATING or _is_value(word))]


@lru_cache(2000)
def _words(text: str) -> list[str]:
    text = re.sub(r"(?i)^(?:update|correction):", "", without_duration(text))
    words = without_lead_in(terms.words(text.replace("C++", "cpp").replace("C#", "csharp")))
    return [word for word in words if word not in _IDLE]


def _corrects(ours: list[str], theirs: list[str]) -> bool:
    """As "the queue is called tasks, not jobs" does to "the queue is called jobs"."""
    return len(theirs) > 2 and [*ours[:-3], *ours[-2:]] == [*theirs[:-1], "not", theirs[-1]]


def _has_moved(ours: list[str], theirs: list[str]) -> bool:
    """From "staging is on 5433" to "staging moved to 5434" or "staging is on 5434, not 5433", and on from those."""
    if {"moved", "not"}.isdisjoint(ours + theirs):
        return False
    new, old = _PLACE.match(" ".join(ours)), _PLACE.match(" ".join(theirs))
    return bool(new and old and new[1] == old[1] and new[2] != old[2] and _are_values([new[2]], [old[2]]))


def _has_other_bound(ours: list[str], theirs: list[str]) -> bool:
    """As "PRs must not exceed 500 lines" has than "keep PRs under 300 lines"."""
    new, old = _bound(" ".join(ours)), _bound(" ".join(theirs))
    return bool(new and old and new[0] != old[0] and new[1:] == old[1:])


@lru_cache(2000)
def _bound(said: str) -> tuple[str, str, frozenset[str]] | None:
    """Its one number, which side that bounds, and of what."""
    numbers = re.findall(rf"\b{_NUMBER}\b", said)
    side = next((side for side, pattern in _BOUNDS.items() if pattern.search(said)), None) if numbers else None
    if len(numbers) != 1 or not side:
        return None
    words = set(_OF_BOUNDS.sub("", said).split()) - terms.FUNCTION_WORDS
    matter = frozenset(terms.stem(word.removesuffix("s")) for word in words if word != numbers[0])
    return (numbers[0], side, matter) if matter and not re.search(r"\b(?:also|too)\b", said) else None


def _turns(ours: list[str], theirs: list[str], *, is_news: bool) -> bool:
    """Most orders are left to `reversal`, since one may be the exception to a ban."""
    denial, claim = (theirs, ours) if _NEGATING.isdisjoint(ours) else (ours, theirs)
    denied, claimed = (
        [terms.stem(word) for word in words if word not in _FILLER and word not in _NEGATING]
        for words in (denial, claim)
    )
    if len(denied) < 2 or claimed[: len(denied)] != denied:
        return False
    if grammar.verb_at(claim) is None:
        return "only" in claim
    # "X is public on staging" may be an exception to an earlier "X is not public", but not to a "never".
    return denied == claimed or denial is ours or "never" in denial or is_news


def _has_other_value(new: str, old: str) -> bool:
    ours, theirs = _words(new), _words(old)
    pairs = enumerate(zip(ours, theirs, strict=False))
    start = next((index for index, pair in pairs if len(set(map(terms.stem, pair))) > 1), 0)
    before, value, former = ours[:start], ours[start:], theirs[start:]
    while len(value) > 1 < len(former) and terms.stem(value[-1]) == terms.stem(former[-1]):
        value, former = value[:-1], former[:-1]
    if not before or max(len(value), len(former)) > 3:
        return False
    if is_unspaced(before[-1][0]):
        return before[-1][-1] in _CJK_OF_VALUES and all(word[0].isdecimal() for word in (*value, *former))
    is_last = start + len(value) == len(ours)
    verb = 0 if before[0] in ORDER_VERBS and grammar.verb_at(ours) is None else grammar.verb_at(ours)
    if verb is None:
        # As in "Timeout: 30 s". Before any verb, a number tells what is spoken of: "Worker 2 sends mail".
        is_setting = _words(re.split("[:=]", new)[0]) == before or before[-1] in _MEASURES
        return is_setting and is_last and _are_values(value, former)
    if verb >= start or _adds_a_case(before, verb, ours[start:], is_quantity=verb == start - 1 and not is_last):
        return False
    if len(value) == len(former) == 1:
        are_names = is_last and _is_name(value[0], new) and _is_name(former[0], old)
        if _is_choice(" ".join(before), [*value, *former], are_names=are_names):
            return True
    value, former = ([word for word in words if word not in _MEASURES] for words in (value, former))
    measures = verb == start - 1 or before[-1] in terms.FUNCTION_WORDS | _MEASURES or _is_name(before[-1], new)
    is_label = not measures and len(value) == 1 and value[0].isdecimal()
    return _are_values(value, former) and not is_label


def _adds_a_case(before: list[str], verb: int, rest: list[str], *, is_quantity: bool) -> bool:
    """As in "supports 3.11", "is 30 s for region 2", "is away on Monday" and "was seen in 1.2"."""
    verb -= before[verb] in _MEASURES and verb > 0  # In "opens port 80", the noun passes for a verb.
    predicate = " ".join(before[verb:])
    if _ONE_CASE.search(predicate) or (_RECURRING.search(predicate) and _TIME.search(" ".join(rest))):
        return True
    return not is_quantity and bool(_ADDING.match(predicate))  # "Allows 100 requests" has one value.


def _is_choice(before: str, both: list[str], *, are_names: bool) -> bool:
    """As in "the database is MySQL", "the default branch is main" and "use pnpm"."""
    if before.startswith("the ") and before.endswith(" is"):
        is_setting = before.split()[1] in ("default", "current") and not any(word.endswith("ed") for word in both)
        if is_setting or are_names:
            return True
    return any(lead.search(before) and all(map(names.match, both)) for lead, names in _CHOICES)


def _is_name(word: str, text: str) -> bool:
    return any(typed[0].isupper() and terms.words(typed) == [word] for typed in text.split()[1:])


def _are_values(one: list[str], other: list[str]) -> bool:
    if len(one) == len(other) == 1 and any({terms.stem(one[0]), terms.stem(other[0])} <= each for each in _SCALES):
        return True
    return all(words and all(_AMOUNT.match(word) or _UNIT.match(word) for word in words) for words in (one, other))


@lru_cache(8000)
def _is_value(word: str) -> bool:
    patterns = (_AMOUNT, _UNIT, *(names for _, names in _CHOICES))
    return any(each.match(word) for each in patterns) or any(terms.stem(word) in scale for scale in _SCALES)
