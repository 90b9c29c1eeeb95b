"""What the CLI and the MCP server both call, for facts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hotctx import service, tokens
from hotctx.errors import HotctxError
from hotctx.facts import (
    blend,
    claude_md,
    in_context,
    ingest,
    maintenance,
    recall_log,
    remembering,
    render,
    search,
    semantic,
)
from hotctx.facts import fact as facts
from hotctx.facts.remembering import Choices
from hotctx.facts.store import Store, read, visible
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.sync import service as team
from hotctx.sync.sharing import Sharing
from hotctx.system import fsutil, layout
from hotctx.text.strings import well_formed


@dataclass(frozen=True)
class Recall:
    facts: list[Fact]  # The best first.
    notice: str


def remember(project: Project, text: str, choices: Choices, *, share: bool = False) -> str:
    """Returns what happened, in words."""
    service.require_on(project)
    fact = remembering.draft(project, text, "remember", choices)
    tokens.count_fact(fact)
    began, sharing = time.time(), Sharing(project, "state") if share else None
    if sharing:
        sharing.check(fact)
    with maintenance.writing() as store:
        outcome = remembering.remember(store, project, fact, choices)
        if sharing:
            sharing.queue(store, fact, outcome.fact)
        missing = blend.choose(store, project, set(), (fact["namespace"], None)).directives_left_out
    return "\n".join(filter(None, [render.outcome(outcome), _tell_team(began, share), render.left_out(missing)]))


def ingest_files(
    project: Project, files: Sequence[Path], choices: Choices, track: ingest.Track, *, share: bool
) -> ingest.Report:
    service.require_on(project)
    began = time.time()
    report = ingest.ingest(project, files, choices, Sharing(project, "add") if share else None, track)
    report.of_the_team = _tell_team(began, share)
    return report


def in_force(project: Project, namespace: str | None) -> list[Fact]:
    """This project's and the global ones, oldest first."""
    return _selected(*visible(project, namespace))


def everything(project: Project | None) -> list[Fact]:
    """Of one project or of all, in every namespace, superseded ones included."""
    return _selected("project = ?", [project.id]) if project else _selected("1", [])


def recall(project: Project, query: str, limit: int, namespace: str = facts.DEFAULT_NAMESPACE) -> Recall:
    service.require_on(project)
    if not 1 <= limit <= facts.MAX_LIMIT:
        raise HotctxError(f"the limit must be from 1 to {facts.MAX_LIMIT}")
    query = well_formed(query).strip()
    if not query:
        raise HotctxError("the query is empty")
    if not Store.exists():
        return Recall([], "")
    notice = ""
    with Store() as store:
        # Twice the limit, since a project's fact may have a global twin.
        arguments = (store.connection, query, *visible(project, namespace), 2 * limit)
        try:
            rowids = semantic.fused(*arguments)
        except HotctxError as error:
            rowids, notice = search.ranked(*arguments), str(error)
        found = list({facts.key(fact["text"]): fact for fact in store.numbered(rowids)}.values())[:limit]
    recall_log.note(found)
    return Recall(found, notice)


def context(project: Project, namespace: str, size: int | None, *, rebuild: bool) -> blend.Blend:
    """The blend of a session that starts here. A rebuilt one holds until the next command that changes facts."""
    if not Store.exists():
        return blend.Blend([], [])
    shown = in_context.keys_in(service.current(project))
    with maintenance.writing() if rebuild else Store() as store:
        if rebuild:
            store.set_view(namespace, size)
            claude_md.refresh(store)
        return blend.choose(store, project, shown, (namespace, size))


def why_no_blend(project: Project) -> str | None:
    settings = config.load(project)
    if reason := config.why_off(project, settings):
        return f"hotctx is off here: {reason}"
    if settings["blend"]:
        return None
    scope = "--project " if config.is_overridden(project, "blend") else ""
    return f"Sessions get no rules or facts at their start: `hotctx config {scope}blend on` turns that on."


def prime(project: Project) -> str:
    """The snapshot and the whole blend, for a client that has neither hooks nor the rendered file."""
    resume = service.resume(project)
    parts = [resume.context if resume.snapshot else ""]
    try:
        if Store.exists() and not why_no_blend(project):
            with Store() as store:
                chosen = blend.choose(store, project, in_context.keys_in(resume.snapshot))
            parts.append(render.for_model(chosen.shown()))
    except HotctxError as error:
        parts.append(f"No facts: {error}")
    return "\n\n".join(filter(None, parts))


def render_file() -> None:
    """For a change that isn't one of facts: of a setting, or by installing."""
    if Store.exists():
        with maintenance.writing() as store:
            claude_md.refresh(store)
    elif claude_md.is_ours():
        fsutil.write_atomic(layout.rendered_facts(), b"")


def _tell_team(began: float, share: bool) -> str:
    return team.send_queue(began) or "Shared with the team." if share else ""


def _selected(where: str, parameters: Sequence[object]) -> list[Fact]:
    maintenance.run_if_due()
    return read(f"{where} ORDER BY number", parameters)
