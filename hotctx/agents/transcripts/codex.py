"""Codex's transcripts, which it calls rollouts. Whatever is unknown in them is passed over.

What Codex itself adds to a conversation has the user's role too, so prompts come from its events and not its messages.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from hotctx.agents.base import mapping, pathname, string
from hotctx.agents.transcripts import codex_tools, rollouts
from hotctx.agents.transcripts.base import Sent, Transcript, posix, time_of
from hotctx.agents.transcripts.jsonlines import Records
from hotctx.events import Cursor, Event

Json = dict[str, Any]

_MAX_OPEN = 64  # Tool calls without a result.
_REQUEST = "## My request for Codex:"  # The editor extension puts the open files before this.
_ITEMS = {"UserMessage": "user_message", "FileChange": "patch_apply_end", "CommandExecution": "exec_command_end"}


class CodexTranscript(Transcript):
    def __init__(self, file: BinaryIO, cursor: Cursor) -> None:
        super().__init__(file, cursor)
        self._stamp: Event = {}
        self._calls: dict[str, codex_tools.Call] = {}
        self._is_subagent = False

    @staticmethod
    def files(folder: str) -> list[Path]:
        """All of them: Codex files them by date."""
        return rollouts.latest(Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser())

    @staticmethod
    def open(path: Path, *, is_latest: bool = False) -> BinaryIO:
        return rollouts.open_all(rollouts.parts(path, is_latest=is_latest))

    @staticmethod
    def title(path: Path, session_id: str, first_prompt: str) -> list[Event]:
        """Until a model or the user names a thread, Codex calls it by its first words."""
        home = rollouts.home_of(path)
        name = rollouts.title(home, session_id) if home else ""
        is_made_up = " ".join(first_prompt.split()).startswith(name.rstrip("…."))
        return [] if is_made_up else [{"kind": "title", "text": name, "source": "client"}]

    @staticmethod
    def wrote(record: Json) -> bool:
        return record.get("type") in ("session_meta", "turn_context", "response_item", "event_msg")

    @staticmethod
    def sent(file: BinaryIO, offset: int, reach: int) -> list[Sent]:
        file.seek(offset)
        if not any(map(_is_rewind, Records(file))):
            return []
        file.seek(max(offset - reach, 0))
        turns = _Turns()
        for record in Records(file):
            turns.add(record, time_of(record))
        return turns.sent

    def __iter__(self) -> Iterator[Event]:
        turns = _Turns()
        self.prompts = turns.sent
        for record in self.records:
            if at := time_of(record):
                self._stamp["at"] = at
            turns.add(record, at)
            payload = mapping(record, "payload")
            match record.get("type"):
                case "session_meta" if not self.session_id:  # A fork's file goes on with that of its source.
                    self._begin(payload)
                case "turn_context":
                    self.cwd = posix(pathname(payload, "cwd")) or self.cwd
                case _ if self._is_subagent:
                    pass  # Its prompts are not the user's.
                case "response_item":
                    yield from self._item(payload)
                case "event_msg":
                    yield from self._happening(*_event(record))
                case "compacted":
                    yield {**self._stamp, "kind": "compact"}
            if not (self._said or self._calls):
                self.cursor["offset"] = self.records.offset
        yield from self._end_speech("reply")
        self.cursor["counted"] = self.records.offset
        tokens, sent, cached = self.cursor["usage"]
        yield {"kind": "usage", "tokens": tokens, "input": sent, "cached": cached, "cursor": self.cursor}

    def _begin(self, meta: Json) -> None:
        self.session_id = string(meta, "id")
        self.launch = self.cwd = posix(pathname(meta, "cwd"))
        self.has_messages = True
        self.source = string(meta, "forked_from_id")
        self.attended = string(meta, "source") not in ("exec", "mcp")
        self._is_subagent = "subagent" in mapping(meta, "source")
        if branch := string(mapping(meta, "git"), "branch"):
            self._stamp["branch"] = branch

    def _item(self, item: Json) -> Iterator[Event]:
        match item.get("type"):
            case "message" if item.get("role") == "assistant" and (text := codex_tools.text_of(item, "content")):
                yield from self._end_speech("remark")
                self._said = {**self._stamp, "text": _without_directives(text)}
                if item.get("phase") == "commentary":
                    yield from self._end_speech("remark")
            case "function_call" | "custom_tool_call":
                yield from self._end_speech("remark")
                self._calls[string(item, "call_id")] = codex_tools.Call(item)
                if len(self._calls) > _MAX_OPEN:
                    del self._calls[next(iter(self._calls))]
            case "function_call_output" | "custom_tool_call_output":
                yield from self._stamped(self._output(string(item, "call_id"), codex_tools.text_of(item, "output")))

    def _output(self, call_id: str, output: str) -> list[Event]:
        call = self._calls.pop(call_id, None)
        if call and call.polls:
            call_id = next((key for key, each in self._calls.items() if each.process == call.polls), "")
            call = self._calls.pop(call_id, None)
        events = call.events(output) if call else []
        if call and call.process:
            self._calls[call_id] = call
        return events

    def _happening(self, kind: str, payload: Json) -> Iterator[Event]:
        match kind:
            case "user_message":
                yield from self._end_speech("reply")
                self._calls.clear()
                yield {**self._stamp, "kind": "prompt", "text": _prompt(payload)}
            case "task_complete" | "turn_aborted":
                yield from self._end_speech("reply" if kind == "task_complete" else "remark")
            case "patch_apply_end" | "exec_command_end":  # Surer than the output, but not every version records them.
                self._calls.pop(string(payload, "call_id") or string(payload, "id"), None)
                ended = codex_tools.patched if kind == "patch_apply_end" else codex_tools.executed
                yield from self._stamped(ended(payload))
            case "thread_name_updated" if name := string(payload, "thread_name"):
                yield {**self._stamp, "kind": "title", "text": name, "source": "client"}
            case "token_count" if usage := mapping(mapping(payload, "info"), "total_token_usage"):
                counts = (usage.get(f"{name}_tokens") for name in ("total", "input", "cached_input"))
                self.cursor["usage"] = [count if isinstance(count, int) else 0 for count in counts]

    def _stamped(self, events: list[Event]) -> Iterator[Event]:
        for event in events:
            yield {**self._stamp, **event, "path": posix(event["path"])} if "path" in event else self._stamp | event


class _Turns:
    """The prompts, and which of them were rewound."""

    def __init__(self) -> None:
        self.sent: list[Sent] = []
        self._numbers: dict[Sent, int] = {}  # Records are numbered through all the files of a thread.

    def add(self, record: Json, at: float | None) -> None:
        kind, payload = _event(record)
        number, turns = record.get("ordinal"), payload.get("num_turns")
        if at and kind == "user_message":
            self.sent.append(Sent(at, _prompt(payload)[:1000]))
            self._numbers[self.sent[-1]] = number if isinstance(number, int) else -1
        elif at and _is_rewind(record):
            kept = [each for each in self.sent if each.fate == "kept"]
            if isinstance(turns, int) and turns > 0:
                undone = kept[-turns:]
            else:  # A further file is numbered from the place that the thread went back to.
                is_new_file = kind != "thread_rolled_back" and isinstance(number, int)
                undone = [each for each in kept if is_new_file and self._numbers[each] >= record["ordinal"]]
            for each in undone:
                each.fate, each.until = "rewound", at


def _is_rewind(record: Json) -> bool:
    return record.get("type") == "session_meta" or _event(record)[0] == "thread_rolled_back"


def _event(record: Json) -> tuple[str, Json]:
    """An event's type and fields. Newer versions record an item where older ones had an event of its own."""
    payload = mapping(record, "payload") if record.get("type") == "event_msg" else {}
    item = mapping(payload, "item") if payload.get("type") == "item_completed" else {}
    return (_ITEMS.get(string(item, "type"), ""), item) if item else (string(payload, "type"), payload)


def _without_directives(text: str) -> str:
    """The desktop app draws a line such as `::git-commit{cwd="…"}` as a button."""
    if "::" not in text:
        return text
    return re.sub(r"(?m)^::[a-z][a-z-]*\{.*\}[ \t]*$\n?", "", text).rstrip()


def _prompt(payload: Json) -> str:
    if string(payload, "kind") not in ("", "plain"):  # Early versions announced their own context as the user's.
        return ""
    return (string(payload, "message") or codex_tools.text_of(payload, "content")).split(_REQUEST, 1)[-1].strip()
