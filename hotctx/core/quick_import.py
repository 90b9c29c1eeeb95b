"""Loading hotctx's own modules straight from their bytecode.

Python's search lists each folder and asks the disk several times about each module, which is a tenth of a hook's
time. Bytecode that is missing or out of date is left to that search, which writes it anew.
"""

from __future__ import annotations

import gc
import marshal
import os
import sys
from _frozen_importlib import ModuleSpec  # `importlib` has the same two, but is slow to import.
from _frozen_importlib_external import MAGIC_NUMBER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

_HEADER_BYTES = 16


def install() -> None:
    gc.set_threshold(500_000)  # A usual run is over before collecting garbage pays.
    sys.meta_path.insert(0, _Importer())


class _Importer:
    def find_spec(self, name: str, folders: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (folders and name.startswith("hotctx.")):
            return None
        folder, stem = folders[0], name.rpartition(".")[2]
        try:
            try:
                source = os.stat(f"{folder}{os.sep}{stem}.py")
            except FileNotFoundError:
                folder, stem = f"{folder}{os.sep}{stem}", "__init__"
                source = os.stat(f"{folder}{os.sep}{stem}.py")
            cache = sys.pycache_prefix + folder if sys.pycache_prefix else f"{folder}/__pycache__"
            with open(f"{cache}/{stem}.{sys.implementation.cache_tag}.pyc", "rb", buffering=0) as file:
                data = file.read()
        except OSError:
            return None
        stamp = (int(source.st_mtime) & 0xFFFFFFFF) << 32 | source.st_size << 64
        if not data.startswith(MAGIC_NUMBER + stamp.to_bytes(12, "little")):
            return None
        spec = ModuleSpec(name, self, origin=f"{folder}{os.sep}{stem}.py", loader_state=data)  # type: ignore[arg-type]
        spec.submodule_search_locations = [folder] if stem == "__init__" else None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """A plain one will do."""

    def get_data(self, path: str) -> bytes:
        with open(path, "rb") as file:
            return file.read()

    def exec_module(self, module: ModuleType) -> None:
        spec = module.__dict__["__spec__"]
        module.__file__ = spec.origin
        exec(marshal.loads(spec.loader_state[_HEADER_BYTES:]), module.__dict__)
