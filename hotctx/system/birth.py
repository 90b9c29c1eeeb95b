"""When a file was created, which Python doesn't tell on Linux. Too slow to import for a hook's usual run."""

import os
import sys

_WORKING_FOLDER = -100
_WANTS_BIRTH = 0x800
_STATX_BYTES, _BIRTH_OFFSET = 256, 80


def birth(path: str) -> float | None:
    """Seconds since the epoch. None where the file system or the C library doesn't know."""
    if sys.platform == "win32" and sys.version_info < (3, 12):
        return os.stat(path).st_ctime
    if sys.platform != "linux":
        return getattr(os.stat(path), "st_birthtime", None)
    try:
        import ctypes

        statx = ctypes.CDLL(None).statx
    except (ImportError, OSError, AttributeError):
        return None
    result = ctypes.create_string_buffer(_STATX_BYTES)
    if statx(_WORKING_FOLDER, os.fsencode(path), 0, _WANTS_BIRTH, result):
        return None
    if not ctypes.c_uint32.from_buffer(result).value & _WANTS_BIRTH:
        return None
    seconds = ctypes.c_int64.from_buffer(result, _BIRTH_OFFSET).value
    return seconds + ctypes.c_uint32.from_buffer(result, _BIRTH_OFFSET + 8).value / 1e9
