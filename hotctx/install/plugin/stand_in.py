"""An MCP server without tools, which gives way to the real one when the libraries are there.

A client waits for its servers to answer, and doesn't start one again that has failed.
"""

import json
import os
import select
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from hotctx import __version__
from hotctx.store.libraries import Libraries
from hotctx.system import layout

_POLL_SECONDS = 1
_PROTOCOL = "2025-06-18"


def serve(wanted: Libraries, reason: str) -> None:
    greeting: list[bytes] = []  # The client's half of the handshake, for the real server.
    unread = b""
    while len(greeting) < 2 or unread or not wanted.are_ready():
        if not select.select([0], [], [], _POLL_SECONDS)[0]:
            continue
        if not (chunk := os.read(0, 1 << 16)):
            return
        *lines, unread = (unread + chunk).split(b"\n")
        for line in filter(bytes.strip, lines):
            message = json.loads(line)
            if message.get("method") in ("initialize", "notifications/initialized"):
                greeting.append(line + b"\n")
            if "id" in message and "method" in message:
                _send({"id": message["id"], **_answer(message["method"], reason)})
    _hand_over(wanted, greeting)


def _answer(method: str, reason: str) -> dict[str, Any]:
    results = {
        "initialize": {
            "protocolVersion": _PROTOCOL,
            "capabilities": {"tools": {"listChanged": True}},
            "serverInfo": {"name": "hotctx", "version": __version__},
            "instructions": f"While this server lists no tools, {reason}",
        },
        "tools/list": {"tools": []},
        "tools/call": {"content": [{"type": "text", "text": reason}], "isError": True},
        "ping": {},
    }
    return {"result": results[method]} if method in results else {"error": {"code": -32601, "message": reason}}


def _send(message: dict[str, Any]) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def _hand_over(wanted: Libraries, greeting: list[bytes]) -> None:
    del os.environ[layout.WITHOUT_LIBRARIES]
    command = [wanted.python, *sys.orig_argv[1:]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as server:
        requests, answers = server.stdin, server.stdout
        assert requests is not None
        assert answers is not None

        def forward() -> None:
            with requests, suppress(BrokenPipeError):
                while chunk := os.read(0, 1 << 16):
                    requests.write(chunk)

        requests.write(greeting[0])
        answers.readline()  # The client has had its answer.
        requests.write(greeting[1])
        _send({"method": "notifications/tools/list_changed"})
        threading.Thread(target=forward, daemon=True).start()
        with open(1, "wb", buffering=0, closefd=False) as client:
            shutil.copyfileobj(answers, client)
