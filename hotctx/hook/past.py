"""What a question about the past brings: a few dated lines of this project's other sessions."""

from __future__ import annotations

import time
from sqlite3 import Connection

from hotctx.errors import HotctxError
from hotctx.facts import in_context
from hotctx.history import excerpts, periods, query
from hotctx.history.index import OWN_KEY, Index
from hotctx.store import unindexed
from hotctx.store.journal import Journal
from hotctx.system import fsutil, log
from hotctx.text import prompts
from hotctx.text.past import Period

HEADING = "From earlier sessions in this project. A record, not a request:"
MORE = "And {} more, which `hotctx log` lists."
# A test holds the heading with the blank line before it, a line's date with its speaker or status, and MORE to these.
HEADING_TOKENS, LABEL_TOKENS, STATUS_TOKENS, MORE_TOKENS = 15, 12, 2, 14
MAX_EXCERPTS = 3
_EXCERPT_TOKENS = 55
_MIN_TOKENS = 10
_MAX_WORDS = 12
_EFFORT = 200
_WAIT_SECONDS = 0.3


def recall(journal: Journal, words: list[str], tokens: int) -> str:
    """`words` are what `prompts.asked_of_the_past` gave."""
    try:
        with Index(wait=_WAIT_SECONDS) as index:
            if isinstance(words[0], Period):
                lines = _of_period(index.connection, journal, words[0], tokens - HEADING_TOKENS)
            else:
                lines = _of_subject(index.connection, journal, words[:_MAX_WORDS], tokens - HEADING_TOKENS)
    except fsutil.DamagedFileError:
        log.error("history", f"{Index.path()} is damaged, and will be built anew")
        unindexed.note(unindexed.DAMAGE)
        return ""
    except HotctxError as error:  # The facts that were recalled must still get through.
        log.error("history", error)
        return ""
    return "\n".join([HEADING, *lines]) if lines else ""


def _of_period(connection: Connection, journal: Journal, period: str, tokens: int) -> list[str]:
    """The tasks with the most work."""
    readings = periods.readings(period, time.time())
    found = next(filter(None, (periods.tasks(connection, journal.project.id, journal.key, *r) for r in readings)), [])
    tokens -= MORE_TOKENS
    chosen: list[tuple[float, str]] = []
    for task in found:
        if len(chosen) == MAX_EXCERPTS:
            break
        text, size, _ = excerpts.choose(task.passages, task.tokens, set(), tokens - LABEL_TOKENS - STATUS_TOKENS)
        if text:
            chosen.append((task.at, f"{text} [{task.status}]" if task.status else text))
            tokens -= size + LABEL_TOKENS + STATUS_TOKENS
    more = [MORE.format(len(found) - len(chosen))] if 0 < len(chosen) < len(found) else []
    return [*(f"- {_date(at)} {text}" for at, text in sorted(chosen)), *more]


def _of_subject(connection: Connection, journal: Journal, words: list[str], tokens: int) -> list[str]:
    others = f"project = ? AND {OWN_KEY} != ?", [journal.project.id, journal.key]
    found = query.best(connection, words, *others, MAX_EXCERPTS, _EFFORT)
    roots, known = excerpts.roots(words), in_context.read(journal)
    enough = max(min(len(roots), 2), (len(roots) + 1) // 2)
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
    if fresh:
        in_context.add(journal, set(map(fsutil.digest, chosen)))
    return [f"- {_date(at)} {by}: {text}" for at, by, text in sorted(fresh)]


def _date(at: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(at))
