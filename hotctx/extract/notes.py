"""Decisions in the session-memory file, which `/remember` writes and people edit."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timezone

from hotctx.text import markdown

MAX_NOTES = 5
_BOLD_HEADING = re.compile(r"\*\*([^*]+)\*\*:?$")
_ENTRY_BREAK = re.compile(
    r"^\s*(?:[-*+](?=\[))?(?=[*_`\[(]{0,4}\d{4}[-/.]\d)", re.MULTILINE
)  # People leave out the bullet.
_DATED = re.compile(
    r"[*_`\[(]{0,4}(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]\d\d?:\d\d(?::\d\d)?Z?)?(?!\d)"
    r"[*_`\])]{0,4}(?::\**| [-–—])? ?(.*)"
)
_TAGS = re.compile(r" \[[\w #,./-]{1,200}\]$")
_DECIDING = re.compile(r"\b(?:decided|chose|will use|agreed)\b", re.IGNORECASE)


def decisions(text: str, began: float, ended: float) -> list[str]:
    """Those dated on the days of a session, by the local or the universal calendar. The latest stands last."""
    days = [datetime.fromtimestamp(at, zone).date() for at in (began, ended) for zone in (None, timezone.utc)]
    found = {}
    for headings, entry in _entries(text):
        dated = _DATED.match(entry)
        if not dated or not (statement := _TAGS.sub("", dated[4])) or statement.startswith("~~"):
            continue
        try:
            day = date(*map(int, dated.groups()[:3]))
        except ValueError:
            continue
        # An entry outside any section is classed by its wording, as `/remember` would have.
        is_decision = "decision" in headings.lower() if headings else _DECIDING.search(statement)
        if is_decision and min(days) <= day <= max(days):
            found[statement] = day
    return sorted(found, key=found.__getitem__)[-MAX_NOTES:]


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """Each entry on one line, with the headings that it stands under, but for the file's title."""
    headings: dict[int, str] = {}
    for block in markdown.blocks(text):
        for entry in _ENTRY_BREAK.split(block.text):
            if level := block.heading_level or (7 if _BOLD_HEADING.match(entry) and not block.is_item else 0):
                headings = {above: name for above, name in headings.items() if above < level}
                if level > 1 or "decision" in entry.lower():
                    headings[level] = entry
            else:
                yield " ".join(headings.values()), " ".join(entry.split())
