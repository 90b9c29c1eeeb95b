"""Keeping stored text from driving a terminal: what could is shown as an escape, which JSON and YAML read back."""

import io
import re

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f"  # All but the tab and the line feed.
_REORDERING = r"\u202a-\u202e\u2066-\u2069"
_STEERING = re.compile(f"[{_CONTROLS}{_REORDERING}]")  # `str.translate` is slow beyond ASCII.


def harmless(text: str) -> str:
    return _STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class Harmless(io.TextIOWrapper):
    """Stands in for stdout, so that no command has to think of it."""

    def write(self, text: str) -> int:
        super().write(harmless(text) if isinstance(text, str) else text)  # click offers bytes, to see them refused.
        return len(text)
