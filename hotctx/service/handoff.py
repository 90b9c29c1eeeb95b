"""Handing the current task to a colleague, and taking one over."""

from collections.abc import Iterator

from hotctx import capture, service
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.model import Observation, Snapshot
from hotctx.notes import foreign
from hotctx.notes.brief import choose, frame, stored
from hotctx.notes.handoff import Handoff
from hotctx.project import git
from hotctx.project.identity import Project
from hotctx.service import briefs, tasks
from hotctx.store import config, forgotten
from hotctx.store.forgotten import Forgotten
from hotctx.sync.membership import Team
from hotctx.sync.remote import repository_of
from hotctx.text.strings import counted
from hotctx.worker.record import events_of_task

_MAX_NAMED = 10


def current(project: Project) -> Handoff:
    service.require_on(project)
    snapshot = tasks.current(project)
    work = snapshot["work"].copy()
    if work["active_task"]["description"] == forgotten.TASK:
        raise HotctxError("this task's name was forgotten: give it one with `hotctx task TEXT`")
    work["handed_by"] = capture.line(_own_name(project))
    brief = choose.for_colleague(events_of_task(project, snapshot["task"]), work)
    seen = stored.observe(project, snapshot, brief)
    git_lines = [*filter(None, [frame.git_line(brief, seen)]), *(_staying_behind(seen) if seen else ())]
    return Handoff(work, snapshot["origin"]["branch"], brief["text"].splitlines(), git_lines)


def _staying_behind(seen: Observation) -> Iterator[str]:
    if paths := seen["uncommitted"]:
        more = f" and {len(paths) - _MAX_NAMED} more" if len(paths) > _MAX_NAMED else ""
        yield f"A colleague won't have the uncommitted changes to {', '.join(paths[:_MAX_NAMED])}{more}."
    if seen["unpushed"]:
        yield f"A colleague won't have {counted(seen['unpushed'], 'commit')} until the branch is pushed."
    elif seen["unpushed"] is None and seen["commits"]:
        yield "A colleague may not have its commits, since this repository has no remote."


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
        handoffs.send(record.postgres, team, project, repository, given.work, given.quoted)


def doubts(project: Project, found: list[Handoff]) -> Iterator[str]:
    """What the receiver should know of the handoffs in one file."""
    if len(found) > 1:
        yield f"the file holds {len(found)} handoffs. Each becomes a task, and the last one is current."
    for given in found:
        name = f'the handoff "{given.work["active_task"]["description"]}"' if len(found) > 1 else "the handoff"
        if not given.is_whole:
            yield f"{name} lacks its last line, so it may have been cut short."
        if not given.has_marks:
            yield f"{name} has lost its Markdown, so a heading that was added to it may be taken for an item."
        if given.branch and given.branch != project.checkout.position()[0]:
            advice = "To carry it on there, check that out and import it again."
            yield f"this work was on the branch {given.branch}. {advice}"


def take(project: Project, given: Handoff) -> tuple[Snapshot, str]:
    """Make it the current task here, and return that with its brief. A later handoff brings the task up to date."""
    work = Forgotten(project).scrub_work(given.work)
    task = foreign.handoff_id(work, given.branch)
    return tasks.adopt(project, work, task, foreign.quotation(given.quoted)), briefs.of_task(project, task).brief


def preview(project: Project, given: Handoff) -> tuple[Snapshot, str]:
    gate = Forgotten(project)
    snapshot = foreign.snapshot_of(project, gate.scrub_work(given.work))
    told: list[Event] = [
        {"kind": "note", "work": snapshot["work"]},
        *filter(None, map(gate.scrub, foreign.quotation(given.quoted))),
    ]
    dated: list[Event] = [{**event, "at": snapshot["origin"]["at"]} for event in told]
    return snapshot, frame.given(choose.brief(dated, snapshot["work"]))


def _own_name(project: Project) -> str:
    name: str = config.load(project)["user"].strip()
    for key in ("user.name", "user.email"):
        name = name or git.run(project.checkout, "config", "--default=", key).strip()
    return name
