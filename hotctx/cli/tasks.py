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
@click.option("--open", "only_open", is_flag=True, help="Only those that are unfinished, each with the reason.")
@click.option("--all-projects", is_flag=True, help="Of every project, and not only this one.")
@click.option("--json", "as_json", is_flag=True, help="A list, with each task's id, name, status, branch and time.")
def list_tasks(only_open: bool, all_projects: bool, as_json: bool) -> None:
    """List the tasks of every branch and worktree, the latest first."""
    found = tasks.listed(Project.all() if all_projects else [service.here()], only_open=only_open)
    if as_json:
        click.echo(json.dumps([task.public() for task in found], ensure_ascii=False, indent=2))
        return
    older = [task.id for task in found if task.status == "done"][_SHOWN_DONE:]
    for task in found:
        if task.id not in older:
            project = task.project if all_projects else None
            where = ", ".join(filter(None, [project, task.branch, ago(time.time() - task.at)]))
            state = task.why_open or task.status or task.observed or ("open" if task.why_open == "" else "")
            click.echo(f"{task.id}  {state:<12}  {task.description}  ({where})")
    if older:
        click.echo(f"… and {len(older)} more that are done, which --json lists.")
    if not found and only_open:
        click.echo("No task is open.")
    elif not found:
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
