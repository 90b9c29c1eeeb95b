"""Which prompts of a Claude Code transcript were blocked or rewound, or were a scheduled job's.

Each record names its parent. A rewind deletes nothing: the next prompt just has a parent in an earlier turn. Only
that, or the client's notice of a block, counts as proof. A prompt that is merely missing proves nothing.
"""

import re
from typing import Any, BinaryIO

from hotctx.agents import BLOCK_NOTICES
from hotctx.agents.base import mapping, mappings, string
from hotctx.agents.claude_tools import text_of
from hotctx.agents.transcripts.base import Sent, time_of
from hotctx.agents.transcripts.jsonlines import Records
from hotctx.text.prompts import is_machine_text

_MARGIN = 32_768
_MAX_TEXT = 2000
_MAX_RECORDS = 100_000
_LINKED = ("user", "assistant", "system", "attachment", "progress")
_BLOCKED = BLOCK_NOTICES["claude"]
_STOPPED = "Operation stopped by hook"
_COMMAND = re.compile(r"<command-(?:name|args)>([^<]*)")


def sent(file: BinaryIO, offset: int, reach: int) -> list[Sent]:
    margin = _MARGIN
    while True:
        start = file.seek(max(offset - margin, 0))
        tree, records, needs_more = Tree(is_whole=not start), Records(file), False
        for record in records:
            needs_more |= not tree.add(record, time_of(record)) and records.offset > offset
        if not needs_more or not start or margin >= reach:
            return tree.sent
        margin = min(margin * 8, reach)


class Tree:
    def __init__(self, *, is_whole: bool) -> None:
        self.sent: list[Sent] = []
        self._is_whole = is_whole  # No parent that matters lies before the part that is read.
        self._line = [Sent(0, "")]  # The turns that stand, after one for whatever came before them.
        self._turns: dict[str, Sent | None] = {}  # Each record's. None if it hangs on a record that wasn't read.
        self._first_session = ""  # That of a first prompt which had no parent.
        self._is_answered = True
        self._is_shared = False  # Two terminals carry the session on, each from its own last turn.

    def add(self, record: dict[str, Any], at: float | None) -> bool:
        """False for a prompt that can't be placed without reading further back."""
        uuid = string(record, "uuid")
        if record.get("isSidechain") or uuid in self._turns or at is None or record.get("type") not in _LINKED:
            return True
        if record.get("type") == "assistant" and not string(record, "parentUuid"):
            self._first_session = ""  # In this file, to have no parent means nothing.
        if record.get("subtype") == "compact_boundary" or len(self._turns) > _MAX_RECORDS:
            self._line, self._turns, self._first_session, self._is_whole = [Sent(0, "")], {}, "", True
        turn, text = self._parent_turn(record), _text(record)
        is_prompt = False
        if record.get("type") == "assistant":
            self._is_answered = True
        elif text.startswith(_STOPPED):
            if not self._is_answered:
                self._line[-1].fate, self._line[-1].until = "blocked", at
        elif record.get("type") == "system":
            if text.startswith(_BLOCKED):
                self.sent.append(Sent(at, text.partition("\n\nOriginal prompt: ")[2][:_MAX_TEXT], "blocked", at))
        elif record.get("isMeta"):
            if text and not is_machine_text(text):  # Only a job's prompt has also been through a hook.
                self.sent.append(Sent(at, text[:_MAX_TEXT], "scheduled"))
        else:
            is_prompt = bool(text) and not record.get("isCompactSummary")
        is_placed = turn is not None
        if is_prompt:
            turn = self._begin(Sent(at, _as_typed(text[:_MAX_TEXT])), record, turn)
        if uuid:
            self._turns[uuid] = turn
        return is_placed or not is_prompt

    def _parent_turn(self, record: dict[str, Any]) -> Sent | None:
        parent = string(record, "parentUuid")
        if parent in self._turns:
            return self._turns[parent]
        if self._is_whole or "parentUuid" not in record:
            return self._line[-1]
        # The first record that is read stands for the turn in progress, unless it begins one.
        return None if self._turns or (record.get("type") == "user" and _text(record)) else self._line[-1]

    def _begin(self, prompt: Sent, record: dict[str, Any], follows: Sent | None) -> Sent:
        if self._is_whole and record.get("parentUuid", "") is None:
            session = string(record, "sessionId")
            if all(each.fate == "scheduled" for each in self.sent):
                self._first_session = session
            elif session and session == self._first_session and not prompt.text.startswith(("/", "<")):
                follows = self._line[0]  # The first prompt itself was rewound.
        if follows and follows.fate == "rewound":
            follows.fate, follows.until, self._is_shared = "kept", 0, True
        if follows and follows is not self._line[-1] and follows in self._line and not self._is_shared:
            while self._line[-1] is not follows:
                undone = self._line.pop()
                undone.fate, undone.until = "rewound", prompt.at
        self.sent.append(prompt)
        self._line.append(prompt)
        self._is_answered = False
        return prompt


def _text(record: dict[str, Any]) -> str:
    """Of a notice, or of a user's message that is no tool's result."""
    if record.get("type") == "system":
        return string(record, "content")
    if record.get("type") != "user" or "toolUseResult" in record:
        return ""
    message = mapping(record, "message")
    if any(each.get("type") == "tool_result" for each in mappings(message, "content")):
        return ""
    return text_of(message.get("content")).strip()


def _as_typed(text: str) -> str:
    return " ".join(_COMMAND.findall(text)).strip() if text.startswith("<command-") else text
