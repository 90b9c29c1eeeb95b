"""Where a value ends, and whether it is a secret, stands for one, or is only talk."""

from typing import NamedTuple

from hotctx.masking.names import HINT, KEY, MAYBE, PASSWORD, rank_of, words_of
from hotctx.masking.patterns import MASK, any_of, compiled, fits, has
from hotctx.masking.shapes import is_generated, is_word, pieces_of
from hotctx.masking.words import GRAMMAR, IDENTIFIED, is_talk, word_set

_WINDOW, _QUOTED_WINDOW = 200, 1000
# A quote with a space or a bracket after it closes another string, as in input("Password: ").
_QUOTED = (
    r'''"""((?s:.+?))"""|\'\'\'((?s:.+?))\'\'\'|\\?["'`]()(?=\s|\Z|[),](?:[^"'`\n]*(?: |$)|.{0,2}["'`]))'''
    r"""|\\"(.*?)\\"|\\'(.*?)\\'|"((?:\\.|[^"\\\n])*)"|'((?:''|\\.|[^'\\\n])*)'|[`“‘「](.*?)[`”’」]"""
)
_BARE_END = r"\s|\]\(http|</[\w:-]+>|[^\0-\u2013\u2015-\u2e7f]"  # Also a dash, or a script that has no spaces.
_NEXT_SETTING = r"[;&,][A-Za-z][a-z]{2}[A-Za-z_.]*=|;[A-Z][a-z]+ [A-Z][a-z]+="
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
_REFERENCES = ("http://", "https://", "op://", "arn:", "vault:", "file:", "env:", "ref+", "ENC[")
_TYPES = ("PrivateKey", "PublicKey", "SecretStr", "SecretBytes", "SecretString", "SecureString")
_FILES = (".py", ".js", ".ts", ".tsx", ".go", ".rs", ".md", ".json", ".yaml", ".yml", ".txt", ".pem", ".env", ".toml")
# Terms of the trade that have a digit in them.
_TERMS = (
    *("base64", "base32", "sha1", "sha2", "sha5", "sha-", "argon2", "pbkdf2", "utf", "aes-", "aes1", "aes2", "oauth"),
    *("md5", "1password", "auth0", "ed25519", "hs256", "rs256", "es256", "x509", "pkcs", "rsa-", "scram-", "k8s"),
)
_BLANKED = r"<<-?[A-Z]{3,9}|[*xX.…•|>{\[(?\\-]*|%?[svq]|(?i:your)[_-].*|.{0,11}[_-](?:\.\.\.|…|\*{3,}|x{3,})"
_TEMPLATE = r"(?:\$[{(]|\{\{|%\(|#\{|<%)[${(%#< ]*(?:[=.].*|([\w.-]{2,}).*|)"
_BRACKETED = r"(?:\$(?:env:)?|[<\[{%@(](?=.*[>\]}%@)]$)|<)([\w .:-]*)(?:!r|\(\))?[>\]}%@)]?"
_CLAUSE_END = r"$|[.,;)，。]| (?:and|but|for) | (?:now|please)| \S+:(?: |$)"
_INTRODUCING = (
    r"(?:\b(?:is|was|it's|now|be|use|try|type|enter|with|and|to|equals|either|like|put)|[/|│]|<<<|[\"'],"
    r"|(?<!hash)(?<!id)(?<!sha)(?<!commit)(?<!version):)\s+\Z"
)
_ID_BEFORE = rf"(?:ids?|{any_of(IDENTIFIED)})s?\W*(?: is| was)?\s*\Z"
_MESSAGE = r".*: |(?=[A-Z])(?i:.*\b(?:is|must|your|the|a|not|enter|invalid|wrong|new|confirm|forgot|reset|change)\b.*)"


class Value(NamedTuple):
    start: int
    end: int
    text: str
    quote: str
    lead: str  # The last few characters before it.
    rest: str  # What is left of its line.


def read(text: str, at: int, end: int | None = None) -> Value:
    """The string or the bare word that starts here, unless syntax says where it ends."""
    quote = ""
    if end is None:
        quoted = text[at : at + 1] in "\\\"'`“‘「" and compiled(_QUOTED).match(text, at, at + _QUOTED_WINDOW)
        if quoted:
            at, end = quoted.span(quoted.lastindex or 0)
            quote = text[at - 1]
        else:
            at += text.startswith(('"', "'", "`"), at)  # It is never closed.
            end = _bare_end(text, at)
    rest = text[end + len(quote) : end + _WINDOW].partition("\n")[0].rstrip()
    return Value(at, end, text[at:end], quote, text[max(at - 20, 0) : at - len(quote)], rest)


