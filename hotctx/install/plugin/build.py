"""The detached process that installs the plugin's libraries."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.store import libraries
from hotctx.store.libraries import Libraries
from hotctx.system import fsutil, layout

PATIENCE_SECONDS = 1800


def main() -> None:
    if sys.platform == "win32":
        return  # plugin/launch.sh starts no such Python.
    import fcntl

    wanted = libraries.of_this_copy()
    os.chdir(wanted.data)  # The session's folder may be deleted meanwhile.
    os.nice(10)
    with open(wanted.attempt, "ab") as guard:
        try:
            fcntl.flock(guard, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        try:
            if not wanted.are_ready():
                _build(wanted)
        except (HotctxError, OSError) as error:
            cause = f"its libraries are not installed, because {error}. It goes on recording, and tries again by itself"
            Path(wanted.failed).write_bytes(os.fsencode(cause))
            return
        fsutil.remove(wanted.failed)
        wanted.adopt()
        _remove_unused(wanted)


def _build(wanted: Libraries) -> None:
    if unknown := [name for name, requirements in wanted.lists.items() if not requirements]:
        raise HotctxError(f"{wanted.data}/extras names `{unknown[0]}`, which is no extra: use semantic or team")
    if not (importlib.util.find_spec("venv") and importlib.util.find_spec("ensurepip")):
        fsutil.remove(os.path.join(wanted.data, "python"))  # So that a better one is found, once there is one.
        advice = "on Debian and Ubuntu, run `sudo apt install python3-venv`"
        raise HotctxError(f"{sys.executable} can't make an environment ({advice})")
    fsutil.write_atomic(wanted.log, b"")
    make = [sys.executable, "-I", "-m", "venv", "--clear", wanted.folder]
    pip = [wanted.python, "-I", "-m", "pip", "--disable-pip-version-check", "--no-input"]
    if not os.path.exists(wanted.python) or subprocess.run([*pip, "--version"]).returncode:
        _run(wanted, make, "no environment could be made")
    install = [*pip, "install", "--no-compile", "--no-user", "--prefer-binary", *wanted.requirements]
    _run(wanted, install, "pip failed, as it does offline")
    _, *trial = layout.python_module("hotctx.install.loading")
    load = [wanted.python, "-X", f"pycache_prefix={sys.pycache_prefix}", *trial]
    try:
        _run(wanted, load, "they do not load")
    except HotctxError:
        shutil.rmtree(wanted.folder)  # pip would take what a kill left half written for installed.
        raise
    Path(wanted.complete).touch()


def _run(wanted: Libraries, command: list[str], failure: str) -> None:
    """The message is the same for each failure of a step, so that the user is told once."""
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=PATIENCE_SECONDS)
        output, has_failed = done.stdout, bool(done.returncode)
    except subprocess.TimeoutExpired as error:
        output, has_failed = (error.stdout or b"") + f"\nStopped after {PATIENCE_SECONDS} s.\n".encode(), True
    with open(wanted.log, "a", encoding="utf-8") as log:
        log.write(mask(output.decode(errors="replace")))  # The address of an index may hold a password.
    if has_failed:
        raise HotctxError(f"{failure} (see {wanted.log})")


def _remove_unused(wanted: Libraries) -> None:
    """A former version keeps its environment for as long as the client keeps its folder: a session may be using it."""
    used = {Path(wanted.folder).name}
    for root, python in libraries.adopted(wanted.data):
        if os.path.isdir(root):
            used.add(Path(python).parent.parent.name)
        else:
            fsutil.remove(os.path.join(wanted.data, "ready", os.path.basename(root)))
            _remove_bytecode(wanted, root)
    for path in Path(wanted.data).glob("env-*"):
        if path.stem not in used and path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
            _remove_bytecode(wanted, str(path))
        elif path.stem not in used:
            path.unlink()


def _remove_bytecode(wanted: Libraries, folder: str) -> None:
    if os.path.isabs(folder):
        shutil.rmtree(os.path.join(wanted.data, "bytecode", folder.lstrip(os.sep)), ignore_errors=True)


if __name__ == "__main__":
    main()
