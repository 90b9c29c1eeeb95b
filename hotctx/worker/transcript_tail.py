"""Reading the new part of a live session's transcript, for what no hook is told."""

from __future__ import annotations

import copy
import glob
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from hotctx import agents, capture
from hotctx.agents.transcripts import READERS
from hotctx.agents.transcripts.base import Transcript, cursor_at
from hotctx.capture.confidences import Confidences
from hotctx.errors import HotctxError
from hotctx.events import Event
from hotctx.store import config
from hotctx.system import log
from hotctx.worker import tool_calls, undone
from hotctx.worker.record import Record

MAX_BYTES = 64 * 1024 * 1024  # A starting session may be waiting for this run.
LAG_SECONDS = 2  # How far the client's writing and its hooks may be apart.
_EXIT_SECONDS = 0.5
_UNHOOKED = ("prompt", "remark", "reply", "feedback", "summary", "plan", "report", "todo", "pull_request", "shell")


def collect(record: Record) -> None:
    events, project = record.events, record.journal.project
    header = _last(events, "session")
    path, settings = _path(events), config.load(project)
    reader = READERS.get(header.get("agent", agents.DEFAULT))
    if not reader or not os.path.isfile(path) or config.why_off(project, settings):
        return
    before = _last(events, "usage").get("cursor") or cursor_at(header.get("offset", 0))
    cursor, root = copy.deepcopy(before), project.checkout.root
    check = tool_calls.Check(record, settings)
    # Codex ends a session when it goes on in another file.
    is_latest = not _last(events, "end")
    try:
        with reader.open(Path(path), is_latest=is_latest) as file:
            size = file.seek(0, os.SEEK_END)
            has_news = size != cursor["counted"] or _lacks_reply(events)
            if size < cursor["counted"]:  # It was replaced.
                cursor = cursor_at(0)
            start = cursor["offset"] = max(cursor["offset"], size - MAX_BYTES)
            found = list(_unhooked(reader(file, cursor), events, root, settings, check)) if has_news else []
            # Also without news, since a prompt may reach the journal after the notice that it was blocked.
            sent = reader.sent(file, start, MAX_BYTES)
    except OSError as error:
        log.error("worker", error)
        return
    first = next((event["text"] for event in events if event["kind"] == "prompt"), "")
    for title in reader.title(Path(path), header["session_id"], first) if first else ():
        found += _new_title(title, events)
    try:
        undone.take_out(record, sent)
    except HotctxError as error:  # The store is busy or damaged. The next run reads the same part again.
        log.error("worker", error)
        found = [event for event in found if event["kind"] != "usage"]
    found = [event for event in found if not undone.is_undone(event, sent, root)]
    known = {_identity(event) for event in events}
    news = [event for event in found if _identity(event) not in known]
    news = [event for event in news if event["kind"] != "usage" or event["cursor"] != before]
    if calls := check.outcome():
        record.journal.append([*news, *calls])
        record.reload()  # What condensing keeps depends on the order.
    else:
        record.append(news)


def patience(events: Sequence[Event]) -> float:
    """The seconds to wait for what the client may be about to write: a reply, or the cost as it exits."""
    path = _path(events)
    if not path or time.time() - events[-1]["at"] > 5 * LAG_SECONDS:
        return 0
    if _lacks_reply(events):
        return LAG_SECONDS
    has_ended = _last(events, "end", "prompt").get("kind") == "end"
    return _EXIT_SECONDS if has_ended and os.path.isfile(path) else 0


def _path(events: Sequence[Event]) -> str:
    """When a session enters a worktree, its transcript moves to that worktree's folder."""
    path = _last(events, "session").get("transcript", "")
    if not path or os.path.isfile(path) or len({event["worktree"] for event in events if "worktree" in event}) < 2:
        return path
    folder, name = os.path.split(path)
    return next(map(str, Path(folder).parent.glob(f"*/{glob.escape(name)}")), path)


