"""Masks secrets. `rules` has the table of where one may stand, and `values` judges what stands there.

Every hook masks, so the table is loaded only for a text with a sign or a space in it, and a rule is compiled only when
one of its cues is in the text. Each rule looks a bounded way around its cue, so time is linear.
"""

from collections.abc import Iterable, Iterator

from hotctx.masking import shapes
from hotctx.masking.patterns import MASK, Span, fits
from hotctx.text.strings import without_colours

__all__ = ["MASK", "mask", "replaced", "secrets_in"]
_MAX_ROUNDS = 6


def mask(text: str) -> str:
    """The text with each secret replaced, and all else as it was, but for colour codes, which can split one."""
    text = without_colours(text)
    # Masking one secret can lay bare the next. Only contrived text needs many rounds.
    for _ in range(_MAX_ROUNDS):
        masked = replaced(text, secrets_in(text))
        if masked == text:
            return text
        text = masked
    return MASK


def secrets_in(text: str) -> Iterator[Span]:
    yield from shapes.find(text)
    if not fits(r"[A-Za-z0-9_./-]*", text) or fits(r"[\w-]{13,32}", text):  # Else it is a path or a branch.
        from hotctx.masking import search

        yield from search.find(text)


def replaced(text: str, spans: Iterable[Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if start > done or not parts:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join(parts) + text[done:]
