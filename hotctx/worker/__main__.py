"""`python -m hotctx.worker FOLDER [SECONDS TO WAIT FIRST]`"""

import sys
import time

from hotctx.worker import main

time.sleep(float(sys.argv[2]) if sys.argv[2:] else 0)
main(sys.argv[1])
