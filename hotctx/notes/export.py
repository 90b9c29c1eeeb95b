"""A snapshot's public fields, for other programs: one YAML file for each worktree and branch."""

import sys
from pathlib import Path

from hotctx.model import HotCache
from hotctx.project.identity import Project
from hotctx.system import fsutil, layout


def as_yaml(hot_cache: HotCache | None) -> str:
    import yaml  # A plugin discards these files before it has its libraries.

    return yaml.safe_dump({"hot_cache": hot_cache}, sort_keys=False, allow_unicode=True, width=sys.maxsize)


def path(project: Project, worktree: str, branch: str | None) -> str:
    return project.path(layout.SNAPSHOTS, f"{worktree}-{fsutil.digest(branch or '')}.yaml")


def write(path: str, hot_cache: HotCache) -> None:
    fsutil.write_atomic(path, as_yaml(hot_cache).encode(), durable=False)


def discard(project: Project) -> None:
    """The worker writes again those that are missing."""
    for file in Path(project.path(layout.SNAPSHOTS)).glob("*.yaml"):
        fsutil.remove(str(file))
