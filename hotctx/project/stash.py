"""Whether git's stash holds a file. A recent stash is in loose objects, which can be read without starting git."""

from __future__ import annotations

import os
import zlib

from hotctx.project.checkout import Checkout
from hotctx.system import fsutil

_LATEST = 10


def holds(checkout: Checkout, path: str, *, is_new: bool) -> bool:
    """Stashing takes away only a file that the last commit lacks. `is_new` says that it may be one."""
    folder = checkout.common_dir
    log = fsutil.read_bytes(os.path.join(folder, "logs", "refs", "stash")) if folder else None
    if not folder or not log:
        return False
    for entry in log.splitlines()[-_LATEST:]:
        stash = entry.partition(b" ")[2].partition(b" ")[0].decode(errors="replace")
        # Its parents are the last commit, the index, and the untracked files if it has any.
        parents = _fields(folder, stash, "parent")
        if len(parents) > 2 and _has(folder, parents[2], path):
            return True
        if is_new and parents and _has(folder, stash, path) and not _has(folder, parents[0], path):
            return True
    return False


def _has(folder: str, commit: str, path: str) -> bool:
    found = "".join(_fields(folder, commit, "tree"))
    for name in path.encode().split(b"/"):
        found = _entry(_object(folder, found), name, len(commit) // 2)
    return bool(found)


def _entry(tree: bytes, name: bytes, id_bytes: int) -> str:
    """An entry is a mode, a space, a name, a zero byte and a binary id."""
    start = 0
    while (end := tree.find(b"\0", start)) >= 0:
        if tree[start:end].partition(b" ")[2] == name:
            return tree[end + 1 : end + 1 + id_bytes].hex()
        start = end + 1 + id_bytes
    return ""


def _fields(folder: str, commit: str, name: str) -> list[str]:
    lines = _object(folder, commit).partition(b"\n\n")[0].decode(errors="replace").splitlines()
    return [line.partition(" ")[2] for line in lines if line.startswith(name + " ")]


def _object(folder: str, object_id: str) -> bytes:
    """Empty for one that is packed."""
    if len(object_id) < 40 or object_id.strip("0123456789abcdef"):
        return b""
    data = fsutil.read_bytes(os.path.join(folder, "objects", object_id[:2], object_id[2:])) or b""
    try:
        return zlib.decompressobj().decompress(data, 1 << 22).partition(b"\0")[2]
    except zlib.error:
        return b""
