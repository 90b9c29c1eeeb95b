"""The locks that keep runs of persist, and commands that change snapshots, out of each other's way."""

from hotctx.project.identity import Project
from hotctx.system import layout
from hotctx.system.lockfile import LockFile

LOCK_SECONDS = 60


def locked(project: Project) -> LockFile:
    """Sole right to change a project's snapshots."""
    project.register()
    return named(project, layout.PERSIST_LOCK, LOCK_SECONDS)


def named(project: Project, name: str, seconds: float = 0) -> LockFile:
    return LockFile(project.path(name.format(project.checkout.key)), seconds)


def for_erasures() -> LockFile:
    return LockFile(layout.state(layout.ERASURES_LOCK), 0)
