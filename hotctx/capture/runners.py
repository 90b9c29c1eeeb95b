"""Which commands are checks: runs of tests, a build, a linter or a type checker."""

from __future__ import annotations

import re
from typing import Literal

# `any` is a script such as `make check`, which may run all sorts.
Sort = Literal["tests", "types", "lint", "build", "any"]

_PROGRAMS: dict[Sort, str] = {
    "tests": "pytest py.test unittest jest vitest mocha ava rspec phpunit pest ctest bats gotestsum",
    "types": "tsc vue-tsc tsgo mypy pyright basedpyright svelte-check",
    "lint": "eslint oxlint stylelint flake8 pylint rubocop shellcheck staticcheck markdownlint markdownlint-cli2",
    "any": "tox nox",
}
_SORTS = {program: sort for sort, programs in _PROGRAMS.items() for program in programs.split()}
_SUBCOMMANDS: dict[str, dict[str, Sort]] = {
    "go": {"test": "tests", "build": "build", "vet": "lint"},
    "cargo": {"test": "tests", "nextest": "tests", "build": "build", "check": "build", "clippy": "build"},
    "deno": {"test": "tests", "check": "types", "lint": "lint"},
    "biome": {"check": "lint", "lint": "lint", "ci": "lint"},
    "ruff": {"check": "lint"},
    "golangci-lint": {"run": "lint"},
    "pre-commit": {"run": "lint"},
    "playwright": {"test": "tests"},
    **{name: {"test": "tests", "build": "build"} for name in ("dotnet", "swift", "zig", "bazel", "flutter", "mix")},
    **{name: {"build": "build"} for name in ("vite", "next", "astro")},
}
# These run a project's own scripts, which only their names describe.
_TASK_RUNNERS = (
    *("npm", "pnpm", "yarn", "bun", "turbo", "nx", "make", "just", "task", "mise", "rake", "composer"),
    *("gradle", "gradlew", "mvn", "mvnw", "hatch", "pdm", "poe"),
)
_TASK_WORDS: dict[str, Sort] = {
    **dict.fromkeys(("test", "tests", "e2e", "spec"), "tests"),
    **dict.fromkeys(("typecheck", "tsc", "type", "types"), "types"),
    "lint": "lint",
    **dict.fromkeys(("build", "compile"), "build"),
    **dict.fromkeys(("check", "verify", "validate"), "any"),
}
# These run the command that follows them.
_LAUNCHERS = (
    *("npx", "bunx", "pnpx", "uv", "uvx", "poetry", "pipenv", "bundle", "coverage", "python", "py", "bash", "sh"),
    *("timeout", "env", "nice", "xvfb-run"),
)
_GO_ON = ("run", "run-script", "exec", "x", "dlx", "workspace")
_WITH_VALUE = (
    *("-C", "--dir", "--directory", "--cwd", "--prefix", "--project", "--package", "--filter", "-F", "--workspace"),
    *("workspace", "--with", "--python", "--extra", "--group", "--from", "-f", "-c", "-e"),
)
# With one of these, nothing is checked, or the run never ends.
_NO_RUN = frozenset(
    ("--version", "--help", "-h", "--init", "--collect-only", "--co", "--list", "--listTests", "--watch", "--dry-run")
)
_MAX_WORDS = 100


def sort_of(words: list[str]) -> Sort | None:
    """None for a command that is no check."""
    return _sort_of(words[:_MAX_WORDS]) if _NO_RUN.isdisjoint(words) else None


def _sort_of(words: list[str]) -> Sort | None:
    if not words:
        return None
    program = words[0].rpartition("/")[2].partition("@")[0].removesuffix(".exe").removesuffix(".cmd")
    program = "python" if program.startswith("python") else program
    if program in _SORTS:
        return _SORTS[program]
    if program in _SUBCOMMANDS:
        return _SUBCOMMANDS[program].get("".join(_operands(words, ())[:1]))
    if program in ("node", "tsx"):
        return "tests" if "--test" in words else None
    if program in _LAUNCHERS:
        return _sort_of(_operands(words, _GO_ON))
    if program in _TASK_RUNNERS:
        rest = _operands(words, (*_GO_ON, "clean"))
        return _sort_of(rest) or (_of_task(rest[0]) if rest and "/" not in rest[0] and "." not in rest[0] else None)
    if program.startswith("docker") and (verb := next((word for word in words if word in ("run", "exec")), None)):
        return _sort_of(_operands(words[words.index(verb) :], ())[1:])  # After the container's name.
    if "--" in words[2:] and words[1] in ("run", "exec"):  # As with programs that supply secrets or toolchains.
        return _sort_of(words[words.index("--") + 1 :])
    if program.endswith(".sh") or (words[0].startswith("./") and "." not in program):
        return _of_task(program.removesuffix(".sh").removeprefix("run").lstrip("-_"), is_whole=True)
    return None


def _operands(words: list[str], passed_over: tuple[str, ...]) -> list[str]:
    """From the first word that is no option, setting or duration."""
    for index, word in enumerate(words[1:], 1):
        is_option = word.startswith(("-", "+")) or "=" in word or word[:1].isdigit()
        if not (is_option or word in passed_over or words[index - 1] in _WITH_VALUE):
            return words[index:]
    return []


def _of_task(name: str, *, is_whole: bool = False) -> Sort | None:
    parts = [name] if is_whole else re.split(r"[:_-]", name)
    if not {"watch", "dev", "gen", "generate", "clean", "setup"}.isdisjoint(parts):
        return None
    return next((sort for word, sort in _TASK_WORDS.items() if word in parts), None)
