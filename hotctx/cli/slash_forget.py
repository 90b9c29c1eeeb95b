"""The process that a hook starts for `/forget`. The text comes on stdin, where no list of processes shows it."""

import os
import sys
from contextlib import suppress

from hotctx.cli import terminal
from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.project.identity import Project
from hotctx.service import forgetting


def main(folder: str) -> None:
    words = sys.stdin.buffer.read().decode().split()
    wanted = " ".join(word for word in words if word not in ("--all", "--all-projects"))
    if wanted[:1] + wanted[-1:] in ('""', "''", "“”", "‘’"):  # No shell has taken them off.
        wanted = wanted[1:-1]
    try:
        for line in forgetting.forget(
            Project(folder), wanted, every="--all" in words, everywhere="--all-projects" in words
        ):
            _tell_hook(line)
    except (HotctxError, OSError) as error:
        _tell_hook(mask(str(error)))


def _tell_hook(line: str) -> None:
    with suppress(OSError):  # It has stopped waiting, but the work must be finished. Windows says EINVAL.
        os.write(1, f"{terminal.harmless(line)}\n".encode(errors="replace"))


if __name__ == "__main__":
    main(sys.argv[1])
