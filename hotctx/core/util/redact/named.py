"""Values that a name marks as secret. Each name is offered to every way in which it can be tied to a value."""

from __future__ import annotations

from hotctx.core.util.redact import assignments, records, sentences
from hotctx.core.util.redact.names import Name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hotctx.core.util.redact import Span

_RULES = (
    assignments.after,
    assignments.before,
    sentences.after,
    sentences.before,
    sentences.on_line_of_its_own,
    records.paired,
)


def find(text: str, lowered: str, cues: list[str]) -> Iterator[Span]:
    for cue in cues:
        done = 0
        while (at := lowered.find(cue, done)) >= 0:
            name = Name(text, at, cue)
            done = name.last
            if name.rank:
                spans = [span for rule in _RULES if (span := rule(text, name))]
                spans += records.in_column(text, name) + records.in_manifest(text, name)
                yield from spans
                done = max([done, *(end for start, end in spans if start - name.last < 16)])
