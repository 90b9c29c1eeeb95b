"""`hotctx brief`."""

import json

import click

from hotctx import service
from hotctx.service import briefs


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT|ID]")
@click.option("--full", is_flag=True, help="Every message whole, with no turn left out.")
@click.option("--json", "as_json", is_flag=True, help='{"brief", "description", "task_id", "session_id"}')
def brief(words: tuple[str, ...], full: bool, as_json: bool) -> None:
    """Show a task's record: the request, the plan, what was tried and where it stands.

    By default that of the current task. Name another by some of its words or by its id, or a session by the start of
    its id. It has at most 1,000 tokens, and is what an agent gets when it carries the task on.
    """
    found = briefs.find(service.here(), " ".join(words), full=full)
    click.echo(json.dumps(found._asdict(), ensure_ascii=False, indent=2) if as_json else found.brief)
