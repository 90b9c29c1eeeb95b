"""One question to a model, through the agent, provider and login of the session: no hooks and no saved session."""

import os
from collections.abc import Sequence

from hotctx import agents
from hotctx.agents import route
from hotctx.distill.hosts import claude, codex, gemini, opencode, process
from hotctx.distill.hosts.question import DeclinedError, Question, Reply, Session
from hotctx.events import Event
from hotctx.project.identity import Project
from hotctx.store import config

_ASK = {"claude": claude.ask, "codex": codex.ask, "gemini": gemini.ask, "opencode": opencode.ask}


def session_of(project: Project | None, events: Sequence[Event]) -> Session:
    header = next((event for event in events if event["kind"] == "session"), Event())
    last = next((event for event in reversed(events) if "route" in event), Event())
    # A worktree may have been removed as the session ended. The repository's own folder has the same settings.
    folders = (os.path.join(project.checkout.root, header.get("launch", "")), project.root) if project else ()
    return Session(
        agent=header.get("agent", agents.DEFAULT),
        folder=next(map(os.path.normpath, filter(os.path.isdir, folders)), ""),
        is_attended=header.get("attended", True),
        transcript=header.get("transcript", ""),
        route=last.get("route", ""),
        provider=last.get("provider", ""),
        model=last.get("model", ""),
    )


def is_within_reach(session: Session, settings: config.Settings) -> bool:
    """Whether this process has the session's variables and options. One that another session started may not."""
    return bool(settings["distill_command"]) or session.route in ("", route.fingerprint(session.agent))


def ask(session: Session, instructions: str, digest: str, settings: config.Settings) -> Reply:
    model = _model(session.agent, settings["distill_model"])
    # A transcript that the user has named for import may be from another machine.
    question = Question(session._replace(folder=session.folder or os.sep), instructions, digest, model)
    with process.runner() as runner:
        if command := settings["distill_command"]:
            done = runner.run("distill_command", command, question.whole, folder=os.path.expanduser("~"))
            if done.status:
                raise done.failed(f"status {done.status}: {done.errors}")
            return question.counted(done.output)
        agents.load(session.agent)  # Refuses one that this release doesn't know.
        if not is_within_reach(session, settings):
            raise DeclinedError("the session was started with another provider or login than the one that is at hand")
        if not session.folder and session.route:
            raise DeclinedError("the session's folder is gone, with any settings that chose its provider")
        return _ASK[session.agent](question, runner)


def _model(agent: str, setting: str) -> str:
    """The setting is a list of AGENT=MODEL. A bare name is for the default agent."""
    pairs = (entry.rpartition("=") for entry in setting.split(","))
    return {name.strip() or agents.DEFAULT: model.strip() for name, _, model in pairs}.get(agent, "")
