"""Where a folder stands in git, read from git's files: starting git would cost more than the rest of a hook."""

from __future__ import annotations

import os

from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.masking import mask
from hotctx.system import fsutil
from hotctx.text.strings import one_line

HEAD_DIGITS = 12


class Checkout:
    """A worktree, or a plain folder when `git_dir` is None."""

    def __init__(self, root: str, git_dir: str | None = None) -> None:
        self.root = root
        self.git_dir = git_dir
        shared = _read(git_dir, "commondir") if git_dir else ""
        self.common_dir = os.path.realpath(os.path.join(git_dir, shared)) if git_dir and shared else git_dir
        # The main worktree's key has no path in it, so that it survives a rename.
        self.key = fsutil.digest(root) if shared else "main"

    @classmethod
    def containing(cls, folder: str) -> Checkout:
        # A home folder kept in git, for its dotfiles, doesn't make one project of everything below it.
        home = os.path.realpath(os.path.expanduser("~"))
        root = folder
        while True:
            git_dir = _git_dir(root)
            if git_dir:
                return cls(root, git_dir)
            parent = os.path.dirname(root)
            if parent in (root, home):
                return cls(folder)
            root = parent

    def sibling_at(self, folder: str) -> Checkout | None:
        """The other worktree of this repository that holds `folder`."""
        if not self.common_dir or folder == self.root or not os.path.isdir(os.path.join(self.common_dir, "worktrees")):
            return None
        other = Checkout.containing(os.path.realpath(folder))
        return other if other.common_dir == self.common_dir and other.key != self.key else None

    def worktrees(self) -> dict[str, Checkout]:
        """Those of this repository that are still there, by their keys."""
        if not self.common_dir:
            return {self.key: self}
        linked = os.path.join(self.common_dir, "worktrees")
        folders = [os.path.join(linked, name) for name in fsutil.list_folder(linked)]
        links = [self.common_dir, *(os.path.join(folder, _read(folder, "gitdir")) for folder in folders)]
        found = [Checkout.containing(os.path.realpath(os.path.dirname(link))) for link in links]
        return {each.key: each for each in (*found, self) if each.common_dir == self.common_dir}

    def superproject(self) -> str | None:
        """The folder of the repository that this one is a submodule of."""
        if not self.common_dir:
            return None
        folder = self.root
        while (parent := os.path.dirname(folder)) != folder:
            folder = parent
            if os.path.isfile(os.path.join(folder, ".gitmodules")):
                settings = (line.partition("=") for line in _read(folder, ".gitmodules").splitlines())
                paths = (value.strip().strip('"') for key, _, value in settings if key.strip() == "path")
                if any(os.path.normpath(os.path.join(folder, path)) == self.root for path in paths):
                    return folder
        # A worktree of a submodule may be anywhere, but its git folder is in the superproject's.
        return self.common_dir.rpartition(f"{os.sep}.git{os.sep}")[0] or None

    def position(self) -> tuple[str | None, str | None]:
        """The branch and the commit. Either is None when there is none, as when detached or before any commit."""
        if not self.git_dir or not self.common_dir:
            return None, None
        head = _read(self.git_dir, "HEAD")
        if not head.startswith("ref: "):
            return None, _commit(head)
        ref = head.removeprefix("ref: ")
        if ref == "refs/heads/.invalid":
            ref, commit = self._ask_git("symbolic-ref", "-q", "HEAD"), self._ask_git("rev-parse", "-q", "HEAD")
        else:
            commit = self.reference(ref)
        return one_line(mask(ref.removeprefix("refs/heads/"))) or None, _commit(commit)

    def reference(self, name: str) -> str:
        """A commit, or `ref: ` and the name of another reference. Empty if there is none of that name."""
        if not self.common_dir:
            return ""
        if os.path.isdir(os.path.join(self.common_dir, "reftable")):
            target = self._ask_git("symbolic-ref", "-q", name) if name.endswith("/HEAD") else ""
            return f"ref: {target}" if target else self._ask_git("rev-parse", "-q", "--verify", name)
        return _read(self.common_dir, name) or _packed(self.common_dir, name)

    def stamp(self) -> Event:
        """The position, as fields of an event."""
        branch, head = self.position()
        return {"branch": branch or "", "head": head or "", "worktree": self.key}

    def remote(self) -> str | None:
        """The URL of `origin`, or else of the first remote."""
        return next(iter(self.remotes().values()), None)

    def remotes(self) -> dict[str, str]:
        """Their URLs by their names, `origin` first."""
        urls, section = {}, ""
        for line in _read(self.common_dir, "config").splitlines() if self.common_dir else ():
            key, _, value = (part.strip() for part in line.partition("="))
            if key.startswith("["):
                section = key
            elif key == "url" and section.startswith("[remote "):
                urls[section.partition('"')[2].rpartition('"')[0]] = value.strip('"')
        return dict(sorted(urls.items(), key=lambda remote: remote[0] != "origin"))

    def _ask_git(self, *arguments: str) -> str:
        """For reftable repositories, whose references are in a binary format."""
        from hotctx.project import git  # It brings `subprocess`, which a usual hook does without.

        try:
            return git.run(self, *arguments).strip()
        except HotctxError:
            return ""


def _git_dir(folder: str) -> str | None:
    path = os.path.join(folder, ".git")
    if os.path.isfile(path):
        path = os.path.realpath(os.path.join(folder, _read(folder, ".git").removeprefix("gitdir: ")))
    return path if os.path.isfile(os.path.join(path, "HEAD")) else None


def _read(folder: str, name: str) -> str:
    return (fsutil.read_bytes(os.path.join(folder, name)) or b"").decode(errors="surrogateescape").strip()


def _packed(common_dir: str, ref: str) -> str:
    refs = _read(common_dir, "packed-refs") + "\n"
    end = refs.find(f" {ref}\n")
    return refs[refs.rfind("\n", 0, end) + 1 : end] if end > 0 else ""


def _commit(text: str) -> str | None:
    return text[:HEAD_DIGITS] if text and not text.strip("0123456789abcdef") else None
