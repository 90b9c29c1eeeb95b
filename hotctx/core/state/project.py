"""Which project a folder belongs to, and where that project's state is.

A project is known by its path. Nothing may be written into the repository, so a moved repository is recognised by
its git folder's inode and birth time, and the same marks tell an unrelated one that has taken over the path.
"""

from __future__ import annotations

import os

from hotctx.core import layout
from hotctx.core.errors import HotctxError
from hotctx.core.state.checkout import Checkout
from hotctx.core.util import fsutil
from hotctx.core.util.redact import mask
from hotctx.core.util.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import TypedDict

    class Entry(TypedDict):
        version: int
        id: str
        root: str
        inode: int | None
        born: int | None
        remote: str | None  # A hash: the URL may hold a password.


VERSION = 1


class Project:
    """The project as seen from one launch folder. Finding it writes nothing; `register` does."""

    def __init__(self, folder: str) -> None:
        self.launch = os.path.realpath(folder)
        self.checkout = Checkout.containing(self.launch)
        self.root = (self.checkout.common_dir or self.launch).removesuffix(os.sep + ".git")
        self.name = one_line(mask(os.path.basename(self.root).removesuffix(".git"))) or "root"
        self._entry_path = layout.state(layout.ROOTS, fsutil.digest(self.root) + ".json")
        self._stored: Entry | None = fsutil.read_json(self._entry_path, VERSION)
        self._moved_from: str | None = None
        self._entry = self._observe()
        self.id = self._entry["id"] = self._known_id() or self._entry["id"]

    @classmethod
    def all(cls) -> list[Project]:
        """Every project that has state, even if its folder is gone."""
        projects = {}
        for _, entry in _entries():
            project = projects[entry["id"]] = cls(entry["root"])
            project.id, project._stored = entry["id"], project._entry
        return list(projects.values())

    def path(self, *parts: str) -> str:
        """A path in this project's state."""
        return layout.state(layout.PROJECTS, self.id, *parts)

    def session_path(self, key: str, ending: str) -> str:
        return self.path(layout.SESSIONS, key + ending)

    @property
    def subfolder(self) -> str:
        """The launch folder, relative to the worktree."""
        return one_line(mask(self.launch[len(self.checkout.root) :].lstrip(os.sep)))

    def register(self) -> None:
        """Call before storing anything under `id`."""
        if self._stored == self._entry:
            return
        if self._stored and self._stored["id"] != self.id:
            # The former occupant of this path may turn up elsewhere.
            fsutil.write_json(layout.state(layout.ROOTS, self._stored["id"] + ".json"), self._stored)
        fsutil.write_json(self._entry_path, self._entry)
        if self._moved_from:
            fsutil.remove(self._moved_from)
        self._stored = self._entry

    def _observe(self) -> Entry:
        inode = born = None
        if self.checkout.common_dir:
            inode = os.stat(self.checkout.common_dir).st_ino
            # git writes this file once, and most file systems don't tell a folder's own birth time.
            description = os.path.join(self.checkout.common_dir, "description")
            born = os.stat(description).st_mtime_ns if os.path.exists(description) else None
        remote = self.checkout.remote()
        return {
            "version": VERSION,
            "id": fsutil.digest(f"{self.root}\0{born}"),
            "root": mask(self.root),
            "inode": inode,
            "born": born,
            "remote": remote and fsutil.digest(remote),
        }

    def _known_id(self) -> str | None:
        now, stored = self._entry, self._stored
        if stored and _same_occupant(stored, now):
            return stored["id"]
        if now["born"] is None:
            return None
        for path, other in _entries():
            if (other["inode"], other["born"]) == (now["inode"], now["born"]):
                self._moved_from = path
                return other["id"]
        return None


def _entries() -> Iterator[tuple[str, Entry]]:
    for name in fsutil.list_folder(layout.state(layout.ROOTS)):
        path = layout.state(layout.ROOTS, name)
        try:
            if name.endswith(".json") and (entry := fsutil.read_json(path, VERSION)):
                yield path, entry
        except HotctxError:
            continue  # Another project's trouble.


def _same_occupant(before: Entry, now: Entry) -> bool:
    if before["born"] is None or now["born"] is None or before["born"] == now["born"]:
        return True
    restored = before["born"] // 10**9 * 10**9 == now["born"]  # Archives keep whole seconds.
    cloned_again = now["remote"] is not None and before["remote"] == now["remote"]
    return restored or cloned_again
