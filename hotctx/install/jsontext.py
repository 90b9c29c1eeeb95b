"""Edits to JSON text that leave every other character where it was. The text must be valid."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

Route = Sequence[str | int]

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")
_MARGIN = re.compile(r"[ \t]*")


class _Member(NamedTuple):
    key: str | int
    start: int  # Of the key, in an object.
    value: int
    end: int


def append(text: str, route: Route, value: object, key: str | None = None) -> str:
    """Add a last member to the array at `route`, or with `key` to the object."""
    container = _find(text, route)
    members = _members(text, container.value)
    label = "" if key is None else f"{json.dumps(key)}: "
    if members:
        last = members[-1]
        lead = text[len(text[: last.start].rstrip()) : last.start]
        return f"{text[: last.end]},{lead}{label}{_render(text, value, last.start)}{text[last.end :]}"
    unit, line = _indent(text), newline(text) + _margin(text, container.start)
    body = label + _render(text, value, container.start)
    if unit:
        body = line + unit + body.replace("\n", "\n" + unit) + line
    return text[: container.value + 1] + body + text[container.end - 1 :]


def replace(text: str, route: Route, value: object) -> str:
    member = _find(text, route)
    return text[: member.value] + _render(text, value, member.start) + text[member.end :]


def remove(text: str, route: Route) -> str:
    """The inverse of `append`."""
    container, member = _find(text, route[:-1]), _find(text, route)
    members = _members(text, container.value)
    index = members.index(member)
    if index:
        return text[: members[index - 1].end] + text[member.end :]
    if len(members) > 1:
        return text[: member.start] + text[members[1].start :]
    return text[: container.value + 1] + text[container.end - 1 :]


def line_of(text: str, route: Route) -> int:
    return text.count("\n", 0, _find(text, route).start) + 1


def newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _find(text: str, route: Route) -> _Member:
    start = _skip(text, 0)
    member = _Member("", start, start, len(text.rstrip()))
    for step in route:
        # Of two equal keys, parsers keep the last.
        member = {inner.key: inner for inner in _members(text, member.value)}[step]
    return member


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    start = _skip(text, opening + 1)
    while text[start] not in "]}":
        key, value = len(members), start
        if text[opening] == "{":
            key, after_key = _DECODER.raw_decode(text, start)
            value = _skip(text, after_key)
        members.append(_Member(key, start, value, _DECODER.raw_decode(text, value)[1]))
        start = _skip(text, members[-1].end)
    return members


def _skip(text: str, position: int, pattern: re.Pattern[str] = _GAP) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _margin(text: str, position: int) -> str:
    start = text.rfind("\n", 0, position) + 1
    return text[start : _skip(text, start, _MARGIN)]


def _indent(text: str) -> str | None:
    """One level of the text's indentation. None where it has none."""
    found = re.search(r"^([ \t]+)\S", text, re.MULTILINE)
    if found:
        return found[1]
    return None if json.loads(text) else "  "


def _render(text: str, value: object, position: int) -> str:
    rendered = json.dumps(value, indent=_indent(text), ensure_ascii=False)
    return rendered.replace("\n", newline(text) + _margin(text, position))
