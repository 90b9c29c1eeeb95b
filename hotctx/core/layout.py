"""Where hotctx keeps its state, and where it is installed."""

import os

IMPORT_ROOT = os.path.abspath(os.path.join(__file__, "..", "..", "..", ".."))


def state(*parts: str) -> str:
    """A path under HOTCTX_HOME."""
    home = os.path.abspath(os.path.expanduser(os.environ.get("HOTCTX_HOME") or "~/.hotctx"))
    return os.path.join(home, *parts)


def facts() -> str:
    return state("facts.db")


def hook_file(name: str) -> str:
    """A file of `hooks/`, which a wheel installs under a name that no other package has."""
    installed = os.path.join(IMPORT_ROOT, "hotctx_hooks", name)
    return installed if os.path.exists(installed) else os.path.join(IMPORT_ROOT, "hooks", name)
