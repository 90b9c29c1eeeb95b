"""Patterns that are compiled on first use, since a hook has no time to compile those that its text doesn't need."""

import functools
import re

MASK = "[redacted]"
Span = tuple[int, int]


@functools.cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


def fits(pattern: str, text: str) -> bool:
    return compiled(pattern).fullmatch(text) is not None


def has(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text) is not None


def any_of(words: str) -> str:
    return f"(?:{'|'.join(map(re.escape, words.split()))})"
