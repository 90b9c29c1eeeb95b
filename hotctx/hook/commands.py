"""`/hot`, `/remember` and `/forget`, which the prompt's hook carries out."""

from __future__ import annotations

from hotctx import agents
from hotctx.agents.base import Call
from hotctx.store import unsaved
from hotctx.store.journal import Journal
from hotctx.system import layout
from hotctx.text import commands

_MAX_TEXT = 8000  # Four times the longest fact.
_NO_SNAPSHOT = "hotctx: No snapshot here yet. One is saved after each turn of work."
_GOES_ON = "Other copies are still being removed, in the background."
_NO_ANSWER = "This takes a while, and goes on in the background. To check it, run `hotctx forget TEXT` in a terminal."


def take(call: Call, agent: str) -> None:
    """Mark the call, if its prompt is a command of hotctx. A user's own of that name goes on to the model.

    A prompt that the hook answers is recorded without its text, since no turn follows from it.
    """
    event = call.events[0]
    name, text = commands.parse(event["text"])
    if not name:
        return
    host = agents.load(agent)
    is_ours = event["text"].lstrip().startswith(commands.PREFIX) or not host.has_own_command(call, name)
    if is_ours or name == "remember":  # To store the fact as well harms nothing.
        call.command, call.command_text = name, text
    if is_ours and host.shows_answers(call):
        call.is_answered = True
        event.update({"text": f"/{name}", "source": "answered"})


def run(journal: Journal, call: Call) -> tuple[str, str]:
    """The texts for the model and for the user."""
    if call.command == "hot":
        from hotctx.hook import resume

        # Where the model has to answer, the command's file gives it the snapshot.
        return "", (resume.on_request(journal, reaches_model=False) or _NO_SNAPSHOT) if call.is_answered else ""
    if call.command == "remember":
        from hotctx.hook import prompt_facts

        report = prompt_facts.remember(journal, call.command_text, reaches_model=not call.is_answered)
    else:
        report = f"hotctx: {_forget(journal, call.command_text)}"
    return "" if call.is_answered else report, report


def _forget(journal: Journal, text: str) -> str:
    if len(text) > _MAX_TEXT:
        return f"Not forgotten: give at most {_MAX_TEXT} characters. A few of its words will do."
    return _ask_command(journal.project.launch, text)


def _ask_command(folder: str, text: str) -> str:
    """Forgetting may take long, so a process that can outlive the hook does it."""
    from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

    command = layout.python_module("hotctx.cli.slash_forget", folder)
    child = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True)
    try:
        said, _ = child.communicate(text.encode(errors="replace"), timeout=unsaved.WAIT_SECONDS)
    except TimeoutExpired as late:
        return f"{late.output.decode(errors='replace')}{_GOES_ON}" if late.output else _NO_ANSWER
    failure = "That failed. To see why, run `hotctx forget TEXT` in a terminal." if child.returncode else ""
    return (said.decode(errors="replace") + failure).rstrip("\n")
