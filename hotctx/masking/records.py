"""A name and a value that stand in separate fields: of one record, of a table, or of a Kubernetes Secret."""

from __future__ import annotations

from hotctx.masking import WORD, Span, commands
from hotctx.masking.names import KEY, MAYBE, PASSWORD, Name
from hotctx.masking.randomness import skip
from hotctx.masking.values import BLANK, CODE, DATA, WORDS, Value

_NAME_FIELDS = ("name", "key", "variable", "id", "type", "path")
_VALUE_FIELDS = ("value", "default", "secret-string", "body")
_STORING = (" set ", " create ", " put ", " add ")  # As in `secret set --name db --value ...`.
_RECORD_EDGES = ("}", "/>", "\n\n", "- ", "</property", "valuefrom")
_PUNCTUATION = " \t\"'\\:=>"
_REACH = 240
_TABLE_REACH = 1000


def paired(text: str, name: Name) -> Span | None:
    """`name: DB_PASSWORD` beside `value: ...`, in either order, in YAML, JSON, XML, HCL or flags."""
    inner = name.rest.lstrip(_PUNCTUATION + "{\r\n")
    opener = name.rest[: len(name.rest) - len(inner)]
    if inner.startswith("Type: ") and "\n" in opener and "Default: " in inner.partition(":\n")[0]:  # A parameter.
        return Value(text, name.last + name.rest.index("Default: ") + len("Default: ")).span(name.rank, DATA)
    if inner.startswith("value") and (
        "{" in opener or ":\n " in opener.replace("\r", "")
    ):  # The name heads the record.
        return _value_field(text, name, name.last + len(opener), "value")
    lead = name.lead.rstrip(WORD + "/") if name.lead.endswith("/") else name.lead
    field = lead.rstrip(_PUNCTUATION).lower()
    is_field = field.endswith(_NAME_FIELDS) and (lead[len(field) :].strip() or "--" in field[-12:])
    if name.rank < MAYBE or not (is_field or field.endswith("secret set") or name.rest.startswith(_STORING)):
        return None
    if name.rest.startswith("</key>") and text.startswith("<string>", at := skip(text, name.last + 6, BLANK)):
        return Value(text, at + len("<string>")).span(name.rank, DATA)  # A property list.
    following = text[name.last : name.last + _REACH].replace("İ", "i").lower()
    for edge in _RECORD_EDGES:
        following = following.partition(edge)[0]
    if span := _value_field(text, name, name.last, following):
        return span
    earlier = text[max(name.first - _REACH, 0) : name.first].replace("İ", "i").lower()
    for edge in ("},", "}\n", "/>", "\n\n", "- ", "<property"):
        earlier = earlier.rpartition(edge)[2]
    return _value_field(text, name, name.first - len(earlier), earlier)


def _value_field(text: str, name: Name, start: int, record: str) -> Span | None:
    for field in _VALUE_FIELDS:
        at = record.find(field)
        if at < 0:
            continue
        end = start + at + len(field)
        sign_at = skip(text, end + text.startswith(('"', "'"), end) + 2 * text.startswith('\\"', end), " ")
        sign = text[sign_at : sign_at + 1]
        if sign in (":", "=", ">"):
            value = Value(text, skip(text, sign_at + 1 + text.startswith("=>", sign_at), " "))
            return value.span(name.rank, CODE if text.startswith(" = ", end) else DATA)
        if record[:at].endswith("--"):
            return Value(text, skip(text, end, " ")).span(name.rank, DATA)
    return None


def element(text: str, name: Name) -> Span | None:
    """The content of `<password>`, or of `<entry key="password">`."""
    attributes, closed, _ = name.rest.partition(">")
    start = skip(text, name.last + len(attributes) + 1, BLANK)
    start += len("<![CDATA[") * text.startswith("<![CDATA[", start)
    content, ended, _ = text[start : start + 400].partition("</")
    content = content.rstrip().removesuffix("]]>")
    if not (closed and ended) or attributes.endswith("/") or "\n" in content or content.startswith("<"):
        return None
    value = Value(text, start)
    value.reach(start + len(content))
    return value.span(name.rank, DATA)


