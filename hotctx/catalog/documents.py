"""Reading the statements out of a file: Markdown, plain text or JSON Lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hotctx import markdown
from hotctx.core.errors import HotctxError
from hotctx.core.util.text import without_colours

Entry = tuple[int, dict[str, Any]]  # A line number, and an object with a "text".

MAX_FILE_MB = 100
_CHECKBOX = re.compile(r"^\[[ xX]\] ")
# What stands under such a heading, or after such a lead, says the opposite without it.
_FORBIDDING = re.compile(
    r"(?:(?:you|we) (?:\w+ )?|(?:\w+ ){1,2}to )?(?:never|(?:do|must|should) ?n[o'’]?ts?|avoid)\b"
    r"|(?:\w+ )?not to\b|(?:anti-?patterns?|forbidden|prohibited|banned|not allowed|deprecated)\b",
    re.IGNORECASE,
)
_MAX_LEAD_WORDS = 6


def entries(path: Path) -> list[Entry]:
    text = _read(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson") or text.lstrip().startswith('{"')
    return list(_objects(path, text) if is_json else ((number, {"text": block}) for number, block in blocks(text)))


def blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each bullet, paragraph and table row, on one line."""
    lead = ""
    for block in markdown.blocks(text):
        statement = _CHECKBOX.sub("", " ".join(block.text.split()))
        introduces = not block.is_item and statement.rstrip("*_").endswith(":")
        if block.heading_level or introduces:
            lead = _forbidding(statement)
        if any(map(str.isalnum, statement)) and not (block.heading_level or (introduces and lead)):
            yield block.line, lead + statement if block.is_item and not _FORBIDDING.match(statement) else statement


def _forbidding(heading: str) -> str:
    """What is to stand before each bullet under a heading: nothing, unless it forbids them."""
    words = re.sub(r"^\W+|\W+$", "", heading)
    return f"{words}: " if _FORBIDDING.match(words) and len(words.split()) <= _MAX_LEAD_WORDS else ""


def _objects(path: Path, text: str) -> Iterator[Entry]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise HotctxError(f"{path}, line {number}: not valid JSON ({getattr(error, 'msg', error)})") from None
        if not isinstance(record, dict) or not isinstance(record.get("text"), str):
            raise HotctxError(f'{path}, line {number}: not an object with a string "text"')
        yield number, record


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
    return without_colours(text)
