"""Engram's HTTP API, in the calls that its early and its later generations both take."""

import base64
import http.client
import json
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

from hotctx.sync.drivers import urls

TIMEOUT_SECONDS = 3
MAX_CONTENT_BYTES = 2000  # Early servers cut what is longer, and don't say so.
_MAX_REPLY_BYTES = 4 << 20
_MAX_KEY_BYTES = 120


class Engram:
    def __init__(self, url: str, project: str) -> None:
        urls.check(url, "engram_url", "http", "https")
        self._url = url
        scheme, _, rest = url.partition("://")
        login, _, address = rest.rpartition("@")
        self._base = f"{scheme}://{address.rstrip('/')}"
        self._headers = {"Content-Type": "application/json"}
        if login:  # For a proxy in front of Engram. urllib would take it for a part of the host's name.
            self._headers["Authorization"] = "Basic " + base64.b64encode(urllib.parse.unquote_to_bytes(login)).decode()
        self._project = project

    def load(self, topic: str) -> str | None:
        """No route fetches by topic key, and a search also finds what merely mentions it."""
        query = urllib.parse.urlencode({"q": topic, "project": self._project, "scope": "project", "limit": 20})
        found = self._call(f"/search?{query}", tolerated=404)  # Later servers: a project that they haven't seen.
        key = "-".join(topic.lower().split()).encode()[:_MAX_KEY_BYTES].decode(errors="ignore")
        for hit in found if isinstance(found, list) else ():
            if isinstance(hit, dict) and str(hit.get("topic_key")).rstrip("\ufffd") == key:
                return str(hit.get("content"))
        return None

    def save(self, topic: str, content: str) -> None:
        """Overwrites the observation with this topic key."""
        # Engram's own name for saves from outside a session. Any other open session would confuse the agent's writes.
        session = f"manual-save-{self._project}"
        self._call("/sessions", {"id": session, "project": self._project}, tolerated=409)
        observation = {"title": topic, "topic_key": topic, "type": "session", "scope": "project", "content": content}
        self._call("/observations", {**observation, "session_id": session, "project": self._project})

    def _call(self, path: str, body: dict[str, str] | None = None, tolerated: int | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        try:
            request = urllib.request.Request(self._base + path, data)
            for name, value in self._headers.items():
                request.add_unredirected_header(name, value)
            with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as reply:
                return json.loads(reply.read(_MAX_REPLY_BYTES))
        except (OSError, ValueError, http.client.HTTPException) as error:
            if isinstance(error, urllib.error.HTTPError) and error.code == tolerated:
                return None
            raise urls.failure("Engram", self._url, error) from None
