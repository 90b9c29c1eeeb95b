"""`python -m hotctx.worker FOLDER [SESSION]`"""

import sys

from hotctx.system import fsutil, log
from hotctx.worker import turn

fsutil.stop_at_purge()
try:
    turn.run(*sys.argv[1:3])
except Exception as error:
    log.error("worker", error)
    raise SystemExit(1) from error
