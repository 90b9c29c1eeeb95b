"""Handing the current task to a colleague, and taking one over."""

from hotctx import capture, service
from hotctx.errors import HotctxError
from hotctx.model import Snapshot
from hotctx.notes import foreign
from hotctx.notes.handoff import Handoff
from hotctx.project import git
from hotctx.project.identity import Project
from hotctx.service import tasks
from hotctx.store import config, forgotten
from hotctx.store.forgotten import Forgotten
from hotctx.sync.membership import Team
from hotctx.sync.remote import repository_of


def current(project: Project) -> Handoff:
    service.require_on(project)
    snapshot = tasks.current(project)
    work = snapshot["work"].copy()
    if work["active_task"]["description"] == forgotten.TASK:
        raise HotctxError("this task's name was forgotten: give it one with `hotctx task TEXT`")
    work["handed_by"] = capture.line(_own_name(project))
    return Handoff(work, snapshot["origin"]["branch"])


def share(project: Project, given: Handoff) -> None:
    """It isn't queued, as a fact is: a handoff that arrives days late would be out of date."""
    settings = config.load(project)
    team, repository = Team.of(settings), repository_of(project.checkout, settings)
    if not repository:
        raise HotctxError("this project has no git remote for teammates to know it by: add one, or send the file")
    if not given.work["handed_by"]:
        raise HotctxError("a shared handoff bears your name: set git's user.name, or `hotctx config user NAME`")
    from hotctx.sync import handoffs

    with team.record() as record:
        handoffs.send(record.postgres, team, project, repository, given.work)


def take(project: Project, given: Handoff) -> Snapshot:
    """Make it the current task here. Taking a later handoff of the same task brings that task up to date."""
    work = Forgotten(project).scrub_work(given.work)
    return tasks.adopt(project, work, foreign.handoff_id(work, given.branch))


def preview(project: Project, given: Handoff) -> Snapshot:
    return foreign.snapshot_of(project, Forgotten(project).scrub_work(given.work))


def _own_name(project: Project) -> str:
    name: str = config.load(project)["user"].strip()
    for key in ("user.name", "user.email"):
        name = name or git.run(project.checkout, "config", "--default=", key).strip()
    return name
