"""`hotctx doctor`."""

import sys

import click

from hotctx.masking import mask


@click.command()
def doctor() -> None:
    """Check that hotctx works here, and say how to mend what doesn't.

    Plays a small session through the installed hook commands in a scratch folder, and checks the agents' settings,
    hotctx's own, the state folder and git. Changes nothing. Exits 1 if there is a problem.
    """
    from hotctx.install.doctor import examine
    from hotctx.install.hosts.setup import Note, Problem
    from hotctx.install.registrations import current_root

    healthy = True
    for finding in examine(current_root()):
        if isinstance(finding, Problem):
            healthy = False
            _report("problem", "red", finding.cause)
            _report("   cure", None, finding.cure)
        elif isinstance(finding, Note):
            _report("note", "yellow", finding)
        else:
            _report("ok", "green", finding)
    sys.exit(0 if healthy else 1)


def _report(label: str, colour: str | None, text: str) -> None:
    click.secho(label.ljust(7), sys.__stdout__, nl=False, fg=colour)  # `sys.stdout` lets no colour through.
    click.echo(f"  {mask(text)}")
