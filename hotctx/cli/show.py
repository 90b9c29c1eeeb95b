import json

import click

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.notes.export import as_yaml
from hotctx.project.identity import Project
from hotctx.service import briefs
from hotctx.store import config
from hotctx.store.journal import Journal
from hotctx.text.strings import counted


@click.command()
@click.option("--yaml", "form", flag_value="yaml", help="The snapshot's fields, as YAML.")
@click.option(
    "--json", "form", flag_value="json", help='{"hot_cache": {...} or null, "context": "...", "brief": "..."}'
)
@click.option("--digest", "form", flag_value="digest", help="What distillation would send of that session to a model.")
@click.option("--all", "whole", is_flag=True, help="Also the rules and facts, and the tokens of each part.")
def show(form: str | None, whole: bool) -> None:
    """Show what a session starting here now would get."""
    project = service.here()
    resume = service.resume(project)
    hot_cache = resume.snapshot["hot_cache"] if resume.snapshot else None
    if whole and form in ("yaml", "digest"):
        raise click.UsageError(f"--all goes with --json, but not with --{form}")
    if form == "json":
        brief = briefs.of_task(project, resume.snapshot["task"]).brief if resume.snapshot else ""
        answer = {
            "hot_cache": hot_cache,
            "context": resume.context,
            "brief": brief,
            **(_more_keys(project, resume) if whole else {}),
        }
        click.echo(json.dumps(answer, ensure_ascii=False, indent=2))
    elif whole:
        click.echo(_everything(project, resume))
    elif form == "yaml":
        click.echo(as_yaml(hot_cache), nl=False)
    elif form == "digest" and resume.snapshot:
        from hotctx import distill  # It loads the worker, which no other form needs.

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


def _more_keys(project: Project, resume: service.Resume) -> dict[str, object]:
    from hotctx.service import briefing

    given = briefing.of(project, resume)
    rules, facts = (list(map(briefing.described, each)) for each in (given.rules, given.facts))
    return {"rules": rules, "facts": facts, "tokens": given.tokens}


def _everything(project: Project, resume: service.Resume) -> str:
    from hotctx.facts import render
    from hotctx.service import briefing

    given = briefing.of(project, resume)
    parts = {"snapshot": resume.context, "rules": render.rows(given.rules), "facts": render.rows(given.facts)}
    sections = [
        f"{name.capitalize()} ({counted(given.tokens[name], 'token')})\n{text.rstrip() or 'None.'}"
        for name, text in parts.items()
    ]
    total = f"In all {counted(given.tokens['total'], 'token')}, of which headings take {given.tokens['headings']}."
    return "\n\n".join(filter(None, (*sections, total, given.remark)))
