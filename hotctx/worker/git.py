"""Running git in the worker, through GitPython."""

import os
from collections.abc import Iterable
from functools import cache
from typing import Any

from hotctx.errors import HotctxError
from hotctx.project.checkout import Checkout
from hotctx.project.git import ELSEWHERE, TIMEOUT_SECONDS, VARIABLES, command, output_of


def run(checkout: Checkout, *arguments: str, blank: Iterable[str] = (), timeout: float = TIMEOUT_SECONDS) -> str:
    """What git prints. The settings in `blank` count as empty; the user's others hold."""
    for name in ELSEWHERE:  # GitPython can only add to the environment.
        os.environ.pop(name, None)
    git = _library()
    # Its own time limit doesn't work on Windows.
    options: dict[str, Any] = {"as_process": True, "env": VARIABLES, "start_new_session": True}
    try:
        started = git.Git(checkout.root).execute(command(checkout, arguments, blank), **options)
    except (git.GitError, OSError) as error:
        raise HotctxError(f"git failed: {error}") from None
    return output_of(started.proc, timeout)


@cache
def _library() -> Any:
    """Importing it takes longer than most turns of the worker. It would also run `git version`, with no time limit."""
    before = dict(os.environ)
    os.environ.update(
        GIT_PYTHON_GIT_EXECUTABLE=os.path.join(os.path.dirname(__file__), "none"), GIT_PYTHON_REFRESH="quiet"
    )
    try:
        import git
    finally:
        os.environ.clear()
        os.environ.update(before)
    return git
