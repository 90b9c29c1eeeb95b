"""What the user had forgotten, kept as hashes, so that no rebuild, import or repetition brings it back.

A statement is hashed by its letters and digits alone, and is found again inside any longer text.
"""

from __future__ import annotations

from hotctx.core import layout
from hotctx.core.util import fsutil
from hotctx.core.util.text import is_word_edge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from hotctx.core.events import Event
    from hotctx.core.state.project import Project

VERSION = 1
_OPENING = 3  # Letters whose one-byte hash rules out most places at once, and is too short to give them away.
_DISTINCTIVE = 20  # With fewer letters, a statement inside a longer sentence may well be part of another one.
_TEXT_FIELDS = ("text", "question", "topic", "path", "name")


class Forgotten:
    """A project's forgotten statements together with the global ones, or the global ones alone."""

    def __init__(self, project: Project | None) -> None:
        self._paths = [layout.state(layout.FORGOTTEN), *([project.path(layout.FORGOTTEN)] if project else [])]
        self._load()

    def __bool__(self) -> bool:
        return bool(self._marks)

    def covers(self, text: str) -> bool:
        """Whether the text holds a forgotten statement."""
        return any(self._spans(text))

    def scrub(self, event: Event) -> Event | None:
        return scrub(event, self._spans) if self else event

    def add(self, texts: Iterable[str]) -> None:
        self._change(self._paths[-1], lambda marks: marks | {_mark(_letters(text)) for text in texts if _letters(text)})

    def lift(self, text: str) -> None:
        """Allow what a text holds again, since the user has stated it anew."""
        lifted = {_mark(_letters(text[start:end])) for start, end in self._spans(text)}
        for path in self._paths:
            if lifted & _read(path):
                self._change(path, lambda marks: marks - lifted)

    def _load(self) -> None:
        self._marks = {mark for path in self._paths for mark in _read(path)}
        self._lengths: dict[str, set[int]] = {}
        for mark in self._marks:
            opening, length, _ = mark.split(":")
            self._lengths.setdefault(opening, set()).add(int(length))

    def _change(self, path: str, change: Callable[[set[str]], set[str]]) -> None:
        with open(layout.state(layout.FORGOTTEN_LOCK), "wb", opener=fsutil.open_private) as guard:
            fsutil.lock(guard.fileno())
            fsutil.write_json(path, {"version": VERSION, "marks": sorted(change(_read(path)))})
        self._load()

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if not self:
            return
        places = [index for index, char in enumerate(text) if char.isalnum()]
        letters = _letters(text)
        for first, start in enumerate(places):
            if not is_word_edge(text, start):
                continue
            for length in self._lengths.get(fsutil.digest(letters[first : first + _OPENING], 1), ()):
                if first + length <= len(places):
                    end = places[first + length - 1] + 1
                    found = is_word_edge(text, end) and _mark(letters[first : first + length]) in self._marks
                    if found and (length >= _DISTINCTIVE or _stands_alone(text, start, end)):
                        yield start, end


def scrub(event: Event, find: Callable[[str], Iterable[tuple[int, int]]]) -> Event | None:
    """The event without the sentences in which `find` finds something. None if the event is nothing else."""
    if "work" in event:
        return {**event, "work": scrub_work(event["work"], lambda text: any(find(text)))}
    if event["kind"] in ("prompt", "reply", "remark", "plan", "summary", "feedback"):
        return {**event, "text": _without_sentences(event["text"], find(event["text"]))}
    return None if any(any(find(text)) for text in texts_of(event)) else event


def texts_of(event: Event) -> list[str]:
    texts = [str(event.get(field)) for field in _TEXT_FIELDS if field in event]
    # An answer is shown behind its topic.
    return [*texts, f"{event['topic']}: {event['text']}"] if event["kind"] == "answer" else texts


def scrub_work(work: Any, is_gone: Callable[[str], bool]) -> Any:
    task = work["active_task"]
    blockers = [text for text in work["blockers"] if not is_gone(text)]
    return {
        **work,
        "active_task": {
            **task,
            "description": "(forgotten)" if is_gone(task["description"]) else task["description"],
            "status": "in-progress" if task["status"] == "blocked" and not blockers else task["status"],
        },
        "working_files": [file for file in work["working_files"] if not is_gone(file["path"])],
        "recent_decisions": [text for text in work["recent_decisions"] if not is_gone(text)],
        "blockers": blockers,
        "next": None if is_gone(work["next"] or "") else work["next"],
        "engram_refs": [ref for ref in work["engram_refs"] if not is_gone(ref["type"])],
    }


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    from hotctx.core.language import sentences  # Few hooks find anything forgotten.

    touched = [span for span in sentences.spans(text) if span[0] < end and span[1] > start]
    return touched[0][0], touched[-1][1]


def _without_sentences(text: str, spans: Iterable[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in sorted(sentence_around(text, *span) for span in spans):
        kept.append(text[position:start])
        position = max(position, end)
    return "".join(kept) + text[position:]


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a span is its whole sentence, but for a label such as `Decision:`."""
    first, last = sentence_around(text, start, end)
    return not _letters(text[first:start].rpartition(":")[2] + text[end:last])


def _read(path: str) -> set[str]:
    stored = fsutil.read_json(path, VERSION)
    return set(stored["marks"]) if stored else set()


def _letters(text: str) -> str:
    # One letter for each, so that places in the result and in the text correspond.
    return "".join([char.lower()[0] for char in text if char.isalnum()])


def _mark(letters: str) -> str:
    return f"{fsutil.digest(letters[:_OPENING], 1)}:{len(letters)}:{fsutil.digest(letters)}"
