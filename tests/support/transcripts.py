"""Small transcripts, in the shapes that Claude Code writes."""

import json
import time
import uuid
from datetime import datetime, timezone

from tests.support.scripted_api import USAGE


class Transcript:
    """Each call appends to the file. With `at`, its records are a second apart from then on; without, they are live."""

    def __init__(self, path, cwd="/home/dev/code/shop", at=None, session_id="past", branch="main"):
        self.path, self.cwd, self.at, self.session_id, self.branch = path, cwd, at, session_id, branch
        path.parent.mkdir(parents=True, exist_ok=True)

    @classmethod
    def of(cls, session):
        return cls(session.transcript, session.cwd, session_id=session.id)

    def add(self, type, **fields):
        self.at = self.at and self.at + 1
        stamp = datetime.fromtimestamp(self.at or time.time(), timezone.utc).isoformat(timespec="milliseconds")
        place = {"sessionId": self.session_id, "cwd": str(self.cwd), "gitBranch": self.branch}
        record = {"type": type, "timestamp": stamp.replace("+00:00", "Z"), **place, **fields}
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
        return self

    def user(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def agent(self, *blocks, id=None, usage=USAGE, **fields):
        content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
        message = {"id": id or uuid.uuid4().hex, "role": "assistant", "content": content, "usage": usage}
        return self.add("assistant", message=message, **fields)

    def tool(self, name, arguments, text="ok", is_error=False, **fields):
        id = uuid.uuid4().hex
        self.agent({"type": "tool_use", "id": id, "name": name, "input": arguments})
        return self.user([{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}], **fields)

    def write(self, name, content="content\n"):
        arguments = {"file_path": f"{self.cwd}/{name}", "content": content}
        return self.tool("Write", arguments, toolUseResult={"type": "create", "content": content})

    def reject(self, name, arguments, said=""):
        text = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
        return self.tool(name, arguments, text + (said and f"To tell you how to proceed, the user said:\n{said}"), True)

    def queue(self, operation, content=None):
        return self.add("queue-operation", operation=operation, **({"content": content} if content else {}))

    def turn(self, prompt, *files, reply="Working on it."):
        self.user(prompt)
        for name in files:
            self.write(name)
        return self.agent(reply)
