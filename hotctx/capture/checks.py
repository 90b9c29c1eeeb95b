"""The result of a check. Its runner's summary decides, since a pipe or a later command hides the exit status."""

from __future__ import annotations

import os
from collections import Counter

from hotctx.capture import summaries
from hotctx.capture.runners import Sort
from hotctx.capture.script import Script
from hotctx.capture.summaries import Summary
from hotctx.events import Event

_PREPARING = ("cd", "export", "source", ".", "set", "echo")
_TIMED_OUT = 124  # From here on, an exit status says that a command was stopped or not found.


def event(script: Script, sorts: dict[int, Sort], output: str, exit_code: int | None, root: str) -> Event:
    """`sorts` has the checks among the script's commands. The event names those that its verdict is true of."""
    found = summaries.found_in(output)
    last_runs = {tuple(script.commands[index].words): index for index in sorts}
    if len(last_runs) < len(sorts):  # It was run before and after a change, and the output is of both.
        sorts = {index: sorts[index] for index in sorted(last_runs.values())}
        found = [] if any(summary.has_failed for summary in found) else found[-1:]
    own = {index: _own(sort, found, list(sorts.values())) for index, sort in sorts.items()}
    unproven = [index for index in sorts if not _has_passed(script, index, sorts, own[index], exit_code)]
    blamed = [index for index in sorts if any(summary.has_failed for summary in own[index])]
    check: Event = {"kind": "check"}
    if any(summary.has_failed for summary in found) and (failed := _not_cleared(script, blamed or unproven, exit_code)):
        named, told = failed, [summary for summary in found if summary.has_failed]
        check.update({"status": "failed", "summary": _counted(told)})
    elif suspects := _suspects(script, sorts, output, exit_code):
        named, check["status"] = [index for index in suspects if index in unproven] or suspects, "failed"
    elif exit_code and (unsure := [index for index in script.suspects() if index in unproven]):
        named = unsure
    elif named := [index for index in sorts if index not in unproven]:
        told = [summary for summary in found if not summary.has_failed and any(summary in own[i] for i in named)]
        is_whole = not any(summary.is_partial for summary in told) or not any(map(script.filters, named))
        check.update({"status": "passed", "summary": _counted(told) if is_whole else ""})
    return {**check, "text": _as_typed(script, named or list(sorts), root)}


def _own(sort: Sort, found: list[Summary], sorts: list[Sort]) -> list[Summary]:
    """The summaries that may be of a check of this sort."""
    return [summary for summary in found if summary.sort == sort or sort == "any" or len(sorts) == 1]


def _not_cleared(script: Script, checks: list[int], exit_code: int | None) -> list[int]:
    """Of several checks, one that the exit status speaks for didn't print the failure."""
    return [index for index in checks if not (exit_code == 0 and script.success_covers(index))] or checks


def _has_passed(script: Script, index: int, sorts: dict[int, Sort], own: list[Summary], exit_code: int | None) -> bool:
    if any(summary.has_failed for summary in own):
        return False
    if exit_code == 0 and script.success_covers(index):
        return True
    sort = sorts[index]
    # A build or a linter that has passed says nothing of the tests that follow it.
    own = [summary for summary in own if summary.sort in (sort, "any") or sort == "any"]
    if sort == "any" or all(summary.is_partial for summary in own):
        is_cut_off = exit_code is not None and not 0 <= exit_code < _TIMED_OUT
        return bool(own) and script.shows_end(index) and not is_cut_off
    return len(own) >= list(sorts.values()).count(sort)


def _suspects(script: Script, sorts: dict[int, Sort], output: str, exit_code: int | None) -> list[int]:
    """The checks, if the script has failed and nothing else in it can have."""
    if not exit_code or not 0 < exit_code < _TIMED_OUT or "cd:" in output[:200]:
        return []
    suspects = [index for index in script.suspects() if script.commands[index].words[0] not in _PREPARING]
    return suspects if all(index in sorts for index in suspects) else []


def _counted(told: list[Summary]) -> str:
    totals: Counter[str] = Counter()
    for summary in told:
        totals.update(summary.counts)
    return ", ".join("1 error" if (name, n) == ("errors", 1) else f"{n} {name}" for name, n in totals.items() if n)


def _as_typed(script: Script, checks: list[int], root: str) -> str:
    """With the way to their folder. The values of variables are left out, as any may be a secret."""
    parts = []
    for index, command in enumerate(script.commands[: checks[-1] + 1]):
        if index in checks:
            parts.append(" ".join([*(f"{name}=…" for name in command.variables), *command.typed]))
        elif command.words[0] == "cd" and len(command.words) == 2:
            folder = command.words[1]
            if (folder + os.sep).startswith(root + os.sep):
                folder = os.path.relpath(folder, root)
            parts += [] if folder == "." else [f"cd {folder}"]
    return " && ".join(dict.fromkeys(parts))
