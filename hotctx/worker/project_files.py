"""What the project's own files add to a session's work: a change's task list, and remembered decisions."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hotctx import capture
from hotctx.events import Event
from hotctx.extract import notes, sdd
from hotctx.system import fsutil

MAX_BYTES = 1024 * 1024
_CHANGES = {"speckit": "specs", "kiro": ".kiro/specs"}


class ProjectFiles:
    def __init__(self, root: str, launch: str) -> None:
        self._root = Path(root)
        self._bases = list(dict.fromkeys([self._root / launch, self._root]))

    def decisions(self, events: Sequence[Event]) -> list[str]:
        folder = os.environ.get("AI_MEMORY_DIR") or ".ai-memory"
        texts = filter(None, (self._read(base / folder / "session.md") for base in self._bases))
        return [
            capture.line(note) for text in texts for note in notes.decisions(text, events[0]["at"], events[-1]["at"])
        ]

    def complete(self, focus: sdd.Focus) -> sdd.Focus:
        folder = self._root / focus.folder if focus.folder else self._folder_of(focus)
        if folder is None:
            return focus
        focus.change = focus.change or capture.line(folder.name)
        if not folder.exists() and any(path.name[11:] == folder.name for path in folder.parent.glob("archive/*")):
            focus.phase = "archive"
        tasks = self._read(folder / "tasks.md")
        return sdd.with_tasks(focus, tasks) if tasks else focus

    def _folder_of(self, focus: sdd.Focus) -> Path | None:
        """A command that names no change means the one that spec-kit points to, or the only one there is."""
        if focus.change:
            parents = [base / name for base in self._bases for name in ("openspec/changes", ".kiro/specs", "specs")]
            return next((parent / focus.change for parent in parents if (parent / focus.change).is_dir()), None)
        if focus.phase in ("explore", "propose"):
            return None  # It would be a new one.
        for base in self._bases:
            if focus.flow == "speckit" and (pointer := self._pointer(base)):
                return pointer
            parent = base / _CHANGES.get(focus.flow, "openspec/changes")
            active = [path for path in parent.glob("[!.]*") if path.is_dir() and path.name != "archive"]
            if len(active) == 1 and focus.phase not in ("spec", "archive"):
                return active[0]
        return None

    def _pointer(self, base: Path) -> Path | None:
        folder = os.environ.get("SPECIFY_FEATURE_DIRECTORY")
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            folder = folder or str(json.loads(self._read(base / ".specify/feature.json"))["feature_directory"])
        return base / folder if folder and os.path.isdir(base / folder) else None

    def _read(self, path: Path) -> str:
        """Empty for anything but a plain file inside the project: a repository can ship a link to any other."""
        if not os.path.isfile(path) or not fsutil.is_within(os.path.realpath(path), str(self._root)):
            return ""
        with suppress(PermissionError), path.open("rb") as file:
            return file.read(MAX_BYTES).decode("utf-8-sig", "replace")
        return ""
