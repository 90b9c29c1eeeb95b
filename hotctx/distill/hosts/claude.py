"""Asking through `claude -p`."""

import sys
import tempfile
from pathlib import Path

from hotctx.distill.hosts import process
from hotctx.distill.hosts.process import Reply
from hotctx.errors import HotctxError

_NAME = "claude -p"
_SMALL_MODEL = "haiku"
# Even without tools, the client would send the file that an `@path` in the text names.
_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_LOGIN_ADVICE = (
    "Claude Code keeps CLAUDE_CODE_OAUTH_TOKEN from its hooks, so if that is your login, "
    "also put it under `env` in ~/.claude/settings.json, or run `claude auth login` once"
)


def ask(instructions: str, text: str, model: str) -> Reply:
    if sys.platform == "win32":
        # npm installs the client as a batch file, whose command line would end at the first line break.
        with tempfile.TemporaryDirectory(prefix="hotctx-") as scratch:
            file = Path(scratch, "instructions.txt")
            file.write_bytes(instructions.encode())
            return _ask(["--system-prompt-file", str(file)], text, model)
    return _ask(["--system-prompt", instructions], text, model)


def _ask(instructions: list[str], text: str, model: str) -> Reply:
    command = [process.find("claude", "~/.claude/local"), "-p", f"--model={model or _SMALL_MODEL}"]
    command += [*instructions, "--tools", "", "--strict-mcp-config"]
    command += ["--no-session-persistence", "--output-format", "json"]
    done = process.run(_NAME, [*command, "--safe-mode"], text, _VARIABLES)
    if done.returncode and "unknown option" in done.stderr:
        # As isolated, but it loses a login that is kept in the settings, so it is only for old clients.
        done = process.run(_NAME, [*command, "--setting-sources", ""], text, _VARIABLES)
    result = process.result_of(_NAME, done)
    if isinstance(result, list) and result:  # With the setting `verbose`, every message comes before the result.
        result = result[-1]
    if not isinstance(result, dict):
        raise process.no_result(_NAME, done)
    if result.get("stop_reason") == "refusal":
        raise HotctxError("the model refused to answer")
    if done.returncode or result.get("is_error"):
        cause = str(result.get("result") or done.stderr or result.get("subtype"))
        raise HotctxError(f"`{_NAME}` failed: {cause}" + (f". {_LOGIN_ADVICE}" if "/login" in cause else ""))
    return Reply(str(result.get("result", "")), sum(result.get("usage", {}).get(key) or 0 for key in _TOKENS))
