"""Where a value ends, and whether it is a secret or only stands for one."""

from __future__ import annotations

from hotctx.masking import ALNUM, DIGITS, LOWER, MASK, WORD, Span, shape_of
from hotctx.masking.names import HINT, KEY, MAYBE, PASSWORD, rank_of, word_set, words_of
from hotctx.masking.randomness import is_generated, is_word, pieces_of, skip
from hotctx.text.strings import is_unspaced

# How a value is tied to its name: by words, by syntax that also takes a variable, or by syntax that takes only data.
WORDS, CODE, DATA = "words", "code", "data"
BLANK = " \t\r\n"
QUOTES = {"'": "'", '"': '"', "`": "`", "“": "”", "‘": "’", "「": "」"}
_WINDOW = 200
_QUOTED_WINDOW = 1000
_SYMBOLS = "!#$%&()*+-./:<=>?@[]^_{|}~"
_BRACKETS = {")": "(", "]": "[", "}": "{"}
_LITERALS = word_set(
    "true false null none nil undefined yes no off str string bytes int bool boolean number any text varchar required "
    "optional enabled disabled await new lambda function async not inherit include omit same-origin redacted"
)
_ROOTS = word_set(
    "process os env environ import settings config cfg conf self this var local data module secrets args options opts "
    "props params req request form user ctx system vault"
)
_VARIABLE_ENDS = word_set("password passwd passphrase pass pwd pw secret token key credentials value hash")
_MESSAGES = word_set("is must your the a enter not invalid wrong incorrect new confirm forgot reset change required")
_REFERENCES = ("http://", "https://", "op://", "arn:", "vault:", "file:", "env:", "ref+", "ENC[")
_TYPES = ("PrivateKey", "PublicKey", "SecretStr", "SecretBytes", "SecretString", "SecureString")
_FILES = (".py", ".js", ".ts", ".tsx", ".go", ".rs", ".md", ".json", ".yaml", ".yml", ".txt", ".pem", ".env", ".toml")
# Terms of the trade that have a digit in them.
_TERMS = (
    *("base64", "base32", "sha1", "sha2", "sha5", "sha-", "argon2", "pbkdf2", "utf", "aes-", "aes1", "aes2", "oauth"),
    *("md5", "1password", "auth0", "ed25519", "hs256", "rs256", "es256", "x509", "pkcs", "rsa-", "scram-", "k8s"),
)


class Value:
    """The value that starts at a place in a text. `stops` end it, unless it is in quotes."""

    def __init__(self, text: str, at: int, stops: tuple[str, ...] = ()) -> None:
        self._source = text
        quoted = _in_quotes(text, at)
        self.is_quoted = quoted is not None
        self.start, self.end = quoted or (at, _bare_end(text, at, stops))
        self.is_string = self.is_quoted and text[self.start - 1] != "`"  # Backticks mostly quote a name.
        self.text = text[self.start : self.end]
        # What is left of its line.
        self.rest = text[self.end + self.is_quoted : self.end + _WINDOW].partition("\n")[0].rstrip()

    def reach(self, end: int) -> None:
        """End where the syntax around it says."""
        self.end, self.text = end, self._source[self.start : end]

    def span(self, rank: int, tie: str) -> Span | None:
        """Where it is, if a name of this rank, tied to it in this way, makes it a secret."""
        is_secret = self._is_secret(rank, DATA if self.is_quoted and tie == CODE else tie)
        return (self.start, self.whole_end()) if is_secret else None

    def whole_end(self) -> int:
        """Past the window too. Only what is masked is read that far, which keeps time linear."""
        return skip(self._source, self.end, ALNUM + _SYMBOLS) if len(self.text) >= _WINDOW else self.end

    def _is_secret(self, rank: int, tie: str) -> bool:
        value = self.text
        is_cut_short = value.endswith(("-", "_")) and self.rest.startswith("...")  # As in `sk-...`.
        if is_cut_short or is_placeholder(value) or value.lower() in _LITERALS or _is_reference(value):
            return False
        if not self.is_quoted and _is_code(value, self.rest, strictly=tie == DATA):
            return False
        if rank == HINT:
            return " " not in value and len(value) >= 16 and is_generated(value)
        if tie == WORDS:
            if value.isdigit():
                is_count = len(value) < 6 and self.rest[1:2].isalpha()  # As in "the password is 1024 bytes".
                return len(value) >= (4 if rank == PASSWORD else 12) and not is_count
            return is_odd(value, 6 if rank >= KEY else 8) and not ("/" in value and is_path(value))
        if rank == MAYBE:
            is_long_word = tie == DATA and len(value) >= 12 and value.isalnum() and not rank_of(value)
            return is_odd(value, 8) or is_long_word
        if tie == CODE and _is_variable(value):
            return False
        if _is_message(value):
            return False
        return len(value) >= (5 if rank == KEY and value.replace(".", "").isdigit() else 3)


