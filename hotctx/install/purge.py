"""Deleting hotctx's data. HOTCTX_HOME may hold other things, so only what is recognisably hotctx's goes."""

import shutil
from contextlib import suppress
from pathlib import Path

from hotctx.core import hosts, layout
from hotctx.core.errors import HotctxError
from hotctx.core.facts import claude_md
from hotctx.core.hosts.base import rendered_facts_path
from hotctx.core.state import config

_HASH = "[0-9a-f]" * 16
# Whatever is newly stored at the top of HOTCTX_HOME needs a pattern here.
_DATA = (
    f"projects/{_HASH}",
    f"roots/{_HASH}.json*",
    *(f"last-run/{agent}" for agent in hosts.TITLES),
    "facts.db*",
    "facts.lock",
    "recalls.log*",
    "forgotten.json",
    "forgotten.lock",
    "hot-set.counters",
    "hotctx.log",
    "hotctx.log.1",
)


def data() -> list[Path]:
    home = Path(layout.state())
    found = sorted(path for pattern in _DATA for path in home.glob(pattern))
    if claude_md.is_ours():
        found += [path for path in [Path(rendered_facts_path())] if path.exists()]
    if _is_our_config():
        found += [path for path in (home / "config.json", home / "config.lock") if path.exists()]
    return found


def delete(found: list[Path]) -> None:
    for path in found:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    for folder in [*{path.parent for path in found}, Path(layout.state())]:
        with suppress(OSError):
            folder.rmdir()


def _is_our_config() -> bool:
    """Many programs have a file of that name."""
    try:
        stored = config.read()
    except HotctxError:
        return False
    return bool(stored) and stored.keys() <= {"version", "projects", *config.DEFAULTS}
