"""The hook after a tool call under the plugin, beside the installed one, interleaved.

Run: python -m benchmarks.plugin. It exits 1 if the plugin's takes over 1.1 times as long.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import timed
from hotctx.store.libraries import Libraries
from tests.support.sandbox import ROOT, Sandbox

ROUNDS = 200
MAX_RATIO = 1.1


def main():
    with tempfile.TemporaryDirectory() as folder:
        user = Sandbox(folder)
        installed = user.command("PostToolUse")
        user.settings.unlink()
        hooks = json.loads((ROOT / "plugin" / "hooks.json").read_text())["hooks"]
        plugin = hooks["PostToolUse"][0]["hooks"][0]["command"]
        # This hook loads no library, so an empty environment does.
        ready = Libraries(str(ROOT), f"{folder}/ready")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", ready.folder], check=True)
        Path(ready.complete).touch()
        cases = {
            "installed": (installed, ""),
            "plugin": (plugin, ready.data),
            "plugin, without its libraries": (plugin, f"{folder}/waiting"),
        }
        seconds = {name: [] for name in cases}
        for number in range(ROUNDS):
            for name, (command, data) in cases.items():
                session = user.session(id=name)
                read = {"tool_name": "Read", "tool_input": {"file_path": str(user.repo / "README.md")}}
                payload = json.dumps(session.payload("PostToolUse", tool_use_id=str(number), **read)).encode()
                env = {**user.env, **session.env, "CLAUDE_PLUGIN_ROOT": str(ROOT), "CLAUDE_PLUGIN_DATA": data}
                seconds[name].append(timed(command, payload, env, user.repo)[0])
        recorded = [path.read_text().count("README.md") for path in user.state.glob("projects/*/journals/*")]
        assert recorded == [ROUNDS] * len(cases), recorded
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    for name, median in medians.items():
        print(f"{name:<32}{median * 1000:6.1f} ms  {median / medians['installed']:.2f}")
    sys.exit(medians["plugin"] / medians["installed"] > MAX_RATIO)


if __name__ == "__main__":
    main()
