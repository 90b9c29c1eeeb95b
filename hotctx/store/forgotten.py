"""What the user had forgotten, kept as marks, so that no rebuild, import or repetition brings it back."""

import os
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypedDict

from hotctx.events import Event
from hotctx.project.identity import Project
from hotctx.system import fsutil, layout

if TYPE_CHECKING:  # Every hook asks what is forgotten, and mostly nothing is, so `marks` is loaded late.
    from hotctx.store.marks import Marks, Span


class Stored(TypedDict):
    marks: list[str]
    added: dict[str, float]  # When each global mark was last added.
    allowed: dict[str, float]  # The global marks that a project has lifted, each until it is added anew.
    tasks: list[str]  # The ids of those that went with their turns.
    count: int  # Of the commands to forget. The database counts those that are finished.


VERSION = 2
TASK = "(forgotten)"  # Stands for the name of a forgotten task or branch.
_QUOTATIONS = ("last_prompt", "left_off")
_TEXT_FIELDS = ("text", "question", "topic", "path", "name")
_SAID = (
    *(*_TEXT_FIELDS, *_QUOTATIONS, "branch", "summary", "command", "handed_by", "type", "sdd_change"),
    *("description", "recent_decisions", "blockers", "next"),
)
_MASK = "[redacted]"
_PROSE = ("prompt", "reply", "report", "record", "remark", "plan", "summary", "feedback")
_ITEMS = ("marker", "set", "answer", "file")


class Forgotten:
    """A project's forgotten statements together with the global ones, or the global ones alone."""

    def __init__(self, project: Project | None) -> None:
        self._global_path = layout.state(layout.FORGOTTEN)
        self._path = project.path(layout.FORGOTTEN) if project else self._global_path
        self._load()

    def __bool__(self) -> bool:
        return self.marks is not None

    def covers(self, text: str) -> bool:
        """Whether a fact, a decision, a path or the like is a forgotten one."""
        return self.marks is not None and bool(self.marks.on_item(text))

    def rules_out(self, fact: str) -> bool:
        """Whether it is a forgotten one or holds a forgotten secret. A fact isn't kept with a gap in it."""
        return self.covers(fact) or self.masked(fact) != fact

    @property
    def has_tasks(self) -> bool:
        return bool(self._tasks)

    def covers_task(self, task: str) -> bool:
        return task in self._tasks

    def masked(self, text: str) -> str:
        """Without the secrets that were forgotten, in whichever project."""
        for start, end in sorted(self.marks.secrets_in(text), reverse=True) if self.marks else ():
            text = text[:start] + _MASK + text[end:]
        return text

    def repeated_in(self, text: str) -> "list[Span]":
        """Where prose says something forgotten."""
        return self.marks.in_prose(text) if self.marks else []

    def scrub(self, event: Event) -> Event | None:
        """The event without what is forgotten. None if it is nothing else."""
        if not self:
            return event
        kept = self._without_statements(event)
        if kept and self.covers(kept.get("branch", "")):
            kept = {**kept, "branch": TASK}
        masked: Event | None = with_texts(kept, self.masked)
        return masked

    def _without_statements(self, event: Event) -> Event | None:
        if event["kind"] in ("closed", "reopened") and self.covers_task(event["id"]):
            return None  # Or the task would live on, without a name.
        if "work" in event:
            return {**event, "work": self.scrub_work(event["work"])}
        if event["kind"] in _PROSE:
            return {**event, "text": _without_sentences(event["text"], self.repeated_in(event["text"]))}
        is_gone = self.covers if event["kind"] in _ITEMS else self._is_said_in
        return None if any(map(is_gone, texts_of(event))) else event

    def scrub_work(self, work: Any) -> Any:
        return with_texts(_without_items(work, self.covers, self._is_said_in), self.masked)

    def add(self, new: set[str], tasks: Iterable[str] = ()) -> None:
        """From now on nothing stores these again, and what is stored is due to be scrubbed."""

        def change(stored: Stored) -> None:
            stored["marks"] = sorted({*stored["marks"], *new})
            stored["tasks"] = sorted({*stored["tasks"], *tasks})
            stored["count"] += 1
            if self._path == self._global_path:
                stored["added"].update(dict.fromkeys(new, time.time()))

        if new:
            self._change(change)

    def lift(self, text: str) -> None:
        """Allow a text again, since the user has stated it anew. What a project allows, the others still don't."""
        if not self.marks or not (found := self.marks.on_item(text)):
            return
        from hotctx.store import marks

        lifted = found | marks.of_statement(text)

        def change(stored: Stored) -> None:
            stored["marks"] = [mark for mark in stored["marks"] if mark not in lifted]
            stored["added"] = {mark: at for mark, at in stored["added"].items() if mark not in lifted}
            if self._path != self._global_path:
                everywhere = _read(self._global_path)
                for mark in lifted.intersection(everywhere["marks"]):
                    stored["allowed"][mark] = everywhere["added"].get(mark, 0)

        self._change(change)

    def _is_said_in(self, text: str) -> bool:
        return bool(self.repeated_in(text)) or self.covers(text)

    def _load(self) -> None:
        everywhere = _read(self._global_path)
        own = everywhere if self._path == self._global_path else _read(self._path)
        added = everywhere["added"]
        in_force = [mark for mark in everywhere["marks"] if own["allowed"].get(mark) != added.get(mark, 0)]
        self.marks: Marks | None = None
        if in_force or own["marks"]:
            from hotctx.store import marks

            self.marks = marks.Marks([*in_force, *own["marks"]])
        self.count = everywhere["count"] + (0 if own is everywhere else own["count"])
        self._tasks = own["tasks"]

    def _change(self, change: Callable[[Stored], None]) -> None:
        with fsutil.locked(layout.state(layout.FORGOTTEN_LOCK)):
            change(stored := _read(self._path))
            fsutil.write_json(self._path, {**stored, "version": VERSION})
        self._load()


