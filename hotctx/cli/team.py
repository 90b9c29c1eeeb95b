"""top, sync and metrics."""

import json

import click

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.facts.score import CAPACITY
from hotctx.store import config
from hotctx.sync import metrics as counters


@click.command()
@click.option("--limit", metavar="N", type=click.IntRange(1, CAPACITY), default=20, help="This many facts, not 20.")
@click.option("--min-confidence", metavar="C", type=click.FloatRange(0, 1), default=0, help="Leave out less sure ones.")
@click.option("--json", "as_json", is_flag=True, help='A list of {"id", "text", "kind", "similarity", "source"}.')
def top(limit: int, min_confidence: float, as_json: bool) -> None:
    """List the facts that rank highest by age, use and confidence.

    With redis_url set it is the team's, read from the servers. Otherwise it is this machine's.
    """
    from hotctx.facts.hot_set import Query
    from hotctx.sync import service as team

    project = service.here()
    settings = config.load(project)
    hits = team.top(project, settings, Query(limit, min_confidence))
    if as_json:
        click.echo(json.dumps([hit._asdict() for hit in hits], ensure_ascii=False, indent=2))
    elif hits:
        click.echo("\n".join(f"{hit.similarity:.3f}  {hit.id}  {hit.kind:<9}  {hit.text}" for hit in hits))
    else:
        click.echo(
            "No fact is ranked yet."
            + " If the ranking has expired, `hotctx sync` refills it." * bool(settings["redis_url"])
        )


@click.command()
def sync() -> None:
    """Exchange shared facts and snapshots with the team's servers and with Engram, now.

    The same happens in the background after each turn.
    """
    from hotctx.sync import service as team

    project = service.here()
    service.require_on(project)
    service.catch_up(project)
    report = team.sync(project, config.load(project))
    service.catch_up(project)
    for line in report.lines:
        click.echo(line)
    if report.failures:
        raise HotctxError("\n".join(report.failures))
    if not report.lines:
        click.echo("Nothing to sync with: neither postgres_url nor engram_url is set.")


@click.command()
def metrics() -> None:
    """Print this machine's counters in Prometheus's text format."""
    click.echo(counters.as_text())
