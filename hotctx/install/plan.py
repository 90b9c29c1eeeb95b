"""Installing and uninstalling. Every change is worked out before any is made, so a refusal changes nothing."""

import compileall
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hotctx import agents
from hotctx.errors import HotctxError
from hotctx.install import receipt, registrations
from hotctx.install.edits import BOM, Edit, OwnFile, read
from hotctx.install.import_line import ImportLine
from hotctx.install.registrations import Registration
from hotctx.system import fsutil, layout


@dataclass
class Change:
    """None stands for no file."""

    edit: Edit
    before: str | None
    after: str | None


class Install:
    def __init__(self, registration: Registration) -> None:
        _check_scope(registration)
        self._registration = registration
        self.receipt = receipt.Receipt()
        self.receipt.drop(registration)
        self.receipt.registrations.append(registration)
        self.changes: list[Change] = []
        self.taken: list[Path] = []  # Files of the user's own, where hotctx would have put one.
        for edit in registration.edits():
            if isinstance(edit, ImportLine) and edit.target.resolve() == edit.path.resolve():
                raise HotctxError(f"{edit.path} would import itself: set HOTCTX_HOME to a folder of its own")
            before = read(edit.path)
            after = _edited(before, edit.add)
            if after != before:
                self.changes.append(Change(edit, before, after))
            elif isinstance(edit, OwnFile) and edit.remove(after):
                self.taken.append(edit.path)
        _check_writable(self.changes)

    def apply(self) -> None:
        self.receipt.make_folder(Path(layout.state()), private=True)
        for change in self.changes:
            _back_up(change)
            self.receipt.make_folder(change.edit.path.resolve().parent)
        self.receipt.save()
        for change in self.changes:
            if change.before is None and self._is_shared(change.edit.path):
                change.edit.path.touch()  # With the mode of the project's other files, not a private one.
            _write(change)
        # Some installers don't compile, which would leave that to the user's first hooks.
        compileall.compile_dir(os.path.join(layout.IMPORT_ROOT, "hotctx"), quiet=2)

    def _is_shared(self, path: Path) -> bool:
        root = self._registration.root
        return (
            self._registration.scope == "project"
            and not path.is_relative_to(layout.state())
            and path.is_relative_to(root)
        )


class Uninstall:
    def __init__(self, registration: Registration) -> None:
        _check_scope(registration)
        self.receipt = receipt.Receipt()
        self.receipt.drop(registration)
        for_user = [each for each in registrations.installed(registration.root) if each.scope == "user"]
        self.others = [each for each in self.receipt.registrations + for_user if each != registration]
        shared = {edit.path for other in self.others for edit in other.edits()}
        self._edits = [edit for edit in registration.edits() if edit.path not in shared]
        self.changes = [change for change in map(_undo, self._edits) if change.after != change.before]
        _check_writable(self.changes)

    def apply(self) -> None:
        for change in self.changes:
            _write(change)
        for edit in self._edits:
            fsutil.remove(str(receipt.backup_path(edit.path)))
            if isinstance(edit, ImportLine) and fsutil.read_bytes(str(edit.target)) == b"":
                edit.target.unlink()  # Rendered by `install`, before there was any fact.
        with suppress(OSError):
            os.rmdir(layout.state(layout.BACKUPS))
        self.receipt.save()
        self.receipt.remove_empty_folders()


def _edited(text: str | None, function: Callable[[str], str]) -> str:
    text = text or ""
    return (BOM if text.startswith(BOM) else "") + function(text.removeprefix(BOM))


def _undo(edit: Edit) -> Change:
    before = read(edit.path)
    after = _edited(before, edit.remove)
    if before is None or after == before:
        return Change(edit, before, before)
    original = read(receipt.backup_path(edit.path))
    if original is None:
        return Change(edit, before, None if edit.is_blank(after.removeprefix(BOM)) else after)
    # Removal can't tell whether an empty list or a last newline was there before, but the backup can.
    untouched = after == _edited(_edited(original, edit.add), edit.remove)
    return Change(edit, before, original if untouched else after)


def _back_up(change: Change) -> None:
    backup = str(receipt.backup_path(change.edit.path))
    original = _undo(change.edit).after
    if original is None:
        fsutil.remove(backup)
    else:
        fsutil.write_atomic(backup, original.encode())


def _check_scope(registration: Registration) -> None:
    scopes = registration.entries.setup.scopes
    if registration.scope not in scopes:
        title = agents.TITLES[registration.agent]
        raise HotctxError(f"{title} has no {registration.scope} scope: use {' or '.join(scopes)}")
    if registration not in registrations.possible(registration.root):
        raise HotctxError(f"{registration.entries.path} belongs to another scope: run this in a project")


def _check_writable(changes: list[Change]) -> None:
    for change in changes:
        path = change.edit.path.resolve()
        folder = next(parent for parent in path.parents if parent.exists())
        if not folder.is_dir():
            raise HotctxError(f"{folder} should be a folder, but is a file: move it away")
        for needed in (folder, path):
            if needed.exists() and not os.access(needed, os.W_OK):
                raise HotctxError(f"{needed} is read-only: make it writable")


def _write(change: Change) -> None:
    path = change.edit.path.resolve()
    if change.after is None and not change.edit.path.is_symlink():
        path.unlink()
    else:
        fsutil.write_atomic(str(path), (change.after or "").encode())
