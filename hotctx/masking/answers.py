"""Secrets that only the conversation marks: the answer to a question for one, and one that is said again."""

import zlib
from collections.abc import Iterable, Iterator

from hotctx.masking import names, values
from hotctx.masking.names import KEY, PASSWORD
from hotctx.masking.patterns import MASK, Span, compiled, fits, has
from hotctx.masking.words import ABOUT, GRAMMAR, word_set

NOT, PERHAPS, SURELY = range(3)  # Whether a secret was asked for.
_NEAR = 160
_REACH = 1000  # A question stands near the end of a message, and its answer near the start of the next.
_SHORT_ANSWER, _TERSE_ANSWER = 30, 8  # In words. The longer an answer, the odder a secret in it must look.
_SHORTEST_MARKED, _LONGEST_MARKED, _SHORTEST_PHRASE = 6, 200, 16
_OTHER_NAMES = (
    r"(?i)\b(?:pin|otp|login|(?:2fa|mfa|verification|security|access|recovery|digit|time) code"
    r"|(?:seed|recovery) (?:phrase|words)|card number)\b"
)
_LOCKED = ("sudo", "encrypted", "locked", "denied", "log in", "sign in")
_ASKING = ("?", "send ", "paste ", "provide ", "tell me", "give me")
_OTHER_CUES = ("pin", "otp", "login", " code", " phrase", " words", "card number")
# What stands before the name in a sentence that asks for its value.
_REQUEST = (
    r"(?i)(?:\b(?:what|which)(?:['’]s| is| are| was)?|\b(?:you|i) (?:have|know|get|remember|got)"
    r"|\b(?:give|send|provide|paste|share|enter|tell|type|supply|confirm|drop|needs?|requires?|wants|missing|reply with"
    r"|let me know|(?:ask|prompt|wait)\w*(?: me)? for)(?: me| us| in)?)"
    r" (?:(?!(?:to|if|that|about|for|on|in|of|with|it) )[\w`*'’./-]+ ){0,5}[`*\"']*\Z"
)
_AFTER_NAME = GRAMMAR | word_set("value string once next first please")
# An answer that begins with one of these gives an order or declines.
_NO_SECRET = word_set(
    "yes yeah yep yup sure nope none nah skip stop wait cancel continue proceed resume retry again go run check look "
    "see read ask find generate create make leave ignore forget try fix add remove commit push undo revert help exit "
    "quit dunno idk unsure never nevermind lgtm hmm ok okay done thanks sorry don't dont no"
)
_OFFERING = r"(?i)(?:\bit['’]?s|\b(?:is|use|try|be|sure,|yes,|ok,)|[:/]) \Z"
_ADDRESS = r"[\w.+-]+@[\w-]+\.[a-z.]+|[a-z\d.-]+\.[a-z]{2,}(?:[:/].*)?|\w+://.*|localhost\b.*"


def asks_for_secret(text: str) -> int:
    text = text[-_REACH:].rstrip()
    lowered = text.replace("İ", "i").lower()
    found = list(names.find(text, lowered))
    named = [(name.start, name.end) for name in found]
    if any(cue in lowered for cue in _OTHER_CUES):
        named += [other.span() for other in compiled(_OTHER_NAMES).finditer(text)]
    if any(_is_asked_for(text, start, end) for start, end in named):
        return SURELY
    end = lowered[-_NEAR:]
    following = (_next_word(text[name.end :]) for name in found if name.end > len(text) - _NEAR)
    is_named = any(word not in ABOUT and not word.endswith("ing") for word in following)
    return PERHAPS if (is_named or any(cue in end for cue in _LOCKED)) and any(cue in end for cue in _ASKING) else NOT


def _is_asked_for(text: str, start: int, end: int) -> bool:
    before = compiled(r"[.!?] |\n").split(text[:start])[-1]
    after = compiled(r"(?<=[.!?]) |\n").split(text[end:])[0]
    if text[start:end].lower() in names.FOREIGN or text[start:end].lower() == "passwort":
        return has(r"[?？]|请|ください|주세요", before + after)
    following = _next_word(after)
    if (following and following not in _AFTER_NAME) or text[start:end].lower() in ("auth", "keys", "tokens"):
        return False  # The name only describes the next word, as in "the password reset".
    is_label = len(before.split()) < 4 and fits(r"[`*]*(?:,? please| (?:for|of|to) [^.\n]{1,40})?[?:]?\**", text[end:])
    return is_label or has(_REQUEST, before)


def _next_word(text: str) -> str:
    word = compiled(r"[`*]*[ -]([A-Za-z]+)").match(text)
    return word[1].lower() if word else ""


def in_answer(text: str, asked: int) -> Iterator[Span]:
    """Unless it was asked for, a secret is taken to be one only if it is the whole message and looks it."""
    if not asked and len(text.split(maxsplit=1)) > 1:
        return
    words = list(compiled(r"""["'`“].+?["'`”](?!\w)|[^\s`]+""").finditer(text, 0, _REACH))
    for word in words:
        value = values.read(text, word.start())
        if fits(_ADDRESS, value.text) or fits(r"/[a-z:-]+", value.text) or value.text.lower() in _NO_SECRET:
            continue
        is_offered = value.quote or has(_OFFERING, value.lead) or (word is words[0] and value.rest[:1] in ",.")
        if not asked or len(words) > (_SHORT_ANSWER if asked == SURELY else _TERSE_ANSWER):
            test, rank = values.password_like, KEY
        elif asked == SURELY and is_offered and len(words) <= _TERSE_ANSWER:
            test, rank = values.unusual if value.quote else values.stated, PASSWORD
        else:
            test, rank = values.odd, PASSWORD
        if test(value, rank):
            yield word.span() if len(words) == 1 and not value.quote else (value.start, values.whole_end(text, value))
    phrase = compiled(r"\s*(?:(?i:it['’]?s|it is|use|try) )?([^\W_]+(?:[ \n][^\W_]+){1,23})\.?\s*").fullmatch(text)
    is_order = not phrase or phrase[1].split()[0].lower() in _NO_SECRET
    if phrase and asked == SURELY and not is_order and values.phrase(values.read(text, *phrase.span(1)), PASSWORD):
        yield phrase.span(1)


def marks_of(text: str, answered: Iterable[Span], others: Iterable[Span]) -> list[str]:
    """To know each secret again by: its length, and a checksum so short that very many other texts have the same.

    A plain word gets one only if it was asked for, or a pasted `PASSWORD=postgres` would mask that word ever after.
    """
    secrets = [text[start:end] for start, end in answered]
    secrets += [text[start:end] for start, end in others if not text[start:end].replace("_", "").isalpha()]
    secrets += [each.partition(":")[2] for each in secrets]  # A user's name may have gone with it.
    kept = (each for each in secrets if _SHORTEST_MARKED <= len(each) <= _LONGEST_MARKED and MASK not in each)
    return list(dict.fromkeys(map(_mark, kept)))


def repeats(text: str, marks: Iterable[str]) -> Iterator[Span]:
    for mark in marks:
        length = int(mark.partition(":")[0])
        character = "." if length >= _SHORTEST_PHRASE else r"\S"
        for match in compiled(rf"(?<![A-Za-z0-9])(?=({character}{{{length}}})(?![A-Za-z0-9]))").finditer(text):
            if _mark(match[1]) == mark and MASK not in match[1]:
                yield match.span(1)


def _mark(secret: str) -> str:
    bits = min(max(len(secret) * 3 // 2, 12), 32)
    return f"{len(secret)}:{zlib.crc32(secret.encode(errors='replace')) % (1 << bits):x}"
