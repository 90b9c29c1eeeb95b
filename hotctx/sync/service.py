"""What the commands and the worker call. The drivers are loaded only once the settings name a team."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from hotctx.errors import HotctxError
from hotctx.facts import hot_set, maintenance, score
from hotctx.facts.hot_set import Hit, Query
from hotctx.facts.store import Store
from hotctx.masking import mask
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.store.config import Settings
from hotctx.store.forgotten import Forgotten
from hotctx.sync import links, membership, metrics
from hotctx.sync.membership import Team
from hotctx.sync.remote import repository_of
from hotctx.system import log
from hotctx.text.strings import one_line


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def fail(self, error: Exception) -> None:
        log.error("sync", error)
        self.failures.append(str(error))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """One server's failure doesn't keep the others from their turn."""
        try:
            yield
        except HotctxError as error:
            self.fail(error)


def sync(project: Project, settings: Settings) -> Report:
    report = Report()
    if membership.is_set(settings):
        with report.attempt():
            _sync_team(Team.of(settings), project, settings, report)
    if settings["engram_url"]:
        from hotctx.sync import engram

        with report.attempt():
            report.lines.append(engram.sync(project, settings))
    return report


def send_queue(began: float) -> str:
    """To the teams whose facts a command has changed since it began. Returns what went wrong, if anything."""
    queue = [link for link in queued() if link.changed >= began]
    teams = set()
    report = Report()
    for key, via in {(link.team, link.via) for link in queue}:
        with report.attempt():
            settings = config.load_by_id(via)
            if membership.key_of(settings["org"], settings["agent"]) == key:
                teams.add(Team.of(settings))
    for team in teams:
        from hotctx.sync.exchange import Exchange

        with report.attempt(), team.record() as record:
            exchange = Exchange(team, record)
            exchange.send()
            if exchange.redis_failure:
                report.fail(exchange.redis_failure)
    if not report.failures:
        return ""
    if queued():
        return "\n".join([*report.failures, "The change is queued, and goes to the team with the next sync."])
    return "\n".join(
        [*report.failures, "The team has the change. The next sync brings its ranking in Redis up to date."]
    )


def queued() -> list[links.Link]:
    if not Store.exists():
        return []
    with Store() as store:
        return links.queued(store)


def top(project: Project, settings: Settings, query: Query) -> list[Hit]:
    """The team's set where the settings name a Redis, and otherwise this machine's."""
    try:
        hits = (
            _top_of_team(Team.of(settings), project, settings, query)
            if settings["redis_url"]
            else hot_set.read(project, query)
        )
    except HotctxError as error:
        metrics.count("read", "error")
        log.error("top", error)
        raise
    metrics.count("read", "hit" if hits else "empty")
    return hits


def _top_of_team(team: Team, project: Project, settings: Settings, query: Query) -> list[Hit]:
    from hotctx.sync import hot

    gone = Forgotten(project)  # The team may not have heard yet.
    with team.hot_set() as members, team.record() as record:
        wider = replace(query, limit=score.CAPACITY) if gone else query
        hits = hot.read(members, record, repository_of(project.checkout, settings), wider)
    clean = [hit._replace(text=one_line(mask(hit.text)), kind=one_line(hit.kind)) for hit in hits]
    return [hit for hit in clean if not gone.rules_out(hit.text)][: query.limit]


def _sync_team(team: Team, project: Project, settings: Settings, report: Report) -> None:
    from hotctx.sync import handoffs, migration, snapshots
    from hotctx.sync.exchange import Exchange

    maintenance.run_if_due()
    repository = repository_of(project.checkout, settings)
    with team.record() as record:
        if record.postgres.bypasses_security:
            report.lines.append("Warning: this database role is exempt from row-level security. Use an ordinary one.")
        migration.rename_repository(record, team, project, repository)
        exchange = Exchange(team, record)
        report.lines.append(exchange.both_ways(project, repository))
        if exchange.redis_failure:
            report.fail(exchange.redis_failure)
        if repository:
            report.lines += handoffs.receive(record.postgres, team, project, repository)
        if settings["sync_snapshots"]:
            report.lines.append(snapshots.exchange(record.postgres, team, project, repository, settings))
