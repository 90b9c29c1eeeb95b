"""Asking through `claude -p`, in the session's folder, since a project's settings can name its login."""

import json
import os
from pathlib import Path

from hotctx.agents import claude
from hotctx.agents.base import Json, mapping
from hotctx.distill.hosts.process import Result, Runner
from hotctx.distill.hosts.question import DeclinedError, Question, Reply
from hotctx.errors import HotctxError

_NAME = "claude -p"
_SMALL_MODEL = "haiku"
# The user's own values are meant for their work, and would make this call dearer.
_VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # Even without tools, it would send the file that an `@path` names.
    "CLAUDE_CODE_DISABLE_ADVISOR_TOOL": "1",
    "CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO": "1",
    "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
    "CLAUDE_CODE_EFFORT_LEVEL": "low",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "4000",
    "CLAUDE_CODE_MAX_RETRIES": "2",
    "MAX_THINKING_TOKENS": "0",
}
_KEY, _TOKEN = "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"
_OUTRANK_THE_TOKEN = (_KEY, "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_USE_")
_LOGIN_SETTINGS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "env")
_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_LOGIN_ADVICE = "also put it under `env` in ~/.claude/settings.json"


def ask(question: Question, runner: Runner) -> Reply:
    folder, model = question.session.folder, question.model or _SMALL_MODEL
    options = {option[0]: option[1] for option in question.client.options}
    given = _given_settings(options.get("--settings", "{}"), folder)
    layers = [*_own_settings(folder, options.get("--setting-sources")), given]
    variables = _VARIABLES | ({_KEY: ""} if question.session.is_attended and _is_key_declined() else {})
    _check_login(question.client.withheld, layers, {**os.environ, **variables})
    _check_model(model, layers)

    command = [*question.program("~/.claude/local", "~/.local/bin"), "-p", f"--model={model}", "--tools", ""]
    command += ["--system-prompt-file", runner.file("instructions", question.instructions), "--max-turns", "1"]
    command += ["--permission-mode", "dontAsk", "--no-session-persistence", "--output-format", "json"]

    def run(settings: Json, *isolation: str) -> Result:
        # Variables in the user's settings outrank the environment, and these outrank those.
        file = runner.file("settings.json", json.dumps({**settings, "env": mapping(settings, "env") | variables}))
        return runner.run(_NAME, [*command, "--settings", file, *isolation], question.digest, variables, folder)

    sources = [f"{name}={value}" for name, value in options.items() if name == "--setting-sources"]
    done = run(given, "--safe-mode", *sources)
    if done.status and "unknown option" in done.errors:  # An old client is isolated only if it reads no settings.
        login = {key: layer[key] for layer in layers for key in _LOGIN_SETTINGS if key in layer}
        done = run(login, "--setting-sources", "", "--strict-mcp-config")
    return _reply(done)


def _reply(done: Result) -> Reply:
    result = done.value()
    if isinstance(result, list) and result:  # With the setting `verbose`, every message comes before the result.
        result = result[-1]
    if not isinstance(result, dict):
        raise done.lacking()
    if result.get("stop_reason") == "refusal":
        raise HotctxError("the model refused to answer")
    if done.status or result.get("is_error"):
        cause = str(result.get("result") or done.errors or result.get("subtype"))
        raise done.failed(cause + (f". If {_TOKEN} is your login, {_LOGIN_ADVICE}" if "/login" in cause else ""))
    return Reply(str(result.get("result", "")), sum(result.get("usage", {}).get(key) or 0 for key in _TOKENS))


def _check_login(withheld: list[str], layers: list[Json], environment: dict[str, str]) -> None:
    """Without the session's own, the client would fall back on whatever account is stored."""
    is_outranked = any(name.startswith(_OUTRANK_THE_TOKEN) and value for name, value in environment.items())
    is_outranked = is_outranked or any(layer.get("apiKeyHelper") for layer in layers)
    for name in withheld:
        if not any(name in mapping(layer, "env") for layer in layers) and not (name == _TOKEN and is_outranked):
            raise DeclinedError(f"Claude Code keeps {name} from its hooks, and that is your login: {_LOGIN_ADVICE}")


def _check_model(model: str, layers: list[Json]) -> None:
    """For a model that isn't allowed, the client takes its default without a word. A policy's list stands alone."""
    policies = [
        _read(path) for path in (*claude.policy_files(), os.path.join(claude.user_folder(), "remote-settings.json"))
    ]
    for source in (policies, layers):
        if lists := [each for layer in source if isinstance(each := layer.get("availableModels"), list)]:
            allowed = [str(name) for names in lists for name in names]
            if not any(name in model or model in name for name in allowed):
                cure = "add it there, or choose another with `hotctx config distill_model MODEL`"
                raise DeclinedError(f"Claude Code's `availableModels` lacks {model}: {cure}")
            return


def _is_key_declined() -> bool:
    """On a terminal the client asks before it uses a key from the environment. With `-p` it never does."""
    state = _read(Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json"))
    declined = mapping(state, "customApiKeyResponses").get("rejected")
    return isinstance(declined, list) and os.environ.get(_KEY, "").strip()[-20:] in declined


def _own_settings(folder: str, sources: str | None) -> list[Json]:
    files = zip(("user", "project", "local"), claude.settings_files(folder), strict=True)
    return [_read(path) for scope, path in files if sources is None or scope in sources]


def _given_settings(option: str, folder: str) -> Json:
    """The value of `--settings` is JSON, or the path of a file."""
    try:
        text = option if option.lstrip().startswith("{") else Path(folder, option).read_text("utf-8-sig")
        return dict(json.loads(text))
    except (OSError, TypeError, ValueError):
        raise DeclinedError("the session's `--settings`, which may name its provider, can't be read now") from None


def _read(path: str | Path) -> Json:
    try:
        return dict(json.loads(Path(path).read_text("utf-8-sig")))
    except (OSError, TypeError, ValueError):
        return {}  # The client can't read it either.
