import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click

from hotctx import service

_TEXT_BROWSERS = {"elinks", "links", "links2", "lynx", "w3m", "www-browser"}
_LAUNCH_SECONDS = 2


@click.command()
@click.option("--output", "-o", metavar="FILE", help="Write it here, where `forget` and `clear` don't reach it.")
def view(output: str | None) -> None:
    """Open your history as a page in the browser.

    It shows sessions, open tasks, rules and facts of every project. The page is one private file, which needs no
    server and no network. Its path is printed, also where there is no browser.
    """
    from hotctx.service import view as page

    path = page.write(service.here(), output)
    click.echo(path)
    _open(Path(path).as_uri())


def _open(address: str) -> None:
    """In a process of its own, since `webbrowser` waits for some browsers to close."""
    env = dict(os.environ)
    env.pop("TERM", None)  # With it, `webbrowser` falls back on browsers for the terminal.
    named = filter(str.strip, env.get("BROWSER", "").split(os.pathsep))
    env["BROWSER"] = os.pathsep.join(each for each in named if os.path.basename(each.split()[0]) not in _TEXT_BROWSERS)
    is_local_mac = sys.platform == "darwin" and not env.get("SSH_CONNECTION")
    if env["BROWSER"] or (not env.get("CI") and (is_local_mac or env.get("DISPLAY") or env.get("WAYLAND_DISPLAY"))):
        command, nothing = [sys.executable, "-I", "-m", "webbrowser", "-t", address], subprocess.DEVNULL
        opener = subprocess.Popen(
            command, env=env, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
        )
        with suppress(subprocess.TimeoutExpired):
            opener.wait(_LAUNCH_SECONDS)
