"""When two statements are the same."""


def normal(text: str) -> str:
    """The same for a repeat in another case or with another full stop. Other signs count: C is not C++.

    Facts are stored and shared under a hash of this, so changing it takes a migration.
    """
    return " ".join(text.casefold().replace("’", "'").split()).rstrip(" .!。！")


def is_shortened(text: str) -> bool:
    return text.endswith(("…", "..."))


def repeats(text: str, known: str) -> bool:
    """Whether it says `known` again, whole or shortened."""
    return normal(known).startswith(normal(text.rstrip("…"))) if is_shortened(text) else normal(text) == normal(known)
