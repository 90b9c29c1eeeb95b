"""Where Codex CLI keeps its hooks, and its record of which ones the user trusts."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import tomli

from hotctx.agents.base import mapping, string
from hotctx.agents.codex import MATCHER, MOMENTS
from hotctx.install.hosts.setup import Hook, Json, Problem, Scene, Setup
from hotctx.system import fsutil, log

# Seconds. Codex warns of more than 3 for SessionEnd. Changing any of these costs every user their trust in the hook.
TIMEOUTS = {"start": 10, "end": 3}
TIMEOUT = 5
_OURS = re.compile(r"hotctx_hook\.py'? codex |(^|; )\(set -- codex .*hotctx_hook")
_TRUST = "start `codex` and trust them in its `Hooks need review` dialog, or with /hooks"


class CodexSetup(Setup):
    agent = "codex"
    awaits_trust = True
    versions = (0, 124), (1,)
    print_mode = "codex exec"
    scopes = ("user", "project")
    hooks = tuple(
        Hook(event, TIMEOUTS.get(moment, TIMEOUT), MATCHER if moment == "tool" else None)
        for event, moment in MOMENTS.items()
    )
    after_install = f"Codex runs no new or changed hook until you trust it: {_TRUST}."

    def settings(self, scope: str, root: Path) -> Path:
        return (_user_folder() if scope == "user" else root / ".codex") / "hooks.json"

    def obstacles(self, root: Path, read: Callable[[Path], Json]) -> Iterator[Problem]:
        path = _user_folder() / "config.toml"
        try:
            config = tomli.loads((fsutil.read_bytes(str(path)) or b"").decode("utf-8-sig"))
        except ValueError as error:
            yield Problem(f"{path} is not valid TOML ({error})", "mend that file")
            return
        features = mapping(config, "features")
        if features.get("hooks", features.get("codex_hooks")) is False:
            yield Problem(f"the feature `hooks` is off in {path}, so Codex CLI runs none", "remove that line")
        for file in dict.fromkeys(self.settings(scope, root) for scope in self.scopes):
            if skipped := ", ".join(_skipped(file, read(file), mapping(mapping(config, "hooks"), "state"))):
                yield Problem(f"Codex CLI skips {skipped} of {file}: not trusted, or turned off", _TRUST)

    def payloads(self, scene: Scene) -> list[tuple[str, Json]]:
        patch = f"*** Begin Patch\n*** Add File: {scene.created.name}\n+\n*** End Patch"
        return scene.payloads(MOMENTS, {"tool_name": "apply_patch", "tool_input": {"command": patch}})


def _user_folder() -> Path:
    return Path(os.path.abspath(os.environ.get("CODEX_HOME") or Path.home() / ".codex"))


def _skipped(file: Path, settings: Json, trust: Json) -> Iterator[str]:
    """Trust is kept by file, event and position, with a hash of the hook."""
    for event, groups in settings.get("hooks", {}).items():
        name = re.sub("(?<=.)(?=[A-Z])", "_", event).lower()
        for place, group, entry in _our_entries(groups):
            state = mapping(trust, f"{file}:{name}:{place}") or mapping(trust, f"{file.resolve()}:{name}:{place}")
            if "trusted_hash" not in state or state.get("enabled") is False:
                yield event
                continue
            identity = {**group, "event_name": name, "hooks": [{"async": False, **entry}]}
            text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            is_same = hashlib.sha256(text.encode(errors="replace")).hexdigest() in string(state, "trusted_hash")
            # The hash is undocumented, so a hook that has been seen to run outweighs it.
            if not is_same and max(log.last_runs().get("codex", {}).values(), default=0) < file.stat().st_mtime:
                yield event


def _our_entries(groups: list[object]) -> Iterator[tuple[str, Json, Json]]:
    for group_index, group in enumerate(groups):
        if isinstance(group, dict) and isinstance(entries := group.get("hooks"), list):
            for index, entry in enumerate(entries):
                if isinstance(entry, dict) and _OURS.search(string(entry, "command")):
                    yield f"{group_index}:{index}", group, entry


SETUP = CodexSetup()
