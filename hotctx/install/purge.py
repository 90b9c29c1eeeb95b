"""Deleting hotctx's data. HOTCTX_HOME may hold other things, so only what is recognisably hotctx's goes."""

import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from hotctx import agents, migration
from hotctx.errors import HotctxError
from hotctx.facts import claude_md
from hotctx.store import config
from hotctx.system import fsutil, layout


def data() -> list[Path]:
    home = Path(layout.state())
    patterns = (*layout.DATA, *migration.OF_THE_HOME, *(f"{layout.LAST_RUN}/{agent}" for agent in agents.TITLES))
    found = sorted(path for pattern in patterns for path in home.glob(pattern))
    if claude_md.is_ours():
        found += [path for path in [Path(layout.rendered_facts())] if path.exists()]
    if _is_our_config():
        found += [path for path in (home / layout.CONFIG, home / layout.CONFIG_LOCK) if path.exists()]
    return found


def delete(found: list[Path]) -> None:
    """Hooks and workers create nothing more once `roots` is gone. What they had begun takes another round."""
    roots = Path(layout.state(layout.ROOTS))
    for is_last in (False, False, True):
        with suppress(*() if is_last else (OSError,)):
            _remove([path for path in found if path.parent == roots], roots)
            _remove(found, Path(layout.state()))
        found = data()


def _remove(paths: list[Path], folder: Path) -> None:
    """The folder and those of the paths go too, if that leaves them empty."""
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            fsutil.when_free(partial(shutil.rmtree, path))
        else:
            fsutil.remove(str(path))
    for each in [*{path.parent for path in paths}, folder]:
        with suppress(OSError):
            each.rmdir()


def _is_our_config() -> bool:
    """Many programs have a file of that name."""
    try:
        stored = config.read()
    except HotctxError:
        return False
    return bool(stored) and stored.keys() <= {"version", "projects", *config.DEFAULTS}
