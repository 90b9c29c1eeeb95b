"""Edits to JSON text that leave every other character where it was, and lose no comment. The text must be valid."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Route = Sequence[str | int]

# `int` refuses thousands of digits, which the agents accept.
_DECODER = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 100 else float(digits))
_GAP = re.compile(r"[\s,:]*")
_MARGIN = re.compile(r"[ \t]*")
# A string that never ends counts too, or every quote in it would begin another search.
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?(?:\*/|\Z))", re.DOTALL)
_STRING_OR_BRACKET = re.compile(rf"{_STRING}|[][{{}}]", re.DOTALL)


class _Member(NamedTuple):
    key: str | int
    start: int  # Of the key, in an object.
    value: int
    end: int


def loads(text: str, *, comments: bool = True) -> Any:
    return _DECODER.decode(_bare(text) if comments else text)


def line_deeper_than(text: str, limit: int) -> int | None:
    """Where the nesting first passes `limit`. This text need not be valid."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(_bare(text)):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > limit:
            return text.count("\n", 0, token.start()) + 1
    return None


def comments_in(text: str) -> list[str]:
    return list(filter(None, _STRING_OR_COMMENT.findall(text)))


def append(text: str, route: Route, value: object, key: str | None = None) -> str:
    """Add a last member to the array at `route`, or with `key` to the object."""
    bare = _bare(text)
    container = _find(bare, route)
    members = _members(bare, container.value)
    label = "" if key is None else f"{json.dumps(key)}: "
    tail = _before_space(text, container.end - 1)  # After any comment that follows the last member.
    if members:
        last = members[-1]
        lead = text[_before_space(text, last.start) : last.start]
        if tail > last.end:
            lead = _new_line(text, last.start)
        member = lead + label + _render(text, value, last.start)
        return f"{text[: last.end]},{text[last.end : tail]}{member}{text[tail:]}"
    unit, line = _indent(text) or "", _new_line(text, container.start)
    body = label + _render(text, value, container.start)
    if unit or tail > container.value + 1:
        body = line + unit + body.replace("\n", "\n" + unit) + line
    return text[:tail] + body + text[container.end - 1 :]


def replace(text: str, route: Route, value: object) -> str:
    member = _find(_bare(text), route)
    kept = _comment_lines(text, member.value, member.end)
    return text[: member.value] + kept + _render(text, value, member.start) + text[member.end :]


def remove(text: str, route: Route) -> str:
    """The inverse of `append`."""
    bare = _bare(text)
    container, member = _find(bare, route[:-1]), _find(bare, route)
    members = _members(bare, container.value)
    if member != members[-1]:
        following = members[members.index(member) + 1].start
        return text[: member.start] + _comment_lines(text, member.start, following) + text[following:]
    if len(members) == 1 and not comments_in(text[container.value : container.end]):
        return text[: container.value + 1] + text[container.end - 1 :]
    start, rest = _before_space(text, member.start), text[member.end :]
    kept = "".join(_new_line(text, member.start) + each for each in comments_in(text[member.start : member.end]))
    if (kept or text[start - 1] != bare[start - 1]) and not rest.startswith(("\r", "\n")):
        kept += _new_line(text, container.start)  # Or the comment would swallow the rest of the line.
    comma = bare.index(",", members[-2].end) if len(members) > 1 else start
    return text[:comma] + text[comma + 1 : start] + kept + rest


def line_of(text: str, route: Route) -> int:
    return text.count("\n", 0, _find(_bare(text), route).start) + 1


def newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _bare(text: str) -> str:
    """With spaces for comments, so that every position and line number stays."""
    return _STRING_OR_COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0], text)


def _find(bare: str, route: Route) -> _Member:
    start = _skip(bare, 0)
    member = _Member("", start, start, len(bare.rstrip()))
    for step in route:
        # Of two equal keys, parsers keep the last.
        member = {inner.key: inner for inner in _members(bare, member.value)}[step]
    return member


def _members(bare: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _skip(bare, opening + 1)
    while bare[start] not in "]}":
        key, value = len(members), start
        if bare[opening] == "{":
            key, after_key = _DECODER.raw_decode(bare, start)
            value = _skip(bare, after_key)
        members.append(_Member(key, start, value, _DECODER.raw_decode(bare, value)[1]))
        start = _skip(bare, members[-1].end)
    return members


def _skip(text: str, position: int, pattern: re.Pattern[str] = _GAP) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _before_space(text: str, position: int) -> int:
    return len(text[:position].rstrip(" \t\r\n"))


def _new_line(text: str, position: int) -> str:
    """A line end, and the margin of the line that holds `position`."""
    start = text.rfind("\n", 0, position) + 1
    return newline(text) + text[start : _skip(text, start, _MARGIN)]


def _comment_lines(text: str, start: int, end: int) -> str:
    return "".join(comment + _new_line(text, start) for comment in comments_in(text[start:end]))


def _indent(text: str) -> str | None:
    """One level of the text's indentation. None where it has none."""
    found = re.search(r"^([ \t]+)[^\s*]", text, re.MULTILINE)
    if found:
        return found[1]
    return None if loads(text) else "  "


def _render(text: str, value: object, position: int) -> str:
    return json.dumps(value, indent=_indent(text), ensure_ascii=False).replace("\n", _new_line(text, position))
