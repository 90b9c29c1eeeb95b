"""A name and a value that syntax ties together, in a configuration file, a header, a flag or a line of code."""

from __future__ import annotations

from hotctx.masking import DIGITS, WORD, Span, calls, directives, records
from hotctx.masking.names import KEY, MAYBE, PASSWORD, Name, word_set
from hotctx.masking.randomness import skip
from hotctx.masking.sentences import is_plain_secret, is_talk, phrase, second_of_two
from hotctx.masking.values import BLANK, CODE, DATA, QUOTES, WORDS, Value, cookies, is_odd

_ASSIGNING = ("||=", "??=", ":=", "?=", "+=", "=>", "<-", "=", ":", "：")
# After these, only a string is a value.
_COMPARING = ("===", "!==", "==", "!=", "||", "??", "?:", "or ", ".equals(")
_MARKED_QUOTES = ('@"', 'b"', "b'", 'r"', "r'", "u'", "n'", "$'", '["', "['")
_WRAPPERS = ("crypt(", "md5(", "sha1(", "sha2(", "string(", "string::from(", "secretstr(", "buffer.from(", "some(")
_TYPING = (").type(", ").fill(", ").send_keys(", ").sendKeys(")  # A browser test fills a field.
_SCHEMES = word_set("bearer basic token bot apikey api-key negotiate ntlm ssws splunk key")


def after(text: str, name: Name) -> Span | None:
    """The value that follows a name."""
    at = skip(text, name.last, "\"'`\\]*") if name.rest[:1] != "[" else skip(text, name.last, "[]" + DIGITS)
    closing = text[name.last : at]
    sign_at = at + len(gap := text[at : at + 40]) - len(gap.lstrip(" \t"))
    rest = text[sign_at : sign_at + 64]
    tag = name.lead.rstrip(WORD + ":")
    if (tag.endswith("<") and "</" in text[at : at + 400]) or (rest.startswith(">") and closing and "<" in tag):
        return records.element(text, name)
    if name.rest.startswith("("):
        return (name.rank == MAYBE and calls.login_pair(text, name.last + 1)) or calls.string(text, name, name.last + 1)
    if closing and rest.startswith(_TYPING):
        return calls.string(text, name, sign_at + rest.index("(") + 1)
    if rest.lower().removeprefix("as ").startswith("string = "):  # A type between name and sign.
        return calls.string(text, name, sign_at + rest.index("=") + 1)
    if name.rest.startswith("==") and name.is_identifier and is_odd(Value(text, name.last + 2).text, 8):
        return _assigned(text, name, "=", name.last + 1)  # The second sign begins the value.
    if name.rest.startswith('{"'):  # C++.
        return calls.string(text, name, name.last + 1)
    if rest.startswith("<<< "):
        return Value(text, sign_at + len("<<< ")).span(name.rank, DATA)
    if rest.startswith("...") and rest.lstrip(". ").startswith(":"):  # Dots that lead the eye.
        return _assigned(text, name, ":", sign_at + rest.index(":") + 1)
    if not rest.startswith(_ASSIGNING[:2]) and (sign := next(filter(rest.startswith, _COMPARING), "")):
        return calls.string(text, name, sign_at + len(sign))
    if rest.startswith(",") and closing[-1:] in QUOTES:
        return calls.argument(text, name, sign_at + 1)
    if name.text == "pass" and name.lead.endswith(("-passin ", "-passout ", "-pass ", "-password ")):  # OpenSSL.
        return Value(text, name.last + 1).span(PASSWORD, DATA)
    if rest.startswith(":-") and name.lead.endswith("${"):
        return Value(text, sign_at + 2, ("}",)).span(name.rank, DATA)
    if sign := next((sign for sign in _ASSIGNING if rest.startswith(sign) and not rest.startswith("::")), ""):
        return _assigned(text, name, sign, sign_at + len(sign))
    return directives.after(text, name, sign_at) if sign_at > at else None


def _assigned(text: str, name: Name, sign: str, at: int) -> Span | None:
    at += 2 * text.startswith("** ", at)
    start = skip(text, at, " \t")
    line = text[start : start + 80].partition("\n")[0].rstrip()
    if line in ("", "\\", "(", "[") or line.rstrip("+-") in ("|", ">") or line.startswith(("<<EO", "<<-")):
        return _below(text, name, start + len(line), opener=line)
    declared, equals, _ = line.partition(" = ")
    if sign == ":" and equals and not declared.strip(WORD + "&'[]<>?| "):  # A type, as in `token: str = "..."`.
        return calls.string(text, name, start + len(declared) + len(equals))
    if name.words[-1] == "cookie":
        return cookies(text, start)
    if line.lower().removeprefix("new ").startswith(_WRAPPERS):
        return calls.string(text, name, start + line.index("(") + 1)
    if line.startswith("(") and name.rank == MAYBE:
        return calls.login_pair(text, start + 1)
    word, space, _ = line.lstrip("\"'").partition(" ")
    if space and word.lower() in _SCHEMES and name.words[-1] in ("authorization", "auth"):
        value = Value(text, text.index(" ", start) + 1)
        return value.span(KEY, WORDS if is_talk(value.text) else DATA)
    if space and sign == ":" and (word == "!!str" or (word[:1] == "&" and word[1:].isidentifier())):
        start += len(word) + 1  # YAML's tag or anchor.
    start += line[:2].lower() in _MARKED_QUOTES
    value = Value(text, start, _separators(text, name, start))
    if name.text in ("PWD", "OLDPWD") and not name.lead.endswith(";") and value.text.startswith("/"):
        return None
    if value.is_quoted:
        is_markdown = text[start] == "`" and ((sign == ":" and name.rank < PASSWORD) or " " in value.text)
        return value.span(name.rank, WORDS if is_markdown else DATA)
    if sign == "=" and at == name.last + 1:
        return _tight(text, name, value) if start == at else value.span(name.rank, WORDS)
    return _loose(text, name, value, is_label=sign in ":：")


