"""hotctx's entries in a settings file: `{"hooks": {EVENT: [{"matcher": ..., "hooks": [ENTRY]}]}}`."""

import json
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import NamedTuple

from hotctx.errors import HotctxError
from hotctx.install import shell, status_line
from hotctx.install.edits import Hooks, Registered
from hotctx.install.hosts.setup import Hook, Json, Setup
from hotctx.text import jsontext

MAX_DEPTH = 100


class Found(NamedTuple):
    event: str
    route: jsontext.Route
    group: Json
    entry: Json


class HookEntries(Hooks):
    def add(self, text: str) -> str:
        text = text if text.strip() else "{}\n"
        events = {hook.event for hook in self.setup.hooks}
        for found in reversed(self.find(text)):
            if found.event not in events:
                text = _remove_entry(text, found.route)
        for hook in self.setup.hooks:
            text = self._add(text, hook)
        return status_line.add(text) if self.adds_status_line or status_line.is_present(text) else text

    def remove(self, text: str) -> str:
        for found in reversed(self.find(text)):
            text = _remove_entry(text, found.route)
        return status_line.remove(text)

    def is_blank(self, text: str) -> bool:
        return not parse(self.path, text, self.setup) and not jsontext.comments_in(text)

    def registered(self, text: str) -> list[Registered]:
        return [Registered(f.event, f.group.get("matcher") or None, f.entry["command"]) for f in self.find(text)]

    def find(self, text: str) -> list[Found]:
        entries = _entries(parse(self.path, text, self.setup))
        return [found for found in entries if shell.is_ours(found.entry.get("command"), self.setup.agent)]

    def _add(self, text: str, hook: Hook) -> str:
        command = shell.hook_command(self.setup.agent, self.scope)
        written = (found.entry["command"] for found in self.find(text))
        command = next((each for each in written if shell.is_current(each, self.setup.agent, self.scope)), command)
        entry = {
            "type": "command",
            "command": command,
            "timeout": hook.timeout,
            **({"async": True} if hook.is_async else {}),
        }
        group = {**({"matcher": hook.matcher} if hook.matcher else {}), "hooks": [entry]}
        present = [found for found in self.find(text) if found.event == hook.event]
        for repeat in reversed(present[1:]):
            text = _remove_entry(text, repeat.route)
        # Entries keep their place where they can: an agent may tie its trust in a hook to the position.
        for first in [found for found in self.find(text) if found.event == hook.event]:
            if (first.group.get("matcher") or None) == hook.matcher:
                return text if first.entry == entry else jsontext.replace(text, first.route, entry)
            if len(first.group["hooks"]) == 1:
                return jsontext.replace(text, first.route[:3], group)
            text = _remove_entry(text, first.route)  # The matcher also rules the user's hooks in this group.
        settings = jsontext.loads(text)
        if "hooks" not in settings:
            return jsontext.append(text, [], {hook.event: [group]}, "hooks")
        if hook.event not in settings["hooks"]:
            return jsontext.append(text, ["hooks"], [group], hook.event)
        return jsontext.append(text, ["hooks", hook.event], group)


def parse(path: Path, text: str, setup: Setup) -> Json:
    """Refuses, by file and line, what the agent couldn't read either."""
    if not text.strip():
        return {}
    if line := jsontext.line_deeper_than(text, MAX_DEPTH):
        raise HotctxError(f"{path}, line {line}: nested over {MAX_DEPTH} levels deep, which is more than hotctx edits")
    try:
        settings: Json = jsontext.loads(text, comments=setup.has_comments)
    except json.JSONDecodeError as error:
        raise HotctxError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from None

    def expect(value: object, kind: type, *route: str | int) -> None:
        if not isinstance(value, kind):
            name = ".".join(map(str, route)) or "the whole file"
            shape = "an object" if kind is dict else "a list"
            raise HotctxError(f"{path}, line {jsontext.line_of(text, route)}: {name} should be {shape}")

    expect(settings, dict)
    expect(settings.get("hooks", {}), dict, "hooks")
    for event, groups in settings.get("hooks", {}).items():
        if event not in setup.switches:
            expect(groups, list, "hooks", event)
    return settings


def _entries(settings: Json) -> Iterator[Found]:
    for event, groups in settings.get("hooks", {}).items():
        for group_index, group in _objects(groups):
            for index, entry in _objects(group.get("hooks")):
                yield Found(event, ["hooks", event, group_index, "hooks", index], group, entry)


def _objects(items: object) -> list[tuple[int, Json]]:
    """Whatever else stands in a list is somebody else's, and stays."""
    return [pair for pair in enumerate(items) if isinstance(pair[1], dict)] if isinstance(items, list) else []


def _remove_entry(text: str, route: jsontext.Route) -> str:
    """With the entry go its group, its event and `hooks` itself, as far as it was alone in them."""
    settings = jsontext.loads(text)
    for depth in (5, 3, 2):
        if len(reduce(getitem, route[: depth - 1], settings)) > 1:
            return jsontext.remove(text, route[:depth])
    return jsontext.remove(text, ["hooks"])
