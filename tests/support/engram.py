"""A stand-in for Engram's HTTP server, written from its source. The real one has no package to install."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class FakeEngram:
    """`early` is the API of about 1.7; otherwise it is the later, stricter one."""

    def __init__(self, early):
        self.early = early
        self.sessions = {}
        self.observations = []
        engram = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.reply(*engram.search(**dict(parse_qsl(urlsplit(self.path).query))))

            def do_POST(self):
                route = {"/sessions": engram.open_session, "/observations": engram.save}[urlsplit(self.path).path]
                self.reply(*route(**json.loads(self.rfile.read(int(self.headers["Content-Length"])))))

            def reply(self, status, body):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def name(self, project):
        return project if self.early else re.sub(r"([-_])\1+", r"\1", project.strip().lower())

    def open_session(self, id, project, directory=""):
        if not self.early and self.sessions.get(id, {}).get("ended"):
            return 409, {"error": "session has ended", "code": "session_already_ended"}
        self.sessions.setdefault(id, {"project": self.name(project), "directory": directory})
        return 201, {"id": id, "status": "created"}

    def save(self, session_id, title, content, project, topic_key="", scope="project", type="manual"):
        if session_id not in self.sessions:
            return 500 if self.early else 404, {"error": "no such session"}
        if not self.early and self.sessions[session_id]["project"] != self.name(project):
            return 400, {"error": "another project's session", "code": "session_project_mismatch"}
        content = re.sub(r"(?is)<private>.*?</private>", "[REDACTED]", content).strip()
        limit = 2000 if self.early else 50_000
        if len(content.encode()) > limit:
            content = content.encode()[:limit].decode(errors="replace") + "... [truncated]"
        key = {"topic_key": "-".join(topic_key.lower().split())[:120], "project": self.name(project), "scope": scope}
        found = next((each for each in self.observations if topic_key and key.items() <= each.items()), None)
        if found is None:
            found = {"id": len(self.observations) + 1, "revision_count": 0, **key}
            self.observations.append(found)
        found.update(title=title, content=content, type=type, revision_count=found["revision_count"] + 1)
        return 201, {"id": found["id"], "status": "saved"}

    def search(self, q, project, scope, limit):
        if not self.early and all(each["project"] != self.name(project) for each in self.sessions.values()):
            return 404, {"error": "unknown project"}
        hits = [
            each
            for each in self.observations
            if (each["project"], each["scope"]) == (self.name(project), scope)
            and all(word in f"{each['title']} {each['content']}".lower() for word in q.lower().split())
        ]
        return 200, hits[: min(int(limit), 20)] or (None if self.early else [])
