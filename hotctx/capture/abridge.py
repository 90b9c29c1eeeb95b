"""Cutting the middle out of a huge text, so that what is left reads as it did."""

_FENCE = "```"
_MAX_LINE = 4096
_MAX_LINES = 500  # For each cue.


def to_ends(text: str, window: int, gap: str, labels: tuple[str, ...]) -> str:
    """Both ends, split between words so that masking sees no half of a secret.

    Of the middle, the lines with one of the `labels` stay, and those that open or close a fence or a key block: they
    tell what the end is part of.
    """
    start = max(text.rfind(" ", 0, window), text.rfind("\n", 0, window), 0) or window
    breaks = (text.find(space, len(text) - window, len(text) - window // 2) + 1 for space in "\n ")
    end = next(filter(None, breaks), len(text) - window)
    stated = (f"{form}{colon}" for label in labels for form in (label, label.title()) for colon in (":", "**:"))
    lines: dict[int, str] = {}
    for cue in (_FENCE, "~~~", "-----BEGIN", "-----END", *stated):
        lines.update(_lines_with(cue, text, start, end))
    middle = "\n".join(lines[place] for place in sorted(lines))
    return gap.join(filter(None, (text[:start], middle, text[end:])))


def _lines_with(cue: str, text: str, start: int, end: int) -> dict[int, str]:
    """By their places, from the last one back. Of what is too long or too much, only an open fence is kept."""
    lines: dict[int, str] = {}
    for count in range(_MAX_LINES + 1):
        if (place := text.rfind(cue, start, end)) < 0:
            break
        first = max(text.rfind("\n", start, place) + 1, start) if count < _MAX_LINES else start
        last = found if (found := text.find("\n", place, end)) >= 0 else end
        if last - first <= _MAX_LINE:
            lines[first] = text[first:last]
        elif cue == _FENCE and text.count(cue, first, last) % 2:
            lines[first] = cue
        end = first
    return lines