def cookies(text: str, at: int) -> Span | None:
    """Every `name=value` of a cookie header, since any of them may be the session's."""
    value = Value(text, at)
    content = value.text.partition("=")[2]
    if not content or is_placeholder(content):
        return value.span(MAYBE, WORDS) if not content and is_odd(value.text, 16) else None
    end = value.whole_end()
    while not value.is_quoted and text.startswith("; ", end) and "=" in (more := Value(text, end + 2)).text:
        end = more.whole_end()
    return value.start, end


def is_placeholder(value: str) -> bool:
    """Whether it shows where a secret would stand, as `$TOKEN`, `<your key>` and `***` do."""
    inner = value[1:-1]
    if value.startswith(("${", "$(", "{{", "%(", "#{", "<%")):
        opened = value.lstrip("${(%#< ")
        return not opened or opened[:1] in "=." or _is_wording(opened[: skip(opened, 0, WORD + ".")], least=2)
    if value[:1] + value[-1:] in ("<>", "[]", "{}", "%%", "@@", "()") or value[:1] in ("<", "$"):
        name = inner if value[0] != "$" else value[1:].removeprefix("env:")
        name = name.removesuffix("!r").removesuffix("()")
        if value[0] == "$" and name[:1].islower() and not name.islower() and not _is_variable(name):
            return False  # A dollar sign in place of an S.
        if not name or (name.isdigit() and len(name) < 3) or _is_wording(name.replace(" ", "_").replace(":", "_")):
            return True
    if value.lower().startswith(("your_", "your-")) or value.lstrip("%") in ("s", "v", "q"):
        return True
    is_elided = value.endswith(("...", "…", "***", "xxx")) and len(value.rstrip(".…*x")) < 13
    return not value.strip("*xX.…•-|>{[(?\\") or (is_elided and value.rstrip(".…*x")[-1:] in ("-", "_"))


def is_odd(value: str, least: int) -> bool:
    """Whether it is this long, and is no word, term, file name or measure that a sentence might hold."""
    bare = value.strip("*").rstrip("!?")
    if len(value) < least or " " in value or is_file(bare):
        return False
    if len(value) >= 16 and is_generated(value):
        return True
    is_term = bare.lower().startswith(_TERMS) and not any(char in "!@#$%^&" for char in value)
    if is_term or not any(map(str.isalpha, bare)):
        return False
    key, _, assigned = bare.partition("=")
    if assigned.strip("=") and len(key) > 2 and (key.isupper() or key.islower()) and _is_wording(key):
        return False  # Another setting.
    unit = bare.lstrip(DIGITS + ".,~+-")
    if unit != bare and not unit.strip(LOWER + "-/") and (len(unit) < 4 or "-" in bare or unit.endswith("s")):
        return False  # As `1200ms` or `32-byte`.
    shape = shape_of(bare)
    has_odd_case = shape.count(b"aA") > 1 and (b"aaa" not in shape or (b"AA" in shape and not is_word(bare)))
    return has_odd_case or any(char in DIGITS + "!@#$%^&*+=?~;[{(|" for char in bare)


def is_file(value: str) -> bool:
    return value.rstrip(DIGITS + ":-").endswith(_FILES)


def _is_wording(name: str, least: int = 1) -> bool:
    """Whether it is words joined into a name."""
    if len(name) < least or name.strip(WORD + "."):
        return False
    if name.isupper():
        return not name[0].isdigit() and all(map(is_word, pieces_of(name)))
    return all(piece.isalpha() and is_word(piece) for piece in pieces_of(name))


def _is_reference(value: str) -> bool:
    """Whether it tells where the secret is: in a file, a vault or another variable."""
    is_local = value.startswith(("/", "./", "../", "~/")) and is_path(value)
    if is_local or value.endswith(_TYPES) or value.startswith(_REFERENCES):
        return True
    return value.isupper() and "_" in value and _is_wording(value) and rank_of(value) > 0


def is_path(value: str) -> bool:
    folders = value.lstrip("~./").split("/")
    if value.rstrip(DIGITS + ":").strip(WORD + "./~") or not all(map(is_word, pieces_of(value))):
        return False
    return (len(folders) > 1 or "." in folders[0]) and folders[0][1:].islower() and len(folders[0]) > 1


