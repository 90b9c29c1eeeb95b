"""One exchange with a team's servers. This and what it imports need the extra `team`."""

from collections.abc import Iterator
from contextlib import contextmanager

from hotctx.catalog import score
from hotctx.core.errors import HotctxError
from hotctx.core.state.project import Project
from hotctx.sync import hot, metrics
from hotctx.sync.drivers.postgres_facts import Record, Row
from hotctx.sync.membership import Team
from hotctx.sync.receive import Receiver
from hotctx.sync.send import send

_ATTEMPTS = 3


class Exchange:
    """A failure of PostgreSQL is raised. One of Redis loses nothing, so it is only kept, in `redis_failure`."""

    def __init__(self, team: Team, record: Record) -> None:
        self._team = team
        self._record = record
        self.redis_failure: HotctxError | None = None

    def send(self) -> None:
        send(self._record, self._team.key)
        self._read_and_refill()

    def both_ways(self, project: Project) -> str:
        sent = received = dropped = 0
        for _ in range(_ATTEMPTS):
            sent += send(self._record, self._team.key)
            receiver = Receiver(project, self._team.key)
            plan = receiver.receive(*self._read_and_refill())
            if plan is None:
                continue
            received, dropped = received + len(plan.new), dropped + len(plan.dropped)
            if not plan.has_queued:
                break
        else:
            if plan is None:
                raise HotctxError("other processes kept changing the shared facts here: sync again")
        return f"Facts: {sent} sent, {received} received, {dropped} withdrawn by the team."

    def _read_and_refill(self) -> tuple[list[Row], list[str]]:
        """The record, and the ids of the hot set in its order."""
        members = None
        if self._team.redis_url and not self.redis_failure:
            with self._tolerating_redis(), self._team.hot_set() as hot_set:
                members = [id for id, _ in hot_set.members()]
        rows = self._record.all()
        scores = hot.scores_of(rows)
        if members is not None:
            with self._tolerating_redis(), self._team.hot_set() as hot_set:
                hot.refill(hot_set, members, scores)
                metrics.count("write", "ok")
        return rows, [id for id, _ in score.best(scores.items())]

    @contextmanager
    def _tolerating_redis(self) -> Iterator[None]:
        try:
            yield
        except HotctxError as error:
            metrics.count("write", "error")
            self.redis_failure = error
