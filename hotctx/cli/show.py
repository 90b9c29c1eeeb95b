import json

import click

from hotctx import service
from hotctx.compose.yaml_text import as_yaml
from hotctx.core.errors import HotctxError
from hotctx.core.state import config
from hotctx.core.state.journal import Journal
from hotctx.persist import distill


@click.command()
@click.option("--yaml", "form", flag_value="yaml", help="The snapshot's fields, as YAML.")
@click.option("--json", "form", flag_value="json", help='{"hot_cache": {...} or null, "context": "..."}')
@click.option("--digest", "form", flag_value="digest", help="What distillation would send of that session to a model.")
def show(form: str | None) -> None:
    """Show what a session starting here now would get."""
    project = service.here()
    resume = service.resume(project)
    hot_cache = resume.snapshot["hot_cache"] if resume.snapshot else None
    if form == "json":
        click.echo(json.dumps({"hot_cache": hot_cache, "context": resume.context}, ensure_ascii=False, indent=2))
    elif form == "yaml":
        click.echo(as_yaml(hot_cache), nl=False)
    elif form == "digest" and resume.snapshot:
        digest = distill.digest_of(Journal(project, resume.snapshot["origin"]["session"]))
        if digest is None:
            raise HotctxError("that session's journal is gone, so there is nothing to send")
        click.echo(digest)
    elif hot_cache:
        click.echo(resume.for_people)
    elif reason := config.why_off(project, config.load(project)):
        click.echo(f"hotctx is off here: {reason}")
    else:
        click.echo("No snapshot here yet. One is saved after each turn of work, or by `hotctx import`.")
