"""What happens at each moment of a session, whichever agent runs it."""

from __future__ import annotations

import os
from collections.abc import Iterable

from hotctx import capture
from hotctx.agents.base import Call
from hotctx.events import Event
from hotctx.hook import scheduled, touching
from hotctx.masking import mask
from hotctx.project.identity import Project
from hotctx.store import config, gate, progress, side
from hotctx.store.config import Settings
from hotctx.store.given import Given
from hotctx.store.journal import Journal
from hotctx.system import log

_WORK = ("prompt", "tool", "stop")


def handle(call: Call, agent: str, delivery: str) -> tuple[str, str]:
    """Record a call, and return the texts for the model and for the user."""
    project = Project.of_session(call.launch, call.cwd)
    settings = config.load(project)
    journal = Journal.of_session(project, call.session_id)
    if config.why_off(project, settings) or config.is_excluded(call.cwd, settings):
        gate.keep_out(journal.key)
        return "", _off_for_all(call)
    if call.subagent:
        from hotctx.hook import facts

        _record(call, agent, delivery, journal, settings)
        return facts.for_subagent(journal, settings, agent, call.subagent), ""
    state = side.read(journal)
    scheduled.mind(call, journal, state)
    if call.moment == "prompt" and call.events[0]["text"].lstrip().startswith("/"):
        from hotctx.hook import commands

        commands.take(call, agent)
    if call.is_answered:  # What the model is owed has to wait for a prompt that reaches it.
        return _respond(call, agent, delivery, journal, settings)
    deferred, told = "", ""
    if call.moment == "prompt" and "owed" in state:
        from hotctx.hook import resume

        deferred, told = resume.deferred(journal, settings, agent)
    if call.moment == "prompt" and "by_hand" in state:
        from hotctx.hook import by_hand

        deferred = "\n\n".join(filter(None, (deferred, by_hand.take(journal))))
    context, notice = _respond(call, agent, delivery, journal, settings)
    if call.loses_context:
        from hotctx.hook import deferral, facts

        facts.take_stock(journal, call)
        deferral.owe(journal, call.events[0].get("source", "compact"))
        return "", notice
    return touching.joined([(deferred, told), ("" if context in deferred else context, notice)])


def _respond(call: Call, agent: str, delivery: str, journal: Journal, settings: Settings) -> tuple[str, str]:
    project = journal.project
    events: list[Event] = []
    try:
        if not (events := _record(call, agent, delivery, journal, settings)):
            return "", ""
    except OSError as error:
        if call.moment != "start":
            raise
        log.error(call.hook, error)  # On a full or read-only disk, what was saved before can still be handed over.

    if call.moment == "tool":
        return touching.at_tool(journal, settings, events)
    if call.moment == "compact" or (call.moment == "start" and call.events[0]["source"] == "compact"):
        Given(journal).clear()
    if call.moment == "start":
        from hotctx.hook import facts, history, resume

        if call.events[0]["source"] in facts.CONTINUING:
            facts.take_stock(journal, call)
        answer = resume.at_start(journal, settings, agent, call)
        history.at_start(project)
        return answer
    if call.command:
        from hotctx.hook import commands

        return commands.run(journal, call)
    if _asks_for_snapshot(call):
        from hotctx.hook import resume, returning

        return touching.joined([(resume.on_request(journal), ""), returning.carried_on(journal, events[0]["text"])])
    if call.moment == "prompt":
        from hotctx.hook import facts, history, returning

        task, back, spent = returning.at_prompt(journal, events[0]["text"], is_attended=call.attended)
        context, notice = facts.at_prompt(journal, settings, call, events[0]["text"], spent)
        return touching.joined(
            [(task, back), (context, notice), history.at_prompt(journal, settings, events[0]["text"])]
        )
    if call.moment == "end" and call.events[0]["source"] == "clear":
        from hotctx.notes import choose

        choose.note_cleared(journal)
    if call.moment in ("stop", "compact", "end"):
        progress.start_worker(project, journal.key)
    return "", ""


def _record(call: Call, agent: str, delivery: str, journal: Journal, settings: Settings) -> list[Event]:
    """What was recorded. Nothing when there was nothing to record, or another registration of this hook has done it."""
    project = journal.project
    project.register()
    log.note_run(agent, call.hook)
    events = capture.prepare_in(project.checkout, _without_confidences(call, journal), call.cwd, settings)
    if not events:
        return []
    if call.moment in _WORK:
        events[0].update(project.checkout.stamp())
    if settings["distill"] and call.moment != "tool":
        from hotctx.agents import route

        events[0].update(
            {"route": route.hand_on(agent), "provider": capture.line(call.provider), "model": capture.line(call.model)}
        )
    if not journal.append(events, lambda: _header(call, agent, project), delivery):
        return []
    if call.moment in _WORK and not (call.is_answered or _asks_for_snapshot(call)):
        progress.note_change(project)
    return events


def _off_for_all(call: Call) -> str:
    """A shared server keeps the variables of the run that started it, so a switch for that run outlasts it."""
    if not (call.moment == "start" and call.restart and config.is_disabled()):
        return ""
    return f"hotctx is off in every session, since the background server has HOTCTX_DISABLE. Cure: `{call.restart}`"


def _without_confidences(call: Call, journal: Journal) -> Iterable[Event]:
    # Nothing is said in these, and they have no time to load what would read it.
    if call.moment in ("start", "end") or all(event["kind"] == "file" for event in call.events):
        return call.events
    from hotctx.capture import confidences

    return map(confidences.Confidences(journal.last_with(confidences.TELLING)).keep, call.events)


def _asks_for_snapshot(call: Call) -> bool:
    if call.moment != "prompt":
        return False
    from hotctx.text import prompts

    return prompts.asks_for_snapshot(call.events[0]["text"])


def _header(call: Call, agent: str, project: Project) -> Event:
    return {
        "session_id": capture.line(call.session_id),
        "agent": agent,
        "launch": project.subfolder,
        "attended": call.attended,
        "transcript": mask(call.transcript) if len(call.transcript) <= capture.MAX_PATH else "",
        "offset": os.path.getsize(call.transcript) if os.path.isfile(call.transcript) else 0,
    }
