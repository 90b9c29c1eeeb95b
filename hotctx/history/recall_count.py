"""How often the history has been recalled in a project. A hook adds a letter to a file, and so waits for no writer."""

from typing import Literal, get_args

from hotctx.project.identity import Project
from hotctx.system import fsutil, layout

Occasion = Literal["prompts", "files", "questions"]


def add(project: Project, occasion: Occasion) -> None:
    with open(project.path(layout.RECALLED), "ab", buffering=0, opener=fsutil.open_private) as file:
        file.write(occasion[0].encode())


def read(project: Project) -> dict[str, int]:
    letters = fsutil.read_bytes(project.path(layout.RECALLED)) or b""
    return {occasion: letters.count(occasion[0].encode()) for occasion in get_args(Occasion)}
