"""Engram's HTTP API, in the calls that its early and its later generations both take."""

import base64
import email.utils
import http.client
import ipaddress
import json
import re
import time
import urllib.error
import urllib.parse
import urllib.request
from contextlib import suppress
from email.message import Message
from typing import Any

from hotctx.sync.clock import Clock
from hotctx.sync.drivers import urls

TIMEOUT_SECONDS = 3
MAX_CONTENT_BYTES = 2000  # Early servers cut what is longer, and don't say so.
_MAX_REPLY_BYTES = 4 << 20
_MAX_KEY_BYTES = 120
_ENCLOSED = re.compile(r"<private>.*?</private>", re.DOTALL | re.IGNORECASE)
_PRIVATE = re.compile(r"<private>.*?(?:</private>|\Z)|\A(?:(?!<private>).)*</private>", re.DOTALL | re.IGNORECASE)


def without_private(value: Any) -> Any:
    """Engram would replace what `<private>` tags enclose, whatever YAML lies between them. So it is done here first.

    A tag that lacks its partner hides the rest of its text, and in a list of texts it reaches across the items.
    """
    if isinstance(value, str):
        return _PRIVATE.sub("[REDACTED]", value)
    if isinstance(value, dict):
        return {key: without_private(item) for key, item in value.items()}
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        hidden = _ENCLOSED.sub("[REDACTED]", "\n".join(value))
        return [without_private(item) for item in hidden.split("\n")]
    return list(map(without_private, value)) if isinstance(value, list) else value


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
        self._proxies = _proxies_for(self._base)
        self.clock = Clock()  # As of the last answer.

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
        asked = time.time()
        try:
            request = urllib.request.Request(self._base + path, data)
            for name, value in self._headers.items():
                request.add_unredirected_header(name, value)
            opener = urllib.request.build_opener(urllib.request.ProxyHandler(self._proxies))
            with opener.open(request, timeout=TIMEOUT_SECONDS) as reply:
                self._read_clock(reply.headers, asked)
                return json.loads(reply.read(_MAX_REPLY_BYTES))
        except (OSError, ValueError, http.client.HTTPException) as error:
            if isinstance(error, urllib.error.HTTPError) and error.code == tolerated:
                self._read_clock(error.headers, asked)
                return None
            way = ", by way of your proxy (`no_proxy` exempts a host)," if self._proxies else ""
            raise urls.failure(f"Engram{way}", self._url, error) from None

    def _read_clock(self, headers: Message, asked: float) -> None:
        with suppress(ValueError):
            self.clock = Clock.read(email.utils.parsedate_to_datetime(headers.get("Date", "")).timestamp(), asked, 1)


def _proxies_for(url: str) -> dict[str, str]:
    """The user's, but none for this machine: a proxy would get the snapshot, and look for Engram on its own host."""
    host = ""
    with suppress(ValueError):
        host = (urllib.parse.urlsplit(url).hostname or "").rstrip(".")
        if (address := ipaddress.ip_address(host)).is_loopback or address.is_unspecified:
            return {}
    if host.rpartition(".")[2] == "localhost" or urllib.request.proxy_bypass(url.split("/")[2]):
        return {}
    return {scheme: proxy for scheme, proxy in urllib.request.getproxies().items() if url.startswith(f"{scheme}:")}
