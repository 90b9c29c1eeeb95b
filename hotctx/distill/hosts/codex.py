"""Asking through `codex exec`."""

import json
import tempfile
from pathlib import Path
from typing import Any

from hotctx.distill.hosts import process
from hotctx.distill.hosts.process import Reply
from hotctx.errors import HotctxError

_NAME = "codex exec"
_SMALL_FAMILIES = ("-luna", "-mini")
_FEATURES = ("hooks", "shell_tool", "apps", "plugins", "multi_agent", "view_image", "goals", "image_generation")
_SETTINGS = (
    *(f"features.{feature}=false" for feature in (*_FEATURES, "sleep_tool", "memories")),
    *("tools.experimental_request_user_input.enabled=false", "tools.update_plan.enabled=false"),
    *("include_environment_context=false", "include_permissions_instructions=false"),
    *("skills.include_instructions=false", 'web_search="disabled"', "notify=[]", 'model_reasoning_effort="low"'),
)
# No setting takes away the tools that a model's entry in the catalog gives it.
_WITHOUT_TOOLS: dict[str, Any] = {
    **dict.fromkeys(("tool_mode", "multi_agent_version", "apply_patch_tool_type", "default_service_tier")),
    "experimental_supported_tools": [],
    "supports_search_tool": False,
    "use_responses_lite": False,
}


def ask(instructions: str, text: str, model: str) -> Reply:
    program = process.find("codex")
    entry = _catalog_entry(program, model)
    servers = process.result_of("codex mcp list", process.run("codex mcp list", [program, "mcp", "list", "--json"]))
    off = ",".join(f"{json.dumps(server['name'])}={{enabled=false}}" for server in servers if server["enabled"])
    with tempfile.TemporaryDirectory(prefix="hotctx-") as scratch:
        files = {"model_catalog_json": json.dumps({"models": [entry]}), "model_instructions_file": instructions}
        settings = [*_SETTINGS, f"mcp_servers={{{off}}}"]
        for key, content in files.items():
            Path(scratch, key).write_text(content, encoding="utf-8")
            settings.append(f"{key}={json.dumps(str(Path(scratch, key)), ensure_ascii=False)}")
        command = [program, "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"]
        command += [f"--model={entry['slug']}", *(f"--config={setting}" for setting in settings), "-"]
        done = process.run(_NAME, command, text)
    last = {record.get("item", record).get("type"): record for record in process.records_of(done)}
    if "turn.failed" in last:
        raise HotctxError(f"`{_NAME}` failed: {last['turn.failed']['error']['message']}")
    if not {"agent_message", "turn.completed"} <= last.keys():
        raise process.no_result(_NAME, done)
    usage = last["turn.completed"]["usage"]
    return Reply(last["agent_message"]["item"]["text"], usage["input_tokens"] + usage["output_tokens"])


def _catalog_entry(program: str, model: str) -> dict[str, Any]:
    """The small model is looked up, since models are retired often. The catalog has the newest first."""
    name = "codex debug models"
    entries = process.result_of(name, process.run(name, [program, "debug", "models"]))["models"]
    small = [entry for entry in entries if entry["slug"].endswith(_SMALL_FAMILIES)]
    if not (model or small):
        raise HotctxError("Codex CLI lists no small model: name one with `hotctx config distill_model codex=MODEL`")
    like = [*(entry for entry in entries if entry["slug"] == model), *small, *entries][0]
    return {**like, **_WITHOUT_TOOLS, "slug": model or like["slug"]}
