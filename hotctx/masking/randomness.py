"""Alphabets, and how to tell what a machine drew at random from what a person wrote."""

from __future__ import annotations

from hotctx.masking import DIGITS, JOINERS, LOWER, byte_table, shape_of

HEX = DIGITS + "abcdef"
_SHORTEST_RANDOM = 28
_ONLY_LOWER = byte_table({"a": LOWER})
_SPLIT = str.maketrans(JOINERS + "=%", " " * (len(JOINERS) + 2))
_TEMPORARY = ("/tmp/", "/var/folders/", "/Temp/", "/dev/shm/")
_NOT_IN_BASE64 = (str.maketrans("-_.", "   "), str.maketrans("/+.", "   "))


def pieces_of(value: str) -> list[str]:
    return value.translate(_SPLIT).split()


def skip(text: str, at: int, chars: str) -> int:
    """Where the run of `chars` that starts here ends."""
    while (piece := text[at : at + 64]) and not (rest := piece.lstrip(chars)):
        at += len(piece)
    return at + len(piece) - len(rest) if piece else at


def is_generated(value: str) -> bool:
    """Whether a machine made this, given some other reason to suspect it. Hashes count; joined words don't."""
    pieces = pieces_of(value)
    is_uuid = [len(piece) for piece in pieces] == [8, 4, 4, 4, 12]
    return is_uuid or any(len(piece) >= 12 and not is_word(piece) for piece in pieces) or _is_noise(value, 16)


def random_strings(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The random parts of a long run, without the words of a path or a name around them."""
    run = text[start:end]
    spans = _random_parts(text, start, end, in_path="/" in run)
    if not spans or not any(folder in run[:80] for folder in _TEMPORARY):
        return spans
    # Several short random names together look like one long secret, but no base64 has the joiners of both its kinds.
    stretches = (stretch for breaks in _NOT_IN_BASE64 for stretch in run.translate(breaks).split(" "))
    return spans if any(_random_parts(each, 0, len(each), in_path=True) for each in stretches) else []


def _random_parts(text: str, start: int, end: int, *, in_path: bool) -> list[tuple[int, int]]:
    run = text[start:end]
    pieces = run.translate(_SPLIT).split(" ") if len(run) >= _SHORTEST_RANDOM else []
    if not pieces or (run.islower() and max(map(len, pieces)) < _SHORTEST_RANDOM):
        return []
    spans, odd, at = [], [], start
    for piece in pieces:
        if len(piece) >= _SHORTEST_RANDOM and _is_random(piece, in_path):
            spans.append((at, at + len(piece)))
        if piece and not (len(piece) > 2 and piece.isalpha() and piece[1:].islower()):
            odd += [at, at + len(piece)]
        at += len(piece) + 1
    # Base64 has joiners of its own, so the pieces are also judged together.
    if odd and _is_noise(text[odd[0] : odd[-1]], _SHORTEST_RANDOM):
        spans.append((odd[0], odd[-1]))
    return [(first, skip(text, last, "=")) for first, last in spans]


def _is_random(piece: str, in_path: bool) -> bool:
    if not piece.lower().removeprefix("0x").strip(HEX):
        return len(piece) > 66 and not piece.isdigit() and len(set(piece)) > 8  # Too long for a commit hash.
    if piece.islower() or piece.isupper():  # Caches and temporary folders have such names too.
        return not in_path and len(piece) >= 32 and shape_of(piece.lower()).count(b"0a") >= 4
    return _is_noise(piece, _SHORTEST_RANDOM)


def _is_noise(value: str, least: int) -> bool:
    """Long, in both cases, changing often, with few joiners and few stretches that could be words."""
    if len(value) < least:
        return False
    shape = shape_of(value)
    numbers, joiners = shape.count(b"0a") + shape.count(b"0A"), shape.count(b" ")
    changes = shape.count(b"aA") + shape.count(b"Aa")
    if not changes or changes + (0 if joiners else numbers) < len(value) / 8 or joiners > len(value) / 6:
        return False
    wordy = _wordiness(value) >= (0.6 if numbers > 2 else 0.42)
    return not wordy and not all(map(is_word, pieces_of(value)))


def is_word(piece: str) -> bool:
    """Whether a person could have written this: a number, a word or camelCase, with one number in it at most."""
    letters = piece.rstrip(DIGITS)
    shape = shape_of(letters)
    if len(letters) < 5:
        return len(piece) < 20
    if shape.count(b"0a") + shape.count(b"0A") > 1:
        return False
    if letters.islower() or letters.isupper():
        return len(piece) < 20
    return _wordiness(letters) >= 0.5 and shape.count(b"aA") < len(letters) / 4


def _wordiness(value: str) -> float:
    """The share in runs of three or more small letters: about 0.16 in base64, and 0.7 in camelCase."""
    runs = value.encode("ascii", "replace").translate(_ONLY_LOWER).split()
    return sum(len(run) for run in runs if len(run) > 2) / len(value)
