"""Asking through `codex exec`, with the session's profile and provider."""

import json
from typing import Any

from hotctx.agents import codex
from hotctx.distill.hosts.process import Runner
from hotctx.distill.hosts.question import DeclinedError, Question, Reply

_NAME = "codex exec"
_SMALL_FAMILIES = ("-luna", "-mini")
_LOCAL_PROVIDERS = ("ollama", "lmstudio")
_FEATURES = ("hooks", "shell_tool", "apps", "plugins", "multi_agent", "view_image", "goals", "image_generation")
_SETTINGS = (
    *(f"features.{feature}=false" for feature in (*_FEATURES, "sleep_tool", "memories", "fast_mode")),
    *("tools.experimental_request_user_input.enabled=false", "tools.update_plan.enabled=false"),
    *("include_environment_context=false", "include_permissions_instructions=false"),
    *("skills.include_instructions=false", 'web_search="disabled"', "notify=[]", 'model_reasoning_effort="low"'),
    'service_tier="default"',
)
# No setting takes away the tools that a model's entry in the catalog gives it.
_WITHOUT_TOOLS: dict[str, Any] = {
    **dict.fromkeys(("tool_mode", "multi_agent_version", "apply_patch_tool_type", "default_service_tier")),
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}


def ask(question: Question, runner: Runner) -> Reply:
    program, session = question.program(), question.session
    options = [word for option in question.client.options for word in option]
    of_exec = ["--ignore-user-config"] if "--ignore-user-config" in options else []  # No other command takes it.
    configured = [*program, *(word for word in options if word not in of_exec)]
    servers = runner.run("codex mcp list", [*configured, "mcp", "list", "--json"]).value() if not of_exec else []
    off = ",".join(f"{json.dumps(server['name'])}={{enabled=false}}" for server in servers if server["enabled"])
    # Options are followed as given. Without any, the settings may have changed since, or name a profile unseen.
    provider = "" if options else codex.opening(session.transcript).get("model_provider", "")
    # A local provider has the models that the user has fetched, and costs nothing.
    model = question.model or (session.model if "--oss" in options or provider in _LOCAL_PROVIDERS else "")
    entry = _catalog_entry(runner.run("codex debug models", [*program, "debug", "models"]).value()["models"], model)
    values = {
        "model_catalog_json": runner.file("catalog.json", json.dumps({"models": [entry]})),
        "model_instructions_file": runner.file("instructions", question.instructions),
        **({"model_provider": provider} if provider else {}),
    }
    settings = [*_SETTINGS, f"mcp_servers={{{off}}}"]
    settings += [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]
    command = [*program, "exec", *options, "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"]
    command += [f"--model={entry['slug']}", *(f"--config={setting}" for setting in settings), "-"]
    done = runner.run(_NAME, command, question.digest)
    last = {record.get("item", record).get("type"): record for record in done.records()}
    if "turn.failed" in last:
        raise done.failed(last["turn.failed"]["error"]["message"])
    if not {"agent_message", "turn.completed"} <= last.keys():
        raise done.lacking()
    usage = last["turn.completed"]["usage"]
    return Reply(last["agent_message"]["item"]["text"], usage["input_tokens"] + usage["output_tokens"])


def _catalog_entry(entries: list[dict[str, Any]], model: str) -> dict[str, Any]:
    """The small model is looked up, since models are retired often. The catalog has the newest first."""
    small = [entry for entry in entries if entry["slug"].endswith(_SMALL_FAMILIES)]
    if not (model or small):
        raise DeclinedError("Codex CLI lists no small model: name one with `hotctx config distill_model codex=MODEL`")
    listed = [entry for entry in entries if entry["slug"] == model] if model else small
    # A model that the catalog lacks gets the plain form of request, as Codex itself would give it.
    entry = listed[0] if listed else {**[*small, *entries][0], "slug": model, "use_responses_lite": False}
    return entry | _WITHOUT_TOOLS
