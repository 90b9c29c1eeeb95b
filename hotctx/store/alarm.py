"""`python -m hotctx.store.alarm FOLDER SESSION TIME` starts the worker then. Until then, it is as small as a hook."""

import os
import sys
import time

from hotctx.system import layout, processes

if __name__ == "__main__":
    folder, session, at = sys.argv[1:]
    time.sleep(max(float(at) - time.time(), 0))
    if os.path.exists(layout.state(layout.DATABASE)):
        processes.start_detached(layout.python_module("hotctx.worker", folder, session))
