"""Masks secrets. Every hook runs this, so it uses string methods alone: no hook can afford to import `re`.

A rule looks at a bounded window around its trigger and reads on only through what it masks, so time is linear.
"""

from __future__ import annotations

from hotctx.core.util.redact_patterns import (
    ALNUM,
    DIGITS,
    VENDORS,
    WORD,
    is_generated,
    long_runs,
    random_strings,
    skip,
    vendor_token,
)
from hotctx.core.util.text import is_unspaced, without_colours

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    Span = tuple[int, int]
    Rule = Callable[[str, int, str], Span | None]

MASK = "[redacted]"
_WINDOW = 200
_QUOTES = {"'": "'", '"': '"', "`": "`", "“": "”", "‘": "’", "「": "」"}
_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "pwd", "secret")
_ENDINGS = (*_PASSWORDS, "pass", "key", "token", "credentials", "authorization", "signature")
_CJK_NAMES = ("密码", "密碼", "密钥", "口令", "パスワード", "비밀번호")
_KEY_KINDS = ("api", "access", "secret", "private", "account", "auth", "signing", "encryption", "master", "license")
_NAME_TAILS = ("prod", "production", "staging", "dev", "test", "old", "new", "base", "value", "data")
_LITERALS = ("true", "false", "null", "none", "nil", "undefined", "str", "string", "bytes", "int", "any", "required")
_AFTER_FLAG = ("flag", "option", "argument", "and", "was", "for", "with", "when", "instead")
_SOURCE_FILES = (".py", ".js", ".ts", ".go", ".rs", ".md", ".json", ".yaml", ".txt")
_ALGORITHMS = ("base64", "sha1", "sha2", "sha5", "sha-", "argon2", "pbkdf2", "utf", "aes-", "aes2", "oauth", "md5")
# The flag that takes a password, for programs that have a short one.
_FLAGS = {
    "curl ": (" -u", " --user ", " --user=", " --proxy-user "),
    "mysql": (" -p",),
    "mariadb": (" -p",),
    "sshpass ": (" -p",),
    "docker login ": (" -p",),
    "redis-cli ": (" -a ",),
}


def mask(text: str) -> str:
    """The text with each secret replaced, and all else as it was, but for colour codes, which can split one."""
    text = without_colours(text)
    # Masking one secret can lay bare the next. Only contrived text needs many rounds.
    for _ in range(6):
        parts: list[str] = []
        done = 0
        for start, end in sorted(_secrets(text)):
            if start > done or not parts:
                parts += [text[done:start], MASK]
            done = max(done, end)
        masked = "".join(parts) + text[done:]
        if masked == text:
            return text
        text = masked
    return MASK


def _secrets(text: str) -> Iterator[Span]:
    runs = long_runs(text)
    for start, end in runs:
        yield from random_strings(text, start, end)
    for prefix in _prefixes_in(" ".join(text[start:end] for start, end in runs)):
        yield from _apply(vendor_token, text, text, prefix)
    lowered = text.replace("İ", "i").lower()  # The one letter that grows when lowered.
    for rule, triggers in _RULES:
        for trigger in triggers:
            if trigger in lowered:
                yield from _apply(rule, text, lowered, trigger)


def _prefixes_in(runs: str) -> Iterable[str]:
    """Spares a search of the whole text for every vendor."""
    return [prefix for prefix in VENDORS if prefix in runs]


def _apply(rule: Rule, text: str, searched: str, trigger: str) -> Iterator[Span]:
    at = 0
    while (at := searched.find(trigger, at)) >= 0:
        if span := rule(text, at, trigger):
            yield span
        at = max(at + len(trigger), span[1] if span else 0)


