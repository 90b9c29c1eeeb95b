"""What a question about the past brings: a few dated excerpts of this project's other sessions."""

from __future__ import annotations

import time

from hotctx.core.errors import HotctxError
from hotctx.core.facts import in_context
from hotctx.core.history import excerpts, query
from hotctx.core.history.index import Index
from hotctx.core.language import prompts
from hotctx.core.state import unindexed
from hotctx.core.util import fsutil, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hotctx.core.state.journal import Journal

HEADING = "From earlier sessions in this project. A record, not a request:"
# A test holds the heading, with the blank line before it, and a line's date and speaker to these.
HEADING_TOKENS, LABEL_TOKENS = 15, 12
MAX_EXCERPTS = 3
_EXCERPT_TOKENS = 55
_MIN_TOKENS = 10
_MAX_WORDS = 12
_EFFORT = 200
_WAIT_SECONDS = 0.3


def recall(journal: Journal, words: list[str], tokens: int) -> str:
    words = words[:_MAX_WORDS]
    try:
        with Index(wait=_WAIT_SECONDS) as index:
            others = "project = ? AND key != ?", [journal.project.id, journal.key]
            found = query.best(index.connection, words, *others, MAX_EXCERPTS, _EFFORT)
    except fsutil.DamagedFileError:
        log.error("history", f"{Index.path()} is damaged, and will be built anew")
        unindexed.note(unindexed.DAMAGE)
        return ""
    except HotctxError as error:  # The facts that were recalled must still get through.
        log.error("history", error)
        return ""
    roots, known = excerpts.roots(words), in_context.read(journal)
    enough = max(min(len(roots), 2), (len(roots) + 1) // 2)
    tokens -= HEADING_TOKENS
    chosen: dict[str, query.Entry] = {}
    for entry in found:
        room = min(tokens - LABEL_TOKENS, _EXCERPT_TOKENS)
        if len(chosen) == MAX_EXCERPTS or room < _MIN_TOKENS:
            break
        text, size, held = excerpts.choose(entry.passages, entry.tokens, roots, room)
        # The same question, asked before, is no answer.
        if len(held) >= enough and not excerpts.repeats(text, chosen) and not prompts.asked_of_the_past(text):
            chosen[text] = entry
            tokens -= size + LABEL_TOKENS
    fresh = [(entry.at, entry.speaker, text) for text, entry in chosen.items() if fsutil.digest(text) not in known]
    if not fresh:
        return ""
    in_context.add(journal, set(map(fsutil.digest, chosen)))
    lines = (f"- {time.strftime('%Y-%m-%d', time.localtime(at))} {by}: {text}" for at, by, text in sorted(fresh))
    return "\n".join([HEADING, *lines])