def count(project_id: str) -> int:
    folders = (layout.state(), layout.state(layout.PROJECTS, project_id))
    return sum(_read(os.path.join(folder, layout.FORGOTTEN))["count"] for folder in folders)


def with_texts(value: Any, change: Callable[[str], str], *, is_text: bool = False) -> Any:
    """A copy of an event or a work, with all that somebody said in it changed. An id may look like a secret."""
    if isinstance(value, dict):
        return {key: with_texts(each, change, is_text=key in _SAID) for key, each in value.items()}
    if isinstance(value, list):
        return [with_texts(each, change, is_text=is_text) for each in value]
    return change(value) if is_text and isinstance(value, str) else value


def texts_of(event: Event) -> list[str]:
    texts = [str(event.get(field)) for field in _TEXT_FIELDS if field in event]
    # An answer is shown behind its topic.
    return [*texts, f"{event['topic']}: {event['text']}"] if event["kind"] == "answer" else texts


def _without_items(work: Any, is_gone: Callable[[str], bool], is_quoted: Callable[[str], bool]) -> Any:
    task = work["active_task"]
    blockers = [text for text in work["blockers"] if not is_gone(text)]
    was_unblocked = task["status"] == "blocked" and bool(work["blockers"]) and not blockers
    return {
        **work,
        **{key: None for key in _QUOTATIONS if work.get(key) and is_quoted(work[key])},
        **({"steps": [step for step in work["steps"] if not is_quoted(step["text"])]} if "steps" in work else {}),
        **({"check": None} if work.get("check") and is_quoted(work["check"]["command"]) else {}),
        **({"status_is_sure": False} if was_unblocked else {}),
        "active_task": {
            **task,
            "description": TASK if is_gone(task["description"]) else task["description"],
            "status": "in-progress" if was_unblocked else task["status"],
        },
        "working_files": [file for file in work["working_files"] if not is_gone(file["path"])],
        "recent_decisions": [text for text in work["recent_decisions"] if not is_gone(text)],
        "blockers": blockers,
        "next": None if is_gone(work["next"] or "") else work["next"],
        "engram_refs": [ref for ref in work["engram_refs"] if not is_gone(ref["type"])],
    }


def _without_sentences(text: str, spans: "Iterable[Span]") -> str:
    from hotctx.store import marks

    kept, position = [], 0
    for start, end in sorted(marks.sentence_around(text, *span) for span in spans):
        kept.append(text[position:start])
        position = max(position, end)
    return "".join(kept) + text[position:]


def _read(path: str) -> Stored:
    stored = fsutil.read_json(path, VERSION) or {"marks": []}
    return {"added": {}, "allowed": {}, "tasks": [], "count": 0, **stored}  # type: ignore[typeddict-item]
