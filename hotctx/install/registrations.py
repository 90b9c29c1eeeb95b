"""Where hotctx is installed, going by the agents' own files."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from hotctx import agents
from hotctx.agents import claude_plugin
from hotctx.errors import HotctxError
from hotctx.install import shell
from hotctx.install.edits import Edit, Hooks, OwnFile, Registered, read_body
from hotctx.install.hook_entries import HookEntries
from hotctx.install.hosts import setup
from hotctx.install.import_line import ImportLine
from hotctx.install.plugin_file import PluginFile
from hotctx.project.checkout import Checkout
from hotctx.project.identity import Project
from hotctx.system import layout


@dataclass(frozen=True)
class Registration:
    """One agent and one scope, as seen from the top of a worktree."""

    agent: str
    scope: str
    root: Path
    adds_status_line: bool = field(default=False, compare=False)

    @property
    def entries(self) -> Hooks:
        host = setup.load(self.agent)
        kind = PluginFile if host.plugin() else HookEntries
        return kind(host.settings(self.scope, self.root), host, self.scope, self.adds_status_line)

    @property
    def title(self) -> str:
        return f"{agents.TITLES[self.agent]}, {self.scope} scope"

    @property
    def options(self) -> str:
        """What follows `hotctx install` or `hotctx uninstall` to name this one."""
        agent = "" if self.agent == agents.DEFAULT else f" --agent {self.agent}"
        return agent + ("" if self.scope == "user" else f" --scope {self.scope}")

    def edits(self) -> list[Edit]:
        """Everything that it needs. Only the first is never shared with another registration."""
        host = setup.load(self.agent)
        files = host.files(self.scope, self.root, shell.program())
        # Every scope writes the launcher, so that any project's shared settings work for this user.
        files[Path(layout.state(layout.LAUNCHER))] = shell.launcher()
        instructions = host.instructions()
        return [
            self.entries,
            *(OwnFile(path, content) for path, content in files.items()),
            *([ImportLine(instructions)] if instructions else []),
        ]

    def found(self) -> list[Registered]:
        return self.entries.registered(read_body(self.entries.path))

    def is_installed(self) -> bool:
        try:
            return bool(self.found())
        except (HotctxError, OSError):
            return False  # The agent can't read that file either.


def current_root() -> Path:
    return Path(Checkout.containing(os.path.realpath(os.getcwd())).root)


def possible(root: Path) -> list[Registration]:
    """One for each settings file: in the home folder, the project's is the user's."""
    by_file: dict[tuple[str, Path], Registration] = {}
    for agent in agents.TITLES:
        for scope in setup.load(agent).scopes:
            registration = Registration(agent, scope, root)
            by_file.setdefault((agent, registration.entries.path.resolve()), registration)
    return list(by_file.values())


def installed(root: Path) -> list[Registration]:
    return [registration for registration in possible(root) if registration.is_installed()]


def is_registered(agent: str, launch: str) -> bool:
    """Whether a new session in this folder would run the hooks."""
    root = Path(Checkout.containing(os.path.realpath(launch)).root)
    return any(each.agent == agent for each in installed(root))


def find(project: Project) -> list[dict[str, str]]:
    """The hooks that apply to a project. A broken settings file holds none."""
    here = installed(Path(project.checkout.root))
    places = [(each.agent, each.scope, str(each.entries.path)) for each in here]
    places += [(agents.DEFAULT, "plugin", path) for path in claude_plugin.enabled(project.checkout.root).values()]
    return [{"agent": agent, "scope": scope, "path": path} for agent, scope, path in places]


if __name__ == "__main__":
    sys.exit(not is_registered(*sys.argv[1:]))
