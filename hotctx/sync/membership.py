"""Which team a project's settings name, and the way to its servers."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hotctx.errors import HotctxError
from hotctx.store import config
from hotctx.store.config import Settings
from hotctx.sync.drivers import urls
from hotctx.system import fsutil

if TYPE_CHECKING:
    from hotctx.sync.drivers.postgres_facts import Record
    from hotctx.sync.drivers.redis_set import RedisSet

DEFAULT_AGENT = "default"
MAX_NAME = 200


@dataclass(frozen=True)
class Team:
    org: str
    agent: str
    postgres_url: str = field(repr=False)
    redis_url: str = field(repr=False)

    @classmethod
    def of(cls, settings: Settings) -> Team:
        """Refuses settings that can't work, before anything is stored or sent."""
        team = cls(settings["org"], settings["agent"] or DEFAULT_AGENT, settings["postgres_url"], settings["redis_url"])
        for key in ("postgres_url", "org"):
            if not settings[key]:
                raise HotctxError(
                    f"a team needs the setting {key}: `hotctx config {key} VALUE`, or HOTCTX_{key.upper()}"
                )
        for key, name in (("org", team.org), ("agent", team.agent)):
            if len(name) > MAX_NAME or not name.isprintable():
                raise HotctxError(f"{key} must be at most {MAX_NAME} printable characters")
        urls.check(team.postgres_url, "postgres_url", "postgresql", "postgres")
        if team.redis_url:
            urls.check(team.redis_url, "redis_url", "redis", "rediss", "valkey", "valkeys", "unix")
        if not all(map(importlib.util.find_spec, ("psycopg", "redis"))):
            raise HotctxError("a team needs the extra `team`: install hotctx[team]")
        return team

    @property
    def key(self) -> str:
        return key_of(self.org, self.agent)

    def serves(self, project: str) -> bool:
        """Another project may have a team of the same name on another server."""
        return config.load_by_id(project)["postgres_url"] in ("", self.postgres_url)

    @contextmanager
    def record(self) -> Iterator[Record]:
        from hotctx.sync.drivers.postgres import Postgres
        from hotctx.sync.drivers.postgres_facts import Record

        with closing(Postgres(self.postgres_url, self.org)) as postgres:
            yield Record(postgres, self.org, self.agent)

    def hot_set(self) -> closing[RedisSet]:
        from hotctx.sync.drivers.redis_set import RedisSet

        return closing(RedisSet(self.redis_url, self.org, self.agent))


def is_set(settings: Settings) -> bool:
    return bool(settings["postgres_url"] or settings["redis_url"])


def key_of(org: str, agent: str) -> str:
    """Without the URLs, so that the queue outlasts a new password or a moved server."""
    return fsutil.digest(f"{org}\0{agent or DEFAULT_AGENT}")
