"""A name and a value that syntax ties together, in a configuration file, a header, a flag or a line of code."""

from __future__ import annotations

from hotctx.core.util.redact import DIGITS
from hotctx.core.util.redact.names import KEY, MAYBE, PASSWORD, rank_of, word_set
from hotctx.core.util.redact.randomness import WORD, skip
from hotctx.core.util.redact.sentences import is_grammar, is_plain_secret, is_talk, phrase, second_of_two
from hotctx.core.util.redact.values import CODE, DATA, QUOTES, WORDS, Value, is_odd, is_placeholder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.util.redact import Span
    from hotctx.core.util.redact.names import Name

_BLANK = " \t\r\n"
_ASSIGNING = (":=", "?=", "+=", "=>", "<-", "=", ":", "：")
# After these, only a string is a value.
_COMPARING = ("===", "!==", "==", "!=", "||", "??", "?:", "or ", ".equals(")
_MARKED_QUOTES = ('@"', 'b"', "b'", 'r"', "r'", "u'", "n'", "$'", '["', "['")
_SCHEMES = word_set("bearer basic token bot apikey api-key negotiate ntlm ssws splunk key")
# These set the name that follows them, with no sign before the value.
_SETTERS = word_set("ENV ARG set setx setenv SetEnv #define add_header proxy_set_header fastcgi_param -x -gx -Ux")


def after(text: str, name: Name) -> Span | None:
    """The value that follows a name."""
    at = skip(text, name.last, "\"'`\\]*") if name.rest[:1] != "[" else skip(text, name.last, "[]" + DIGITS)
    closing = text[name.last : at]
    sign_at = at + len(gap := text[at : at + 40]) - len(gap.lstrip(" \t"))
    rest = text[sign_at : sign_at + 64]
    tag = name.lead.rstrip(WORD + ":")
    if (tag.endswith("<") and "</" in text[at : at + 400]) or (rest.startswith(">") and closing and "<" in tag):
        return _element(text, name)
    if name.rest.startswith("("):
        return (name.rank == MAYBE and _login_pair(text, name.last + 1)) or _string(text, name, name.last + 1)
    if name.rest.startswith("==") and name.is_identifier and is_odd(Value(text, name.last + 2).text, 8):
        return _assigned(text, name, "=", name.last + 1)  # The second sign begins the value.
    if sign := next((sign for sign in _COMPARING if rest.startswith(sign)), ""):
        return _string(text, name, sign_at + len(sign))
    if rest.startswith(",") and closing[-1:] in QUOTES:
        return _argument(text, name, sign_at + 1)
    if name.text == "pass" and name.lead.endswith(("-passin ", "-passout ", "-pass ", "-password ")):  # OpenSSL.
        return Value(text, name.last + 1).span(PASSWORD, DATA)
    if rest.startswith(":-") and name.lead.endswith("${"):
        return Value(text, sign_at + 2, ("}",)).span(name.rank, DATA)
    if sign := next((sign for sign in _ASSIGNING if rest.startswith(sign) and not rest.startswith("::")), ""):
        return _assigned(text, name, sign, sign_at + len(sign))
    return _spaced(text, name, sign_at) if sign_at > at else None


def before(text: str, name: Name) -> Span | None:
    """The string in `"..." == password`."""
    lead = name.lead.rstrip(" ")
    if not lead.endswith(("==", "!=")):
        return None
    lead = lead.rstrip("=! ")
    opening = lead.rfind(lead[-1:], 0, -1) if lead[-1:] in QUOTES else -1
    return Value(text, name.first - len(name.lead) + opening).span(name.rank, DATA) if opening >= 0 else None


