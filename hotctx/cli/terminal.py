"""Keeping stored text from driving a terminal: what could is shown as an escape, which JSON and YAML read back."""

import io

_CONTROLS = (*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0))  # All but the tab and the line feed.
_REORDERING = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: f"\\u{code:04x}" for code in (*_CONTROLS, *_REORDERING)}


def harmless(text: str) -> str:
    return text.translate(_ESCAPES)


class Harmless(io.TextIOWrapper):
    """Stands in for stdout, so that no command has to think of it."""

    def write(self, text: str) -> int:
        super().write(harmless(text) if isinstance(text, str) else text)  # click offers bytes, to see them refused.
        return len(text)
