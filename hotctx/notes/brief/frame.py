"""A stored brief as it is given: below a heading, and above the state of git. Hooks do this, without a tokenizer."""

import time

from hotctx.model import Brief, Observation
from hotctx.text.strings import counted

MAX_TOKENS = 1000
# What the worker leaves room for. Tests hold every heading, and the fixed words of the line on git, to these.
HEADING_TOKENS, GIT_TOKENS = 25, 56
GIT_WORDS_TOKENS = 38
OF_TASK = "The record of this task so far"
OF_FILE = "The record of an earlier task that edited this file"
CARRIED_ON = "The record of this task, which another session has carried on"
OF_SESSION = "The record of that session"
_MAX_NAMED = 5


def given(brief: Brief, seen: Observation | None = None, heading: str = OF_TASK) -> str:
    """At most MAX_TOKENS."""
    room = MAX_TOKENS - HEADING_TOKENS - brief["tokens"] - GIT_WORDS_TOKENS
    return headed(brief["text"], brief["at"], heading, git_line(brief, seen, room))


def headed(text: str, at: float, heading: str, git: str) -> str:
    """The record's dates have no year."""
    year = time.localtime(at).tm_year
    ending = f", up to {year}" if year != time.localtime().tm_year else ""
    return "\n".join(filter(None, (f"{heading}{ending}. A record, not a request.", text, git and f"Git: {git}")))


def git_line(brief: Brief, seen: Observation | None, room: int = MAX_TOKENS) -> str:
    """Names stand in it as far as they fit in `room` tokens."""
    sentences = _observed(brief, seen, room) if seen and (brief["files"] or brief["commits"]) else []
    return " ".join([*sentences, *([f"Pull request: {brief['pull_request']}"] if brief["pull_request"] else [])])


def _observed(brief: Brief, seen: Observation, room: int) -> list[str]:
    state = [
        f"{counted(len(seen['uncommitted']), 'file')} uncommitted" if seen["uncommitted"] else "nothing uncommitted"
    ]
    if seen["unpushed"]:
        state.append(f"{counted(seen['unpushed'], 'commit')} not pushed")
    elif seen["unpushed"] == 0 and not seen["uncommitted"]:
        state.append("nothing to push")
    default = seen["default_branch"] or ""
    if (cost := len(default.encode())) > room:  # A byte is at most a token.
        default, cost = "The default branch", 0
    if seen["merged"]:
        return [f"{', '.join(state)}.", f"{default} has this work merged."]
    named, room = [], room - cost
    for path in seen["changed_upstream"][:_MAX_NAMED]:
        if brief["files"].get(path, MAX_TOKENS) <= room:
            named.append(path)
            room -= brief["files"][path]
    more = len(seen["changed_upstream"]) - len(named)
    changed = f"{', '.join(named)}{f' and {more} more' if more else ''}" if named else f"{more} of its files"
    upstream = [f"{default} has since changed {changed}."] if named or more else []
    return upstream if seen.get("lacks_commit") else [f"{', '.join(state)}.", *upstream]
