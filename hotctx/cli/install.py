"""`hotctx install` and `hotctx uninstall`."""

import click

from hotctx import hosts


@click.command()
@click.option("--scope", type=click.Choice(["user", "project", "local"]), default="user")
def install(scope: str) -> None:
    """Register the hooks and the slash commands."""
    import os
    from pathlib import Path

    from hotctx.checkout import Checkout
    from hotctx.install.plan import Install
    from hotctx.install.registrations import Registration

    Install(Registration(hosts.DEFAULT, scope, Path(Checkout.containing(os.getcwd()).root))).apply()
