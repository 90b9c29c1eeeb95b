"""One question to a model through the user's own Claude Code: no tools, no hooks and no saved session."""

import json
import os
import shutil
import signal
import subprocess
import sys

from hotctx.core.errors import HotctxError

TIMEOUT_SECONDS = 120
# These tie a process to the session that started it.
_SESSION_VARIABLES = ("CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_", "CLAUDE_CODE_SSE_PORT")


def ask(instructions: str, text: str, model: str) -> str:
    program = shutil.which("claude") or shutil.which("claude", path=os.path.expanduser("~/.claude/local"))
    if not program:
        raise HotctxError("`claude` is not on the PATH")
    command = [os.path.abspath(program), "-p", f"--model={model}", "--system-prompt", instructions, "--tools", ""]
    command += ["--strict-mcp-config", "--no-session-persistence", "--output-format", "json"]
    status, output, errors = _run([*command, "--safe-mode"], text)
    if status and "unknown option" in errors:
        # As isolated, but it loses a login that is kept in the settings, so it is only for old clients.
        status, output, errors = _run([*command, "--setting-sources", ""], text)
    try:
        result = json.loads(output)
    except ValueError:
        result = None
    if isinstance(result, list) and result:  # With the setting `verbose`, every message comes before the result.
        result = result[-1]
    if not isinstance(result, dict):
        raise HotctxError(f"`claude -p` ended with status {status} and no result: {errors}")
    if result.get("stop_reason") == "refusal":
        raise HotctxError("the model refused to answer")
    if status or result.get("is_error"):
        raise HotctxError(f"`claude -p` failed: {result.get('result') or errors or result.get('subtype')}")
    return str(result.get("result", ""))


def _run(command: list[str], text: str) -> tuple[int, str, str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_SESSION_VARIABLES)}
    # Even without tools, the client would send the file that an `@path` in the text names.
    environment["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1"
    environment["HOTCTX_DISABLE"] = "1"  # Hooks that an administrator has installed run even in safe mode.
    with subprocess.Popen(
        command,
        cwd=os.path.abspath(os.sep),  # The client tells the model its folder, and reads a project's files there.
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as client:
        try:
            output, errors = client.communicate(text, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise HotctxError(f"`claude -p` timed out after {TIMEOUT_SECONDS} s") from None
        finally:
            if client.poll() is None:
                if sys.platform != "win32":
                    os.killpg(client.pid, signal.SIGKILL)  # `claude` may be a script that starts the real one.
                client.kill()
    return client.returncode, output, errors.strip()
