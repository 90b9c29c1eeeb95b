"""`python -m hotctx.worker FOLDER [SESSION | --commits]`"""

import sys

from hotctx.project.identity import Project
from hotctx.system import fsutil, log
from hotctx.worker import commits, turn

fsutil.stop_at_purge()
try:
    if sys.argv[2:] == ["--commits"]:
        commits.catch_up(Project(sys.argv[1]))
    else:
        turn.run(*sys.argv[1:3])
except Exception as error:
    log.error("worker", error)
    raise SystemExit(1) from error
