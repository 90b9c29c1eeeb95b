"""When two statements are the same."""

import zlib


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


def are_variants(one: list[str], other: list[str]) -> bool:
    """Whether two statements, as lists of words, are the same but for one short stretch."""
    if not one or not other or one == other or (one[0] != other[0] and one[-1] != other[-1]):
        return False
    shorter = min(len(one), len(other))
    front = next((index for index in range(shorter) if one[index] != other[index]), shorter)
    back = next((index for index in range(shorter - front) if one[~index] != other[~index]), shorter - front)
    return front + back >= max(3, 0.6 * shorter) and shorter - front - back <= 2


def fingerprint(text: str) -> str:
    """Enough to tell a task's statements apart, and too little to give one away."""
    return f"{zlib.crc32(normal(text).encode(errors='replace')):08x}"
