"""Asking through `gemini -p`."""

import json
import os
import re
import uuid
from pathlib import Path

from hotctx.distill.hosts import process
from hotctx.distill.hosts.process import Reply
from hotctx.errors import HotctxError
from hotctx.system import fsutil, layout

_NAME = "gemini -p"
_SMALL_MODEL = "flash"
_ERROR = re.compile(r'"message": "(.*)", "code": \d+ } }$')  # An error's JSON ends stderr, after a stack trace.
_SETTINGS = {
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "context": {"includeDirectoryTree": False},
}


def ask(instructions: str, text: str, model: str) -> Reply:
    program, session = process.find("gemini"), str(uuid.uuid4())
    # Only a workspace's settings can turn tools and hooks off. The client keeps a record of each, so one serves all.
    folder = layout.state(layout.DISTILL_WORKSPACE)
    own = os.path.join(folder, ".gemini")
    fsutil.write_atomic(os.path.join(own, "settings.json"), json.dumps(_SETTINGS).encode())
    fsutil.write_atomic(os.path.join(own, "system.md"), instructions.encode())
    command = [program, f"--model={model or _SMALL_MODEL}", "--output-format=json", f"--session-id={session}"]
    command += ["--extensions=none", "--allowed-mcp-server-names=hotctx-none", "-p", ""]
    variables = {"GEMINI_SYSTEM_MD": os.path.join(own, "system.md"), "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    try:
        done = process.run(_NAME, command, text.replace("@", "\\@"), variables, folder)  # Or it attaches `@path`.
    finally:
        # It has no switch against saving the conversation, which `hotctx forget` could never reach.
        home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
        for saved in home.glob(f".gemini/tmp/*/chats/session-*-{session[:8]}.json*"):
            saved.unlink()
    if failure := _ERROR.search(done.stderr):
        raise HotctxError(f"`{_NAME}` failed: {failure[1]}")
    result = process.result_of(_NAME, done)
    return Reply(result["response"], sum(each["tokens"]["total"] for each in result["stats"]["models"].values()))
