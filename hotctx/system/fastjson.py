"""JSON for the hook path. `json` imports `re`, which doubles a hook's time; its C half alone costs nothing."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = True
    parse_int = int
    parse_float = parse_constant = float

    def __getattr__(self, hook: str) -> None:
        """No hooks, of which newer Pythons ask for more."""


_scan = make_scanner(_Options())  # type: ignore[arg-type]


def loads(text: str) -> Any:
    text = text.strip(" \t\r\n")
    try:
        value, end = _scan(text, 0)
        if end == len(text):
            return value
    except (StopIteration, SystemError, ValueError):
        pass
    import json  # The C half can't word its own errors.

    return json.loads(text)


def dumps(value: object) -> str:
    """Compact, and ASCII only, so that no locale can garble it."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{encode_basestring_ascii(key)}:{dumps(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dumps, value)) + "]"
    if value is None:
        return "null"
    if isinstance(value, int | float):
        return repr(value).lower()
    raise TypeError(f"{type(value).__name__} is not JSON")
