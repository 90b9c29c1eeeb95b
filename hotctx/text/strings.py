"""Small operations on text, without `re`."""

QUOTE_GAP = " … "  # Between sentences that are quoted together.
DAY = 24 * 3600


def well_formed(text: str) -> str:
    """Without lone surrogates: a single one makes the model's API refuse the whole session."""
    return text if text.isascii() else text.encode("utf-8", "ignore").decode()


def one_line(text: str) -> str:
    """Whitespace folded, and no control character that could steer a terminal or start a line."""
    text = " ".join(text.split())
    if text.isprintable():
        return text
    # Joiners are invisible too, but emoji and several scripts are spelt with them.
    return "".join(char for char in text if char.isprintable() or char in "\u200c\u200d")


def without_colours(text: str) -> str:
    """Text that was copied from a terminal, without the codes that coloured it."""
    first, *pieces = text.split("\x1b[")
    plain = first + "".join(piece.lstrip("0123456789;:?")[1:] for piece in pieces)
    return plain.replace("\x1b", " ")  # A stray one would begin a code once a bracket comes to follow it.


def is_unspaced(char: str) -> bool:
    """Whether a character is Chinese, Japanese or Korean, where a word may begin without a space before it."""
    return "\u2e80" <= char <= "\ud7af" or "\uf900" <= char <= "\ufaff" or "\uff66" <= char <= "\uff9f"


def is_word_edge(text: str, index: int) -> bool:
    """Whether a word may begin or end before text[index]."""
    pair = text[max(index - 1, 0) : index + 1]
    return len(pair) < 2 or not pair.isalnum() or any(map(is_unspaced, pair))


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, cut between words where there are any."""
    if len(text) <= limit:
        return text
    start = text[: limit - 1]
    space = text.rfind(" ", limit // 2, limit)
    return (start[:space] if space > 0 else start).rstrip(" ,;:") + "…"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def ago(seconds: float) -> str:
    return "just now" if seconds < 60 else f"{age(seconds)} ago"


def age(seconds: float) -> str:
    """As `5m`, `30h` or `3d`."""
    minutes = int(max(seconds, 0) // 60)
    if minutes < 60:
        return f"{minutes}m"
    return f"{minutes // 60}h" if minutes < 48 * 60 else f"{int(seconds // DAY)}d"
