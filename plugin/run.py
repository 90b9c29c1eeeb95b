"""`run.py hook|command ARGUMENTS`: the plugin's way in, which also works while its libraries are missing."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from hotctx.store import libraries
from hotctx.system import layout


def main():
    python = libraries.of_this_copy().adopt()
    if python is None:
        os.environ[layout.WITHOUT_LIBRARIES] = "1"
    elif not os.path.samefile(os.path.dirname(python), os.path.dirname(sys.executable)):
        os.execv(python, [python, *sys.orig_argv[1:]])

    if sys.argv[1] == "hook":
        from hotctx import hook

        hook.main(sys.argv[2:])
    elif python is None:
        from hotctx.cli import bare

        bare.without_libraries(sys.argv[2:])
    else:
        from hotctx import cli

        sys.argv[:2] = ["hotctx"]
        cli.main()


if __name__ == "__main__":  # The processes of an import load this file again.
    main()
