"""Masks secrets, with string methods alone: every hook runs this, and none can afford to import `re`.

This module only scans for a reason to load the rules, which a usual path, branch or prompt doesn't give. A rule looks
at a bounded window around its cue and reads on only through what it masks, so time is linear.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from hotctx.text.strings import without_colours

Span = tuple[int, int]

MASK = "[redacted]"
DIGITS = "0123456789"
LOWER = "abcdefghijklmnopqrstuvwxyz"
UPPER = LOWER.upper()
ALNUM = LOWER + UPPER + DIGITS
WORD = ALNUM + "_-"
JOINERS = "_-+/.~:"
FOREIGN_NAMES = (
    *("密码", "密碼", "密钥", "秘钥", "令牌", "口令", "パスワード", "비밀번호", "пароль"),
    *("contraseña", "contrasena", "senha", "kennwort", "wachtwoord", "hasło", "mot de passe", "lösenord", "şifre"),
)
# Every name that can mark a secret holds one of these.
NAME_CUES = (
    *("pass", "pw", "secret", "token", "key", "cred", "auth", "cookie", "sig", "salt", "sessionid", "sessid"),
    *("_pat", "psk", "psw", "pasw", "mnemonic", *FOREIGN_NAMES),
)
_EVERYDAY = ("passed", "passes", "passing", "design", "assign", "signal", "_path")  # These hold a cue by chance.
LOGGING_IN = (
    *("log in as ", "login as ", "logged in as ", "sign in as ", "sign in with ", "authenticate with "),
    *("protected with ", "protected by ", "encrypted with ", "unlock "),
    *("recovery code", "recovery_code", "backup code", "access code", "access_code"),
)
KEYWORDS = (
    *("bearer ", "basic ", "identified ", "pin is ", "pin: ", "login: ", "login with ", "log in with "),
    *("_session=", "_pin=", *LOGGING_IN),
)
# Every command that `commands` knows holds one of these.
COMMAND_CUES = (
    *(" -p", " -u", " -b", " -a ", " -w", " -k ", " -n ", " --user", " --proxy-user", "curl -", "sudo -s", "-stdin"),
    *("--with-token", "--passphrase-fd", "htpasswd", "chpasswd", "sqlplus ", "rabbitmqctl ", "convertto-securestring "),
    *(
        " /p ",
        " /p:",
        "net use",
        "wpa_passphrase ",
        "vault ",
        "cargo login ",
        "alias set ",
        "snmp",
        "setuser ",
        "| base64",
    ),
)
_SHORTEST_TOKEN = 20


def byte_table(classes: dict[str, str]) -> bytes:
    """For `bytes.translate`: each character becomes the symbol of its class, or a space."""
    table = bytearray(b" " * 256)
    for symbol, chars in classes.items():
        for code in chars.encode():
            table[code] = ord(symbol)
    return bytes(table)


_IN_RUN = byte_table({"x": ALNUM + JOINERS})
_CLASSES = byte_table({"a": LOWER, "A": UPPER, "0": DIGITS})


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


def at_each(
    rule: Callable[[str, int, str], Span | None], text: str, searched: str, cues: Iterable[str]
) -> Iterator[Span]:
    """What a rule finds in `text`, tried wherever `searched`, which is that text in some case, has a cue."""
    for cue in cues:
        at = 0
        while (at := searched.find(cue, at)) >= 0:
            if span := rule(text, at, cue):
                yield span
            at = max(at + len(cue), span[1] if span else 0)


def shape_of(value: str) -> bytes:
    """`a`, `A` or `0` for each letter and digit, and a space for all else."""
    return value.encode("ascii", "replace").translate(_CLASSES)


def _secrets(text: str) -> Iterator[Span]:
    lowered = text.replace("İ", "i").lower()  # The one letter that grows when lowered.
    runs = _suspect_runs(text)
    if runs or "BEGIN " in text or "Private-Lines" in text:
        from hotctx.masking import tokens

        yield from tokens.in_runs(text, runs)
        yield from tokens.private_keys(text, lowered)
    if not text.strip(ALNUM + "_-./"):
        return  # A path or a branch: nothing in it could tie a value to a name.
    plain = lowered
    for word in _EVERYDAY:
        plain = plain.replace(word, " ")
    if cues := [cue for cue in NAME_CUES if cue in plain]:
        from hotctx.masking import named

        yield from named.find(text, lowered, cues)
    for keyword in KEYWORDS:
        if keyword in lowered:
            from hotctx.masking import keywords

            yield from at_each(keywords.RULES[keyword], text, lowered, [keyword])
    if "(" in text and ('",' in text or "'," in text or ', "' in text or ", '" in text):
        from hotctx.masking import logins

        yield from logins.find(text, lowered)
    if ":" in text and ("@" in text or any(word.count(":") >= 4 for word in text.split())):
        from hotctx.masking import addresses

        yield from addresses.find(text)
    if any(cue in lowered for cue in COMMAND_CUES):
        from hotctx.masking import commands

        yield from commands.find(text, lowered)


def _suspect_runs(text: str) -> list[Span]:
    """The long stretches without a space that have an unbroken part, or capitals inside words, as a token does."""
    marks = text.encode("ascii", "replace").translate(_IN_RUN) + b" "
    runs, end, least = [], 0, b"x" * _SHORTEST_TOKEN
    while (start := marks.find(least, end)) >= 0:
        end = marks.find(b" ", start)
        shape = shape_of(text[start:end])
        if shape.count(b"A") - (b" " + shape).count(b" A") > 1 or max(map(len, shape.split()), default=0) >= 16:
            runs.append((start, end))
    return runs
