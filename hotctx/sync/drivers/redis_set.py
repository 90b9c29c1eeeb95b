"""The hot set in Redis: ids and scores, and never a fact's text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.exceptions import NoPermissionError
from redis.retry import Retry

from hotctx.errors import HotctxError
from hotctx.facts.score import CAPACITY
from hotctx.sync.drivers import urls

TIMEOUT_SECONDS = 1
TTL_SECONDS = 3600
# The arguments: how many ids to evict, those ids, and then a score and an id for each member to add.
_WRITE = f"""
local evicted = tonumber(ARGV[1])
for index = 2, evicted + 1 do redis.call('ZREM', KEYS[1], ARGV[index]) end
for index = evicted + 2, #ARGV, 2 do redis.call('ZADD', KEYS[1], ARGV[index], ARGV[index + 1]) end
redis.call('ZREMRANGEBYRANK', KEYS[1], 0, {-CAPACITY - 1})
redis.call('EXPIRE', KEYS[1], {TTL_SECONDS})
"""
_COMMANDS = "+eval +expire +zadd +zrem +zremrangebyrank +zrevrange +select"
# Some releases of the driver take the first word off.
_REDIRECTION = re.compile(r"(?:MOVED |ASK )?\d+ (\S*):(\d+)")


def key_of(org: str, agent: str) -> str:
    """With `:` escaped, so that no two pairs of ids make the same key."""
    org, agent = (name.replace("%", "%25").replace(":", "%3A") for name in (org, agent))
    return f"{org}:hot_memories:{agent}"


class RedisSet:
    """Every failure is a HotctxError without the password."""

    def __init__(self, url: str, org: str, agent: str) -> None:
        self._url = url
        self._key = key_of(org, agent)
        url = re.sub("^valkey", "redis", url)
        # Before its version 6, the driver takes a certificate for any host unless it is told otherwise.
        verifies = url.startswith("rediss:") and "ssl_cert_reqs=none" not in url
        try:
            self._client = redis.Redis.from_url(
                url,
                socket_timeout=TIMEOUT_SECONDS,
                socket_connect_timeout=TIMEOUT_SECONDS,
                retry=Retry(NoBackoff(), 0),
                decode_responses=True,
                encoding_errors="surrogateescape",
                protocol=2,
                **({"ssl_check_hostname": True} if verifies else {}),
            )
        except ValueError:  # It may quote the URL.
            raise HotctxError(f"redis_url is not a URL that Redis takes: {urls.shown(self._url)}") from None

    def close(self) -> None:
        self._client.close()

    def members(self, limit: int = CAPACITY) -> list[tuple[str, float]]:
        """The best first."""
        found: list[tuple[str, float]] = self._call("zrevrange", self._key, 0, limit - 1, withscores=True)
        return found

    def write(self, scores: Iterable[tuple[str, float]], evict: Sequence[str] = ()) -> None:
        pairs = [part for id, value in scores for part in (value, id)]
        self._call("eval", _WRITE, 1, self._key, len(evict), *evict, *pairs)

    def _call(self, command: str, *arguments: object, **options: object) -> Any:
        cause: BaseException | str = "the cluster is moving the hot set between its nodes: try again"
        for _ in range(2):
            try:
                return getattr(self._client, command)(*arguments, **options)
            except redis.ResponseError as error:
                if node := _REDIRECTION.fullmatch(str(error)):
                    self._move_to(node[1], int(node[2]))
                    continue
                is_denied = isinstance(error, NoPermissionError) or "can't run this command" in str(error)
                cause = f"{error}. Its ACL must allow: ~{self._key} {_COMMANDS}" if is_denied else error
            # An unknown parameter in the URL is a TypeError, at the first connection.
            except (redis.RedisError, OSError, TypeError, ValueError) as error:
                cause = error
            break
        raise urls.failure("Redis", self._url, cause)

    def _move_to(self, host: str, port: int) -> None:
        """The set is one key, so one node of a cluster is all that it needs. No host means the same host."""
        pool = self._client.connection_pool
        pool.disconnect()
        pool.reset()
        pool.connection_kwargs.update(host=host or pool.connection_kwargs.get("host"), port=port)
