"""A scheduled job's prompt reaches the hook as if it were typed. The turn before it has said what is scheduled."""

from __future__ import annotations

from hotctx.store.journal import Journal
from hotctx.system import fsutil, layout

_TELLING = 200  # Characters. A long prompt may be listed by its start alone.


def note(journal: Journal, prompts: list[str]) -> None:
    if prompts:
        fsutil.write_atomic(_path(journal), "\n".join(map(_key, prompts)).encode(), durable=False)
    else:
        fsutil.remove(_path(journal))


def includes(journal: Journal, prompt: str) -> bool:
    return _key(prompt).encode() in (fsutil.read_bytes(_path(journal)) or b"").split()


def _key(prompt: str) -> str:
    return fsutil.digest(prompt.strip()[:_TELLING].encode(errors="replace"))


def _path(journal: Journal) -> str:
    return journal.project.session_path(journal.key, layout.SCHEDULED)
