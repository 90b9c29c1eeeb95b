"""Telling the user that hotctx can't work. Each cause is told once a day, so that it doesn't get in the way."""

import os
import time

from hotctx.errors import HotctxError
from hotctx.system import fsutil, layout, log
from hotctx.text.strings import DAY


def notice(error: BaseException) -> str:
    """Empty if it was told already, or if that can't be noted: it would then be told at every prompt."""
    message = log.describe(error)
    mark = layout.state(layout.TOLD, fsutil.digest(message))
    try:
        if os.path.exists(mark) and abs(time.time() - os.path.getmtime(mark)) < DAY:
            return ""
        fsutil.touch(mark)
    except (OSError, HotctxError):
        return ""
    return f"hotctx is not working fully: {message}. `hotctx doctor` tells more."