def _unhooked(
    transcript: Transcript, journal: Sequence[Event], root: str, settings: config.Settings, check: tool_calls.Check
) -> Iterator[Event]:
    prompts = [event for event in journal if event["kind"] == "prompt" and event.get("source") != "queued"]
    began = _last(journal, "session")["at"]
    recorded = True  # A turn that no hook recorded was one while hotctx was off, or from before a fork.
    told = Confidences(event for event in journal if "withheld" in event)
    for raw in map(told.keep, transcript):
        kind = raw["kind"]
        if kind == "usage":
            yield {**raw, "at": journal[-1]["at"]}
        if kind == "title" and raw["source"] != "pull request":  # A hook tells of those.
            yield from _new_title(raw, journal) if recorded else ()
        if transcript.call and kind != "plan":
            is_ours = recorded and raw.get("at", 0) >= began - LAG_SECONDS
            if is_ours and transcript.cwd and not config.is_excluded(transcript.cwd, settings):
                yield from check.missing(transcript.call, raw, transcript.cwd)
            continue
        if kind not in _UNHOOKED or "at" not in raw:
            continue
        event, *markers = capture.prepare([raw], root, transcript.cwd or root)
        if kind == "prompt" and event.get("source") != "queued":
            if event["text"]:
                recorded = any(_is_same_prompt(event, prompt) for prompt in prompts)
            continue
        if not recorded or raw["at"] < began - LAG_SECONDS or config.is_excluded(transcript.cwd, settings):
            continue
        for each in _lacking(event, markers, journal):
            each.pop("branch", None)  # The hooks' own stamps also tell the commit.
            yield each


def _new_title(raw: Event, journal: Sequence[Event]) -> list[Event]:
    text, began = capture.line(raw["text"]), _last(journal, "session")["at"]
    if any(each["kind"] == "title" and each["text"] == text for each in journal):
        return []
    at = min(max(raw.get("at", journal[-1]["at"]), began), journal[-1]["at"])
    return [{"kind": "title", "text": text, "source": raw["source"], "at": at}]


def _lacking(event: Event, markers: list[Event], journal: Sequence[Event]) -> list[Event]:
    kind, at = event["kind"], event["at"]
    if kind == "reply":
        stop = next((each for each in journal if each["at"] >= at and each["kind"] in ("prompt", "reply")), None)
        if stop is None or stop["kind"] == "prompt":  # No hook has followed it: it may yet prove a remark.
            return [{**event, "kind": "remark"}, *markers]
        return [] if stop["text"] else [{**each, "at": stop["at"]} for each in (event, *markers)]
    if kind == "shell":
        return [each for check in markers if check["kind"] == "check" for each in _verdict(check, journal)]
    if kind == "pull_request" and any(each["kind"] == kind and each["text"] == event["text"] for each in journal):
        return []
    if kind in ("prompt", "plan"):  # Some clients tell a hook of these.
        # A queued message is reported when it is typed or when it is delivered, so at any time in its turn.
        since = _last([each for each in journal if each["at"] < at], "reply").get("at", 0)
        twins = (each for each in journal if (each["kind"], each.get("status")) == (kind, event.get("status")))
        if any(twin["text"] == event["text"] and twin["at"] >= since for twin in twins):
            return []
    return [event, *markers]


def _verdict(check: Event, journal: Sequence[Event]) -> list[Event]:
    """Some agents tell a hook no exit status, so the transcript may know more of a check."""
    twins = (each for each in journal if each["kind"] == "check" and check["text"].endswith(each["text"]))
    twin = next((each for each in twins if 0 <= each["at"] - check["at"] < LAG_SECONDS), None)
    if twin is None:
        return [check]
    return [] if twin.get("status") == check.get("status") else [{**check, "at": twin["at"]}]


def _is_same_prompt(one: Event, other: Event) -> bool:
    """By time too, since forgetting changes the journal's text."""
    return one["text"] == other["text"] or abs(one["at"] - other["at"]) < LAG_SECONDS / 4


def _lacks_reply(events: Sequence[Event]) -> bool:
    last = _last(events, "prompt", "reply")
    return last.get("kind") == "reply" and not last["text"]


def _last(events: Sequence[Event], *kinds: str) -> Event:
    nothing: Event = {}
    return next((event for event in reversed(events) if event["kind"] in kinds), nothing)


def _identity(event: Event) -> tuple[object, ...]:
    return event["kind"], event["at"], event.get("text"), event.get("status"), str(event.get("cursor"))
