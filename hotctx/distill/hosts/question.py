"""What each agent's module is given, and gives back."""

import os
from typing import NamedTuple

from hotctx import agents, tokens
from hotctx.agents import route
from hotctx.distill.hosts import process
from hotctx.errors import HotctxError


class DeclinedError(HotctxError):
    """No call was made, so nothing was sent or spent."""


class Session(NamedTuple):
    agent: str
    folder: str  # Where it was started. Empty if that is gone.
    is_attended: bool
    transcript: str
    route: str  # Empty for one that was imported.
    provider: str  # With `model`, as far as the agent tells.
    model: str


class Question(NamedTuple):
    session: Session
    instructions: str
    digest: str
    model: str  # Empty for the agent's small one.

    @property
    def whole(self) -> str:
        return f"{self.instructions}\n\n{self.digest}\n"

    @property
    def client(self) -> route.Client:
        return route.client(self.session.agent)

    def program(self, *other_folders: str) -> list[str]:
        """The one that ran the session, unless an update has removed it."""
        agent = self.session.agent
        if self.client.program and all(map(os.path.exists, self.client.program)):
            return self.client.program
        if found := process.find(agent, *other_folders):
            return [found]
        raise DeclinedError(f"`{agent}` is not on the PATH, so {agents.TITLES[agent]} can't be asked")

    def counted(self, answer: str) -> "Reply":
        """For a program that doesn't tell its usage."""
        return Reply(answer, tokens.count(self.whole) + tokens.count(answer[-20_000:]))


class Reply(NamedTuple):
    text: str
    tokens: int  # Sent and received.