def _is_code(value: str, rest: str, *, strictly: bool) -> bool:
    """A call, a subscript or an attribute. `strictly` where code is rare, so that a likeness is not enough."""
    if value.startswith(('{"', "{'")):
        return True  # A nested object.
    if value.startswith(("(", "[", "{")) and not strictly and rest[:1] in (",", ":", " "):
        return value[1:2] in QUOTES or _is_wording(value[1:])  # A tuple, a list or a mapping.
    value = value.lstrip("&*!")
    end = skip(value, 0, ALNUM + "_.:?->")
    head, tail = value[:end], value[end:]
    path = head.replace("::", ".").replace("->", ".").replace("?", "")
    parts = path.split(".")
    if not all(part.isidentifier() and all(map(is_word, pieces_of(part))) for part in parts):
        return False
    is_known = len(parts) > 1 and parts[0].lower() in _ROOTS
    if not tail.strip("!"):
        return is_known or (len(parts) > 1 and not strictly and rank_of(parts[-1]) > 0)
    closer = {"(": ")", "[": "]", "<": ">", "{": "}"}.get(tail[0])
    if not closer:
        return False
    inside, closed, after = tail[1:].partition(closer)
    is_balanced = closed or closer in rest or not inside
    if not is_balanced or after[:1] not in ".)]>[(?,;":
        return False
    if is_known or inside.lower() in _LITERALS or inside[:1] in ("'", '"') or len(parts) > 1 or "_" in head:
        return True
    return not strictly and head.isalpha() and (not inside.isdigit() or len(inside) == 1 or head.lower() in _LITERALS)


def _is_message(value: str) -> bool:
    """Such as "Password is required", or a question for one."""
    words = value.lower().replace(":", " ").split()
    is_about_secret = " " in value and any(rank_of(word.rstrip(".")) >= KEY for word in words)
    return is_about_secret and (value.endswith(": ") or (value[0].isupper() and not _MESSAGES.isdisjoint(words)))


def _is_variable(value: str) -> bool:
    """A name that itself speaks of a secret, as in `password=db_password`."""
    if not _is_wording(value) or "-" in value or value[0].isupper():
        return False
    return ("." in value and "_" in value) or (words_of(value) or [""])[-1] in _VARIABLE_ENDS


def _in_quotes(text: str, at: int) -> Span | None:
    if text.startswith(('"""', "'''"), at):
        end = text.find(text[at] * 3, at + 3, at + _QUOTED_WINDOW)
        return (at + 3, end) if end >= 0 else None
    escape = "\\" if text.startswith(('\\"', "\\'"), at) else ""
    close = QUOTES.get(text[at + len(escape) : at + len(escape) + 1])
    if not close:
        return None
    at += len(escape) + 1
    window = text[at : at + _QUOTED_WINDOW].partition("\n")[0]
    if not escape:
        hidden = window.replace("\\\\", "__").replace("\\" + close, "__")
        hidden = hidden[:1] + hidden[1:].replace("''", "__")  # SQL and YAML double a quote.
        window = hidden if close in hidden else window
    end = window.find(escape + close)
    # The quote that closes another string, as in input("Password: "), is followed by a space or a bracket.
    if window[:1] in ("", " ") or (window[0] in ")," and (end < 0 or " " in window[:end] or end < 4)):
        return at, at
    return (at, at + end) if end >= 0 else (at, _bare_end(text, at, ()))


def _bare_end(text: str, at: int, stops: tuple[str, ...]) -> int:
    value = text[at : at + _WINDOW].partition(" ")[0]
    for stop in ("\n", "\r", "\t", "](http", *stops):
        value = value.partition(stop)[0]
    content, _, tag = value.partition("</")
    if tag.partition(">")[0].replace(":", "").replace("-", "").isidentifier() and ">" in tag:
        value = content
    line = text[max(at - _WINDOW, 0) : at].rpartition("\n")[2]
    for quote in "\"'`":
        if line.count(quote) % 2 and quote in value and (quote != "'" or not value.partition("'")[2][:1].isalnum()):
            value = value.partition(quote)[0].partition("\\n")[0].removesuffix("\\")  # The string around it ends.
    if not value.isascii():
        value = value[: next((i for i, char in enumerate(value) if is_unspaced(char) or char in "，；！？）”—"), None)]
    if len(value) == _WINDOW:
        return at + _WINDOW
    if value.startswith(MASK) and not value[len(MASK) : len(MASK) + 1].isalnum():
        return at + len(MASK)
    while value and (value[-1] in ".,;:'\"`" or _closes_nothing(value)):
        value = value[:-1]
    return at + len(value)


def _closes_nothing(value: str) -> bool:
    return value[-1] in _BRACKETS and value.count(value[-1]) > value.count(_BRACKETS[value[-1]])
