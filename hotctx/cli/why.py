"""`hotctx why`."""

import click

from hotctx import service
from hotctx.cli.history import print_json
from hotctx.history import recalled
from hotctx.service.why import sources
from hotctx.system.log import timestamp


@click.command()
@click.argument("target", metavar="FILE[:NAME]")
@click.option("--json", "as_json", is_flag=True, help='[{"at", "session_id", "commit", "by", "text"}]')
def why(target: str, as_json: bool) -> None:
    """List the sessions and commits behind a file, or a name in it.

    The latest comes first, each with its conclusion. NAME is a function, a class or a constant.
    """
    found = sources(service.here(), target)
    if as_json:
        print_json(
            {
                "at": timestamp(each.at),
                "session_id": each.source.session_id,
                "commit": each.source.key if each.source.is_commit else None,
                "by": each.quoted[-1].entry.speaker,
                "text": recalled.as_one_text(each),
            }
            for each in found
        )
    else:
        click.echo(recalled.listed(found))
