"""Values that a name marks as secret. Each name is offered to every way in which it can be tied to a value."""

from __future__ import annotations

from collections.abc import Iterator

from hotctx.masking import Span, shape_of
from hotctx.masking.names import HINT, MAYBE, Name

_SIGNS = tuple("\"'=:(<>\\")
_NEAR = 16  # A value that starts this close to its name leaves no room for another name between.


def find(text: str, lowered: str, cues: list[str]) -> Iterator[Span]:
    for cue in cues:
        done = 0
        while (at := lowered.find(cue, done)) >= 0:
            name = Name(text, at, cue)
            spans = _tied_to(text, name) if _may_have_value(name) else []
            yield from spans
            done = max([name.last, *(end for start, end in spans if start - name.last < _NEAR)])


def _may_have_value(name: Name) -> bool:
    """Spares the rules most talk of keys and tokens: a weak name marks no plain word unless syntax assigns it."""
    if name.rank not in (HINT, MAYBE) and name.text != "pass":
        return bool(name.rank)
    if name.rank > HINT and (name.is_identifier or name.starts_line or name.rest.lstrip(" `*").startswith(_SIGNS)):
        return True
    least = 16 if name.rank == HINT else 6
    words = f"{name.lead} {name.rest[:120]}".split()
    return any(len(word) >= least and (b"0" in (shape := shape_of(word)) or b"aA" in shape) for word in words)


def _tied_to(text: str, name: Name) -> list[Span]:
    from hotctx.masking import assignments, calls, nearby, records, sentences

    rules = (
        *(assignments.after, calls.compared, calls.fallback, records.paired, records.in_row, records.piped),
        *(sentences.after, sentences.before, sentences.on_line_of_its_own),
    )
    spans = [span for rule in rules if (span := rule(text, name))]
    spans += records.in_column(text, name) + records.in_manifest(text, name)
    return spans or list(filter(None, [nearby.around(text, name)]))
