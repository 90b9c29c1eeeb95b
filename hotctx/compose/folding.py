"""Naming a long folder once, as `folder/{a.py, b.py}`, which loses nothing and often spares a cut."""

from collections import Counter

from hotctx.core.model import WorkingFile
from hotctx.core.snapshot import render

_LONG_FOLDER = 12  # Characters. Folding a shorter one saves a token or two.


def folded(files: list[WorkingFile]) -> list[WorkingFile]:
    counts = Counter(folder for file in files for folder in _folders(file["path"]))
    folder = max(counts, key=lambda folder: len(folder) * (counts[folder] - 1), default="")
    if counts[folder] < 2:
        return files
    inside = [file for file in files if file["path"].startswith(folder)]
    names = render.file_list([{**file, "path": file["path"].removeprefix(folder)} for file in inside])
    group: WorkingFile = {"path": f"{folder}{{{names}}}", "action": "modified"}
    rest = folded([file for file in files if file not in inside])
    at = files.index(inside[0])
    return [*rest[:at], group, *rest[at:]]


def _folders(path: str) -> list[str]:
    return [path[: index + 1] for index, char in enumerate(path) if char == "/" and index + 1 >= _LONG_FOLDER]
