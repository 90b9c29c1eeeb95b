"""facts, recall, context and export."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.facts import dating, records, render
from hotctx.facts.fact import DEFAULT_NAMESPACE, MAX_LIMIT, check_namespace
from hotctx.model import Fact
from hotctx.system import fsutil
from hotctx.text.strings import counted

_json = click.option("--json", "as_json", is_flag=True, help='A list of {"id", "text", "kind", ...}.')
_namespace = click.option(
    "--namespace", metavar="N", default=DEFAULT_NAMESPACE, help="Take the facts of this namespace instead."
)
_LIMIT = click.IntRange(1, MAX_LIMIT)


@click.command("facts")
@click.option("--namespace", metavar="N", help="Only those of this namespace.")
@_json
def list_facts(namespace: str | None, as_json: bool) -> None:
    """List this project's facts and the global ones, oldest first."""
    from hotctx.service import facts

    found = facts.in_force(service.here(), namespace)
    _print(found, as_json, "No facts yet. `hotctx remember TEXT` stores one.")


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", metavar="N", type=_LIMIT, default=5, show_default=True, help="At most this many facts.")
@_namespace
@_json
def recall(query: tuple[str, ...], limit: int, namespace: str, as_json: bool) -> None:
    """Search this project's facts and the global ones. The best comes first."""
    from hotctx.service import facts

    if query in (("on",), ("off",)):
        click.echo(f"This searches for the word. To turn recall {query[0]}: hotctx config recall {query[0]}", err=True)
    result = facts.recall(service.here(), " ".join(query), limit, namespace)
    if result.notice:
        click.echo(result.notice, err=True)
    _print(result.facts if as_json else dating.dated(result.facts), as_json, "No fact matches.")


@click.command()
@click.option("--limit", metavar="N", type=_LIMIT, help="This many facts, not 20.")
@_namespace
@click.option("--explain", is_flag=True, help="Write nothing, and show each fact's kind and scope.")
def context(limit: int | None, namespace: str, explain: bool) -> None:
    """Choose anew, and print, the rules and facts that a session gets at its start.

    --limit and --namespace hold for new sessions until the next context, remember, ingest or forget.
    """
    from hotctx.service import facts

    project = service.here()
    if reason := facts.why_no_blend(project):
        click.echo(reason)
        return
    blend = facts.context(project, check_namespace(namespace), limit, rebuild=not explain)
    click.echo(render.title(blend.facts, namespace))
    if blend.facts:
        click.echo("\n" + (render.rows(blend.facts) if explain else render.bullets(blend.shown())), nl=False)
    if blend.directives_left_out:
        click.echo(render.left_out(blend.directives_left_out), err=True)


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--project", "for_project", is_flag=True, help="Only this project's own facts.")
def export(file: str | None, for_project: bool) -> None:
    """Write all facts, of every project, as JSON Lines. `hotctx ingest` reads them back whole.

    An earlier export is overwritten, and any other file is refused.
    """
    from hotctx.service import facts

    found = facts.everything(service.here() if for_project else None)
    lines = [json.dumps(records.exported(fact), ensure_ascii=False) + "\n" for fact in found]
    if file in (None, "-"):
        click.echo("".join(lines), nl=False)
        return
    if _holds_something_else(Path(str(file))):
        raise HotctxError(f"{file} exists and is no export: name another file, or remove it")
    with open(str(file), "w", encoding="utf-8", opener=fsutil.open_private) as output:
        output.writelines(lines)
    click.echo(f"Exported {counted(len(lines), 'fact')} to {file}.")


def _holds_something_else(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        first = file.readline(1 << 16)
    return bool(first) and b'"hotctx": ' not in first


def _print(found: Sequence[Fact], as_json: bool, when_none: str) -> None:
    if as_json:
        click.echo(json.dumps([records.of(fact) for fact in found], ensure_ascii=False, indent=2))
    else:
        click.echo(render.rows(found) or when_none + "\n", nl=False)
        if any(fact["kind"] == "vital" for fact in found):
            click.echo(render.VITAL, err=True)
