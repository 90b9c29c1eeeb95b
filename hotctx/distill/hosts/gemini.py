"""Asking through `gemini -p`, in a workspace of hotctx's own: only there can settings turn tools and hooks off."""

import glob
import json
import os
import re
import uuid
from pathlib import Path

from hotctx.agents.base import Json, mapping
from hotctx.distill.hosts.process import Runner
from hotctx.distill.hosts.question import DeclinedError, Question, Reply
from hotctx.system import fsutil, layout
from hotctx.text import jsontext

_NAME = "gemini -p"
_SMALL_MODEL = "flash"
_ERROR = re.compile(r'"message": "(.*)", "code": \d+ } }$')  # An error's JSON ends stderr, after a stack trace.
_SETTINGS = {
    # Without any, the client sends a tool that declares nothing, which the service may refuse.
    "tools": {"core": ["list_directory"]},
    "model": {"maxSessionTurns": 1},  # So no tool's result is ever sent.
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "context": {"includeDirectoryTree": False},
}


def ask(question: Question, runner: Runner) -> Reply:
    program, session = question.program(), str(uuid.uuid4())
    folder = _workspace(question)
    command = [*program, f"--model={question.model or _SMALL_MODEL}", "--output-format=json", f"--session-id={session}"]
    command += ["--extensions=none", "--allowed-mcp-server-names=hotctx-none", "-p", ""]
    variables = {
        "GEMINI_SYSTEM_MD": runner.file("system.md", question.instructions),
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }
    # It has no switch against saving the conversation, which `hotctx forget` could never reach.
    home = glob.escape(os.environ.get("GEMINI_CLI_HOME") or str(Path.home()))
    runner.delete_afterwards(f"{home}/.gemini/tmp/*/chats/session-*-{session[:8]}.json*")
    done = runner.run(_NAME, command, question.digest.replace("@", "\\@"), variables, folder)  # Or it attaches `@path`.
    if failure := _ERROR.search(done.errors):
        raise done.failed(failure[1])
    result = done.value()
    if "response" not in result:
        raise done.lacking()
    return Reply(result["response"], sum(each["tokens"]["total"] for each in result["stats"]["models"].values()))


def _workspace(question: Question) -> str:
    """The client keeps a record of each workspace, so one serves all sessions that log in alike."""
    files = {"settings.json": json.dumps({**_SETTINGS, **_login(question.session.folder)})}
    if _has_own_variables(Path(question.session.folder)):
        files[".env"] = ""  # They are in the environment, and the session never read the file in the home folder.
    folder = layout.state(layout.DISTILL_WORKSPACE, fsutil.digest(json.dumps(files)))
    for name, content in files.items():
        fsutil.write_atomic(os.path.join(folder, ".gemini", name), content.encode())
    return folder


def _login(folder: str) -> Json:
    """A project's settings may choose another kind of login than the user's."""
    path = os.path.join(folder, ".gemini", "settings.json")
    try:
        settings = dict(jsontext.loads((fsutil.read_bytes(path) or b"{}").decode("utf-8-sig"), comments=True))
    except (TypeError, ValueError):
        raise DeclinedError(f"{path}, which may name the session's login, is not valid JSON") from None
    login = mapping(mapping(settings, "security"), "auth")
    return {"security": {"auth": login}} if login else {}


def _has_own_variables(folder: Path) -> bool:
    """The client reads the nearest `.env` alone."""
    folders = (each for each in (folder, *folder.parents) if not Path.home().is_relative_to(each))
    return any((each / name).is_file() for each in folders for name in (".env", ".gemini/.env"))
