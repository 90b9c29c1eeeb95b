"""Which project a folder belongs to, and where that project's state is.

A project is known by its path. Nothing may be written into the repository, so a moved repository is recognised by
its git folder's inode and birth time, and the same marks tell an unrelated one that has taken over the path. The time
of a file that git seldom writes stands in for the birth time, which is slow to ask for and not always known.
"""

import os
from collections.abc import Iterator
from typing import TypedDict

from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.project.checkout import Checkout
from hotctx.system import fsutil, layout
from hotctx.text.strings import one_line


class _Optional(TypedDict, total=False):
    laid: int  # The time of `objects/info`, which changes when git repacks.
    former_roots: list[str]


class Entry(_Optional):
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
    def of_session(cls, launch: str, cwd: str) -> "Project":
        """A session follows its agent into another worktree, but not into another repository."""
        if launch == cwd or not os.path.isdir(launch):
            return cls(cwd)
        project = cls(launch)
        sibling = project.checkout.sibling_at(cwd)
        if sibling is None:
            return project
        same_folder = os.path.join(sibling.root, os.path.relpath(project.launch, project.checkout.root))
        return cls(same_folder if os.path.isdir(same_folder) else sibling.root)

    @classmethod
    def all(cls) -> "list[Project]":
        """Every project that has state, even if its folder is gone."""
        projects = {}
        for _, entry in _entries():
            project = projects[entry["id"]] = cls(entry["root"])
            project.id, project._stored = entry["id"], project._entry
        return list(projects.values())

    def superprojects(self) -> "list[Project]":
        """Those that this one is a submodule of, the nearest first."""
        folder = self.checkout.superproject()
        if not folder or not os.path.isdir(folder):
            return []
        parent = Project(folder)
        is_further_out = len(parent.checkout.common_dir or "") < len(self.checkout.common_dir or "")
        return [parent, *(parent.superprojects() if is_further_out else ())]

    def superproject_ids(self) -> list[str]:
        return [parent.id for parent in self.superprojects()]

    def occupant_at(self, at: float) -> str:
        """The id of the project that had this path then. A former one had it until this repository was made."""
        mark = _mark(self._entry)
        if mark is not None and at < mark / 1e9:
            for _, entry in _entries():
                if entry["id"] != self.id and self._entry["root"] in (entry["root"], *entry.get("former_roots", ())):
                    return entry["id"]
        return self.id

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
        inode = born = laid = None
        if folder := self.checkout.common_dir:
            inode = os.stat(folder).st_ino
            born = _written(folder, "description")  # Only once, but a template of the user's own may lack it.
            laid = None if born is not None else _written(folder, "objects", "info")
        remote = self.checkout.remote()
        entry: Entry = {
            "version": VERSION,
            "id": fsutil.digest(f"{self.root}\0{born if laid is None else laid}"),
            "root": mask(self.root),
            "inode": inode,
            "born": born,
            "remote": remote and fsutil.digest(remote),
        }
        if laid is not None:
            entry["laid"] = laid
        return entry

    def _known_id(self) -> str | None:
        if self._stored and self._occupies(self._stored):
            return self._carry_on(self._stored)
        entries = list(_entries()) if self._entry["inode"] is not None else []
        moves = [(path, other) for path, other in entries if self._was_renamed(path, other)]
        moves = moves or [(path, other) for path, other in entries if self._was_copied(other)]
        if not moves:
            return None
        self._moved_from, before = max(moves, key=lambda move: os.path.getmtime(move[0]))
        return self._carry_on(before)

    def _carry_on(self, before: Entry) -> str:
        if former := sorted({*before.get("former_roots", ()), before["root"]} - {self._entry["root"]}):
            self._entry["former_roots"] = former
        return before["id"]

    def _was_renamed(self, path: str, other: Entry) -> bool:
        """Another disk may have the same inode, so by its age alone only a repository that has left counts."""
        if other["inode"] != self._entry["inode"]:
            return False
        return _has_same_mark(other, self._entry) or (not _is_in_place(other) and bool(self._is_older_than(path)))

    def _was_copied(self, other: Entry) -> bool:
        """A move to another disk is a copy and a deletion, after which only the remote or the mark is the same."""
        has_same_remote = other["remote"] is not None and other["remote"] == self._entry["remote"]
        return (has_same_remote or _has_same_mark(other, self._entry)) and not os.path.lexists(other["root"])

    def _occupies(self, before: Entry) -> bool:
        """Whether this is the project that was registered at this path."""
        now = self._entry
        if before["inode"] is None or _has_same_mark(before, now):
            return True
        if now["inode"] is None:  # Either git was taken out of the folder, or another folder has taken its place.
            return not os.path.isdir(self.root) or self._is_older_than(self._entry_path) is not False
        if now["remote"] is not None and before["remote"] == now["remote"]:
            return True  # It was cloned again.
        mark = _mark(before)
        if mark is not None and mark // 10**9 * 10**9 == _mark(now):
            return True  # It was restored from an archive, and those keep whole seconds.
        if mark is None and (_mark(now) or 0) / 1e9 < os.path.getmtime(self._entry_path):
            return True  # The entry has no mark to compare, and is younger than the repository.
        if before["inode"] != now["inode"]:
            return False
        is_older = self._is_older_than(self._entry_path)
        if is_older is None:  # Then a description outweighs the inode. Without one, the inode is all there is.
            return before["born"] is None and now["born"] is None
        return is_older

    def _is_older_than(self, entry_path: str) -> bool | None:
        """An inode is used again, but then for a folder that is younger than the entry. None if there is no telling."""
        from hotctx.system.birth import birth

        born = birth(self.checkout.common_dir or self.root)
        return None if born is None else born <= os.path.getmtime(entry_path)


def _entries() -> Iterator[tuple[str, Entry]]:
    for name in fsutil.list_folder(layout.state(layout.ROOTS)):
        path = layout.state(layout.ROOTS, name)
        try:
            if name.endswith(".json") and (entry := fsutil.read_json(path, VERSION)):
                yield path, entry
        except HotctxError:
            continue  # Another project's trouble.


def _written(*parts: str) -> int | None:
    try:
        return os.stat(os.path.join(*parts)).st_mtime_ns
    except OSError:
        return None


def _mark(entry: Entry) -> int | None:
    return entry.get("laid", entry["born"])


def _has_same_mark(before: Entry, now: Entry) -> bool:
    return _mark(now) is not None and _mark(before) == _mark(now)


def _is_in_place(entry: Entry) -> bool:
    folder = os.path.join(entry["root"], ".git")
    return os.path.isdir(folder) and os.stat(folder).st_ino == entry["inode"]
