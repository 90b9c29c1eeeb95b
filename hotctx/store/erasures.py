"""Forgetting that has begun and not ended. The record of it holds hashes alone, and lets any process finish it.

Its file has one line of JSON, and then the id of each project that is done.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable
from typing import Any

from hotctx.errors import NewerFormatError
from hotctx.project.identity import Project
from hotctx.store import marks
from hotctx.store.forgotten import Forgotten
from hotctx.system import fsutil, layout

VERSION = 1


class Erasure:
    def __init__(self, path: str, stored: dict[str, Any], done: list[str]) -> None:
        self._path = path
        self._done = done
        self.at: float = stored["at"]
        self.home: str = stored["home"]  # The project in which it was asked for.
        self.marks: list[str] = stored["marks"]  # Of its items.
        self.phrase: list[str] = stored["phrase"]  # Of the words that were given. They hold at home, and for now.
        self.own_keys: list[str] = stored["own_keys"]  # Of the facts to delete at home,
        self.global_keys: list[str] = stored["global_keys"]  # and of those to delete everywhere.

    def awaits(self, project: Project) -> bool:
        return project.id not in self._done and (project.id == self.home or bool(self.global_keys))

    def note_done(self, project: Project) -> None:
        self._done.append(project.id)
        try:
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND)
        except FileNotFoundError:
            return  # Another process has ended it.
        with open(descriptor, "wb") as file:
            file.write(f"{project.id}\n".encode())

    def end(self) -> None:
        fsutil.remove(self._path)


def begin(
    project: Project,
    key: Callable[[str], str],
    *,
    everywhere: list[str],
    here: list[str],
    paths: list[str],
    phrase: str,
) -> Erasure:
    """From now on nothing stores these statements and paths again. Scrubbing takes out what is stored already.

    `key` gives the hash under which a statement is stored as a fact.
    """
    global_marks = {mark for text in everywhere for mark in marks.of_statement(text)}
    own_marks = {mark for text in here for mark in marks.of_statement(text)} | set(map(marks.of_whole, paths))
    Forgotten(None).add(global_marks)
    Forgotten(project).add(own_marks)
    stored = {
        "version": VERSION,
        "at": time.time(),
        "home": project.id,
        "marks": sorted(global_marks | own_marks),
        "phrase": sorted(marks.of_phrase(phrase)) if phrase else [],
        "own_keys": list(map(key, here)),
        "global_keys": list(map(key, everywhere)),
    }
    path = layout.state(layout.ERASURES, os.urandom(8).hex() + layout.ERASURE)
    fsutil.write_json(path, stored)
    return Erasure(path, stored, [])


def unfinished() -> list[Erasure]:
    found = []
    for name in fsutil.list_folder(layout.state(layout.ERASURES)):
        path = layout.state(layout.ERASURES, name)
        if name.endswith(layout.ERASURE) and (data := fsutil.read_bytes(path)):
            first, *done = data.decode(errors="replace").splitlines()
            try:
                stored = json.loads(first)
            except ValueError:
                raise fsutil.DamagedFileError(f"{path} is not valid JSON: delete it, and forget again") from None
            if stored["version"] > VERSION:
                raise NewerFormatError(path, stored["version"])
            found.append(Erasure(path, stored, done))
    return found
