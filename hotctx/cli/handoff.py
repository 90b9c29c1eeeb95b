"""`hotctx handoff`."""

from pathlib import Path

import click

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.notes import handoff as markdown
from hotctx.service import handoff as handing


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--share", is_flag=True, help="Send it to your teammates on this repository and branch.")
def handoff(file: Path | None, share: bool) -> None:
    """Write the current task as Markdown for a colleague, with its brief and the state of git.

    It reads well in a pull request or a chat, and `hotctx import FILE` takes it in on another machine. An earlier
    handoff is overwritten, and any other file is refused.
    """
    project = service.here()
    current = handing.current(project)
    if file and file.name != "-":
        if file.is_file() and file.stat().st_size and not markdown.is_one(file):
            raise HotctxError(f"{file} exists and is no handoff: name another file, or remove it")
        file.write_text(markdown.write(current), "utf-8")
        click.echo(f"Wrote {file}. A colleague takes it over with `hotctx import`.")
    elif file or not share:
        click.echo(markdown.write(current), nl=False)
    for line in current.git[1:]:
        click.echo(f"Warning: {line}", err=True)
    if share:
        handing.share(project, current)
        click.echo("Shared. Teammates on this repository and branch get it with their next sync.", err=bool(file))
