"""Telling fenced code from the Markdown around it, line by line. Hooks need this, and can't load a parser."""


def without_code(lines: list[str], *, as_typed: bool = False) -> list[str | None]:
    """The lines, with None for each that is code. With `as_typed`, a fence may open or close in mid-line."""
    kept: list[str | None] = []
    fence = ""
    for line in lines:
        bare = line.strip()
        run = bare[: len(bare) - len(bare.lstrip(bare[:1]))] if bare.startswith(("```", "~~~")) else ""
        if fence:
            closes = bare.endswith(fence) and (as_typed or bare == run)
            fence = "" if closes else fence
            kept.append(None)
        elif run and (run[0] == "~" or "`" not in bare[len(run) :]):
            fence = run
            kept.append("" if as_typed else None)
        elif as_typed and "```" in line:
            pieces = line.split("```")
            fence = "" if len(pieces) % 2 else "`" * (3 + len(pieces[-1]) - len(pieces[-1].lstrip("`")))
            kept.append(" ".join(pieces[::2]).rstrip())
        else:
            kept.append(line)
    return kept
