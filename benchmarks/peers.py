"""hotctx beside three other tools, on one session of 20 prompts and 200 tool calls.

    .venv/bin/python -m benchmarks.peers [--scratch DIR] [--plot FILE]

Installs each tool with a HOME of its own, then replays the session through the hooks that each has registered,
interleaved, in a network namespace that has only loopback. Needs Linux, `unshare`, `ip`, and Node.js 22.13 or later.
"""

import argparse
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import uuid
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import measure
from hotctx import tokens
from tests.support.sandbox import ROOT, Sandbox

PROMPTS, CALLS_PER_PROMPT, STARTS = 20, 10, 21
HOOKS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd")
# Each Python tool's requirement, and the commands that set it up.
PYTHON_TOOLS = {
    "hotctx": (ROOT, "hotctx install"),
    "claude-replay": ("claude-replay==0.4.3", "claude-replay install"),
    "ctxio": ("ctxio==0.1.1", "ctx init && ctx claude-hooks --install"),
}
CONTEXT_MODE = "context-mode@1.0.169"
SCRATCH = ROOT / ".cache" / "peers"


@dataclass
class Tool:
    user: Sandbox
    hooks: dict
    seconds: dict = field(default_factory=lambda: defaultdict(list))
    cpu: float = 0

    def commands(self, payload):
        subject = payload.get("tool_name") or payload.get("source", "")
        return [
            entry["command"]
            for group in self.hooks.get(payload["hook_event_name"], [])
            if group.get("matcher", "") in ("", "*") or re.fullmatch(group["matcher"], subject)
            for entry in group["hooks"]
        ]

    def call(self, payload):
        data = json.dumps(payload).replace("<repo>", str(self.user.repo)).encode()
        return [(command, data, self.user.env, self.user.repo) for command in self.commands(payload)]

    def send(self, payload):
        """Returns what the hooks printed."""
        output = b""
        for call in self.call(payload):
            before = _children_cpu()
            took, printed = measure.timed(*call)
            measure.wait_for_orphans()
            self.cpu += _children_cpu() - before
            self.seconds[payload["hook_event_name"]].append(took)
            output += printed
        return output


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def install(scratch, with_peers=True):
    """The peers are kept between runs; hotctx is installed anew."""
    if with_peers and subprocess.run(["node", "-e", "require('node:sqlite')"], capture_output=True).returncode:
        raise SystemExit("context-mode needs a newer Node.js: put version 22.13 or later first on PATH")
    shutil.rmtree(scratch / "hotctx", ignore_errors=True)
    for name, (requirement, _) in PYTHON_TOOLS.items():
        if (with_peers or name == "hotctx") and not (scratch / name).exists():
            measure.install_package(scratch / name, requirement)
    folder = scratch / "context-mode"
    if with_peers and not folder.exists():
        # Without its native SQLite module, each of its hooks would try to repair that.
        env = {**os.environ, "npm_config_nodedir": str(Path(shutil.which("node")).resolve().parents[1])}
        for arguments in (["install", "--ignore-scripts", CONTEXT_MODE], ["rebuild", "better-sqlite3"]):
            subprocess.run(["npm", "--prefix", folder, "--silent", *arguments], env=env, check=True)
        package = folder / "node_modules" / "context-mode"
        (package / "node_modules").symlink_to(package.parent)


def isolate(module):
    """Run the benchmark again, where there is only loopback."""
    inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable, "-m", module]
    os.execvp("unshare", ["unshare", "--net", "--map-root-user", *inside, *sys.argv[1:], "--isolated"])


def with_hooks(environment, home, commands="hotctx install"):
    user = Sandbox(home)
    user.env |= {"PATH": f"{environment / 'bin'}:/usr/bin:/bin", "CLAUDE_PROJECT_DIR": str(user.repo)}
    user.sh(f"({commands}) </dev/null")
    settings = next(path for path in (user.settings, user.repo / ".claude/settings.local.json") if path.exists())
    return Tool(user, json.loads(settings.read_text())["hooks"])


def set_up(scratch, homes):
    tools = {name: with_hooks(scratch / name, homes / name, commands) for name, (_, commands) in PYTHON_TOOLS.items()}
    user, package = Sandbox(homes / "context-mode"), scratch / "context-mode" / "node_modules" / "context-mode"
    user.env |= {"PATH": f"{Path(shutil.which('node')).parent}:/usr/bin:/bin", "CLAUDE_PROJECT_DIR": str(user.repo)}
    user.env["CLAUDE_PLUGIN_ROOT"] = str(package)
    tools["context-mode"] = Tool(user, json.loads((package / "hooks" / "hooks.json").read_text())["hooks"])
    return tools


def payload(session, hook, **fields):
    common = {"session_id": session, "cwd": "<repo>", "transcript_path": f"<repo>/../{session}.jsonl"}
    return {**common, "hook_event_name": hook, **fields}


