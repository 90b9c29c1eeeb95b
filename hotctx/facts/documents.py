"""Reading the statements out of a file: Markdown, plain text, JSON or JSON Lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.text import markdown
from hotctx.text.strings import without_colours

Entry = tuple[str, dict[str, Any]]  # Its place in the file, and an object with a "text".

MAX_FILE_MB = 100
_CHECKBOX = re.compile(r"^\[[ xX]\] ")
# What stands under such a heading, or after such a lead, says the opposite without it.
_FORBIDDING = re.compile(
    r"(?:(?:you|we) (?:\w+ )?|(?:\w+ ){1,2}to )?(?:never|(?:do|must|should) ?n[o'’]?ts?|avoid)\b"
    r"|(?:\w+ )?not to\b|(?:anti-?patterns?|forbidden|prohibited|banned|not allowed|deprecated)\b",
    re.IGNORECASE,
)
_STRUCK_OUT = re.compile(r"(?<!\S)~~[^~\s][^~]*~~")
_MAX_LEAD_WORDS = 6
# A text that merely starts with a bracket, as a link does, is Markdown.
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*(?:\{|"[^"\n]*"\s*(?:,|\]\s*$)|\]\s*$))')
_VALUE_START = re.compile(r"\S")


def entries(path: Path) -> list[Entry]:
    text = _read(path)
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text)
    return list(
        _objects(path, text) if is_json else ((f"line {number}", {"text": block}) for number, block in blocks(text))
    )


def blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each bullet, paragraph and table row, on one line."""
    text = mask(text)  # As a whole, since a heading or the line above may be what marks a secret.
    lines = text.split("\n")
    leads = {-1: ""}  # By the indent of the bullet that gives each. A heading stands further out than any.
    for block in markdown.blocks(text):
        statement = _CHECKBOX.sub("", " ".join(_STRUCK_OUT.sub("", block.text).split()))
        indent = _indent(lines[block.line - 1]) if block.is_item else 0
        leads = {outer: lead for outer, lead in leads.items() if outer < indent}
        introduces = bool(block.heading_level) or statement.rstrip("*_").endswith(":")
        has_items = not block.is_item or _is_deeper(lines, block.line + block.text.count("\n"), indent)
        lead = _forbidding(statement) if introduces and has_items else ""
        if introduces and (lead or not block.is_item):
            leads[indent if block.is_item else -1] = lead
        if any(map(str.isalnum, statement)) and not (block.heading_level or lead):
            is_led = block.is_item and not _FORBIDDING.match(statement)
            yield block.line, leads[max(leads)] + statement if is_led else statement


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _is_deeper(lines: list[str], start: int, indent: int) -> bool:
    """Whether the next line with text, after one blank line at most, is indented further."""
    return _indent(next(filter(str.strip, lines[start : start + 2]), "")) > indent


def _forbidding(heading: str) -> str:
    """What is to stand before each bullet under a heading: nothing, unless it forbids them."""
    words = re.sub(r"^\W+|\W+$", "", heading)
    return f"{words}: " if _FORBIDDING.match(words) and len(words.split()) <= _MAX_LEAD_WORDS else ""


def _objects(path: Path, text: str) -> Iterator[Entry]:
    """Of values that follow each other, on one line each or on several. An array stands for its items."""
    decoder, place, number = json.JSONDecoder(), 0, 1
    while found := _VALUE_START.search(text, place):
        number += text.count("\n", place, found.start())
        try:
            value, place = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            # An unclosed line of JSON Lines is noticed only on the next one.
            line = getattr(error, "lineno", number) if found.group() == "[" else number
            raise HotctxError(f"{path}, line {line}: not valid JSON ({getattr(error, 'msg', error)})") from None
        if isinstance(value, list):
            for index, item in enumerate(value, 1):
                yield _entry(path, f"item {index}", {"text": item} if isinstance(item, str) else item)
        else:
            yield _entry(path, f"line {number}", value)
        number += text.count("\n", found.start(), place)


def _entry(path: Path, place: str, record: object) -> Entry:
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise HotctxError(f'{path}, {place}: not an object with a string "text"')
    return place, record


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read((MAX_FILE_MB << 20) + 1)
    except UnicodeDecodeError:
        raise HotctxError(f"{path} is a binary file, or text that is not UTF-8: save it as UTF-8") from None
    if len(text) > MAX_FILE_MB << 20:
        raise HotctxError(f"{path} is over {MAX_FILE_MB} MB: split it")
    if "\0" in text:
        raise HotctxError(f"{path} is a binary file, or text that is not UTF-8: save it as UTF-8")
    return without_colours(text).replace("\xa0", " ")  # After a dash, a no-break space would make no bullet.
