"""A string that code passes along with a name, or compares with it."""

from __future__ import annotations

from hotctx.masking import Span
from hotctx.masking.names import KEY, PASSWORD, Name, rank_of
from hotctx.masking.randomness import skip
from hotctx.masking.values import BLANK, DATA, QUOTES, WORDS, Value

_GETTERS = ("get", "read", "fetch", "load", "getpass")  # Their string says which secret to get.


def compared(text: str, name: Name) -> Span | None:
    """The string in `"..." == password`."""
    lead = name.lead.rstrip(" ")
    if not lead.endswith(("==", "!=")):
        return None
    lead = lead.rstrip("=! ")
    opening = lead.rfind(lead[-1:], 0, -1) if lead[-1:] in QUOTES else -1
    return Value(text, name.first - len(name.lead) + opening).span(name.rank, DATA) if opening >= 0 else None


def fallback(text: str, name: Name) -> Span | None:
    """What stands in where the secret is not set: `getenv("PASSWORD") ?: "..."`, or a `default="..."`."""
    line = name.rest.partition("\n")[0]
    closed = line.lstrip("\"')")
    if line[1:2] == ")" and (sign := next(filter(closed.startswith, (" ?: ", " { ", ".unwrap_or(", " ?? ")), "")):
        return string(text, name, name.last + len(line) - len(closed) + len(sign))
    keyword = next((each for each in ("default=", "fallback=", "default: ", "with: ") if each in line[:60]), "")
    between = line.partition(keyword)[0] if keyword else ")"
    return None if ")" in between or "}" in between else string(text, name, name.last + len(between) + len(keyword))


def login_pair(text: str, at: int) -> Span | None:
    """The second string of `auth=("user", "...")`."""
    user = Value(text, at)
    if not (user.is_quoted and user.rest.startswith(",")):
        return None
    password = Value(text, skip(text, user.end + 2, " "))
    return password.span(PASSWORD, DATA) if password.is_quoted and password.rest.startswith(")") else None


def string(text: str, name: Name, at: int) -> Span | None:
    """The string here, as in `setPassword("...")` or `password == "..."`."""
    value = Value(text, skip(text, at, " "))
    if not value.is_string or (text[at - 1] == "(" and name.words[0] in _GETTERS):
        return None
    is_certain = name.rank == PASSWORD or (name.is_identifier and at != name.last + 1)
    return value.span(name.rank, DATA if is_certain else WORDS)


def argument(text: str, name: Name, at: int) -> Span | None:
    """`define("DB_PASSWORD", "...")` or `["--password", "..."]`, but not a list of names."""
    value = Value(text, skip(text, at, BLANK))
    if not value.is_string:
        return None
    if name.words[-1] == "authorization":
        scheme, space, _ = value.text.partition(" ")
        return Value(text, value.start + len(scheme) + 1).span(KEY, DATA) if space and scheme.istitle() else None
    is_call = name.lead.rstrip("\"'\\ ").endswith("(") and value.rest.lstrip('" ').startswith(")")
    is_flag = name.text.startswith("-") and not value.text.startswith("-")
    return value.span(name.rank, DATA if is_flag or (is_call and rank_of(value.text) != name.rank) else WORDS)
