"""Run after installing the libraries. It fails if one doesn't load, and leaves the bytecode of the modules in use."""

import importlib
import os

_MODULES = ("hotctx.cli.mcp_server", "hotctx.worker.turn", "filelock", "git", "rich", "tiktoken", "yaml")

if __name__ == "__main__":
    os.environ["GIT_PYTHON_REFRESH"] = "quiet"  # A missing git is no fault of the libraries, and `doctor` names it.
    for name in _MODULES:
        importlib.import_module(name)
