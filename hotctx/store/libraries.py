"""The libraries of a copy of hotctx that runs as a plugin. They are in a data folder, which the agent deletes with it.

python          the path of a Python that is new enough, or an empty line if there is none
extras          the user's choice of extras besides `mcp`
env-KEY/        an environment for one list of requirements, whole once it holds `complete`
env-KEY.*       the time of the last attempt to build it, that attempt's output, and why it failed
ready/VERSION   the folder of one version of the plugin, and the Python of its environment: all that a hook reads
bytecode/       Python's cache
hotctx          the command, at a path that outlasts updates
"""

from __future__ import annotations

import os
import time

from hotctx.system import fsutil, layout, processes


class Libraries:
    def __init__(self, root: str, data: str) -> None:
        self.root, self.data = root, data
        self.extras = sorted({"mcp", *_text(os.path.join(data, "extras")).replace(",", " ").split()})
        project = _text(os.path.join(root, "pyproject.toml"))
        self.lists = {name: _strings(project, name) for name in ("dependencies", *self.extras)}
        self.requirements = [each for requirements in self.lists.values() for each in requirements]
        self.folder = os.path.join(data, "env-" + fsutil.digest("\n".join([*self.extras, *self.requirements])))
        self.python = os.path.join(self.folder, "bin", "python")
        self.complete = os.path.join(self.folder, "complete")
        self.attempt, self.log, self.failed = (self.folder + ending for ending in (".attempt", ".log", ".failed"))

    def are_ready(self) -> bool:
        return os.path.exists(self.complete) and os.path.exists(self.python)

    def adopt(self) -> str | None:
        """The environment's Python, if it is whole. From then on, this version's hooks go straight to it."""
        if not self.are_ready():
            return None
        ready, command = os.path.join(self.data, "ready", os.path.basename(self.root)), command_path(self.data)
        data, program = ("'" + path.replace("'", "'\\''") + "'" for path in (self.data, f"{self.root}/bin/hotctx"))
        try:
            fsutil.write_atomic(ready, os.fsencode(f"{self.root}\n{self.python}\n"), durable=False)
            os.utime(ready)
            script = f'#!/bin/sh\nCLAUDE_PLUGIN_DATA={data} exec sh {program} "$@"\n'
            fsutil.write_atomic(command, os.fsencode(script), durable=False)
            os.chmod(command, 0o700)
        except OSError:
            pass  # On a full disk, the next run comes this way again.
        return self.python

    def failure(self) -> str:
        """Why the last attempt failed. It stands until another ends."""
        return _text(self.failed)

    def seconds_since_attempt(self) -> float | None:
        return abs(time.time() - os.path.getmtime(self.attempt)) if os.path.exists(self.attempt) else None

    def start_building(self) -> None:
        fsutil.touch(self.attempt)
        processes.start_detached(
            layout.python_module("hotctx.install.plugin.build", self.root, libraries=False), needs_libraries=False
        )


def of_this_copy() -> Libraries:
    return Libraries(layout.IMPORT_ROOT, os.environ[layout.PLUGIN_DATA])


def command_path(data: str) -> str:
    return os.path.join(data, "hotctx")


def adopted(data: str) -> list[tuple[str, str]]:
    """The folder and the Python of each version that has had its libraries, the one that was last adopted first."""
    paths = [os.path.join(data, "ready", name) for name in fsutil.list_folder(os.path.join(data, "ready"))]
    texts = (_text(path).partition("\n") for path in sorted(paths, key=os.path.getmtime, reverse=True))
    return [(root, python) for root, _, python in texts]


def _text(path: str) -> str:
    return os.fsdecode(fsutil.read_bytes(path) or b"").removeprefix("\ufeff").strip()


def _strings(project: str, key: str) -> list[str]:
    """A list in pyproject.toml. Python 3.10 can't read TOML before the libraries are there."""
    strings: list[str] = []
    for line in project.partition(f"\n{key} = [")[2].splitlines():
        code = line.partition("#")[0].rstrip()
        strings += code.split('"')[1::2]
        if code.endswith("]"):
            break
    return strings