def _key_block(text: str, at: int, trigger: str) -> Span | None:
    """A private key, to its last line or, without one, as far as its lines look like a key's."""
    label, dashes, _ = text[at + len(trigger) : at + 80].partition("----")
    if "PRIVATE KEY" not in label or not dashes or not text.startswith("----BEGIN ", at):
        return None
    end = position = skip(text, at + len(trigger) + len(label), "-")
    following = text.find("----BEGIN ", end)
    limit = following if following >= 0 else len(text)
    start = at - (text[at - 1 : at] == "-")
    if (close := text.find("----END ", end, limit)) >= 0:
        last = text.find("----", close + 8, close + 80)
        return start, skip(text, last, "-") if last >= 0 else close + 8
    for line in text[end:limit].replace("\\r", "  ").replace("\\n", " \n").split("\n"):
        in_header = line.lstrip().startswith(("Proc-Type:", "DEK-Info:", "Version:", "Comment:"))
        body = line.strip(" \t\r>\"'+,")
        stop = len(line) if in_header else skip(line, skip(line, 0, " \t>\"'"), ALNUM + "+/=")
        while len(line[stop : stop + 17].lstrip(" ")) == 16 and skip(line, stop + 1, ALNUM + "+/=") > stop + 16:
            stop = skip(line, stop + 1, ALNUM + "+/=")  # Lines that were joined with spaces.
        whole = not line[stop:].strip(" \t\r\"'+,")
        if body and (whole or stop >= 16):
            end = position + stop
        if not whole:
            break
        position += len(line) + 1
    return (start, end) if end > at + len(trigger) + len(label) + 5 else None


def _url_password(text: str, at: int, trigger: str) -> Span | None:
    opener = "://" if text.startswith("://", at) else trigger  # Inside a path, a URL loses one of its slashes.
    start = at + len(opener)
    following = text.find(opener, start, start + 4096)
    url = text[start : following if following >= 0 else start + 4096].partition(" ")[0].partition("\n")[0]
    url = url.partition('"')[0].partition("`")[0].partition("@sha256:")[0]
    if "@" not in url:
        return None
    user, _, rest = url.partition(":")
    name = url.partition("@")[0]
    if len(name) >= 20 and name.isalnum() and is_generated(name):  # A token in place of the user.
        return start, start + len(name)
    port = skip(rest, 0, DIGITS)
    if user.startswith("[") or any(char in user for char in "/?#") or (0 < port < 6 and rest[port : port + 1] in "/?,"):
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
    return None if _is_placeholder(password) else (start, start + len(password))


def _command_password(text: str, at: int, program: str) -> Span | None:
    command = text[at : at + 2 * _WINDOW].replace("\\\n", "  ")
    for separator in ("\n", " | ", " && ", "; "):
        command = command.partition(separator)[0]
    for flag in _FLAGS[program]:
        if (found := command.find(flag)) < 0:
            continue
        start = at + found + len(flag)
        if text.startswith(" ", start):
            if program in ("mysql", "mariadb"):  # They then ask for the password; what follows is a database.
                continue
            start += 1
        start, end, _ = _value(text, start)
        if program == "curl ":
            user, _, password = text[start:end].partition(":")
            start, end = (
                (start, start + len(user)) if not password and is_generated(user) else (start + len(user) + 1, end)
            )
        is_ports = ":" in text[start:end] and not text[start:end].strip(DIGITS + ":.")  # Docker's own -p.
        if not is_ports and not _is_placeholder(text[start:end]):
            return start, _read_on(text, start, end)
    return None


def _scheme_token(text: str, at: int, scheme: str) -> Span | None:
    """What follows `Bearer` or `Basic`, outside a header too."""
    start, end, _ = _value(text, at + len(scheme))
    value = text[start:end]
    secret = is_generated(value) or (scheme == "bearer " and len(value) >= 8 and _is_mixed(value))
    return (start, _read_on(text, start, end)) if secret and not _is_code(value) else None


def _named_value(text: str, at: int, trigger: str) -> Span | None:
    """The value after a name that says secret: in an assignment, a header, a flag, a query or a sentence."""
    first, last = at, at + len(trigger)
    if trigger.isascii():
        before, after = text[max(at - 48, 0) : at], text[last : last + 48]
        first -= len(before) - len(before.rstrip(WORD))
        last += len(after) - len(after.lstrip(WORD))
    name = text[first:last]
    if text[at + len(trigger) : last].islower() and name.isalpha() and not name.lower().endswith(_ENDINGS):
        return None  # Only part of a word, as in "design" or "keyboard".
    link, start = _link(text, last, name)
    if not link:
        return None
    lead = text[max(first - 24, 0) : first]
    kind = _kind(name, lead) if trigger.isascii() else "password"
    if not kind:
        return None
    if kind == "header":
        scheme, space, _ = text[start : start + 12].lstrip("\"'").partition(" ")
        if space and scheme.lower() in ("bearer", "basic", "token", "bot", "apikey", "negotiate", "ntlm"):
            start = text.index(" ", start) + 1
            link = "=" if text[start : start + 12].isalpha() else link
        kind = "token"
    start, end, quoted = _value(text, start, "&#" if lead.endswith(("?", "&")) else "")
    value = text[start:end]
    if _is_placeholder(value):
        return None
    if kind == "cookie":
        if link == "is" or not value.partition("=")[2]:
            return None
        while not quoted and text.startswith("; ", end) and "=" in text[end : (more := _value(text, end + 2)[1])]:
            end = more
        return start, _read_on(text, start, end)
    # Alone on its line, as in YAML, rather than at the start of a sentence.
    alone = not lead.rpartition("\n")[2].strip(" \t-") and not text[end : end + 2].partition("\n")[0].strip()
    literal = quoted or link == "=" or (alone and not name.istitle())
    if link == "flag":
        literal = quoted or not (lead.lower().endswith(("the ", "a ")) or value in _AFTER_FLAG)
    elif link == "is":  # A sentence also quotes names, above all in backticks.
        literal = quoted and kind == "password" and text[start - 1] != "`" and start - last > 2
        if value.rstrip(DIGITS + ":").endswith(_SOURCE_FILES) or ("/" in value and value.islower()):
            return None
    return (start, _read_on(text, start, end)) if _is_secret(name, value, kind, literal, quoted) else None


