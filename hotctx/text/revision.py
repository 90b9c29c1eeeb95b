"""Whether a statement is an earlier one with another value, or with the opposite sense."""

from functools import lru_cache

from hotctx.text import grammar, terms
from hotctx.text.phrases import ORDER_VERBS, listed, without_lead_in
from hotctx.text.strings import is_unspaced

_NEGATING = frozenset(listed("not, never, no, cannot, isn't, aren't, doesn't, don't, won't, can't, mustn't, shouldn't"))
_FILLER = frozenset(
    listed(
        """the, a, an, now, currently, actually, longer, anymore, instead, always, is, are, be, do, does, will, can,
        must, should, update, correction"""
    )
)
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = "january february march april june july august september october november december"
# What has one of these has no other.
_SCALES = tuple(
    frozenset(map(terms.stem, scale.split()))
    for scale in (
        *(_WEEKDAYS, _MONTHS, "hourly daily nightly weekly monthly quarterly yearly"),
        *("enabled disabled", "on off", "true false", "required optional", "public private", "allowed forbidden"),
    )
)
_NUMBERS = frozenset(listed("one, two, three, four, five, six, seven, eight, nine, ten, once, twice"))
_UNITS = frozenset(listed("m, ms, s, sec, second, minute, min, hour, day, week, month, year, kb, mb, gb, tb, am, pm"))
_MEASURES = frozenset(
    listed("port, version, level, size, limit, timeout, length, width, status, code, http, max, maximum, minimum")
)
_CONDITIONS = frozenset(listed("for, when, if, unless, except, while, during"))
# After these verbs a second value adds to the first.
_ADDING = frozenset(
    map(
        terms.stem,
        listed(
            """support, accept, allow, include, add, fix, close, ship, test, expose, see, open, block, handle, remove,
            ignore, skip, reject, forward, publish"""
        ),
    )
)
# What is so at one time may be so at another too.
_RECURRING = listed(
    """avoid, call, duty, leave, holiday, vacation, away, off, out, sick, busy, free, available, unavailable, remote,
    office, open, closed, down, frozen"""
)
_PLACING = listed("is on, is at, are on, are at, runs on, listens on, moved to")
_NO_SUBJECT = _FILLER | {"moved"}
_CJK_OF_VALUES = "是为為はが은는"


def revises(new: str, old: str) -> bool:
    ours, theirs = _words(new), _words(old)
    if _corrects(ours, theirs) or _has_moved(ours, theirs):
        return True
    if _NEGATING.isdisjoint(ours) != _NEGATING.isdisjoint(theirs):
        return _turns(ours, theirs)
    return _NEGATING.isdisjoint(ours) and _has_other_value(new, ours, theirs, old)


def subject_words(text: str) -> list[str]:
    """The words that any statement which it revises is likely to share with it."""
    telling = (word for word in terms.words(text) if word not in terms.FUNCTION_WORDS and word not in _NEGATING)
    return [word for word in telling if word not in _NO_SUBJECT and not _is_value(word) and not _is_unit(word)]


@lru_cache(2000)
def _words(text: str) -> list[str]:
    return without_lead_in(terms.words(text.replace("C++", "cpp").replace("C#", "csharp")))


def _corrects(ours: list[str], theirs: list[str]) -> bool:
    """As "staging is on 5434, not 5433" does to "staging is on 5433"."""
    if len(theirs) < 3 or ours[-2:] != ["not", theirs[-1]]:
        return False
    return ours[:-3] == theirs[:-1] and _NEGATING.isdisjoint(theirs)


def _has_moved(ours: list[str], theirs: list[str]) -> bool:
    """From "staging is on 5433" to "staging moved to 5434" or "staging is on 5434, not 5433", and on from those."""
    (subject, place), (their_subject, former) = _placing(ours), _placing(theirs)
    if not subject or subject != their_subject or place == former:
        return False
    return not {"moved", "not"}.isdisjoint(ours + theirs) and _are_values([place], [former])


def _placing(words: list[str]) -> tuple[list[str], str]:
    """The subject, and where it is said to be. Nothing of any other statement."""
    words = words[:-2] if words[-2:-1] == ["not"] and _is_value(words[-1]) else words
    lead = [word for word in words[:-1] if word not in ("has", "have", "was", "now", "port")]
    return (lead[:-2], words[-1]) if " ".join(lead[-2:]) in _PLACING and _NEGATING.isdisjoint(lead) else ([], "")


def _turns(ours: list[str], theirs: list[str]) -> bool:
    """Most orders are left to `reversal`, since one may be the exception to a ban."""
    denial, claim = (theirs, ours) if _NEGATING.isdisjoint(ours) else (ours, theirs)
    denied, claimed = (
        [_stem(word) for word in words if word not in _FILLER and word not in _NEGATING] for words in (denial, claim)
    )
    if len(denied) < 2 or claimed[: len(denied)] != denied:
        return False
    if grammar.verb_at(claim) is None:
        return "only" in claim
    # "X is public on staging" may be an exception to an earlier "X is not public", but not to a "never".
    return denied == claimed or denial is ours or "never" in denial or "now" in claim


