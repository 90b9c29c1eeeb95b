"""What installing needs to know of an agent. Each has a module here, of its name, with a `SETUP`."""

import importlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hotctx.agents import base

Json = dict[str, Any]
Version = tuple[int, ...]
SCOPES = ("user", "project", "local")
# A file that holds this is hotctx's to replace and to remove.
MARK = base.MARK


@dataclass(frozen=True)
class Hook:
    event: str
    timeout: int = 0  # In the agent's own unit.
    matcher: str | None = None
    is_needed: bool = True  # Else hooks that were installed without it still work.
    is_async: bool = False  # The agent goes on without waiting for it.


@dataclass(frozen=True)
class SlashCommand:
    name: str
    description: str
    arguments: str  # Of `hotctx`, whose output goes into the prompt. Empty when the prompt hook does the work.
    instruction: str
    phrase: str = ""  # A prompt that makes the hook do the same, for an agent that would ask before running `hotctx`.


HOT = SlashCommand(
    name="hot",
    description="Show where the work here was left",
    arguments="show",
    instruction="Above is hotctx's record of the work here. Show it to me as it is, and start no work.",
    phrase="Show me the hot context",
)
_REPORTED = (
    "A hook has handled this command, and its report starts with `hotctx:`. Show me that report as it is."
    " If there is no report, say that hotctx is off here. Store and remove nothing yourself, and start no work."
)
# A model reads their instructions only where the hook can't show its answer, or doesn't run.
SLASH_COMMANDS = (
    HOT,
    # The hook gets the text as typed, so no shell ever sees it.
    SlashCommand(
        name="remember",
        description="Store a standing instruction or a fact",
        arguments="",
        instruction=_REPORTED,
    ),
    SlashCommand(
        name="forget", description="Remove a stored rule, fact or note for good", arguments="", instruction=_REPORTED
    ),
)


@dataclass(frozen=True)
class Problem:
    cause: str
    cure: str


class Note(str):
    """Worth knowing, but no fault."""


Findings = Iterator[str | Problem]  # A plain line tells of something that works.


@dataclass(frozen=True)
class Scene:
    """A small session: one request, one new file and one reply."""

    folder: Path
    prompt: str
    created: Path
    reply: str

    def payloads(
        self, moments: Mapping[str, str], tool: Json, reply: str = "last_assistant_message"
    ) -> list[tuple[str, Json]]:
        """One for each of an agent's events, in their order, and last the start of the next session."""
        common = {"session_id": "first", "cwd": str(self.folder), "source": "startup", "trigger": "manual"}
        fields = {"prompt": {"prompt": self.prompt}, "tool": tool, "stop": {reply: self.reply}}
        steps = [(event, fields.get(moment, {})) for event, moment in moments.items()]
        steps.append((steps[0][0], {"session_id": "second"}))
        return [(event, {**common, "hook_event_name": event, **own}) for event, own in steps]


class Setup:
    """`root` is always the top of the worktree, or the launch folder outside git."""

    agent: str
    hooks: tuple[Hook, ...]
    versions: tuple[Version, Version]  # The first that has the hooks which hotctx needs, and the first unknown one.
    scopes: tuple[str, ...] = SCOPES
    ignores_project_in_subfolders = False  # When it is started in one, it reads no settings of the project scope.
    awaits_trust = False  # It skips new hooks until the user trusts them, which `obstacles` checks.
    has_comments = False  # In its settings files.
    switches: tuple[str, ...] = ()  # Keys of the `hooks` object that are no events.
    print_mode = ""  # The command that answers one prompt, as its users know it.
    after_install = "Start a new session for it to take effect."

    def settings(self, scope: str, root: Path) -> Path:
        """The JSON file whose `hooks` object holds this scope's entries, or the place of the plugin."""
        raise NotImplementedError

    def plugin(self) -> str:
        """For an agent without hook entries: JavaScript that runs the hook command, given a line `const COMMAND`."""
        return ""

    def files(self, scope: str, root: Path, program: str) -> dict[Path, str]:
        """Whole files to write, each holding `MARK`. `program` is the path of the `hotctx` command."""
        return {}

    def instructions(self) -> Path | None:
        """The user's Markdown file that every session reads, if it can import another with an `@` line."""
        return None

    def obstacles(self, root: Path, read: Callable[[Path], Json]) -> Iterator[Problem]:
        """What stops installed hooks from running. `read` parses a settings file."""
        return iter(())

    def payloads(self, scene: Scene) -> list[tuple[str, Json]]:
        """The events that the agent would send during `scene`, and last the start of the next session."""
        raise NotImplementedError

    def environment(self, scene: Scene) -> dict[str, str]:
        """The variables that the agent would set for its hooks."""
        return {}

    def context(self, output: Json) -> str:
        """What a hook's output gives the model."""
        return str(output.get("hookSpecificOutput", {}).get("additionalContext", ""))


def load(agent: str) -> Setup:
    setup: Setup = importlib.import_module(f"hotctx.install.hosts.{agent}").SETUP
    return setup