def _link(text: str, at: int, name: str) -> tuple[str, int]:
    """What ties a name to a value, if anything does, and where the value starts."""
    window = text[at : at + 64]
    rest = window.lstrip("\"'`\\]* \t")
    if rest.startswith((": str =", ": string =")):
        rest = rest[rest.index("=") :]
    link, value = "", rest
    if rest.startswith(("==", "::")):
        pass
    elif rest.startswith(("=>", ":=")):
        link, value = ":", rest[2:]
    elif rest.startswith(("=", ":", "：")):
        link, value = ("=" if window[0] == "=" else ":"), rest[1:].removeprefix("** ")
        if link == "=" and value.startswith(" ") and name.isupper():  # An empty variable, then the next word.
            link = ":"
    elif window.startswith(">") and "</" in text[at : at + _WINDOW] and text[at - len(name) - 1] == "<":
        link, value = "=", window[1:]
    elif name.startswith("--") and window.startswith(" ") and not rest.startswith("-"):
        link, value = "flag", window
    elif rest.startswith(("是", "为", "は", "는")):
        link, value = "is", rest[1:].lstrip(":：")
    elif window.startswith(" "):
        if rest.startswith(("for ", "of ", "to ", "on ")) and " is " in rest:
            rest = rest[rest.index(" is ") + 1 :]
        elif rest.startswith(("for ", "of ", "on ")) and " to " in rest and _is_being_set(text, at):
            rest = rest[rest.index(" to ") + 1 :]
        verb = next(
            (verb for verb in ("is now ", "is set to ", "is:", "is ", "was ", "to ") if rest.startswith(verb)), ""
        )
        if verb or name.lower().endswith(("password", "key", "token")):
            link, value = "is", rest[len(verb) :] if verb else window
    return link, at + len(window) - len(value.lstrip(" \t"))


def _is_being_set(text: str, at: int) -> bool:
    lead = text[max(at - 48, 0) : at].lower()
    return any(verb in lead for verb in ("set ", "change", "update"))


def _kind(name: str, lead: str) -> str:
    """How strongly a name says secret: a `password` can be any word, a `token` is longer, and a `hint` is weak."""
    if not (name.islower() or name.isupper()):
        pairs = zip(" " + name, name, strict=False)
        name = "".join("_" + char if char.isupper() and previous.islower() else char for previous, char in pairs)
    words = name.lower().replace("-", " ").replace("_", " ").rstrip(DIGITS + " ").split()
    if len(words) > 1 and words[-1] in _NAME_TAILS:
        words.pop()
    last = words[-1]
    if last == "pass" and len(words) > 1 and (name.isupper() or words[0] in ("db", "smtp", "user", "admin")):
        return "password"
    if last.endswith(_PASSWORDS) or last in ("requirepass", "pw"):
        return "password"
    if last in ("authorization", "cookie"):
        return "cookie" if last == "cookie" else "header"
    if last.endswith(("token", "credential", "credentials")) or last == "auth":
        return "token"
    if last.endswith("key") and (lead.lower().rstrip() + "".join(words))[:-3].endswith(_KEY_KINDS):
        return "token"
    if last in ("id", "file", "path", "url", "name", "hash", "sha", "commit"):
        return ""
    return "hint" if {"key", "sig", "signature", "pass", "token", "apikey", *_PASSWORDS}.intersection(words) else ""


