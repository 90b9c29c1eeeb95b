"""Reading the statements out of a file: Markdown, plain text or JSON Lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hotctx.core.errors import HotctxError
from hotctx.core.util.text import without_colours

Entry = tuple[int, dict[str, Any]]  # A line number, and an object with a "text".

MAX_FILE_MB = 100
_BULLET = re.compile(r"(?:[-*+•]|\d{1,9}[.)])(?:\s+(?:\[[ xX]\]\s+)?|$)")
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_HEADING = re.compile(r"#{1,6}(?:\s|$)")
_UNDERLINE = re.compile(r"=+|-{2,}|\|?\s*:?-+:?\s*\|[-:|\s]*")  # Of a heading, or of a table's first row.
# What stands under such a heading, or after such a lead, says the opposite without it.
_FORBIDDING = re.compile(
    r"(?:(?:you|we) (?:\w+ )?|(?:\w+ ){1,2}to )?(?:never|(?:do|must|should) ?n[o'’]?ts?|avoid)\b"
    r"|(?:\w+ )?not to\b|(?:anti-?patterns?|forbidden|prohibited|banned|not allowed|deprecated)\b",
    re.IGNORECASE,
)
_MAX_LEAD_WORDS = 6
_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*?\n---$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"^ *<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)


def entries(path: Path) -> list[Entry]:
    text = _read(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson") or text.lstrip().startswith('{"')
    return list(_objects(path, text) if is_json else ((number, {"text": block}) for number, block in blocks(text)))


def blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each bullet, paragraph and table row. Headings, fenced code, comments and front matter state nothing."""
    if front_matter := _FRONT_MATTER.match(text):
        text = _blanked(front_matter) + text[front_matter.end() :]
    block: list[str] = []
    start, fence, in_bullet, lead = 0, "", False, ""
    for number, line in enumerate([*_COMMENT.sub(_blanked, text).split("\n"), ""], 1):
        line = re.sub(r"^\s*(?:> ?)*", "", line).strip()
        if fence:
            fence = "" if line.startswith(fence) and not line.strip(fence[0]) else fence
            continue
        if _UNDERLINE.fullmatch(line) and not in_bullet:
            block, lead = [], _forbidding(" ".join(block))
        opening, bullet = _FENCE.match(line), _BULLET.match(line)
        says_nothing = opening or _HEADING.match(line) or not any(char.isalnum() for char in line)
        if says_nothing or bullet or line.startswith("|"):
            if statement := " ".join(block).strip():
                introduces = not in_bullet and statement.rstrip("*_").endswith(":")
                lead = _forbidding(statement) if introduces else lead
                if not (introduces and lead):
                    yield start, lead + statement if in_bullet and not _FORBIDDING.match(statement) else statement
            block, in_bullet = [], bool(bullet)
            lead = _forbidding(line) if _HEADING.match(line) else lead
        if opening:
            fence = opening[0]
        elif not says_nothing:
            start = start if block else number
            block.append(line[bullet.end() :] if bullet else line.strip("| ") if line.startswith("|") else line)


def _forbidding(heading: str) -> str:
    """What is to stand before each bullet under a heading: nothing, unless it forbids them."""
    words = re.sub(r"^\W+|\W+$", "", heading)
    return f"{words}: " if _FORBIDDING.match(words) and len(words.split()) <= _MAX_LEAD_WORDS else ""


def _blanked(match: re.Match[str]) -> str:
    """Keeps the numbers of the lines after it."""
    return "\n" * match[0].count("\n")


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
