"""Passwords that their place in an address marks: URLs, data source names, and lines of `.pgpass`."""

from __future__ import annotations

from collections.abc import Iterator

from hotctx.masking import DIGITS, WORD, Span, at_each
from hotctx.masking.names import PASSWORD
from hotctx.masking.randomness import is_generated, skip
from hotctx.masking.values import WORDS, Value, is_odd, is_placeholder

_NO_USERS = ("mailto", "npm", "sip", "xmpp", "acct", "jsr", "workspace", "patch", "github", "docker", "email", "to")


def find(text: str) -> Iterator[Span]:
    yield from at_each(_url_password, text, text, [":/"])
    yield from at_each(_login_password, text, text, ["@"])
    yield from at_each(_after_email, text, text, [" / "])
    start = 0
    for line in text.split("\n"):
        if line.count(":") >= 4:
            yield from _pgpass_passwords(line, start)
        start += len(line) + 1


def _url_password(text: str, at: int, trigger: str) -> Span | None:
    opener = "://" if text.startswith("://", at) else trigger  # Inside a path, a URL loses one of its slashes.
    start = at + len(opener)
    following = text.find(opener, start, start + 4096)
    url = text[start : following if following >= 0 else start + 4096].partition(" ")[0].partition("\n")[0]
    url = url.partition('",')[0].partition("`,")[0].partition("@sha256:")[0]
    if "@" not in url:
        return None
    user, _, rest = url.partition(":")
    name = url.partition("@")[0]
    if len(name) >= 20 and name.replace("-", "").isalnum() and is_generated(name):  # A token in place of the user.
        return start, start + len(name)
    port = skip(rest, 0, DIGITS)
    if user.startswith("[") or any(char in user for char in '/?#"`'):
        return None
    if 0 < port < 6 and rest[port : port + 1] in '/?,"`;':
        return None
    # The password may hold an @ and so may the path: it ends before the first thing that is clearly a host.
    *pieces, _ = rest.split("@")
    for count, piece in enumerate(pieces[1:], 1):
        host, slash, _ = piece.partition("/")
        if slash and ("." in host or ":" in host or host == "localhost") and not host.strip(WORD + ".:"):
            del pieces[count:]
            break
    password = "@".join(pieces)
    start += len(user) + 1
    return None if is_placeholder(password) else (start, start + len(password))


def _login_password(text: str, at: int, _trigger: str) -> Span | None:
    """`user:password@host` without a scheme, as Go's drivers take it, or Oracle's `user/password@host`."""
    host = text[at + 1 : at + 100]
    name = host[: skip(host, 0, WORD + ".")]
    is_driver = host.startswith(("tcp(", "tcp6(", "unix(", "cloudsql(", "(", "//"))
    has_port = host[len(name) :].startswith(":") and host[len(name) + 1 : len(name) + 3].isdigit()
    if not (is_driver or host[:1] == "/" or name[:1].isalpha() or name.count(".") == 3) or name == "sha256":
        return None
    before = text[max(at - 160, 0) : at].rpartition(" ")[2].rpartition("\n")[2]
    start = before.find("jdbc:oracle:")
    if start >= 0:
        user, mark, password = before[start:].partition("/")
    else:
        head, mark, password = before.partition(":")
        if head.endswith(('"', "'")) and password.startswith(('"', "'")):  # The key of compact JSON.
            head, mark, password = password.partition(":")
        user = head[len(head.rstrip(WORD + ".")) :]
    if not (user and mark) or user.lower() in _NO_USERS or password.startswith("//") or is_placeholder(password):
        return None
    is_certain = is_driver or has_port or start >= 0
    is_address = "." in name and not password.strip(WORD + ".+") and password.islower()  # As in `From:a1@b.org`.
    if is_certain or ("/" not in password and is_odd(password, 6) and not (is_address and "/" not in host[:60])):
        return at - len(password), at
    return None


def _after_email(text: str, at: int, slash: str) -> Span | None:
    """A test account, as people write it: `qa@example.com / password`."""
    is_email = "." in text[max(at - 80, 0) : at].rpartition(" ")[2].partition("@")[2].strip(DIGITS + ".")
    value = Value(text, at + len(slash))
    is_address = "." in value.text.partition("@")[2].strip(DIGITS + ".")
    return value.span(PASSWORD, WORDS) if is_email and not is_address else None


def _pgpass_passwords(line: str, start: int) -> Iterator[Span]:
    """`host:port:database:user:password`."""
    for word in line.split(" "):
        *place, password = word.rstrip("\r`'\".,").split(":", 4)
        if len(place) == 4 and (place[1] == "*" or (place[1].isdigit() and 3 < len(place[1]) < 6)):
            are_names = all(name == "*" or name.replace("-", "_").isidentifier() for name in place[2:])
            is_ipv6 = not "".join(place[2:]).strip(DIGITS + "abcdef")
            if are_names and not is_ipv6 and not is_placeholder(password):
                first = start + len(":".join(place)) + 1
                yield first, first + len(password)
        start += len(word) + 1