@lru_cache(2000)
def _stem(word: str) -> str:
    """The same for "needs" and "need", which "doesn't" turns into each other."""
    return terms.stem(word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s"))


def _has_other_value(new: str, ours: list[str], theirs: list[str], old: str) -> bool:
    ours, theirs = ([word for word in words if word not in ("now", "currently", "instead")] for words in (ours, theirs))
    pairs = zip(ours, theirs, strict=False)
    start = next((index for index, pair in enumerate(pairs) if len(set(map(terms.stem, pair))) > 1), 0)
    before = ours[:start]
    while len(ours) > start + 1 < len(theirs) and ours[-1] == theirs[-1]:
        ours, theirs = ours[:-1], theirs[:-1]
    value, former = ours[start:], theirs[start:]
    if not before or max(len(value), len(former)) > 3 or not {"also", "too"}.isdisjoint(_words(new)):
        return False
    if is_unspaced(before[-1][0]):
        return before[-1][-1] in _CJK_OF_VALUES and all(word[0].isdecimal() for word in (*value, *former))
    verb = 0 if before[0] in ORDER_VERBS and grammar.verb_at(ours) is None else grammar.verb_at(_words(new))
    if verb is None:
        # As in "Timeout: 30 s". Before any verb, a number tells what is spoken of: "Worker 2 sends mail".
        name, sign, _ = new.replace("=", ":").partition(":")
        is_setting = sign and _words(name) == before
        return bool(is_setting or before[-1] in _MEASURES) and _are_values(value, former) and ours == _words(new)
    if verb >= start or _names_case(before[verb:]) or _adds_a_case(before[verb:], _words(new)[start:]):
        return False
    verb -= before[verb] in _MEASURES and verb > 0  # In "opens port 80", the noun passes for a verb.
    is_quantity = verb == start - 1 and ours != _words(new)  # As in "allows 100 requests".
    if not is_quantity and not _ADDING.isdisjoint(map(terms.stem, before[verb : verb + 2])):
        return False
    if before[0] == "the" and before[-1] == "is" and len(value) == len(former) == 1:
        is_choice = before[1] in ("default", "current") and not any(word.endswith("ed") for word in (*value, *former))
        if is_choice or (_ends_in_name(new, value) and _ends_in_name(old, former)):
            return True
    value, former = ([word for word in words if word not in _MEASURES] for words in (value, former))
    return _are_values(value, former) and (verb == start - 1 or not _is_label(new, before[-1], value))


def _names_case(predicate: list[str]) -> bool:
    """As in "is 30 s for region 2", where the last value tells when the rest holds."""
    return any(word[0].isdecimal() for word in predicate) or not _CONDITIONS.isdisjoint(predicate[:-1])


def _adds_a_case(predicate: list[str], rest: list[str]) -> bool:
    """As in "is away on Monday", "was seen in 1.2" and "avoid port 80": a second value leaves the first true."""
    if predicate[0] == "avoid" and len(predicate) <= 2:
        return True
    if {"on", "in", "at"}.isdisjoint(predicate[-2:] if predicate[-1] in _MEASURES else predicate[-1:]):
        return False
    is_past = predicate[0] in ("was", "were", "had")
    return is_past or (any(word in _RECURRING for word in predicate) and any(map(_is_time, rest)))


def _is_time(word: str) -> bool:
    is_date = word[0].isdecimal() and (word.count("-") == 2 or word.endswith(("am", "pm")))
    return is_date or word.removesuffix("s") in f"{_WEEKDAYS} {_MONTHS} may am pm".split()


def _is_label(text: str, word_before: str, value: list[str]) -> bool:
    """As in "follows rule 7". "Port 80", "Node 20" and "after 30 days" measure."""
    is_name = any(word[0].isupper() and word.lower() == word_before for word in text.split()[1:])
    measures = word_before in terms.FUNCTION_WORDS or word_before in _MEASURES or is_name
    return not measures and len(value) == 1 and value[0].isdecimal()


def _ends_in_name(text: str, value: list[str]) -> bool:
    last = text.split()[-1]
    return last[0].isupper() and terms.words(last) == value


def _are_values(one: list[str], other: list[str]) -> bool:
    if len(one) == len(other) == 1 and any({terms.stem(one[0]), terms.stem(other[0])} <= each for each in _SCALES):
        return True
    return all(words and all(_is_amount(word) or _is_unit(word) for word in words) for words in (one, other))


def _is_value(word: str) -> bool:
    return _is_amount(word) or any(terms.stem(word) in scale for scale in _SCALES)


def _is_amount(word: str) -> bool:
    """Or an address or a version. Not a name such as S3 or EC2."""
    has_digit = any(map(str.isdecimal, word))
    is_named = word[0].isalpha() and word.isalnum() and not word.removeprefix("v").isdecimal()
    return (has_digit and not is_named) or word in _NUMBERS or "://" in word


def _is_unit(word: str) -> bool:
    return word in _UNITS or word.removesuffix("s") in _UNITS
