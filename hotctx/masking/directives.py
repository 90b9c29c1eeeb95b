"""A value with only a space before it: after a flag, in a Dockerfile, in `.netrc`, in SQL, in a server's settings."""

from __future__ import annotations

from hotctx.masking import Span
from hotctx.masking.names import KEY, PASSWORD, Name, word_set
from hotctx.masking.randomness import skip
from hotctx.masking.sentences import is_grammar, is_talk
from hotctx.masking.values import BLANK, CODE, DATA, WORDS, Value, cookies

# These set the name that follows them, with no sign before the value.
_SETTERS = word_set("ENV ARG set setx setenv SetEnv #define add_header proxy_set_header fastcgi_param -x -gx -Ux")
_ENGLISH = ("password", "secret", "pass", "pwd")


def after(text: str, name: Name, at: int) -> Span | None:
    at = skip(text, at + 1, BLANK) if text.startswith(("\\\n", "\\\r"), at) else at
    if name.text.startswith("-"):
        return cookies(text, at) if name.words[-1] == "cookie" else _after_flag(name, Value(text, at))
    if name.text == "AUTH":  # Redis.
        return Value(text, at).span(PASSWORD, WORDS)
    if name.rank < KEY or (is_grammar((value := Value(text, at)).text) and not value.is_quoted):
        return None
    if _is_set(name, value):
        return value.span(name.rank, DATA)
    is_string = value.is_string and name.rest[0].isspace() and (name.rank == PASSWORD or name.is_identifier)
    return value.span(name.rank, CODE) if is_string or _is_whole_line(name, value) else None


def _after_flag(name: Name, value: Value) -> Span | None:
    is_attached = name.text.startswith(("-psecret", "-ppass"))  # MySQL's -p, and the password itself.
    is_mentioned = name.rest[0] == "`" or name.lead.lower().split()[-1:] in (["the"], ["a"])
    if is_attached or is_mentioned or value.text.startswith(("-", "pass:")):
        return None
    return value.span(name.rank, WORDS if is_grammar(value.text) and not value.is_quoted else DATA)


def _is_set(name: Name, value: Value) -> bool:
    earlier = name.lead.split()
    if name.text == "password":  # As in `.netrc`.
        return earlier[-2:-1] == ["login"] and ("machine" in earlier or len(earlier) < 4)
    if not (name.is_identifier and earlier and earlier[-1] in _SETTERS):
        return False
    return earlier[-1] != "set" or not is_talk(value.text)  # As in "set API_KEY first".


def _is_whole_line(name: Name, value: Value) -> bool:
    if name.lead.strip() or value.rest.strip(";") or (is_talk(value.text) and not name.text.islower()):
        return False
    return bool(name.lead) or name.rest[0] == "\t" or name.text.lower() not in _ENGLISH
