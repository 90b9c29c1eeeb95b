"""`why`, for the command line and for MCP."""

import os
import re
from contextlib import suppress

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.history import files, schema
from hotctx.history.conclusion import Conclusion
from hotctx.masking import mask
from hotctx.project import git
from hotctx.project.identity import Project
from hotctx.service import history
from hotctx.store import database
from hotctx.system import fsutil
from hotctx.text.strings import well_formed


def sources(project: Project, target: str) -> list[Conclusion]:
    """`target` is FILE or FILE:NAME. The file needn't be there any more."""
    file, name = _file_and_name(well_formed(target).strip())
    path = _within(project, file)
    changing = _changing(project, path, name) if name else []

    def query() -> list[Conclusion]:
        with database.reading() as connection:
            span = schema.project_span(connection, project.id) if connection else None
            return files.why(connection, span, mask(path), name, changing) if connection and span else []

    history.scope(project, all_projects=False, for_commits=True)
    found = service.read(project, query)
    if not found and not os.path.exists(os.path.join(project.checkout.root, path)):
        raise HotctxError(f"there is no file {path}, and the history knows of none")
    return found


def _file_and_name(target: str) -> tuple[str, str]:
    file, _, name = target.rpartition(":")
    if os.path.exists(target) or not file or re.search(r"[/\\]", name):
        return target, ""
    if name.isdecimal():
        raise HotctxError(f"after the colon comes a name in the file, such as a function's, and not a line: {name}")
    return file.rstrip(":"), name.removesuffix("()")


def _within(project: Project, file: str) -> str:
    """Relative to the worktree. A path is taken from the current folder or, failing that, from there."""
    root = project.checkout.root
    places = [os.path.abspath(file), os.path.normpath(os.path.join(root, file))]
    folder, name = os.path.split(next(filter(os.path.lexists, places), places[0]))
    path = os.path.join(os.path.realpath(folder), name)
    if not file or os.path.isdir(path):
        raise HotctxError("name a file, as in `hotctx why src/api.py` or `hotctx why src/api.py:retry`")
    if not fsutil.is_within(path, root):
        raise HotctxError(f"{file} is outside this project, {root}")
    return os.path.relpath(path, root).replace(os.sep, "/")


def _changing(project: Project, path: str, name: str) -> list[str]:
    """The commits that changed the function or class of that name. None if git finds no such, or takes too long."""
    if re.fullmatch(r"\w+", name):
        with suppress(HotctxError):
            # Git takes a basic regular expression, which has no sign for a word's edge on every system.
            lines = f"-L:[^A-Za-z0-9_]{name}[^A-Za-z0-9_]:{path}"
            output = git.run(
                project.checkout, "log", lines, "--format=%H", "--no-patch", "--no-textconv", "--no-ext-diff"
            )
            return output.split()
    return []
