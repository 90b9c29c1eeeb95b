"""Claude Code's transcripts, from 1.0 to 2.1. The format is undocumented, so whatever is unknown is passed over.

Only what the user and the agent said or did is read. Injected context, hotctx's own included, sits in attachments,
request blobs and `isMeta` messages, and none of those gives an event. What the client's own model wrote of the
session is read too: its title, its recaps, and what a compaction's summary says of the current work.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from hotctx.agents.base import mapping, mappings, pathname, report_events, string, tagged
from hotctx.agents.claude_tools import call_key, failed_tool_events, text_of, tool_events
from hotctx.agents.transcripts import claude_fates
from hotctx.agents.transcripts.base import Transcript, posix, time_of
from hotctx.events import Cursor, Event
from hotctx.text.prompts import is_machine_text

Json = dict[str, Any]

_MAX_OPEN = 64  # Tool calls without a result, and messages in the queue.
_MAX_MESSAGES = 10_000
_LAST_MESSAGES = 3  # Those whose records may still be coming when the reading stops.
_LOCAL = ("<local-command-", "<bash-input", "<bash-stdout", "<bash-stderr", "Caveat: The messages below")
_INTERRUPTED = "[Request interrupted by user"
_REJECTED = "The user doesn't want to proceed"
_PLAN = "Implement the following plan:"
_NO_REPLY = ("No response requested.", "(no content)")
_RECAP_HINT = re.compile(r"\((?:disable|turn off) recaps[^()]{0,60}\)\s*$")
_CURRENT_WORK = re.compile(
    r"^[#*\d. ]{2,9}Current Work[:*]{0,3}\s(.{1,4000}?)(?=^[#*]{0,3} ?\d{1,2}\. |\Z)", re.M | re.S
)
_ANSWER = re.compile(r'"([^"]{1,1000})"="(.{0,2000}?)"(?=, "|\. |\.?$| user notes| selected)', re.DOTALL)
_IMAGE = re.compile(r"^\[Image[^\]\n]{0,300}\]$", re.MULTILINE)


class ClaudeTranscript(Transcript):
    def __init__(self, file: BinaryIO, cursor: Cursor) -> None:
        super().__init__(file, cursor)
        self._stamp: Event = {}
        self._said_in = ""
        self._last_message = 0.0
        self._command: Event | None = None  # What follows tells whether this reached the model.
        self._calls: dict[str, tuple[str, Json]] = {}
        self._queue: list[str] = []
        self._delivered: list[str] = []
        self._titles: dict[str, str] = {}  # The client repeats them all through the file.
        self._pull_request = ""  # Likewise.
        self._wants_recap = False  # The last command was /recap, so the next output is one.

    @staticmethod
    def files(folder: str) -> list[Path]:
        """Perhaps others too: the client's naming is lossy."""
        home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
        # The client writes a dash for each UTF-16 unit that is no ASCII letter or digit.
        name = re.sub(r"[^A-Za-z0-9]", lambda char: "--" if ord(char[0]) > 0xFFFF else "-", folder)[:200]
        found = set((home / "projects").glob(f"{name}*/*.jsonl"))
        if chosen := os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME"):
            found.update((home / "projects" / chosen).glob("*.jsonl"))
        return [path for path in found if not path.name.startswith("agent-")]

    sent = staticmethod(claude_fates.sent)

    def __iter__(self) -> Iterator[Event]:
        fates = claude_fates.Tree(is_whole=True)
        self.prompts = fates.sent
        for record in self.records:
            kind, at = record.get("type"), time_of(record)
            fates.add(record, at)
            if at is not None and kind in ("user", "assistant", "system", "queue-operation"):
                self._stamp["at"] = at  # Else the time of the record before stands.
            if kind in ("user", "assistant") and not record.get("isSidechain"):
                self._note_place(record)
            match kind:
                case "user":
                    yield from self._user(record)
                case "assistant":
                    yield from self._assistant(record)
                case "system":
                    yield from self._system(record)
                case "queue-operation":
                    yield from self._queue_operation(string(record, "operation"), text_of(record.get("content")))
                case "attachment":
                    yield from self._attachment(mapping(record, "attachment"))
                case "ai-title":
                    yield from self._title("client", string(record, "aiTitle"))
                case "custom-title":
                    yield from self._title("user", string(record, "customTitle"))
                case "pr-link" if (address := string(record, "prUrl")) and address != self._pull_request:
                    self._pull_request = address
                    yield {**self._stamp, "kind": "pull_request", "text": address}
                case "cost-state" if isinstance(usd := record.get("totalCostUSD"), int | float) and 0 <= usd < 1e9:
                    self.cursor["usd"] = usd
            if not (self._said or self._command or self._calls or self._queue):
                self.cursor["offset"] = self.records.offset
        for tool, arguments in self._calls.values():
            if tool == "ExitPlanMode" and (plan := string(arguments, "plan")):  # It waits for the user's answer.
                yield {**self._stamp, "kind": "plan", "text": plan, "status": "proposed"}
        yield from self._end_speech("reply")
        self.cursor["counted"] = self.records.offset
        tokens, sent, cached = self.cursor["usage"]
        self.cursor["messages"] = dict(list(self.cursor["messages"].items())[-_LAST_MESSAGES:])
        usage: Event = {"kind": "usage", "tokens": tokens, "input": sent, "cached": cached, "cursor": self.cursor}
        yield usage if self.cursor["usd"] is None else {**usage, "usd": self.cursor["usd"]}

    def _note_place(self, record: Json) -> None:
        # A fork or a resumed session begins with the records of its source. Each version marks those in its own way.
        own = string(record, "sessionId") or self.session_id
        if own != self.session_id and self.session_id:
            self.source, self.copied_until = self.session_id, self._last_message
        self.session_id, self._last_message = own, self._stamp.get("at", 0)
        source = string(mapping(record, "forkedFrom"), "sessionId") or string(record, "requestSessionId")
        if source and source != own:
            self.source, self.copied_until = source, self._last_message
        if record.get("cwd") != self.cwd:
            self.cwd = posix(pathname(record, "cwd")) or self.cwd
        self.launch = self.launch or self.cwd
        self.has_messages = self.has_messages or "content" in mapping(record, "message")
        self.attended = not string(record, "entrypoint").startswith("sdk-")
        if (branch := string(record, "gitBranch")) == "HEAD":
            self._stamp.pop("branch", None)
        elif branch:
            self._stamp["branch"] = branch

    def _user(self, record: Json) -> Iterator[Event]:
        message = mapping(record, "message")
        results = [block for block in mappings(message, "content") if block.get("type") == "tool_result"]
        for result in results:
            for event in self._result(result, record.get("toolUseResult")):
                if not (record.get("isSidechain") and event["kind"] == "todo"):
                    yield {**self._stamp, **event}
        if results or record.get("isSidechain") or not message:
            return
        text = _IMAGE.sub("", text_of(message.get("content"))).strip()
        if record.get("isCompactSummary"):
            for current in _CURRENT_WORK.findall(text)[-1:]:
                yield {**self._stamp, "kind": "summary", "text": current, "source": "compaction"}
        elif text.startswith(_LOCAL):
            self._command = None
        elif record.get("isMeta"):
            yield from self._end_command()
        elif text.startswith(_INTERRUPTED):
            yield from self._end_speech("remark")
        else:
            yield from self._end_speech("reply")
            self._calls.clear()
            self._delivered.clear()
            self._queue = [waiting for waiting in self._queue if waiting not in text]
            self._command = None
            if text.startswith(("<command-name>", "<command-message>")):
                name, arguments = tagged(text, "command-name"), tagged(text, "command-args")
                self._command = {**self._stamp, "kind": "prompt", "text": f"/{name.lstrip('/')} {arguments}".strip()}
                self._wants_recap = name == "/recap"
                return
            yield {**self._stamp, "kind": "prompt", "text": text if _is_human(record, text) else ""}
            yield from self._reports(text)
            if text.startswith(_PLAN):
                yield {**self._stamp, "kind": "plan", "text": text.removeprefix(_PLAN), "status": "approved"}

    def _result(self, block: Json, response: object) -> Iterator[Event]:
        tool, arguments = self._calls.pop(string(block, "tool_use_id"), ("", {}))
        text = text_of(block.get("content"))
        if not block.get("is_error"):
            if tool == "AskUserQuestion" and not (isinstance(response, dict) and response.get("answers")):
                response = {"answers": dict(_ANSWER.findall(text[:16_384]))}
            elif tool == "Write" and not response and text.startswith("File created"):
                response = {"type": "create"}
            elif tool in ("Agent", "Task") and not response:
                response = {"status": "" if text.startswith("Async agent") else "completed", "content": text}
            elif tool == "TaskOutput" and tagged(text, "task_type") == "local_agent":
                yield from report_events(tagged(text, "output") if tagged(text, "status") == "completed" else "")
            yield from self._of_call(block, tool_events(tool, arguments, response or text))
        elif text.startswith(_REJECTED):
            if tool == "ExitPlanMode":
                yield {"kind": "plan", "text": string(arguments, "plan"), "status": "rejected"}
            said = text.partition("the user said:")[2].partition("\n\nNote: The user's next message")[0].strip()
            # The client words a dismissed question as though the user had spoken.
            if said and not said.startswith(("The user wants to clarify", "The user has indicated")):
                yield {"kind": "feedback", "text": said}
        else:
            yield from self._of_call(block, failed_tool_events(tool, arguments, text))

    def _of_call(self, block: Json, events: list[Event]) -> Iterator[Event]:
        self.call = call_key(string(block, "tool_use_id"))
        for event in events:
            yield {**event, "path": posix(event["path"])} if "path" in event else event
        self.call = ""

    def _assistant(self, record: Json) -> Iterator[Event]:
        message = mapping(record, "message")
        if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        yield from self._end_command()
        message_id = string(message, "id")
        self._count(message_id, mapping(message, "usage"))
        own = not record.get("isSidechain")
        for block in mappings(message, "content") or [{"type": "text", "text": string(message, "content")}]:
            if block.get("type") == "tool_use":
                if own:
                    yield from self._end_speech("remark")
                self._calls[string(block, "id")] = string(block, "name"), _needed(mapping(block, "input"))
                if len(self._calls) > _MAX_OPEN:
                    del self._calls[next(iter(self._calls))]
            elif own and (text := string(block, "text").strip()) and text not in _NO_REPLY:
                if self._said and message_id and message_id == self._said_in and len(self._said["text"]) < 65_536:
                    text = f"{self._said['text']}\n{text}"
                else:
                    yield from self._end_speech("remark")
                self._said, self._said_in = {**self._stamp, "text": text}, message_id

    def _count(self, message_id: str, usage: Json) -> None:
        """Each record of a message repeats its usage, and the last has the final count."""
        if not usage or self.records.offset <= self.cursor["counted"]:
            return
        fresh, written, cached, output = (
            count if isinstance(count := usage.get(f"{name}_tokens"), int) else 0
            for name in ("input", "cache_creation_input", "cache_read_input", "output")
        )
        share = [fresh + written + cached + output, fresh + written + cached, cached]
        messages = self.cursor["messages"]
        before = messages.get(message_id[:64], [0, 0, 0])
        self.cursor["usage"] = [a - b + c for a, b, c in zip(self.cursor["usage"], before, share, strict=True)]
        if message_id:
            messages[message_id[:64]] = share
        if len(messages) > 2 * _MAX_MESSAGES:
            self.cursor["messages"] = dict(list(messages.items())[-_MAX_MESSAGES:])

    def _system(self, record: Json) -> Iterator[Event]:
        match record.get("subtype"):
            case "stop_hook_summary" | "turn_duration":
                yield from self._end_speech("reply")
            case "away_summary":
                yield from self._recap(string(record, "content"))
            case "compact_boundary":
                yield from self._end_speech("reply")
                yield {**self._stamp, "kind": "compact"}
            case "local_command":
                content = string(record, "content")
                if self._wants_recap and (output := tagged(content, "local-command-stdout")):
                    yield from self._recap(output)
                self._command, self._wants_recap = None, tagged(content, "command-name") == "/recap"

    def _recap(self, text: str) -> Iterator[Event]:
        yield from self._end_speech("reply")
        yield {**self._stamp, "kind": "summary", "text": _RECAP_HINT.sub("", text)}

    def _title(self, source: str, text: str) -> Iterator[Event]:
        if text and text != self._titles.get(source):
            self._titles[source] = text
            yield {**self._stamp, "kind": "title", "text": text, "source": source}

    def _queue_operation(self, operation: str, text: str) -> Iterator[Event]:
        """A queued message is removed when the agent gets it in mid-turn, and dequeued to become a turn of its own."""
        text = text.strip()
        if operation == "enqueue":
            if text and not (text.startswith(("/", "!")) or is_machine_text(text)):
                self._queue = [*self._queue[-_MAX_OPEN:], text[:65_536]]
        elif operation == "remove":
            for waiting in [each for each in self._queue if not text or text.startswith(each)]:
                yield from self._deliver(waiting)
        else:
            self._queue.clear()

    def _attachment(self, attachment: Json) -> Iterator[Event]:
        if attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
            text = text_of(attachment.get("prompt")).strip()
            if text and _is_human(attachment, text):
                yield from self._deliver(text[:65_536])
        elif attachment.get("type") == "queued_command":
            yield from self._reports(text_of(attachment.get("prompt")))

    def _reports(self, text: str) -> Iterator[Event]:
        """Those of subagents that ran in the background."""
        for notice in text.split("<task-notification>")[1:]:
            yield from (self._stamp | event for event in report_events(tagged(notice, "result")))

    def _deliver(self, text: str) -> Iterator[Event]:
        self._queue = [waiting for waiting in self._queue if waiting != text]
        if text not in self._delivered:
            self._delivered = [*self._delivered[-_MAX_OPEN:], text]
            yield from self._end_speech("remark")
            yield {**self._stamp, "kind": "prompt", "text": text, "source": "queued"}

    def _end_command(self) -> Iterator[Event]:
        """Commands that the client handles itself, such as /model, never get here, as they reach no hook."""
        if self._command:
            yield self._command
        self._command = None


def _is_human(record: Json, text: str) -> bool:
    if record.get("isMeta") or record.get("promptSource") == "system" or is_machine_text(text):
        return False
    return string(mapping(record, "origin"), "kind") in ("", "human")


def _needed(arguments: Json) -> Json:
    """Without file contents, which would pile up while calls wait for their results."""
    return {key: arguments[key] for key in ("file_path", "notebook_path") if key in arguments} or arguments
