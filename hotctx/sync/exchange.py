"""One exchange with a team's servers. This and what it imports need the extra `team`."""

from collections.abc import Iterator
from contextlib import contextmanager

from hotctx.errors import HotctxError
from hotctx.facts import maintenance, score
from hotctx.facts.store import Store
from hotctx.project.identity import Project
from hotctx.sync import hot, links, metrics, recovery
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
        self._restored = 0
        self.redis_failure: HotctxError | None = None

    def send(self) -> None:
        send(self._record, self._team)
        self._read_and_refill()

    def both_ways(self, project: Project, repository: str) -> str:
        self._follow_renaming(project, repository)
        project.register()
        sent, receivers = 0, []
        for _ in range(_ATTEMPTS):
            sent += send(self._record, self._team)
            if receiver := self._receive(project, repository):
                receivers.append(receiver)
                if not receiver.has_queued:
                    break
        if receiver is None:
            raise HotctxError("other processes kept changing the shared facts here: sync again")
        received, dropped = sum(each.received for each in receivers), sum(len(each.dropped) for each in receivers)
        restored = f" The server had lost {self._restored}, now sent again." if self._restored else ""
        return f"Facts: {sent} sent, {received} received, {dropped} withdrawn by the team.{restored}"

    def _receive(self, project: Project, repository: str) -> Receiver | None:
        """None if another process has sent or queued something since the record was read, which is then out of date."""
        with Store() as store:
            before = links.of_team(store, self._team.key)
        rows, order = self._read_and_refill()
        with maintenance.writing() as store:
            if links.of_team(store, self._team.key) != before:
                return None
            receiver = Receiver(store, project, self._team.key, order)
            receiver.receive(rows, repository)
        return receiver

    def _follow_renaming(self, project: Project, repository: str) -> None:
        """What the user has shared for a project is shared under its repository's new name too."""
        with Store(write=True) as store:
            for link in links.stranded(store, self._team.key, project.id, repository) if repository else ():
                links.add(store, link._replace(repository=repository, change="add", changed=0))

    def _read_and_refill(self) -> tuple[list[Row], list[str]]:
        """The record, and the ids of the hot set in its order."""
        members = None
        if self._team.redis_url and not self.redis_failure:
            with self._tolerating_redis(), self._team.hot_set() as hot_set:
                members = [id for id, _ in hot_set.members()]
        rows = self._record.all()
        if restored := recovery.restore(self._record, self._team, rows):
            self._restored += restored
            rows = self._record.all()
        if recovery.mask_texts(self._record, rows):
            rows = self._record.all()
        recovery.note(self._team, rows)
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