def whole_end(text: str, value: Value) -> int:
    """Past the window too. Only what is masked is read that far, which keeps time linear."""
    more = len(value.text) == _WINDOW and compiled(r"""[^\s"'`,;]*""").match(text, value.end)
    return more.end() if more else value.end


def _bare_end(text: str, at: int) -> int:
    value = text[at : at + _WINDOW]
    if text.endswith("=", 0, at) and (stop := compiled(_NEXT_SETTING).search(value)):
        value = value[: stop.start()]
    if stop := compiled(_BARE_END).search(value):
        value = value[: stop.start()]
    line = text[max(at - _WINDOW, 0) : at].rpartition("\n")[2]
    if "&" in value and has(r"[?&][\w.-]+=\Z", line):
        value = value.partition("&")[0]
    for quote in "\"'`":
        if quote in value and line.count(quote) % 2 and (quote != "'" or not value.partition("'")[2][:1].isalnum()):
            value = value.partition(quote)[0].partition("\\n")[0].removesuffix("\\")  # The string around it ends.
    if value.startswith(MASK) and not value[len(MASK) : len(MASK) + 1].isalnum():
        return at + len(MASK)
    while 0 < len(value) < _WINDOW and (
        value[-1] in ".,;:'\"`" or value.count(value[-1]) > value.count(_BRACKETS.get(value[-1], value[-1]))
    ):
        value = value[:-1]
    return at + len(value)


# The tests that a rule can ask of a value, from the least demanding on. Each takes the rank of the value's name.


def anything(value: Value, rank: int) -> bool:
    return not is_placeholder(value.text)


def data(value: Value, rank: int) -> bool:
    """Where syntax takes only data: whatever doesn't stand for a secret."""
    text = value.text
    if _stands_for_secret(value, among_data=True):
        return False
    if value.quote == "`" and " " in text:
        return False  # A command.
    if rank == HINT:
        return _is_random(text)
    if rank == MAYBE:
        return is_odd(text, 8) or (len(text) >= 12 and text.isalnum() and not rank_of(text))
    is_message = " " in text and fits(_MESSAGE, text) and any(rank_of(word) >= KEY for word in pieces_of(text))
    return not is_message and len(text) >= (5 if rank == KEY and text.replace(".", "").isdigit() else 3)


def argument(value: Value, rank: int) -> bool:
    """Data, unless it shows that a sentence goes on, as in "the --password flag is new"."""
    return data(value, rank) and bool(value.quote or not (value.text.lower() in GRAMMAR or value.text[0] == "-"))


def code(value: Value, rank: int) -> bool:
    """Where syntax also takes a variable or an expression."""
    if value.quote or not data(value, rank):
        return data(value, rank)
    is_unfit = _is_variable(value.text) or (rank == MAYBE and not is_odd(value.text, 8))
    return not is_unfit and not _is_expression(value, among_data=False)


def string(value: Value, rank: int) -> bool:
    return value.quote not in ("", "`") and data(value, rank)  # Backticks mostly quote a name.


def no_talk(value: Value, rank: int) -> bool:
    return not is_talk(value.text) and code(value, rank)


def unusual(value: Value, rank: int) -> bool:
    """An odd value, or a word that nobody says of a secret."""
    parts = compiled("[_.-]").split(value.text)
    is_wordlike = fits(r"[A-Za-z][A-Za-z_.-]{3,}", value.text) and not _is_file(value.text)
    if is_wordlike and not any(map(is_talk, parts if len(parts) < 3 else parts[-1:])):
        return code(value, rank)
    return odd(value, rank) or (not is_talk(value.text) and string(value, rank))


def stated(value: Value, rank: int) -> bool:
    """In a sentence. A plain word counts only as a password that ends its clause."""
    if rank == PASSWORD and compiled(_CLAUSE_END).match(value.rest):
        return unusual(value, rank)
    if rank >= KEY and not is_talk(value.text) and string(value, rank):
        return True
    return odd(value, rank) and (rank != MAYBE or len(value.text) >= 10)


def phrase(value: Value, rank: int) -> bool:
    """Several words without quotes, none of which makes them a sentence."""
    words = value.text.lower().split()
    return GRAMMAR.isdisjoint(words) and 2 * sum(map(is_talk, words)) < len(words) and words[0] not in _LITERALS


def odd(value: Value, rank: int) -> bool:
    """No word that a sentence might hold."""
    text = value.text
    if len(text) < 4 or (text.isalpha() and len(text) < 16 and text[1:].islower()):
        return False
    if rank == HINT:
        is_suspect = _is_random(text)
    elif text.isdigit():
        is_count = len(text) < 6 and value.rest[1:2].isalpha()  # As in "the password is 1024 bytes".
        is_suspect = len(text) >= (4 if rank == PASSWORD else 12) and not is_count
    else:
        is_suspect = is_odd(text, 6 if rank >= KEY else 8) and not ("/" in text and _is_path(text))
    return is_suspect and not _stands_for_secret(value, among_data=False)


