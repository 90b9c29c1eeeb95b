"""Decisions in the session-memory file, which `/remember` writes and people edit."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timezone

MAX_NOTES = 5

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING = re.compile(r" {0,3}(?:(#{1,6})\s*(.*)|\*\*([^*]+)\*\*:?\s*$)")
_BULLET = re.compile(r"\s*(?:[-*+•–]|\d{1,3}[.)])(?:\s+|(?=\[))")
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
    """Each list item on one line, with the headings that it stands under, but for the file's title."""
    headings: dict[int, str] = {}
    entry: list[str] = []
    fenced = False
    for line in [*_COMMENT.sub("", text).splitlines(), ""]:
        is_fence = line.lstrip().startswith(("```", "~~~"))
        heading, bullet = _HEADING.match(line), _BULLET.match(line)
        begins = bullet or _DATED.match(line)
        if entry and (is_fence or heading or begins or not line.strip()):
            yield " ".join(headings.values()), " ".join(" ".join(entry).split())
            entry = []
        fenced ^= is_fence
        if fenced or is_fence:
            continue
        if heading:
            level, title = (len(heading[1]), heading[2]) if heading[1] else (7, heading[3])
            headings = {above: name for above, name in headings.items() if above < level}
            if level > 1 or "decision" in title.lower():
                headings[level] = title
        elif begins or entry:
            entry.append(line[bullet.end() :] if bullet else line)
