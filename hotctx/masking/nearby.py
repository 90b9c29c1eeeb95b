"""The last resort: a word that looks like nothing but a password, close to a name or to talk of logging in."""

from __future__ import annotations

from collections.abc import Iterator

from hotctx.masking import DIGITS, LOWER, MASK, UPPER, Span, shape_of
from hotctx.masking.names import ABOUT, KEY, PASSWORD, Name, word_set
from hotctx.masking.randomness import HEX
from hotctx.masking.values import WORDS, Value

_REACH, _SHORT_REACH = 120, 40
_ORNAMENTS = "!@#$%&*?()_"
# An id or a hash looks like a key, so it counts only after one of these.
_INTRODUCING = word_set("is was it's now be use try type enter with and to equals either like / | │ <<<")


def around(text: str, name: Name) -> Span | None:
    if ABOUT.intersection(name.rest.lower().split(" ", 2)[1:2]) or (name.rank <= KEY and name.text.lower() == "pass"):
        return None  # As in "the password hash", or the verb.
    if name.rest.startswith("/") and name.lead.endswith("/"):
        return None  # A folder.
    if name.rank < KEY:
        return after(text, name.last, _SHORT_REACH, is_sure=False)
    if span := after(text, name.last, _REACH):
        return span
    lead = name.lead[-_SHORT_REACH:]
    if MASK in lead or MASK in name.rest[:_REACH]:
        return None
    start = name.first - len(lead)
    earlier = (value for _, value in _words(text, start, name.first) if value.start > start or lead == name.lead)
    return next(filter(None, (_as_password(value, is_introduced=False) for value in earlier)), None)


def after(text: str, at: int, reach: int = _SHORT_REACH, *, is_sure: bool = True) -> Span | None:
    """The first such word on this line or the next, unless a secret was found before it."""
    line, _, following = text[at : at + reach].partition("\n")
    end = at + len(line) + (1 + len(following.partition("\n")[0]) if is_sure and following else 0)
    for before, value in _words(text, at, end):
        if MASK in value.text:
            return None
        is_introduced = is_sure and (
            before.lower() in _INTRODUCING or (before.endswith(":") and before[:-1].lower() not in ABOUT)
        )
        if (is_sure or _is_jumble(value.text)) and (span := _as_password(value, is_introduced=is_introduced)):
            return span
    return None


def among_strings(text: str, at: int, reach: int, *, is_sure: bool) -> Span | None:
    """The first such string in the brackets that open here. If the call `is_sure` to log in, an id counts too."""
    for before, value in _words(text, at, at + len(text[at : at + reach].partition("\n\n")[0])):
        if MASK in value.text:
            return None
        is_introduced = is_sure and before.endswith(('",', "',"))
        if value.is_string and (span := _as_password(value, is_introduced=is_introduced)):
            return span
        if value.rest.startswith(")") or (not value.is_quoted and value.rest.startswith(";")):
            return None
    return None


def _words(text: str, start: int, end: int) -> Iterator[tuple[str, Value]]:
    """Each word or string, with the word before it."""
    before = ""
    for word in text[start:end].replace("\n", " ").replace("\t", " ").split(" "):
        quote = min((word.find(mark) for mark in "\"'`" if mark in word), default=-1)
        opens = quote == 0 or (quote > 0 and word[quote - 1] in "([{=,:")
        is_aside = word[:1] == "(" and word.rstrip(".,").endswith(")")
        if word:
            yield before, Value(text, start + (quote if opens else is_aside or word[0] == ","))
            before = word
        start += len(word) + 1


def _as_password(value: Value, *, is_introduced: bool) -> Span | None:
    word = value.text
    if not 8 <= len(word) <= 64 or not word.isascii():
        return None
    is_id = len(word.replace("-", "")) == 32 and not word.strip(HEX + "-")
    is_suspect = _is_dressed_up(word) or _is_jumble(word) or (is_introduced and (is_id or word.isdigit()))
    return value.span(PASSWORD, WORDS) if is_suspect else None


def _is_dressed_up(word: str) -> bool:
    """A word with a number and perhaps a sign, as people make to get past a policy: `Winter2024!`."""
    tail = word[1:].lstrip(LOWER)
    number = tail.strip(_ORNAMENTS)
    if word[0] not in UPPER + LOWER or len(word) - len(tail) < 4 or not number.isdigit() or len(number) > 4:
        return False
    if word[0] in LOWER:  # Else it is a name in code, or `issue#12`.
        return tail[0] in DIGITS + "@!" and (len(number) > 2 or tail != number)
    return len(number) > 2 or tail.strip("()_#") != number


def _is_jumble(word: str) -> bool:
    """Small letters, capitals and other signs, mixed as no name and no line of code mixes them."""
    word = word.strip("*").removesuffix("'s")
    shape = shape_of(word)
    if shape.count(b"a") < 2 or b"A" not in shape or " " in word or word.startswith(("--", "http", "0x")):
        return False
    is_call = word.endswith(")") and word[:-1].replace("(", "", 1).isalpha()
    if is_call or (shape.endswith(b"0 0") and word[-2] == "." and word.rstrip(DIGITS + ".").isalpha()):
        return False  # Or a name with its version.
    changes = sum(shape[index] != shape[index - 1] for index in range(1, len(shape)))
    syllables = [run for run in shape.replace(b"A", b" A").replace(b"0", b" ").split() if run.endswith(b"aa")]
    return changes >= 0.42 * len(word) and sum(map(len, syllables)) < 0.6 * len(word)
