"""Asking through OpenCode, with the session's provider as the project's settings define it."""

import json
import os
import shutil
from urllib.parse import quote

from hotctx.agents.base import Json
from hotctx.distill.hosts.process import Runner
from hotctx.distill.hosts.question import DeclinedError, Question, Reply
from hotctx.system import layout

_AGENT = "hotctx-note"
_INLINE = "OPENCODE_CONFIG_CONTENT"
_VARIABLES = {"OPENCODE_DB": ":memory:", "OPENCODE_DISABLE_CLAUDE_CODE": "1"}
_PROVIDER_SETTINGS = ("provider", "enabled_providers", "disabled_providers")


def ask(question: Question, runner: Runner) -> Reply:
    program = question.program("~/.opencode/bin")
    if not (question.model or question.session.provider):
        raise DeclinedError("OpenCode has not told the session's provider: run `hotctx install --agent opencode`")
    try:
        inline = json.loads(os.environ.get(_INLINE) or "{}")
    except ValueError:
        raise DeclinedError(f"{_INLINE} is not plain JSON, so hotctx can't add to it") from None
    is_first = runner.run("opencode --version", [*program, "--version"]).output.startswith("1.")
    return (_through_run if is_first else _through_plugin)(question, runner, program, inline)


def _through_run(question: Question, runner: Runner, program: list[str], inline: Json) -> Reply:
    """OpenCode 1. It runs outside the project, whose instruction files it would send."""
    session, listing = question.session, [*program, "debug", "config", "--pure"]
    theirs, general = (
        runner.run("opencode debug config", listing, "", _VARIABLES, folder).value()
        for folder in (session.folder, os.sep)
    )
    inline |= {key: theirs[key] for key in _PROVIDER_SETTINGS if key in theirs}
    inline |= {
        "share": "disabled",
        "agent": {_AGENT: {"mode": "primary", "prompt": question.instructions, "permission": {"*": "deny"}}},
        "mcp": {server: {"enabled": False} for server in general.get("mcp", {})},
    }
    small = theirs.get("small_model", "")
    model = small if small.startswith(f"{session.provider}/") else f"{session.provider}/{session.model}"
    # With a title, none is asked of the model.
    command = [*program, "run", "--pure", f"--agent={_AGENT}", f"--title={_AGENT}", "--format=json"]
    command.append(f"--model={question.model or model}")
    done = runner.run("opencode run", command, question.digest, {**_VARIABLES, _INLINE: json.dumps(inline)})
    last = {record.get("type"): record for record in done.records()}
    if "error" in last:
        error = last["error"]["error"]
        raise done.failed(error.get("data", {}).get("message") or error.get("name"))
    if not {"text", "step_finish"} <= last.keys():
        raise done.lacking()
    used = last["step_finish"]["part"]["tokens"]
    return Reply(
        last["text"]["part"]["text"], used["input"] + used["output"] + used["reasoning"] + sum(used["cache"].values())
    )


def _through_plugin(question: Question, runner: Runner, program: list[str], inline: Json) -> Reply:
    """OpenCode 2. Its `run` saves a session, and its `api` takes text only on the command line, where others see it."""
    session = question.session
    plugin = runner.scratch / _AGENT
    plugin.mkdir()
    shutil.copyfile(layout.hook_file("hotctx_opencode_note.js"), plugin / "index.js")
    asked = {"prompt": question.whole, "named": question.model, "providerID": session.provider, "id": session.model}
    runner.file(f"{_AGENT}/question.json", json.dumps(asked))
    variables = {_INLINE: json.dumps(inline | {"plugins": [*inline.get("plugins", []), str(plugin)]})}
    path = f"/api/rpc/{_AGENT}/ask?location[directory]={quote(session.folder)}"
    command = [*program, "api", "--standalone", "POST", path, "--data", '{"input": {}}']
    done = runner.run("opencode api", command, "", variables, session.folder)
    result = done.value()
    if "text" not in (answer := result.get("output", result)):
        raise done.failed(answer.get("message") or done.errors)
    return question.counted(answer["text"])
