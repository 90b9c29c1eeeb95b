"""SQLite's C module, without the imports that would be a fifth of a hook's run.

`sqlite3` imports `datetime` and `collections`. Even `_sqlite3` imports `functools`, for its cache of prepared
statements, for which `memo` does as well.
"""

import sys

from hotctx.system.memo import memo

if "functools" not in sys.modules:
    _stand_in = sys.modules["functools"] = type(sys)("functools")
    vars(_stand_in)["lru_cache"] = lambda _size: memo
    try:
        import _sqlite3  # noqa: F401
    finally:
        del sys.modules["functools"]

from _sqlite3 import DatabaseError, Error, connect

__all__ = ["DatabaseError", "Error", "connect"]
