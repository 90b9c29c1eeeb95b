"""`hotctx_run.py MODULE ARGUMENTS` is `python -m`, also for a copy of hotctx that isn't on Python's path."""

import os
import runpy
import sys

sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
