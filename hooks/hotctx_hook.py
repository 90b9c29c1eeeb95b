"""The hook script: `python -I -S hotctx_hook.py AGENT [SCOPE]`, with the agent's payload on stdin."""

import os
import sys

# Appended, so that nothing installed beside hotctx can shadow the standard library.
sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from hotctx.hook import main

main(sys.argv[1:])