def password_like(value: Value, rank: int) -> bool:
    """With little else to go by: a word with a number, as in `Winter2024!`, a jumble, or an id that is handed over."""
    word = value.text
    if not 8 <= len(word) <= 64 or not word.isascii():
        return False
    is_handed_over = fits(r"\d+|[\da-f]{32}|[\da-f-]{36}", word) and has(_INTRODUCING, value.lead.lower())
    return ((rank >= KEY and (is_handed_over or _is_dressed_up(word))) or _is_jumble(word)) and odd(value, PASSWORD)


def telltale(value: Value, rank: int) -> bool:
    """Seldom anything but a secret: 32 hexadecimal digits, a random string, or a word with a number and a sign."""
    word = value.text
    if has(_ID_BEFORE, value.lead.lower()) or has(r"[/\\.:=<>\[\]{}]", word):
        return False
    if fits(r"[\da-f]{32}", word) or fits(r"[A-Z][a-z]{3,}(?:\d{2,4}[!@#$%&*]+|[!@$%&*]\d{2,4})", word):
        return True
    is_mixed = len(word) >= 10 and has(r"[A-Za-z]\d+[A-Za-z!@#$%&*]", word) and not has(r"[_(-]", word)
    return is_mixed and _is_jumble(word) and odd(value, PASSWORD)


def in_groups(value: Value, rank: int) -> bool:
    """Groups of four signs, as an app password has, that are no sentence."""
    groups = pieces_of(value.text)
    return not any(map(is_talk, groups)) and not fits(r"[\d -]+", value.text) and _unspeakable(groups) > 0


def gibberish(value: Value, rank: int) -> bool:
    return in_groups(value, rank) and _unspeakable(pieces_of(value.text)) > 2


def word_list(value: Value, rank: int) -> bool:
    """A wallet's words: in their plain form, hardly ever twice, and few of them those of grammar."""
    words = compiled("[A-Za-z]+").findall(value.text)
    unlike = sum(word in GRAMMAR or has(r"(?:[^su]s|[^e]ed|.{3}ing)$|.[A-Z]", word) for word in words)
    return unlike <= len(words) / 4


