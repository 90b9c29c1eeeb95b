"""`--share`: putting facts into the queue."""

import time

from hotctx.errors import HotctxError
from hotctx.facts import fact as facts
from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.sync import links
from hotctx.sync.membership import Team
from hotctx.sync.remote import repository_of


class Sharing:
    def __init__(self, project: Project, change: links.Change) -> None:
        self._change = change
        settings = config.load(project)
        self._team = Team.of(settings)
        self._project = project
        self._repository = repository_of(project.checkout, settings)

    def check(self, fact: Fact) -> None:
        if fact["project"] not in (None, self._project.id):
            raise HotctxError("it is another project's fact: share it from there, or give --project or --global")
        if fact["project"] and not self._repository:
            raise HotctxError(
                "a project's fact is shared by the project's git remote, and this one has none:"
                " add a remote, set `hotctx config --project repository NAME`, or share it with --global"
            )

    def queue(self, store: Store, said: Fact, stored: Fact) -> None:
        """What was stored is `said`, or the twin that was there before. The team gets the narrower of their scopes."""
        self.check(stored)
        if stored["status"] != "active":
            return
        repository = self._repository if said["project"] or stored["project"] else ""
        identity = (repository, stored["namespace"], facts.key(stored["text"]))
        links.add(
            store, links.Link(stored["id"], self._team.key, *identity, self._project.id, self._change, time.time())
        )
        store.update(stored, shared=True)
        if not repository:
            links.widen(store, stored["id"], self._team.key)
        # Also what it superseded while it was private.
        for old in list(store.select("shared AND superseded_by = ?", [stored["id"]])):
            store.withdraw(old, "supersede", self._team.key)