def _is_secret(name: str, value: str, kind: str, literal: bool, quoted: bool) -> bool:
    """`literal` says that the syntax alone shows this to be a value, so that even a plain word counts."""
    if value.startswith(("/", "./", "../", "~/", "http://", "https://")) and not (kind != "hint" and "+" in value):
        return False
    if value.lower() in _LITERALS or value == name or (not quoted and _is_code(value)):
        return False
    if kind == "hint" or (kind == "token" and " " in value):
        return " " not in value and len(value) >= 16 and is_generated(value)
    if is_generated(value) and (literal or len(value) >= 16):
        return True
    if _is_mixed(value) and len(value) >= (4 if kind == "password" and literal else 6 if kind == "password" else 8):
        return kind == "password" or literal or name.lower() not in ("token", "auth", "credentials")
    if not literal or ("_" in value and value.isupper()):
        return kind == "password" and value.isdigit() and len(value) >= 6
    if not quoted and not name.isupper() and ("_" in value or "." in value or value.lower().endswith(name.lower())):
        return False  # A variable.
    return len(value) >= (3 if kind == "password" else 8 if name.isupper() else 12)


def _value(text: str, at: int, stops: str = "") -> tuple[int, int, bool]:
    """Where the value here starts and ends, within a window, and whether it is in quotes."""
    window = text[at : at + _WINDOW]
    escape = "\\" if window.startswith('\\"') else ""
    if close := _QUOTES.get(window[len(escape) : len(escape) + 1]):
        at += len(escape) + 1
        if text.startswith((" ", ")", ",", "\n"), at):  # This quote closes, as in input("Password: ").
            return at, at, False
        window = text[at : at + _WINDOW].partition("\n")[0]
        end = (window if escape else window.replace("\\\\", "__").replace("\\" + close, "__")).find(escape + close)
        if end >= 0:
            return at, at + end, True
    value = window.partition(" ")[0]
    for stop in ("\n", "\r", "\t", '"', "`", "</", "](", "\\n", *stops):
        value = value.partition(stop)[0]
    if not value.isascii():
        value = value[: next((i for i, char in enumerate(value) if is_unspaced(char) or char in "，；！？）”—"), None)]
    end = len(value if len(value) == _WINDOW else value.rstrip(".,;:')]}"))
    if (value[end : end + 1] == "]" and "[" in value) or (value[end : end + 1] == "}" and "{" in value):
        end += 1  # The value's own bracket, as in an earlier mask.
    return at, at + end, False


def _read_on(text: str, start: int, end: int) -> int:
    """The end of a value that is longer than the window."""
    return skip(text, end, WORD + "+/=.%~") if end - start >= _WINDOW // 2 else end


def _is_placeholder(value: str) -> bool:
    if value.startswith(("${", "$(", "{{", "%(")) or value[:1] + value[-1:] in ("<>", "[]", "{}", "%%"):
        return True
    if value.startswith("$") and value[1:].isidentifier():
        return value.isupper() or not any(map(str.isdigit, value))
    return not value.strip("*xX.…•-|>{[(") or value == "%s"


def _is_code(value: str) -> bool:
    """A call, a subscript or an attribute."""
    value = value.lstrip("&*!")
    end = skip(value, 0, ALNUM + "_.:?")
    head = value[:end]
    if value[end : end + 1] in ("(", "[", "<", "{"):
        return "." in head or not any(map(str.isdigit, head))
    return end == len(value) and "." in head and head.replace(".", "").replace("_", "").isalpha()


def _is_mixed(value: str) -> bool:
    """Letters with digits or symbols, as no word of a sentence has."""
    if value.lower().startswith(_ALGORITHMS) or not any(map(str.isalpha, value)):
        return False
    return any(char in "0123456789!@#$%^&*+" for char in value.strip("*").rstrip("!"))


# Each rule, and the text (in lower case) at which it is tried.
_RULES: tuple[tuple[Rule, Iterable[str]], ...] = (
    (_key_block, ("----begin ",)),
    (_url_password, (":/",)),
    (_command_password, _FLAGS),
    (_scheme_token, ("bearer ", "basic ")),
    (_named_value, ("pass", "pw", "secret", "token", "key", "credential", "auth", "cookie", "sig", *_CJK_NAMES)),
)
