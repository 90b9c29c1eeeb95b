"""Moving what the first release shared under another name for the repository.

It took the remote's last URL as it was written. The server has only hashes of names, so a clone has to do the moving.
"""

from dataclasses import replace

from hotctx.facts.store import Store
from hotctx.project.checkout import Checkout
from hotctx.project.identity import Project
from hotctx.sync import recovery, remote
from hotctx.sync.drivers.postgres_facts import Record, Row
from hotctx.sync.membership import Team
from hotctx.system import fsutil

_DROP_OLDER_SNAPSHOTS = """
    DELETE FROM hotctx_snapshots one USING hotctx_snapshots other
    WHERE (one.org_id, one.agent_id) = (%s, %s) AND one.repository = ANY(%s) AND other.repository = ANY(%s)
    AND (one.org_id, one.agent_id, one.owner, one.branch) = (other.org_id, other.agent_id, other.owner, other.branch)
    AND (one.at, one.repository) < (other.at, other.repository)
"""
_MOVE_SNAPSHOTS = "UPDATE hotctx_snapshots SET repository = %s WHERE (org_id, agent_id, repository) = (%s, %s, %s)"


def rename_repository(record: Record, team: Team, project: Project, repository: str) -> None:
    """Each part is safe to repeat."""
    former = _former_name(project.checkout, repository)
    if former == repository:
        return
    _move_facts(record, former, repository)
    with record.changing():
        record.postgres.query(_DROP_OLDER_SNAPSHOTS, [team.org, team.agent, *[[former, repository]] * 2])
        record.postgres.query(_MOVE_SNAPSHOTS, [repository, team.org, team.agent, former])
    with Store(write=True) as store:
        rename = "UPDATE OR REPLACE links SET repository = ? WHERE team = ? AND repository = ?"
        store.connection.execute(rename, [repository, team.key, former])


def _former_name(checkout: Checkout, repository: str) -> str:
    """A last URL that leads to another repository, such as a mirror, names rows that may be that one's own."""
    written = checkout.remote()
    if not written or (former := fsutil.digest(remote.plain_name(written, checkout))) == repository:
        return repository
    names = [fsutil.digest(remote.name_of(url, checkout)) for url in remote.urls_of(checkout)]
    return former if names[-1:] == [repository] else repository


def _move_facts(record: Record, former: str, repository: str) -> None:
    """A row that was moved stays as a superseded one of the same date, so that no machine takes it for lost."""
    rows = record.all()
    dates = {row.identity: row.since for row in rows}
    old = [row for row in rows if row.repository == former]
    moved = (replace(row, repository=repository) for row in old)
    recovery.save_later(record, [row for row in moved if row.since > dates.get(row.identity, -1)])
    left = [Row(row.id, *row.identity, "superseded", row.since) for row in old if row.status == "active"]
    recovery.save_later(record, left)
