"""The plugin's `hotctx` command, for as long as its libraries are missing."""

import sys

from hotctx.errors import HotctxError
from hotctx.install.plugin import stand_in
from hotctx.store import libraries
from hotctx.store.libraries import Libraries


def without_libraries(arguments: list[str]) -> None:
    wanted = libraries.of_this_copy()
    if arguments == ["mcp"]:
        stand_in.serve(wanted, _why_not(wanted))  # The session's first hook has them installed.
        return
    message = _why_not(wanted)
    try:
        wanted.start_building()
    except (HotctxError, OSError) as error:
        message = f"hotctx can't install its libraries: {error}"
    sys.exit(message)


def _why_not(wanted: Libraries) -> str:
    cause = wanted.failure() or "its libraries are being installed. It is recording meanwhile, so try again in a minute"
    return f"hotctx is not ready: {cause}."
