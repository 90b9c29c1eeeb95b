"""`--share`: putting facts into the queue."""

import time
from collections.abc import Sequence

from hotctx import config
from hotctx.errors import HotctxError
from hotctx.facts import fact as facts
from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.project import Project
from hotctx.team import links, membership
from hotctx.team.membership import Team


class Sharing:
    def __init__(self, project: Project) -> None:
        self._team = Team.of(config.load(project))
        self._project = project
        self._repository = membership.repository(project)

    def check(self, fact: Fact) -> None:
        if fact["project"] not in (None, self._project.id):
            raise HotctxError("it is another project's fact: share it from there, or give --project or --global")
        if fact["project"] and not self._repository:
            raise HotctxError(
                "a project's fact is shared by the project's git remote, and this one has none:"
                " add a remote, or share it with --global"
            )

    def queue(self, store: Store, change: links.Change, said: Fact, stored: Fact, superseded: Sequence[Fact]) -> None:
        """`stored` is `said`, or the twin that was there before. The team gets the narrower of their scopes."""
        self.check(stored)
        if stored["status"] != "active":
            return
        repository = self._repository if said["project"] or stored["project"] else ""
        identity = (repository, stored["namespace"], facts.key(stored["text"]))
        links.add(store, links.Link(stored["id"], self._team.key, *identity, self._project.id, change, time.time()))
        store.update(stored, shared=True)
        if not repository:
            links.widen(store, stored["id"], self._team.key)
        links.queue(store, "supersede", [old["id"] for old in superseded], self._team.key)