def _assigned(text: str, name: Name, sign: str, at: int) -> Span | None:
    at += 2 * text.startswith("** ", at)
    start = skip(text, at, " \t")
    line = text[start : start + 80].partition("\n")[0].rstrip()
    if line in ("", "\\", "(", "[") or line.rstrip("+-") in ("|", ">") or line.startswith(("<<EO", "<<-")):
        return _below(text, name, start + len(line), opener=line)
    declared, equals, _ = line.partition(" = ")
    if sign == ":" and equals and not declared.strip(WORD + "&'[]<>?| "):  # A type, as in `token: str = "..."`.
        return _string(text, name, start + len(declared) + len(equals))
    if name.words[-1] == "cookie":
        return cookies(text, start)
    if line.lower().startswith(("crypt(", "md5(", "sha1(", "sha2(")):
        return _string(text, name, start + line.index("(") + 1)
    if line.startswith("(") and name.rank == MAYBE:
        return _login_pair(text, start + 1)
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
    if (
        name.lead.endswith(";")
        and value.text.startswith("{")
        and (end := text.find("};", value.start, value.start + 200)) > 0
    ):
        value.end, value.text = end + 1, text[value.start : end + 1]  # ODBC's way to quote.
    is_listed = name.lead.endswith(("?", "&", ";"))
    is_data = is_listed or name.text.isupper() or name.text.startswith("-") or (name.starts_line and not value.rest)
    span = value.span(name.rank, DATA if is_data else CODE)
    more, semicolon, _ = value.rest.partition(";")
    if span and more.replace(" ", "").isalnum() and more.startswith(" "):
        above = text[max(name.first - 200, 0) : name.first].removesuffix("\n").rpartition("\n")[2]
        below = text[value.end : value.end + 200].partition("\n")[2]
        is_in_file = not name.lead and any(
            line.partition("=")[0].isidentifier() and "=" in line for line in (above, below)
        )
        if is_in_file or (semicolon and name.lead.endswith(";")):
            return value.start, value.end + len(more)
    return span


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


def _login_pair(text: str, at: int) -> Span | None:
    """The second string of `auth=("user", "...")`."""
    user = Value(text, at)
    if not (user.is_quoted and user.rest.startswith(",")):
        return None
    password = Value(text, skip(text, user.end + 2, " "))
    return password.span(PASSWORD, DATA) if password.is_quoted and password.rest.startswith(")") else None


def _below(text: str, name: Name, at: int, opener: str) -> Span | None:
    """A value on the next line, or a block of lines."""
    start = skip(text, at, _BLANK)
    if text.startswith("```", start):
        start = skip(text, skip(text, start, "`" + WORD), _BLANK)
    indent = start - text.rfind("\n", at, start) - 1
    is_nested = indent > len(name.lead) - len(name.lead.lstrip(" \t-"))
    if opener[:1] in ("|", ">", "<") and name.rank >= KEY and (is_nested or opener[0] == "<"):
        margin = "\n" + text[start - indent : start]
        end = start
        while (end := _line_end(text, end)) < len(text) and text.startswith(margin, end):
            if not text[end : end + 80].partition("\n")[2].partition("\n")[0].strip(" \rEOFT"):
                break
            end += 1
        return start, end - text.endswith("\r", 0, end)
    is_item = text.startswith(("- ", "* "), start)
    value = Value(text, start + 2 * is_item)
    key, equals, assigned = value.text.partition("=")
    is_next_setting = (
        equals and key.replace(".", "").isidentifier() and (assigned.strip("=") or "_" in key or key.isupper())
    )
    if value.rest.startswith((":", " =")) or (is_next_setting and not (value.is_quoted or opener or is_nested)):
        return None
    if value.rest.strip(",;.)]} \\") and not value.is_quoted:
        return value.span(name.rank, WORDS) if name.rank == PASSWORD and not name.is_identifier else None
    is_certain = opener == "\\" or (not is_item and text[value.start - 1] != "`" and (is_nested or value.is_quoted))
    return value.span(name.rank, CODE if is_certain or (name.rank == PASSWORD and is_plain_secret(value)) else WORDS)


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return end if end >= 0 else len(text)


def _string(text: str, name: Name, at: int) -> Span | None:
    value = Value(text, skip(text, at, " "))
    is_string = value.is_quoted and text[value.start - 1] != "`"
    if not is_string or (text[at - 1] == "(" and name.words[0] in ("get", "read", "fetch", "load", "getpass")):
        return None
    is_certain = name.rank == PASSWORD or (name.is_identifier and text[at - 1] != "(")
    return value.span(name.rank, DATA if is_certain else WORDS)