def card_number(value: Value, rank: int) -> bool:
    """With the length and the check digit of one."""
    digits = [int(digit) for digit in reversed(value.text) if digit.isdigit()]
    is_grouped = fits(r"\d{15,16}|\d{4}(?:[ -]\d{4}){3}(?:[ -]\d{3})?|\d{4}[ -]\d{6}[ -]\d{4,5}", value.text)
    return is_grouped and (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def is_placeholder(value: str) -> bool:
    """Whether it shows where a secret would stand, as `$TOKEN`, `<your key>` and `***` do."""
    if value[:1] in "$#%{<[@(":
        if (template := compiled(_TEMPLATE).fullmatch(value)) and (not template[1] or _is_wording(template[1])):
            return True
        if bracketed := compiled(_BRACKETED).fullmatch(value):
            name = bracketed[1]
            if fits(r"\$[a-z].*[A-Z].*", value) and not value.startswith("$env:") and not _is_variable(name):
                return False  # A dollar sign in place of an S.
            return fits(r"\d{0,2}", name) or _is_wording(name)
    return fits(_BLANKED, value)


def is_odd(value: str, least: int) -> bool:
    """Whether it is this long, and is no word, term, file name or measure."""
    bare = value.strip("*").rstrip("!?")
    if len(value) < least or " " in value or _is_file(bare):
        return False
    if _is_random(value):
        return True
    is_term = bare.lower().startswith(_TERMS) and not has("[!@#$%^&]", value)
    is_measure = fits(r"[\d.,~+-]+(?:[a-z/]{0,3}|[a-z/-]*s|[a-z/]*-[a-z/-]*)|[\d.,~+]*-[\d.,~+-]*[a-z/-]+", bare)
    is_setting = fits(r"(?:[a-z_.-]{3,}|[A-Z_]{3,}|(?:[A-Z][a-z]{2,})+)=+[^=].*|[a-z_]{3,}=", bare)
    if is_term or is_measure or is_setting or not has(r"[^\W\d_]", bare):
        return False
    has_odd_case = has("[a-z][A-Z].*[a-z][A-Z]", bare) and (
        not has("[a-z]{3}", bare) or (has("[A-Z]{2}", bare) and not is_word(bare))
    )
    return has_odd_case or has(r"[\d!@#$%^&*+=?~;\[{(|]", bare)


def _unspeakable(groups: list[str]) -> int:
    """How many have digits, or letters in an order that English lacks."""
    unspeakable = r"\d|[a-z][A-Z]|[^aeiouy]{4}|q[^u]|[jvxz][^aeiouyt]|[^aeioulnr][jqvxz]|[jqv]$|[aiuy]{3}|uu|ii|yy"
    onset = r"^(?![bcfgps]l|[bcdfgptw]r|[cpstw]h|s[ckmnptw]|[dt]w|kn)[^aeiou][^aeiouy]"
    return sum(has(f"{unspeakable}|{onset}", group) for group in groups)


def _is_random(value: str) -> bool:
    return len(value) >= 16 and " " not in value and is_generated(value)


def _is_dressed_up(word: str) -> bool:
    """Two digits alone are too like a version, and `issue#12` is no password."""
    return has(r"\d{3}|[!@$%&*?]", word) and fits(
        r"(?:[A-Z][a-z]{3,}[!@#$%&*?()_]*|[a-z]{4,}(?:[@!][!@#$%&*?()_]*)?)\d{1,4}[!@#$%&*?()_]*", word
    )


def _is_jumble(word: str) -> bool:
    """Small letters, capitals and other signs, mixed as no name and no line of code mixes them."""
    word = word.strip("*").removesuffix("'s")
    if not has("[a-z].*[a-z]", word) or not has("[A-Z]", word):
        return False
    if fits(r"(?:--|http|0x).*|.* .*|[A-Za-z]+\([A-Za-z]*\)|[A-Za-z]+[\d.]*\d\.\d", word):  # A flag, call or version.
        return False
    changes = len(compiled(r"[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]+").findall(word)) - 1
    syllables = sum(map(len, compiled("[A-Z]?[a-z]{2,}").findall(word)))
    return changes >= 0.42 * len(word) and syllables < 0.6 * len(word)


def _stands_for_secret(value: Value, *, among_data: bool) -> bool:
    """Whether it is a placeholder, or tells where the secret is: in a file, a vault or another variable."""
    text = value.text
    return (
        is_placeholder(text)
        or (text.endswith(("-", "_")) and value.rest.startswith("..."))  # As in `sk-...`.
        or text.lower() in _LITERALS
        or text.startswith(_REFERENCES)
        or text.endswith(_TYPES)
        or (text.startswith(("/", "./", "../", "~/")) and _is_path(text))
        or (text.isupper() and "_" in text and _is_wording(text) and rank_of(text) > 0)
        or (not value.quote and _is_expression(value, among_data=among_data))
    )


def _is_expression(value: Value, *, among_data: bool) -> bool:
    """A call, a subscript or an attribute. Among data a likeness to one is not enough."""
    if value.text.startswith(('{"', "{'", "&[", "(`")):
        return True
    if value.text[:1] in "([{" and not among_data and value.rest[:1] in (",", ":", " "):
        return value.text[1:2] in "\"'" or _is_wording(value.text[1:])  # A tuple, a list or a mapping.
    found = compiled(r"[&*!]*([A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*)\??(?:!*|([(\[<{])(.*))").fullmatch(
        value.text
    )
    if not found or not all(map(is_word, pieces_of(found[1]))):
        return False
    path = compiled(r"\w+").findall(found[1])
    is_known = len(path) > 1 and path[0].lower() in _ROOTS
    if not found[2]:
        return is_known or (len(path) > 1 and not among_data and rank_of(path[-1]) > 0)
    closer = ")]>}"["([<{".index(found[2])]
    inside, closed, after = found[3].partition(closer)
    if not (closed or closer in value.rest or not inside) or after[:1] not in ".)]>[(?,;":
        return False
    if inside.lower() in _LITERALS or inside.startswith(("'", '"')) or len(path) > 1 or "_" in found[1]:
        return True
    return not among_data and found[1].isalpha() and (not fits(r"\d\d+", inside) or found[1].lower() in _LITERALS)


def _is_variable(value: str) -> bool:
    """A name that itself speaks of a secret, as in `password=db_password`."""
    if not _is_wording(value) or "-" in value or value[0].isupper():
        return False
    return ("." in value and "_" in value) or (words_of(value) or [""])[-1] in _VARIABLE_ENDS


def _is_wording(name: str) -> bool:
    """Whether it is words joined into a name."""
    pieces = pieces_of(name)
    is_spelt = not name[0].isdigit() if name.isupper() else all(map(str.isalpha, pieces))
    return fits(r"[A-Za-z0-9_ .:-]+", name) and is_spelt and all(map(is_word, pieces))


def _is_path(value: str) -> bool:
    is_shaped = fits(r"(?a)[~./]*(?=[^/]*[./])[\w~-](?=[^/]*[a-z])[a-z\d_.~-]+(?:/[\w./~-]*)?[\d:]*", value)
    return is_shaped and all(map(is_word, pieces_of(value)))


def _is_file(value: str) -> bool:
    return value.rstrip("0123456789:-").endswith(_FILES)
