"""Secrets after fixed words that are no name: `Bearer`, `IDENTIFIED BY`, a PIN, a login."""

from __future__ import annotations

from hotctx.masking import LOGGING_IN, Span, nearby, sentences
from hotctx.masking.names import HINT, KEY, PASSWORD
from hotctx.masking.randomness import is_generated
from hotctx.masking.values import DATA, WORDS, Value


def _after_scheme(text: str, at: int, scheme: str) -> Span | None:
    """What follows `Bearer` or `Basic`, outside a header too."""
    value = Value(text, at + len(scheme))
    return value.span(KEY, WORDS) if scheme == "bearer " or is_generated(value.text) else None


def _identified_by(text: str, at: int, keyword: str) -> Span | None:
    """SQL's `IDENTIFIED BY` and `IDENTIFIED WITH plugin BY`. In English, what follows is no secret."""
    at += len(keyword)
    words = text[at : at + 64].lower().split(" ")
    skipped = words[:3] if words[0] == "with" else words[:1]
    if skipped[-1] not in ("by", "as") or words[0] == "as":
        return None
    value = Value(text, at + len(" ".join(skipped)) + 1)
    statement = text[max(at - 160, 0) : at].lower()
    is_sql = text[at - 2].isupper() or any(verb in statement for verb in ("create user ", "alter user ", "grant "))
    if value.text.lower() == "password" and not value.is_quoted:
        return None
    return value.span(PASSWORD, DATA if is_sql else WORDS) if is_sql or value.is_string else None


def _pin(text: str, at: int, keyword: str) -> Span | None:
    """In small letters, or as part of a name, a pin is something else."""
    value = Value(text, at + len(keyword))
    is_pin = text.startswith("PIN", at) and not text[at - 1 : at].strip() and value.text.isdigit()
    return value.span(PASSWORD, WORDS) if is_pin else None


def _session_cookie(text: str, at: int, keyword: str) -> Span | None:
    return Value(text, at + len(keyword), (";",)).span(HINT, DATA)


def _login(text: str, at: int, keyword: str) -> Span | None:
    return sentences.second_of_two(text, Value(text, at + len(keyword))) or _soon_after(text, at, keyword)


def _soon_after(text: str, at: int, keyword: str) -> Span | None:
    return nearby.after(text, at + len(keyword))


def _pin_setting(text: str, at: int, keyword: str) -> Span | None:
    """No chip has that many pins."""
    value = Value(text, at + len(keyword))
    return value.span(PASSWORD, DATA) if value.text.isdigit() and len(value.text) >= 4 else None


RULES = {
    "bearer ": _after_scheme,
    "basic ": _after_scheme,
    "identified ": _identified_by,
    "_session=": _session_cookie,
    "pin is ": _pin,
    "pin: ": _pin,
    **dict.fromkeys(("login: ", "login with ", "log in with "), _login),
    "_pin=": _pin_setting,
    **dict.fromkeys(LOGGING_IN, _soon_after),
}
