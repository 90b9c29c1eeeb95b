"""remember and ingest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hotctx import service
from hotctx.facts.fact import KINDS
from hotctx.text.strings import counted

if TYPE_CHECKING:
    from hotctx.facts.remembering import Choices

_SLOW = 1000  # Fewer facts are stored before a progress bar could be read.
_OPTIONS = (
    click.option(
        "--kind",
        type=click.Choice(KINDS),
        help="A directive is a rule, and vital means that every session must know it. By default the wording decides.",
    ),
    click.option("--vital", is_flag=True, help="Short for --kind vital: a fact that every session must know."),
    click.option("--global", "for_all", is_flag=True, help="For every project."),
    click.option("--project", "for_project", is_flag=True, help="For this project alone."),
    click.option("--namespace", metavar="N", help="Keep it apart from the facts that sessions get by default."),
    click.option("--share", is_flag=True, help="Also give it to your team. See `hotctx sync`."),
)


def _with_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def _choices(kind: str | None, vital: bool, for_all: bool, for_project: bool, namespace: str | None) -> Choices:
    from hotctx.facts.remembering import Choices

    if for_all and for_project:
        raise click.UsageError("give --global or --project, not both")
    if vital and kind not in (None, "vital"):
        raise click.UsageError("give --vital or --kind, not both")
    return Choices("vital" if vital else kind, for_all if for_all or for_project else None, namespace)


@click.command()
@click.argument("text", nargs=-1, required=True)
@_with_options
def remember(text: tuple[str, ...], share: bool, **options: Any) -> None:
    """Store a standing instruction or a fact, and say which kind it became.

    It is this project's, unless it is a plain order on how the agent works. A repeat is not stored twice, and a
    statement that plainly reverses an older one supersedes it. Given that one's id, this brings it back.
    """
    from hotctx.service import facts

    click.echo(facts.remember(service.here(), " ".join(text), _choices(**options), share=share))


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@_with_options
def ingest(files: tuple[Path, ...], share: bool, **options: Any) -> None:
    """Store each bullet or paragraph of Markdown or text, or each {"text": ...} line of JSON Lines.

    They are this project's. What `hotctx export` wrote comes back with every field. If any part is refused, nothing
    is stored.
    """
    from hotctx.service import facts

    report = facts.ingest_files(service.here(), files, _choices(**options), _track, share=share)
    notes = {
        "already stored": report.repeats,
        "left out as forgotten": report.forgotten,
        "left out, since hotctx is off in their project": report.turned_off,
        "superseded": report.superseded,
    }
    details = "".join(f"; {count} {note}" for note, count in notes.items() if count)
    click.echo(f"Stored {counted(report.stored, 'fact')}{details}.")
    if report.of_the_team:
        click.echo(report.of_the_team)
    if report.of_unknown_projects:
        click.echo(
            f"{report.of_unknown_projects} of them belong to projects that hotctx hasn't seen on this machine."
            " `hotctx ingest --project` gives a file's facts to the project that it is run in.",
            err=True,
        )


def _track(items: Sequence[Any], label: str) -> Iterable[Any]:
    if len(items) < _SLOW:
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, label, console=Console(stderr=True))
