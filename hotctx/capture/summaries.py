"""The lines in which runners sum up a run. Only their counts are taken, so no other output is ever kept."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from hotctx.capture.runners import Sort
from hotctx.text.strings import without_colours

# `counts`: the counts tell. `partly`: this part has passed, and a failure of another would be told after it.
_Tells = Literal["failed", "passed", "partly", "counts"]


class Summary(NamedTuple):
    sort: Sort
    has_failed: bool
    counts: dict[str, int]
    is_partial: bool


_COUNTS = r"\d+ [a-z]+(?:(?:, |; | \| )\d+ [a-z]+)*"
# The runner, the sort of check, a text that the line must have, the line, and what it tells.
_FORMS: tuple[tuple[str, Sort, str, str, _Tells], ...] = (
    ("pytest", "tests", " in ", rf"=* ?({_COUNTS}) in \d+\.\d+(?:s| seconds)\b", "counts"),
    ("unittest", "tests", "FAILED (", r"FAILED \(((?:[a-z ]+=\d+,?)+)\)$", "failed"),
    ("unittest", "tests", "Ran ", r"Ran [1-9]\d* tests? in \d.*\n\s*OK\b", "passed"),
    ("Jest, Vitest", "tests", "Tests", rf"Tests:? +({_COUNTS})(?: \(\d+\))?$", "counts"),
    ("Jest, Vitest", "tests", "Test ", r"Test (?:Suites:|Files) +\d+ failed", "failed"),
    ("Vitest", "tests", "Errors  ", r"Errors  (\d+ errors?)$", "failed"),
    ("bun", "tests", " fail", r"((?:\d+ (?:pass|skip|todo)\n *){0,3}\d+ fail(?:\n *\d+ errors?)?)$", "counts"),
    ("node", "tests", " fail ", r"((?:[#ℹ] pass \d+\n)?[#ℹ] fail \d+(?:\n[#ℹ] cancelled \d+)?)$", "counts"),
    ("node", "tests", "failing tests", r"✖ failing tests:$", "failed"),
    ("pytest-cov", "tests", "Required test", r"FAIL Required test coverage", "failed"),
    ("Jest, Vitest", "tests", "threshold", r"(?:Jest: .*overage|ERROR: Coverage for) .*threshold", "failed"),
    ("Mocha", "tests", " passing", r"(\d+ passing) \(\d+m?s?\)$", "partly"),
    ("Mocha", "tests", " failing", r"(\d+ failing)$", "failed"),
    ("Playwright", "tests", " passed (", r"(\d+ passed) \([\d.]+m?s?\)$", "partly"),
    ("Playwright", "tests", " failed", r"(\d+ failed)$", "failed"),
    ("RSpec", "tests", " example", r"(\d+ examples?, \d+ failures?)", "counts"),
    ("go", "tests", "ok ", r"ok +\t\S+\t(?:[\d.]+s|\(cached\))(?!.*no tests to run)", "partly"),
    ("go", "tests", "FAIL", r"(?:FAIL(?:$|\t\S)|--- FAIL: \w)", "failed"),
    ("go", "build", ".go:", r"# \S+(?: \[.*\])?\n(?:#.*\n)?(?:vet: )?\S+\.go:\d+:\d+: ", "failed"),
    ("golangci-lint", "lint", " issues", r"(0 issues)\.$", "passed"),
    ("golangci-lint", "lint", " issues:", r"(\d+ issues):$", "failed"),
    ("cargo", "tests", "test result: ok", r"test result: ok\. (\d+ passed)", "partly"),
    ("cargo", "tests", "test result: F", r"test result: FAILED\. (\d+ passed; \d+ failed)", "failed"),
    ("cargo", "tests", "error: ", r"error: (?:(?:doc)?test (?:run )?failed|\d+ targets? failed)", "failed"),
    ("cargo", "any", "error: could", r"error: could not compile `", "failed"),
    ("cargo", "build", "Finished ", r"Finished .* target\(s\) in \d", "partly"),
    ("tsc", "types", "error TS", r"(?:\S.*(?:\): | - ))?error TS\d+: ", "failed"),
    ("tsc, mypy", "types", "Found ", r"Found ([1-9]\d* errors?) in ", "failed"),
    ("mypy", "types", "Success: ", r"Success: no issues found in \d", "passed"),
    ("Pyright", "types", " information", r"(\d+ errors?), \d+ warnings?, \d+ informations?", "counts"),
    ("Ruff", "lint", "All checks", r"All checks passed!$", "passed"),
    ("Ruff, Biome", "lint", "Found ", r"Found ([1-9]\d* errors?)\.$", "failed"),
    ("Ruff", "lint", " remaining)", r"Found \d+ errors? \(\d+ fixed, (\d+ remaining)\)", "counts"),
    ("Biome", "lint", "emitted while", r"× Some \w+ were emitted while ", "failed"),
    ("ESLint", "lint", " problem", r"✖ \d+ problems? \(([1-9]\d* errors?), ", "failed"),
    ("ESLint", "lint", "too many", r"ESLint found too many warnings", "failed"),
    ("Gradle, Maven", "any", "BUILD F", r"(?:\[INFO\] )?BUILD FAIL(?:ED|URE)\b", "failed"),
    ("Gradle, Maven", "any", "BUILD S", r"(?:\[INFO\] )?BUILD SUCCESS", "passed"),
    ("make", "any", ": *** ", r"g?make: \*\*\* \[.*\] Error \d+$", "failed"),
    ("npm", "any", "npm ", r"npm (?:error|ERR!) (?:Lifecycle script|code ELIFECYCLE)", "failed"),
    ("pnpm", "any", "ELIFECYCLE", r"\W{0,2}ELIFECYCLE\W", "failed"),
    ("pnpm", "any", "ERR_PNPM_REC", r"\W{0,2}ERR_PNPM_RECURSIVE_(?:RUN|EXEC)_FIRST_FAIL", "failed"),
    ("bun", "any", "error: script", r'error: script ".*" exited with code \d', "failed"),
    ("Yarn", "any", "error Command", r"error Command failed with exit code \d", "failed"),
    ("Turborepo", "any", "run failed", r"ERROR +run failed: command", "failed"),
    ("mise", "any", "task failed", r"ERROR task failed$", "failed"),
)
# Runners of several packages or tasks put its name before each line.
_LINE_START = r"(?m)^ *(\[[\w:@/.-]+\] +|[\w@/.-]+[: ][\w:-]+: +)?"
_BAD = {
    **dict.fromkeys(("failed", "fail", "failing", "failure", "failures"), "failed"),
    **dict.fromkeys(("error", "errors", "issues", "remaining", "cancelled"), "errors"),
}
_GOOD = ("passed", "pass", "passing", "example", "examples")
_END = 32_768  # Of each end of a long output.
_MAX_LINE = 500


def found_in(output: str) -> list[Summary]:
    if len(output) > 2 * _END:
        output = output[:_END] + "\n" + output[-_END:].partition("\n")[2]
    output = "\n".join(line[:_MAX_LINE].rstrip() for line in without_colours(output).splitlines())
    # Jest and Vitest count no test of a suite that failed to load, and tell of it only in the line above.
    has_suites = "Test Suites:" in output or "Test Files" in output
    return [
        summary
        for _, sort, cue, line, tells in _FORMS
        if cue in output
        for match in re.finditer(_LINE_START + line, output)
        if (summary := _summary(sort, _counts("".join(match.groups()[1:])), tells, is_of_a_part=bool(match[1])))
        and (summary.has_failed or has_suites or cue != "Tests")
    ]


def _counts(text: str) -> dict[str, int]:
    if text[:1].isdigit():
        pairs = re.findall(r"(\d+) ([a-z]+)", text)
    else:
        pairs = [(number, word) for word, number in re.findall(r"(?<!expected )\b([a-z]+)[ =](\d+)", text)]
    counts: dict[str, int] = {}
    for number, word in pairs:
        if name := "passed" if word in _GOOD else _BAD.get(word):
            counts[name] = counts.get(name, 0) + int(number[:9])
    return counts


def _summary(sort: Sort, counts: dict[str, int], tells: _Tells, *, is_of_a_part: bool) -> Summary | None:
    """None where no test has run, as when all were skipped."""
    bad = {name: count for name, count in counts.items() if name != "passed" and count}
    if bad or tells == "failed":
        return Summary(sort, True, bad, False)
    if tells == "counts" and (not counts or counts.get("passed") == 0):
        return None
    return Summary(sort, False, {"passed": counts.get("passed", 0)}, is_of_a_part or tells == "partly")
