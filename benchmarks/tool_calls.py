"""What hooks add to a session of 100 tool calls in the real Claude Code, with a scripted model.

    .venv/bin/python -m benchmarks.tool_calls [--calls N] [--rounds N] [--no-peers]

Each round runs one session for each tool, in another order, in a network namespace that has only loopback. Needs what
benchmarks.peers needs, and the client that ./test.sh installs.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import measure, peers
from tests.support import claude
from tests.support.sandbox import Sandbox
from tests.support.scripted_api import ScriptedApi, say, tool

NONE = "no hooks"
FILES = 10


def set_up(scratch, homes, with_peers):
    users = {NONE: Sandbox(homes / "none")}
    if not with_peers:
        return users | {"hotctx": peers.with_hooks(scratch / "hotctx", homes / "hotctx").user}
    tools = peers.set_up(scratch, homes)
    plugin = tools["context-mode"]  # Its hooks, without its MCP server.
    hooks = json.dumps({"hooks": plugin.hooks}).replace("${CLAUDE_PLUGIN_ROOT}", plugin.user.env["CLAUDE_PLUGIN_ROOT"])
    plugin.user.settings.parent.mkdir(exist_ok=True)
    plugin.user.settings.write_text(hooks)
    return users | {name: each.user for name, each in tools.items()}


def session(user, calls):
    """Seconds from the first request that offers tools to the last, and from launch to exit."""
    for number in range(FILES):
        (user.repo / f"form{number}.py").write_text("value = 1\n" * 300)
    reads = [tool("Read", file_path=str(user.repo / f"form{n % FILES}.py"), limit=n + 1) for n in range(calls)]
    with TimedApi([*reads, say("Seen.")]) as api:
        start = time.perf_counter()
        with claude.launch(user, api, "Review the validation of the forms") as client:
            output, _ = client.communicate()
        whole = time.perf_counter() - start
    measure.wait_for_orphans()
    assert client.returncode == 0, output
    assert len(api.times) == calls + 1, f"{len(api.times)} requests: {output}"
    return api.times[-1] - api.times[0], whole


class TimedApi(ScriptedApi):
    def __init__(self, replies):
        super().__init__(replies)
        self.times = []

    def _next_reply(self, request):
        before = len(self.requests)
        reply = super()._next_reply(request)
        self.times += [time.perf_counter()] * (len(self.requests) - before)
        return reply


def report(seconds):
    print("| | The calls, s | Range | Added | Whole session, s | Added |\n|---|--:|--:|--:|--:|--:|")
    for name, rounds in seconds.items():
        calls, whole = zip(*rounds, strict=True)
        added = [
            statistics.median(ours[part] - none[part] for ours, none in zip(rounds, seconds[NONE], strict=True))
            for part in (0, 1)
        ]
        cells = [f"{statistics.median(calls):.2f}", f"{min(calls):.2f}-{max(calls):.2f}", f"{added[0]:.2f}"]
        print(f"| {name} | {' | '.join(cells)} | {statistics.median(whole):.2f} | {added[1]:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true", help="only no hooks, and hotctx")
    parser.add_argument("--scratch", type=Path, default=peers.SCRATCH, help="where the tools are installed")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if min(options.calls, options.rounds) < 1:
        parser.error("--calls and --rounds must be at least 1")
    scratch = options.scratch.resolve()
    if not options.isolated:
        peers.install(scratch, with_peers=not options.no_peers)
        peers.isolate(__spec__.name)
    measure.adopt_orphans()
    with tempfile.TemporaryDirectory() as homes:
        users = set_up(scratch, Path(homes), not options.no_peers)
        names, seconds = list(users), {name: [] for name in users}
        for user in users.values():
            session(user, 1)  # The client and the tools make their files.
        for number in range(options.rounds):
            for name in names[number % len(names) :] + names[: number % len(names)]:
                seconds[name].append(session(users[name], options.calls))
        show = [scratch / "hotctx/bin/hotctx", "show"]
        note = subprocess.check_output(show, env=users["hotctx"].env, cwd=users["hotctx"].repo, text=True)
        assert f"form{(options.calls - 1) % FILES}.py" in note, "hotctx has missed the last call"
    report(seconds)


if __name__ == "__main__":
    main()
