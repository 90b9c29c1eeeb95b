"""What the history's index has yet to take in: an empty file for each thing, made after the change itself.

The indexer renames a mark before it reads, and deletes it after its commit, so that a kill loses nothing.
"""

import os

from hotctx.system import fsutil, layout

TRACES = "traces"  # Something was deleted, and the file's bytes may still hold it.
DAMAGE = "damage"  # A reader found the file damaged.
_TAKEN = ".taken"


def mark(project_id: str, session: str = "") -> None:
    """A session has changed or, without its key, any of a project's may have."""
    note(f"{project_id}-{session}")


def note(name: str) -> None:
    fsutil.touch(layout.state(layout.UNINDEXED, name))


def names() -> set[str]:
    return {name.removesuffix(_TAKEN) for name in fsutil.list_folder(layout.state(layout.UNINDEXED))}


def take(name: str) -> None:
    path = layout.state(layout.UNINDEXED, name)
    if os.path.exists(path):
        fsutil.replace(path, path + _TAKEN)


def finish(name: str) -> None:
    fsutil.remove(layout.state(layout.UNINDEXED, name + _TAKEN))