def _tight(text: str, name: Name, value: Value) -> Span | None:
    """After `name=`. The value ends at a space, unless it is in a connection string or in a file of settings."""
    if name.lead.endswith(";") and value.text.startswith("{"):  # ODBC's way to quote.
        value.reach(max(text.find("};", value.start, value.start + 200) + 1, value.end))
    is_listed = name.lead.endswith(("?", "&", ";"))
    is_data = is_listed or name.text.isupper() or name.text.startswith("-") or (name.starts_line and not value.rest)
    span = value.span(name.rank, DATA if is_data else CODE)
    more, semicolon, _ = value.rest.partition(";")
    if span and more.replace(" ", "").isalnum() and more.startswith(" "):
        above = text[max(name.first - 200, 0) : name.first].removesuffix("\n").rpartition("\n")[2]
        below = text[value.end : value.end + 200].partition("\n")[2]
        is_in_file = not name.lead and (_is_setting(above) or _is_setting(below))
        if is_in_file or (semicolon and name.lead.endswith(";")):
            return value.start, value.end + len(more)
    return span


def _is_setting(line: str) -> bool:
    """Whether it begins with `key=`, and is not base64 with its padding."""
    key, equals, assigned = line.partition("=")
    return bool(equals and key.replace(".", "").isidentifier() and (assigned.strip("=") or "_" in key or key.isupper()))


def _loose(text: str, name: Name, value: Value, *, is_label: bool) -> Span | None:
    """After `name: ` or `name = `, which may as well begin a remark."""
    if name.text == "PASS" and is_label and not name.lead.isspace():
        return None  # A test runner's verdict.
    rest = value.rest.partition(" #")[0].rstrip()
    is_setting = name.starts_line and (name.is_identifier or name.lead.isspace() or not is_label)
    if not rest.strip(",;") and name.starts_line and (is_setting or name.text.islower()) and "`" not in name.lead:
        return value.span(name.rank, DATA if is_label and not rest and value.text != name.text else CODE)
    if name.lead.endswith("/") and (span := second_of_two(text, value)):  # As in "user/pass: admin/...".
        return span
    if name.rank == PASSWORD and (span := phrase(name, value, rest, is_setting=is_setting)):
        return span
    is_last = rest[:1] in ",;.})]'\"" and not is_talk(value.text)
    is_assigned = is_last and (name.is_identifier or not is_label)
    is_stated = is_plain_secret(value) and (name.rank == PASSWORD or not rest)
    if name.rank >= KEY and (is_assigned or is_stated):
        return value.span(name.rank, CODE)
    return value.span(name.rank, WORDS)


def _separators(text: str, name: Name, at: int) -> tuple[str, ...]:
    """What ends the value in a list such as `a=1&b=2`. A lone `&` or `;` may be part of a password."""
    window = text[at : at + 200].partition("\n")[0]
    found = ["&"] if name.lead.endswith(("?", "&")) else []
    for separator in ";&,":
        for piece in window.split(separator, 8)[1:]:
            key, equals, _ = piece.partition("=")
            words = key.replace("_", " ").replace(".", " ").split(" ")
            is_key = len(key) > 2 and key[1:4].islower() and all(map(str.isalpha, words))
            if equals and is_key and (" " not in key or (separator == ";" and key.istitle())):
                found.append(separator + key.partition(" ")[0])
    return tuple(found)


def _below(text: str, name: Name, at: int, opener: str) -> Span | None:
    """A value on the next line, or a block of lines."""
    start = skip(text, at, BLANK)
    if text.startswith("```", start):
        start = skip(text, skip(text, start, "`" + WORD), BLANK)
    indent = start - text.rfind("\n", at, start) - 1
    is_nested = indent > len(name.lead) - len(name.lead.lstrip(" \t-"))
    if opener[:1] in ("|", ">", "<") and name.rank >= KEY and (is_nested or opener[0] == "<"):
        margin = "\n" + text[start - indent : start]
        end = start
        while (end := _line_end(text, end)) < len(text) and text.startswith(margin, end):
            if not text[end : end + 80].partition("\n")[2].partition("\n")[0].strip(" \rEOFT"):
                break
            end += 1
        return (start, end - text.endswith("\r", 0, end)) if end > start else None
    is_item = text.startswith(("- ", "* "), start)
    value = Value(text, start + 2 * is_item)
    is_next_setting = _is_setting(value.text)
    if value.rest.startswith((":", " =")) or (is_next_setting and not (value.is_quoted or opener or is_nested)):
        return None
    if value.rest.strip(",;.)]} \\") and not value.is_quoted:
        return value.span(name.rank, WORDS) if name.rank == PASSWORD and not name.is_identifier else None
    is_certain = opener == "\\" or (not is_item and text[value.start - 1] != "`" and (is_nested or value.is_quoted))
    return value.span(name.rank, CODE if is_certain or (name.rank == PASSWORD and is_plain_secret(value)) else WORDS)


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return end if end >= 0 else len(text)
