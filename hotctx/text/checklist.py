"""The task lists of spec-driven flows."""

from hotctx.text import fences


def open_task(text: str) -> str | None:
    """The id of the task in progress, or else of the first that is unticked. None if that task has no id."""
    tasks = _tasks(text)
    started = [task for task in tasks if task[0] == "-"]
    waiting = started or [task for task in tasks if task[0] in " ~"]
    found = waiting[0][1] if waiting else ""
    for _, number in waiting:
        if number.startswith(found + "."):  # A group stays open as long as any of its steps.
            found = number
    return found or None


def is_begun(text: str) -> bool:
    return any(mark in "xX-" for mark, _ in _tasks(text))


def _tasks(text: str) -> list[tuple[str, str]]:
    """Each task's mark and id. Optional tasks, `[ ]*`, and examples in fenced code are left out."""
    tasks = []
    for line in filter(None, fences.without_code(text.splitlines())):
        bullet, _, rest = " ".join(line.split()).partition(" ")
        rest = rest.replace("[]", "[ ]", 1)
        if bullet in ("-", "*", "+") and rest[:1] == "[" and rest[2:4] == "] ":
            number = rest[4:].partition(" ")[0].strip("*_`[].:)")
            is_id = len(number) < 16 and number.removeprefix("T").replace(".", "").isdigit()
            tasks.append((rest[1], number if is_id else ""))
    return tasks
