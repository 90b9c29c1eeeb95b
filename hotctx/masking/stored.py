"""Masking what is stored already: the rules of an earlier release let through more than today's."""

from __future__ import annotations

from typing import Any

from hotctx.masking import mask

# The keys of events and snapshots that hold what somebody said. An id may look random, and must stay as it is.
_SAID = (
    *("text", "question", "topic", "description", "last_prompt", "left_off", "recent_decisions", "blockers", "next"),
    *("body", "short_body", "task", "cuts"),
)


def mask_again(stored: Any, *, is_said: bool = False) -> Any:
    """A copy of any JSON value, with every text in it masked."""
    if isinstance(stored, dict):
        return {key: mask_again(value, is_said=key in _SAID) for key, value in stored.items()}
    if isinstance(stored, list):
        return [mask_again(value, is_said=is_said) for value in stored]
    return mask(stored) if is_said and isinstance(stored, str) else stored
