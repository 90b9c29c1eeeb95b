"""The `hotctx` command."""

import sys


def main() -> None:
    if sys.argv[1:] == ["statusline"]:  # It has to be as fast as a hook, so click isn't loaded.
        from hotctx.hook import statusline

        statusline.main()
    from hotctx.cli import group

    group.run()
