"""Asking through `opencode run`."""

import json
import os

from hotctx.distill.hosts import process
from hotctx.distill.hosts.process import Reply
from hotctx.errors import HotctxError

_NAME = "opencode run"
_AGENT = "hotctx-note"
_INLINE = "OPENCODE_CONFIG_CONTENT"
_VARIABLES = {"OPENCODE_DB": ":memory:", "OPENCODE_DISABLE_CLAUDE_CODE": "1", "PWD": os.sep}


def ask(instructions: str, text: str, model: str) -> Reply:
    program, name = process.find("opencode", "~/.opencode/bin"), "opencode debug config"
    theirs = process.result_of(name, process.run(name, [program, "debug", "config", "--pure"], "", _VARIABLES))
    try:
        inline = json.loads(os.environ.get(_INLINE) or "{}")
    except ValueError:
        raise HotctxError(f"{_INLINE} is not plain JSON, so hotctx can't add to it") from None
    inline |= {
        "share": "disabled",
        "agent": {_AGENT: {"mode": "primary", "prompt": instructions, "permission": {"*": "deny"}}},
        "mcp": {server: {"enabled": False} for server in theirs.get("mcp", {})},
    }
    # With a title, none is asked of the model.
    command = [program, "run", "--pure", f"--agent={_AGENT}", f"--title={_AGENT}", "--format=json"]
    if model := model or theirs.get("small_model"):
        command.append(f"--model={model}")
    done = process.run(_NAME, command, text, {**_VARIABLES, _INLINE: json.dumps(inline)})
    last = {record.get("type"): record for record in process.records_of(done)}
    if "error" in last:
        error = last["error"]["error"]
        raise HotctxError(f"`{_NAME}` failed: {error.get('data', {}).get('message') or error.get('name')}")
    if not {"text", "step_finish"} <= last.keys():
        raise process.no_result(_NAME, done)
    used = last["step_finish"]["part"]["tokens"]
    return Reply(
        last["text"]["part"]["text"], used["input"] + used["output"] + used["reasoning"] + sum(used["cache"].values())
    )
