"""Tries the rules on a text."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping

from hotctx.masking import names, records, values
from hotctx.masking.names import KEY, PASSWORD, Name
from hotctx.masking.patterns import MASK, Span, compiled, has
from hotctx.masking.rules import NAMED, NEAR_A_NAME, PARTS, UNNAMED, Rule
from hotctx.masking.words import ABOUT

_ByCue = dict[str, list[Rule]]
_BEFORE, _AFTER, _CUE_REACH = 240, 600, 120  # How much a rule sees around a name, and how near its cue must be.
_NAME = "\0"  # In what a rule sees, this stands for the name.
_KIND = r"NAME|KEY|PASSWORD|IDENTIFIER|VARIABLE|SURE|SETTING|CONSTANT|FLAG|FOREIGN"
_GROUPS = {"§": "(?P<start>)", "«": "(?P<value>", "»": ")", "⟨": "(?P<among>", "⟩": ")"}
_UNUSUAL_WORD = r"\d[^\s.,)]|[^\s\d]\d|[a-z][A-Z]|\w[!@#$%^&*+=?~;\[{(|]\S|[!@#$%^&*+]\w|[A-Za-z]{20}"
_WORD_START = r"""(?<![^\s(\[{=,:])["'`]|(?<!\S)(?:\((?=\S+\))|,)?(?=\S{8})(?!\S+:$)"""


def find(text: str) -> Iterator[Span]:
    lowered = text.replace("İ", "i").lower()  # The one letter that grows when lowered.
    for rule in _cued((_by_cue(rules) for sign, rules in UNNAMED.items() if has(sign, text)), lowered):
        done = 0
        for match in _pattern(rule.pattern).finditer(text):
            if match.end() >= done and (span := _secret(text, rule, match, 0, PASSWORD)):
                done = span[1]
                yield span
    covered = 0, 0
    for name in names.find(text, lowered):
        if not covered[0] <= name.start < covered[1] and _may_have_value(text, name):
            spans = [*_around(text, lowered, name, NAMED), *records.find(text, name)]
            if not spans and _stands_alone(lowered, name):
                spans = list(_around(text, lowered, name, NEAR_A_NAME))[:1]
            covered = max(spans, key=lambda span: span[1], default=covered)
            yield from spans


def _may_have_value(text: str, name: Name) -> bool:
    """Spares the rules most talk of keys and tokens: a weak name marks no plain word unless syntax assigns it."""
    if name.rank >= KEY or text[name.end : name.end + 4].lstrip(" `*").startswith(tuple("\"'=:(<>\\")):
        return True
    return has(_UNUSUAL_WORD, text[max(name.start - 80, 0) : name.end + _CUE_REACH])


def _stands_alone(lowered: str, name: Name) -> bool:
    """Not as in "the password hash", nor as a folder."""
    following = lowered[name.end : name.end + 20]
    return not following.startswith("/") and ABOUT.isdisjoint(following.split(" ", 2)[1:2])


def _around(text: str, lowered: str, name: Name, table: Mapping[str, tuple[Rule, ...]]) -> Iterator[Span]:
    first = max(name.start - _BEFORE, 0)
    before = ("…" if first else "") + text[first : name.start].replace(_NAME, " ")
    seen = before + _NAME + text[name.end : name.end + _AFTER].replace(_NAME, " ")
    near = lowered[max(name.start - _CUE_REACH, 0) : name.end + _CUE_REACH]
    # Most talk of secrets has no word that could be one, and then most rules needn't be compiled.
    is_plain = not has(_UNUSUAL_WORD, seen[max(len(before) - _CUE_REACH, 0) : len(before) + 2 * _CUE_REACH])
    groups = (_by_cue(rules, name.kinds) for sign, rules in table.items() if has(sign, seen))
    for rule in _cued(groups, near):
        if is_plain and rule.test in (values.odd, values.password_like):
            continue
        pattern = _pattern(rule.pattern, is_named=True)
        if match := pattern.match(seen, len(before) if pattern.pattern.startswith(_NAME) else 0):
            is_before = match.start(_group_of(match)) < len(before) or match.end(_group_of(match)) <= len(before)
            shift = name.start - len(before) if is_before else name.end - len(before) - 1
            if span := _secret(text, rule, match, shift, name.rank):
                yield span


def _secret(text: str, rule: Rule, match: re.Match[str], shift: int, rank: int) -> Span | None:
    """What the rule takes for a secret, given a match whose places are `shift` short of the text's."""
    group = _group_of(match)
    start, end = (place + shift for place in match.span(group))
    if group == "among":
        words = compiled(_WORD_START).finditer(text, start, end + 8)
        candidates = (values.read(text, word.end() - (word[0] in tuple("\"'`"))) for word in words)
    else:
        candidates = (values.read(text, start, end if group == "value" else None) for _ in range(1))
    for value in candidates:
        if group == "among" and MASK in value.text:
            break  # The secret here has been found.
        if value.text and rule.test(value, min(rank, rule.rank)):
            return value.start, values.whole_end(text, value)
    return None


def _group_of(match: re.Match[str]) -> str:
    return next(iter(match.re.groupindex))


def _cued(groups: Iterable[_ByCue], lowered: str) -> Iterable[Rule]:
    return dict.fromkeys(rule for group in groups for cue in filter(lowered.__contains__, group) for rule in group[cue])


@functools.cache
def _by_cue(rules: tuple[Rule, ...], kinds: frozenset[str] | None = None) -> _ByCue:
    """Those that a name of these kinds can fill, if there is a name."""
    by_cue: _ByCue = {}
    for rule in rules:
        if kinds is None or kinds.issuperset(compiled(_KIND).findall(rule.pattern)):
            for cue in rule.cues.split("¦"):
                by_cue.setdefault(cue, []).append(rule)
    return by_cue


@functools.cache
def _pattern(pattern: str, *, is_named: bool = False) -> re.Pattern[str]:
    for part, meaning in PARTS.items():
        pattern = pattern.replace(f"{{{part}}}", meaning)
    if is_named:
        pattern = compiled(_KIND).sub(_NAME, pattern)
        pattern = pattern if pattern.startswith(_NAME) else f"[^{_NAME}]*?{pattern}"
    return re.compile(pattern.translate(str.maketrans(_GROUPS)), re.ASCII | re.IGNORECASE | re.MULTILINE)
