"""`functools.cache` for the hook path, which can't afford that import."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

_MOST = 2000


def memo(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Keeps the latest results, which callers must not change."""
    known: dict[str, Result] = {}

    def remembering(text: str) -> Result:
        try:
            return known[text]
        except KeyError:
            if len(known) >= _MOST:
                known.clear()
            result = known[text] = function(text)
            return result

    return remembering
