"""Scripted models on loopback, in the protocols that Codex CLI, Gemini CLI and OpenCode speak.

A reply is a string, or a `Use` of a tool. A function in its place is called when the request comes, and gives one.
"""

import json
import threading
import uuid
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Use(NamedTuple):
    tool: str
    arguments: dict | str


class Model:
    """Answers each request of the agent's loop with the next reply. Others, such as for a title, go to `asides`."""

    def __init__(self, replies=()):
        self.replies, self.requests, self.asides = deque(replies), [], []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                kind, body, *status = model.respond(self.path, request)
                with suppress(ConnectionError):
                    self.send_response(*status or [200])
                    self.send_header("Content-Type", kind)
                    self.end_headers()
                    self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def is_of_the_loop(self, request):
        return bool(request.get("tools"))

    def respond(self, path, request):
        is_of_the_loop = self.is_of_the_loop(request)
        (self.requests if is_of_the_loop else self.asides).append(request)
        reply = self.replies.popleft() if is_of_the_loop and self.replies else "ok"
        events = self.events(reply() if callable(reply) else reply)
        lines = [event if isinstance(event, str) else json.dumps(event) for event in events]
        return "text/event-stream", "".join(f"data: {line}\n\n" for line in lines)

    def seen(self, index=0):
        """All that the model would read in a request, but for the tools."""
        return text_of({**self.requests[index], "tools": []})

    def first_with(self, text):
        return next((seen for seen in map(self.seen, range(len(self.requests))) if text in seen), "")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Responses(Model):
    def is_of_the_loop(self, request):
        """Codex's request for a title offers a tool and quotes the prompt too, and may overtake the prompt's own."""
        return json.loads(request["client_metadata"]["x-codex-turn-metadata"])["thread_source"] == "user"

    def events(self, reply):
        if isinstance(reply, str):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
        elif isinstance(reply.arguments, str):
            item = {"type": "custom_tool_call", "call_id": _id(), "name": reply.tool, "input": reply.arguments}
        else:
            arguments = json.dumps(reply.arguments)
            item = {"type": "function_call", "call_id": _id(), "name": reply.tool, "arguments": arguments}
        done = {"type": "response.completed", "response": {"id": _id()}}
        return [{"type": "response.output_item.done", "item": item}, done]


class GenerateContent(Model):
    def respond(self, path, request):
        if "alt=sse" in path:
            return super().respond(path, request)
        self.asides.append(request)
        return "application/json", json.dumps(self.events("ok")[0])

    def events(self, reply):
        is_text = isinstance(reply, str)
        part = {"text": reply} if is_text else {"functionCall": {"name": reply.tool, "args": reply.arguments}}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class ChatCompletions(Model):
    def events(self, reply):
        if isinstance(reply, str):
            delta, reason = {"content": reply}, "stop"
        else:
            function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
            call = {"index": 0, "id": _id(), "type": "function", "function": function}
            delta, reason = {"tool_calls": [call]}, "tool_calls"
        return [{"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}, "[DONE]"]


def text_of(value):
    if isinstance(value, dict):
        return text_of(list(value.values()))
    return "\n".join(map(text_of, value)) if isinstance(value, list) else str(value)


def _id():
    return uuid.uuid4().hex
