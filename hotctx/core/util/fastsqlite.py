"""SQLite's C module, without the imports that would be a fifth of a hook's run.

`sqlite3` imports `datetime` and `collections`. Even `_sqlite3` imports `functools`, for a cache of prepared statements
that a hook's few queries don't need.
"""

import sys

if "functools" not in sys.modules:
    _stand_in = sys.modules["functools"] = type(sys)("functools")
    vars(_stand_in)["lru_cache"] = lambda _size: lambda prepare: prepare
    try:
        import _sqlite3  # noqa: F401
    finally:
        del sys.modules["functools"]

from _sqlite3 import DatabaseError, Error, connect

__all__ = ["DatabaseError", "Error", "connect"]
