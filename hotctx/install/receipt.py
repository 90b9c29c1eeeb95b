"""What uninstalling must know and the agents' files can't tell: what was there before."""

import os
from contextlib import suppress
from pathlib import Path

from hotctx import agents
from hotctx.install.registrations import Registration
from hotctx.system import fsutil, layout

VERSION = 1


class Receipt:
    def __init__(self) -> None:
        self._path = layout.state(layout.RECEIPT)
        stored = fsutil.read_json(self._path, VERSION) or {}
        # The user's own, unlike those that came with a repository.
        self.registrations = [
            Registration(agent, scope, Path(root))
            for agent, scope, root in stored.get("registrations", [])
            if agent in agents.TITLES
        ]
        self._folders: set[str] = set(stored.get("folders", []))

    def drop(self, registration: Registration) -> None:
        """Also drops those whose entries or project the user has removed."""
        path = registration.entries.path
        self.registrations = [each for each in self.registrations if each.entries.path != path and each.is_installed()]

    def make_folder(self, folder: Path, private: bool = False) -> None:
        self._folders.update(str(each) for each in (folder, *folder.parents) if not each.exists())
        if private:
            fsutil.make_folder(str(folder))
        folder.mkdir(parents=True, exist_ok=True)

    def remove_empty_folders(self) -> None:
        for folder in sorted(self._folders, reverse=True):
            with suppress(OSError):
                os.rmdir(folder)

    def save(self) -> None:
        if not self.registrations:
            fsutil.remove(self._path)
            return
        registrations = [[each.agent, each.scope, str(each.root)] for each in self.registrations]
        stored = {"version": VERSION, "registrations": registrations, "folders": sorted(self._folders)}
        fsutil.write_json(self._path, stored)


def backup_path(path: Path) -> Path:
    """It holds the file without hotctx's part, as it was at the last install, unless hotctx created the file."""
    return Path(layout.state(layout.BACKUPS, f"{fsutil.digest(str(path))}-{path.name}"))
