"""A password or a key that a call takes by its place alone, as in `connect("db", "app", "...")`."""

from __future__ import annotations

from collections.abc import Iterator

from hotctx.masking import WORD, Span, at_each

# Calls that take a user and a password, and how many arguments come before the password.
_KNOWN = {
    **dict.fromkeys((".login(", "wifi.begin(", "jwt.sign(", "jwt.encode(", "jwt.verify(", "createhmac("), 1),
    **dict.fromkeys(("getconnection(", "mysqli_connect(", "mysql_connect(", "new mysqli(", "new pdo("), 2),
}
# In any other call whose name has one of these, the password is a string that looks like one.
_LOGGING_IN = ("login", "logon", "signin", "sign_in", "auth", "connect", "bind", "credential", "superuser")
_LIKELY = (*_LOGGING_IN, "user", "account", "crypt", "cipher", "hmac", "unlock", "client", "session")
_REACH = 200


def find(text: str, lowered: str) -> Iterator[Span]:
    yield from at_each(_in_known_place, text, lowered, _KNOWN)
    yield from at_each(_among_arguments, text, lowered, _LIKELY)


def _in_known_place(text: str, at: int, call: str) -> Span | None:
    from hotctx.masking import records
    from hotctx.masking.names import PASSWORD
    from hotctx.masking.values import DATA

    value = records.cell(text, at + len(call), _KNOWN[call], ",")
    return value.span(PASSWORD, DATA) if value and value.is_quoted and ")" not in text[at : value.start] else None


def _among_arguments(text: str, at: int, cue: str) -> Span | None:
    name, bracket, _ = text[at : at + 48].partition("(")
    if not bracket or name.strip(WORD + "."):
        return None
    from hotctx.masking import nearby

    return nearby.among_strings(text, at + len(name), _REACH, is_sure=cue in _LOGGING_IN)