def turn(session, number):
    yield payload(session, "UserPromptSubmit", prompt=f"Add validation to form {number}, and cover it with a test")
    for step in range(CALLS_PER_PROMPT):
        path, content = f"<repo>/form{step // 4}.py", "value = 1\n" * 300
        name, arguments, response = [
            ("Read", {"file_path": path}, {"type": "text", "file": {"filePath": path, "content": content}}),
            ("Edit", {"file_path": path, "old_string": "1", "new_string": "2"}, {"originalFile": content}),
            ("Write", {"file_path": path, "content": content}, {"type": "update", "content": content}),
            ("Bash", {"command": "pytest -q"}, {"stdout": "12 passed in 0.31s", "stderr": ""}),
        ][step % 4]
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": f"toolu_{number}_{step}"}
        yield payload(session, "PreToolUse", **call)
        yield payload(session, "PostToolUse", **call, tool_response=response)
    yield payload(session, "Stop", last_assistant_message=f"Form {number} checks its input.\nDecision: Reject blanks")


def replay(tools, python):
    session, base = str(uuid.uuid4()), []
    for tool in tools.values():
        tool.user.sh("touch form0.py form1.py form2.py")
    events = [payload(session, "SessionStart", source="startup")]
    events += [event for number in range(PROMPTS) for event in turn(session, number)]
    for event in [*events, payload(session, "SessionEnd", reason="other")]:
        for tool in tools.values():
            tool.send(event)
        base.append(measure.timed([python, "-I", "-c", "import json"], b"", {}, "/")[0])
    rows = {
        name: {"added to the session, s": sum(map(sum, t.seconds.values())), "CPU, s": t.cpu}
        for name, t in tools.items()
    }

    for number in range(STARTS):
        for name, tool in tools.items():
            output = tool.send(payload(str(uuid.uuid4()), "SessionStart", source="startup")).decode()
            if number == 0 and output:
                context = json.loads(output)["hookSpecificOutput"]["additionalContext"] if output[0] == "{" else output
                rows[name]["tokens at the next start"] = tokens.count(context)
    for name, tool in tools.items():
        peaks = [
            measure.peak_megabytes(*call) for event in (events[0], *turn(session, PROMPTS)) for call in tool.call(event)
        ]
        rows[name]["peak memory of a hook, MB"], rows[name]["of detached work, MB"] = map(max, zip(*peaks, strict=True))
        medians = {f"{hook}, ms": statistics.median(tool.seconds[hook]) * 1000 for hook in HOOKS if tool.seconds[hook]}
        rows[name] = medians | rows[name]
    return rows, statistics.median(base) * 1000


def report(rows, base):
    measures = [*(f"{hook}, ms" for hook in HOOKS), *(key for key in rows["hotctx"] if not key.endswith(", ms"))]
    print(f"| | {' | '.join(rows)} |\n|---|{'--:|' * len(rows)}")
    for key in measures:
        cells = (f"{row[key]:.{int(key.endswith('s'))}f}" if row.get(key) else "-" for row in rows.values())
        print(f"| {key} | {' | '.join(cells)} |")
    print(f'\npython -I -c "import json": {base:.1f} ms')
    for key, target in (("PostToolUse, ms", 2), ("SessionStart, ms", 1.5)):
        fastest = min(row[key] for name, row in rows.items() if key in row and name != "hotctx")
        print(f"{key[:-4]}: {fastest / rows['hotctx'][key]:.1f} times as fast as the fastest peer (target {target})")


def plot(rows, base, path):
    from matplotlib import pyplot

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, panels = pyplot.subplots(1, 2, figsize=(8, 2), sharex=True, layout="constrained")
    for panel, key in zip(panels, ("PostToolUse, ms", "SessionStart, ms"), strict=True):
        times = {name: row[key] for name, row in reversed(rows.items()) if key in row}
        colours = ["tab:orange" if name == "hotctx" else "silver" for name in times]
        panel.bar_label(panel.barh(list(times), list(times.values()), color=colours), fmt="%.0f", padding=3)
        panel.axvline(base, color="black", linestyle=":", linewidth=1)
        panel.set_title(key, fontsize=10)
        panel.spines[["top", "right"]].set_visible(False)
    figure.supxlabel('Median time of a hook. Dotted: python -I -c "import json"', fontsize=9)
    figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scratch", type=Path, default=SCRATCH, help="where the tools are installed")
    parser.add_argument("--plot", type=Path, help="also draw the times into this SVG file")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    scratch = options.scratch.resolve()
    if not options.isolated:
        install(scratch)
        isolate(__spec__.name)
    measure.adopt_orphans()
    with tempfile.TemporaryDirectory() as homes:
        rows, base = replay(set_up(scratch, Path(homes)), scratch / "hotctx" / "bin" / "python")
    report(rows, base)
    if options.plot:
        plot(rows, base, options.plot)


if __name__ == "__main__":
    main()
