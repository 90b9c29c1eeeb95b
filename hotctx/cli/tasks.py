"""tasks, resume and done."""

import json
import time

import click

from hotctx import service
from hotctx.project.identity import Project
from hotctx.service import tasks
from hotctx.text.strings import ago

_SHOWN_DONE = 10


@click.command("tasks")
@click.option("--all-projects", is_flag=True, help="Of every project, and not only this one.")
@click.option("--json", "as_json", is_flag=True, help="A list of id, description, status, project, branch, updated.")
def list_tasks(all_projects: bool, as_json: bool) -> None:
    """List the tasks of every branch, the latest first."""
    found = tasks.listed(Project.all() if all_projects else [service.here()])
    if as_json:
        click.echo(json.dumps([task.public() for task in found], ensure_ascii=False, indent=2))
        return
    older = [task.id for task in found if task.status == "done"][_SHOWN_DONE:]
    for task in found:
        if task.id not in older:
            project = task.project if all_projects else None
            where = ", ".join(filter(None, [project, task.branch, ago(time.time() - task.at)]))
            click.echo(f"{task.id}  {task.status:<11}  {task.description}  ({where})")
    if older:
        click.echo(f"… and {len(older)} more that are done, which --json lists.")
    if not found:
        click.echo("No task yet. One begins with the first request in a session, or with `hotctx task`.")


@click.command()
@click.argument("text", nargs=-1, required=True, metavar="TEXT|ID")
def resume(text: tuple[str, ...]) -> None:
    """Make an earlier task the current one, and show it.

    A session that is running here gets it with your next prompt.
    """
    project = service.here()
    tasks.resume(project, " ".join(text))
    click.echo(service.resume(project).for_people)


@click.command()
@click.argument("text", nargs=-1, metavar="[TEXT|ID]")
def done(text: tuple[str, ...]) -> None:
    """Close a task: by default, the current one."""
    click.echo(f"Done: {tasks.close(service.here(), ' '.join(text))}")
