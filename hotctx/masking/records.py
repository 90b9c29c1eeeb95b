"""Values that one name marks several of: a block of YAML, a table's column, and the data of a Kubernetes Secret."""

from collections.abc import Iterator

from hotctx.masking import values
from hotctx.masking.names import KEY, PASSWORD, Name
from hotctx.masking.patterns import Span, compiled, fits

_REACH = 1000
_BLOCK = r"""([ \t]*)(?:- )?["']?[\w.-]+["']?: *[|>][+-]?[ \r]*\n\1[ \t]+(\S[^\r\n]*(?:\r?\n\1[ \t]+\S[^\r\n]*)*)"""
_CELL = r""" *(?:"[^"\n]*"|'[^'\n]*'|[^{0}\n]*)[{0}]"""


def find(text: str, name: Name) -> Iterator[Span]:
    if name.rank < KEY:
        return
    lead = text[max(name.start - 200, 0) : name.start].rpartition("\n")[2]
    following = text[name.end : name.end + _REACH]
    if following.lstrip("\"': ").startswith(("|", ">")):
        block = compiled(_BLOCK).match(text, name.start - len(lead))
        yield from [block.span(2)] if block else []
    if lead.endswith("kind: ") and text[name.start : name.end] == "Secret":
        yield from _in_manifest(text, name.start - len("kind: "))
    separator = lead.rstrip(' "`*')[-1:] or following.lstrip(' "`*')[:1]
    if separator in (",", "(") and "insert into" in lead.lower():
        yield from _inserted(text, name, lead.rpartition("(")[2].count(","))
    elif separator in (",", "|"):
        yield from _in_column(text, name, lead, separator)


def _inserted(text: str, name: Name, column: int) -> Iterator[Span]:
    for row in compiled(r"(?i:values|\),)\s*\(").finditer(text, name.end, name.end + _REACH):
        if (cell := _cell(text, row.end(), column, ",")) and values.string(cell, name.rank):
            yield cell.start, cell.end


def _in_column(text: str, name: Name, lead: str, separator: str) -> Iterator[Span]:
    """In Markdown or CSV."""
    rest, *rows = text[name.end : name.end + _REACH].split("\n")
    heading = f"{lead}name{rest}"
    is_heading = fits(r"[^\s,][^,]*(?:,[^\s,][^,]*)+", heading) if separator == "," else rows and "--" in rows[0]
    test = values.data if separator == "," and name.rank == PASSWORD else values.odd
    start = name.end + len(rest) + 1
    for row in rows if is_heading else ():
        if row.count(separator) != heading.count(separator):
            break
        if (cell := _cell(text, start, lead.count(separator), separator)) and test(cell, name.rank):
            yield cell.start, cell.end
        start += len(row) + 1


def _cell(text: str, row: int, column: int, separator: str) -> values.Value | None:
    for _ in range(column):
        if not (passed := compiled(_CELL.format(separator)).match(text, row, row + _REACH)):
            return None
        row = passed.end()
    padded = text[row : row + 80]
    cell = values.read(text, row + len(padded) - len(padded.lstrip(" ")))
    return cell if cell.quote else values.read(text, cell.start, cell.start + len(cell.text.partition(separator)[0]))


def _in_manifest(text: str, kind: int) -> Iterator[Span]:
    """Every value under `data`, whatever its key."""
    earlier = compiled(r"\n---|kind: ").split(text[max(kind - _REACH, 0) : kind])[-1]
    later = compiled(r"\n---|kind: ").split(text[kind + 1 : kind + 4 * _REACH], maxsplit=1)[0]
    sections = compiled(r"^( *)(?:data|stringData):\s*?\n((?:\1 +.*\n?)+)")
    for section in sections.finditer(text, kind - len(earlier), kind + 1 + len(later)):
        for key in compiled(r"^ +\S+: ").finditer(text, *section.span(2)):
            if values.data(value := values.read(text, key.end()), KEY):
                yield value.start, values.whole_end(text, value)
