"""A stand-in for Engram's MCP server, on stdio. It saves nothing, and answers as recent versions do."""

import json
import sys

SAVED = json.dumps({"id": 41, "project": "api", "result": 'Memory saved: "Tasks" (architecture)'})
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "engram", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "mem_save", "description": "Save.", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": SAVED}]},
}

for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = RESULTS.get(request["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "Unknown method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
