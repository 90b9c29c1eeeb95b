"""forget and clear."""

import sys
from collections.abc import Iterator, Sequence

import click

from hotctx import service
from hotctx.cli import terminal
from hotctx.project.identity import Project
from hotctx.service import forgetting

_MANY_PROJECTS = 5  # Fewer are done before a progress bar could be read.
_project = click.option(
    "--project", "name", metavar="NAME|FOLDER", help="In another project, even if its folder is gone."
)


@click.command()
@click.argument("words", metavar="TEXT|ID", nargs=-1, required=True)
@click.option("--all", "every", is_flag=True, help="Forget every item that matches.")
@click.option("--all-projects", is_flag=True, help="Forget these words in every project.")
@_project
def forget(words: tuple[str, ...], every: bool, all_projects: bool, name: str | None) -> None:
    """Remove a fact or a snapshot's item from every store and journal, for good.

    TEXT is any of the item's words, in any case. Every recorded sentence that holds it goes too, and so do a task's
    turns. What looks like a secret is masked in every project. Only hashes stay, so that nothing brings it back.
    """
    for line in forgetting.forget(
        service.named(name), " ".join(words), every=every, everywhere=all_projects, track=_track
    ):
        click.echo(line)


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Don't ask.")
@_project
def clear(yes: bool, name: str | None) -> None:
    """Delete for good all that is stored for this project. This is not your agent's /clear.

    Its facts go too, and `import --all` won't bring its sessions back. Its settings stay, and
    so do global facts and other projects.
    """
    project = service.named(name)
    if not yes:
        place = terminal.harmless(project.root)
        click.confirm(
            f"This is not /clear. Delete for good the tasks, history and facts of {place}?", abort=True, err=True
        )
    forgetting.clear(project)
    click.echo(f"Cleared {project.name}.")


def _track(projects: Sequence[Project]) -> Iterator[Project]:
    if len(projects) < _MANY_PROJECTS:
        yield from projects
        return
    with click.progressbar(projects, label=f"Searching {len(projects)} other projects", file=sys.stderr) as bar:
        yield from bar