def in_column(text: str, name: Name) -> list[Span]:
    """The cells under a heading, in Markdown or CSV, or those that SQL's INSERT gives a column."""
    separator = name.lead.rstrip(' "`*')[-1:] or name.rest.lstrip(' "`*')[:1]
    if name.rank < KEY or separator not in ("|", ",", "("):
        return []
    following = text[name.last : name.last + _TABLE_REACH]
    if "insert into" in name.lead.lower() and (at := following.replace("İ", "i").lower().find("values")) >= 0:
        column = name.lead.rpartition("(")[2].count(",")
        rows = [name.last + index + 1 for index in _places(following.partition(";")[0], "(") if index > at]
        cells = [cell(text, row, column, ",") for row in rows]
        return [span for value in cells if value and value.is_quoted and (span := value.span(name.rank, DATA))]
    heading = name.lead + name.text + following.partition("\n")[0]
    is_csv = heading[:1].strip() and ", " not in heading and all(heading.strip().split(","))
    if separator == "(" or (separator == "," and not is_csv):
        return []
    spans: list[Span] = []
    for at in _places(following, "\n"):
        if following[at + 1 :].partition("\n")[0].count(separator) != heading.count(separator):
            break
        if separator == "|" and not spans and not following.partition("\n")[2].lstrip("|: ").startswith("-"):
            break  # The name is in a row, and no heading.
        value = cell(text, name.last + at + 1, name.lead.count(separator), separator)
        if value and (span := value.span(name.rank, DATA if separator == "," and name.rank == PASSWORD else WORDS)):
            spans.append(span)
    return spans


def in_row(text: str, name: Name) -> Span | None:
    """The cell beside a variable's name, in a table or in a listing with aligned columns."""
    if name.rank < KEY or not (name.text.isupper() and len(name.words) > 1) or name.lead.strip(" |│`"):
        return None
    gap = name.rest[: len(name.rest) - len(name.rest.lstrip(" `"))]
    if name.rest[len(gap) :].startswith(("| ", "│ ")):
        return Value(text, skip(text, name.last + len(gap) + 1, " ")).span(name.rank, WORDS)
    is_listed = gap.startswith("  ") or (name.rest[:1] == "," and name.rest[1:2].strip())
    return Value(text, name.last + (len(gap) or 1)).span(name.rank, WORDS) if is_listed else None


def piped(text: str, name: Name) -> Span | None:
    """What is written to a file or a command that is named for a secret: `echo ... > db_password`."""
    writer = name.lead.rpartition(" | ")[0] or name.lead.rpartition(" > ")[0]
    is_stored = " > " in name.lead or any(verb in name.lead[len(writer) :] + name.rest[:12] for verb in _STORING)
    value = commands.echoed(text, name.first - len(name.lead), writer) if is_stored else None
    return value.span(name.rank, WORDS) if value else None


def _places(text: str, char: str) -> list[int]:
    return [index for index, found in enumerate(text) if found == char] if char in text else []


def cell(text: str, at: int, column: int, separator: str) -> Value | None:
    """The value in a column of the row that starts here."""
    for _ in range(column):
        passed = Value(text, skip(text, at, " "))
        at = text.find(separator, passed.end if passed.is_quoted else at, at + _REACH) + 1
        if not at:
            return None
    return Value(text, skip(text, at, " "), (separator,))


def in_manifest(text: str, name: Name) -> list[Span]:
    """Every value under the `data` of a Kubernetes Secret, whatever its key."""
    if name.text != "Secret" or not name.lead.endswith("kind: "):
        return []
    start = max(name.first - _TABLE_REACH, 0)
    earlier = text[start : name.first].rpartition("\n---")[2].rpartition("kind: ")[0].rpartition("kind: ")[2]
    start = name.first - len(earlier) - len("kind: ")
    document = (
        earlier
        + "kind: "
        + text[name.first : name.first + 4 * _TABLE_REACH].partition("\n---")[0].partition("kind: ")[0]
    )
    spans, margin = [], -1
    for line in document.split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        key, colon, _ = line.partition(": ")
        if line.strip() in ("data:", "stringData:"):
            margin = indent
        elif indent <= margin:
            margin = -1
        elif margin >= 0 and colon and (span := Value(text, start + len(key) + 2).span(KEY, DATA)):
            spans.append(span)
        start += len(line) + 1
    return spans