def _argument(text: str, name: Name, at: int) -> Span | None:
    """`define("DB_PASSWORD", "...")` or `["--password", "..."]`, but not a list of names."""
    value = Value(text, skip(text, at, _BLANK))
    if not value.is_quoted or text[value.start - 1] == "`":
        return None
    if name.words[-1] == "authorization":
        return None  # Its scheme marks it.
    is_call = name.lead.rstrip("\"'\\ ").endswith("(") and value.rest.lstrip('" ').startswith(")")
    is_flag = name.text.startswith("-") and not value.text.startswith("-")
    return value.span(name.rank, DATA if is_flag or (is_call and rank_of(value.text) != name.rank) else WORDS)


def _element(text: str, name: Name) -> Span | None:
    """The content of `<password>`, or of `<entry key="password">`."""
    attributes, closed, _ = name.rest.partition(">")
    start = skip(text, name.last + len(attributes) + 1, _BLANK)
    start += len("<![CDATA[") * text.startswith("<![CDATA[", start)
    content, ended, _ = text[start : start + 400].partition("</")
    content = content.rstrip().removesuffix("]]>")
    if not (closed and ended) or attributes.endswith("/") or "\n" in content or content.startswith("<"):
        return None
    value = Value(text, start)
    value.end, value.text, value.is_quoted = start + len(content), content, True
    return value.span(name.rank, DATA)


def _spaced(text: str, name: Name, at: int) -> Span | None:
    """With only a space between: after a flag, in a Dockerfile, in `.netrc`, in SQL, in a server's directive."""
    at = skip(text, at + 1, _BLANK) if text.startswith(("\\\n", "\\\r"), at) else at
    value = Value(text, at)
    earlier = name.lead.split()
    if name.words[-1] == "cookie" and name.text.startswith("-"):
        return cookies(text, at)
    if name.text.startswith(("-psecret", "-ppass")):
        return None  # MySQL's -p, and the password itself.
    if name.text.startswith("-"):
        if (
            value.text.startswith(("-", "pass:"))
            or name.rest[0] == "`"
            or (earlier and earlier[-1].lower() in ("the", "a"))
        ):
            return None
        return value.span(name.rank, WORDS if is_grammar(value.text) and not value.is_quoted else DATA)
    if name.text == "AUTH":  # Redis.
        return value.span(PASSWORD, WORDS)
    if name.rank < KEY or (is_grammar(value.text) and not value.is_quoted):
        return None
    is_set = name.is_identifier and bool(earlier) and earlier[-1] in _SETTERS
    is_set &= earlier[-1:] != ["set"] or not is_talk(value.text)  # As in "set API_KEY first".
    is_netrc = name.text == "password" and earlier[-2:-1] == ["login"] and ("machine" in earlier or len(earlier) < 4)
    is_directive = name.starts_line and not value.rest.strip(";") and not name.lead.strip()
    is_directive &= name.text.islower() or not is_talk(value.text)
    is_directive &= (
        name.lead.isspace() or name.rest[0] == "\t" or name.text.lower() not in ("password", "secret", "pass", "pwd")
    )
    is_string = value.is_quoted and text[value.start - 1] != "`" and not name.rest[0].strip()
    if is_set or is_netrc or is_directive or (is_string and (name.rank == PASSWORD or name.is_identifier)):
        return value.span(name.rank, DATA if is_set or is_netrc else CODE)
    return None


def cookies(text: str, at: int) -> Span | None:
    """Every `name=value` of a cookie header, since any of them may be the session's."""
    value = Value(text, at)
    content = value.text.partition("=")[2]
    if not content or is_placeholder(content):
        return value.span(MAYBE, WORDS) if not content and is_odd(value.text, 16) else None
    end = value.end
    while not value.is_quoted and text.startswith("; ", end) and "=" in (more := Value(text, end + 2)).text:
        end = more.end
    return value.start, end
