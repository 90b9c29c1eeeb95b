"""Loading hotctx's own modules straight from their bytecode, in a process that imports from one thread only.

Python's import takes a lock, lists each folder and asks the disk several times about each module, which is a tenth of
a hook's time. Bytecode that is missing or out of date is left to that import, which writes it anew.
"""

import builtins
import gc
import marshal
import os
import sys
from _frozen_importlib import ModuleSpec  # `importlib` has the same three, but is slow to import.
from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_HEADER_BYTES = 16
_MOST_BYTES = 100_000  # Of one module's bytecode.
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_standard_import = builtins.__import__


def install() -> None:
    gc.set_threshold(500_000)  # A usual run is over before collecting garbage pays.
    builtins.__import__ = _import  # type: ignore[assignment]


def _import(
    name: str,
    globals: "dict[str, object] | None" = None,
    locals: None = None,
    fromlist: "tuple[str, ...]" = (),
    level: int = 0,
) -> object:
    module = (sys.modules.get(name) or _load(name)) if name.startswith("hotctx.") and not level else None
    if module and fromlist and all(part in module.__dict__ or _load(f"{name}.{part}") for part in fromlist):
        return module
    return _standard_import(name, globals, locals, fromlist, level)


def _load(name: str) -> "ModuleType | None":
    """None leaves the module to the standard import."""
    package, _, stem = name.rpartition(".")
    parent = sys.modules.get(package) or _load(package)
    folders = getattr(parent, "__path__", None)
    if not folders or name in sys.modules:  # Its package may have imported it.
        return sys.modules.get(name)
    folder = folders[0]
    source = f"{folder}{os.sep}{stem}.py"
    is_package = not os.access(source, os.F_OK)
    if is_package:
        folder = f"{folder}{os.sep}{stem}"
        source = f"{folder}{os.sep}__init__.py"
    code = _bytecode(source, folder, "__init__" if is_package else stem)
    if code is None:
        return None
    module = sys.modules[name] = type(sys)(name)
    module.__loader__ = SourceFileLoader(name, source)
    module.__spec__ = ModuleSpec(name, module.__loader__, origin=source)
    module.__file__, module.__package__ = source, name if is_package else package
    if is_package:
        module.__path__ = module.__spec__.submodule_search_locations = [folder]
    try:
        exec(marshal.loads(code), module.__dict__)
    except BaseException:
        del sys.modules[name]
        raise
    setattr(parent, stem, module)
    return module


def _bytecode(source: str, folder: str, stem: str) -> "bytes | None":
    cache = sys.pycache_prefix + folder if sys.pycache_prefix else f"{folder}/__pycache__"
    try:
        status = os.stat(source)
        descriptor = os.open(f"{cache}/{stem}.{sys.implementation.cache_tag}.pyc", _READ)
    except OSError:
        return None
    try:
        data = os.read(descriptor, _MOST_BYTES)
    finally:
        os.close(descriptor)
    stamp = (int(status.st_mtime) & 0xFFFFFFFF) << 32 | status.st_size << 64
    is_current = len(data) < _MOST_BYTES and data.startswith(MAGIC_NUMBER + stamp.to_bytes(12, "little"))
    return data[_HEADER_BYTES:] if is_current else None
