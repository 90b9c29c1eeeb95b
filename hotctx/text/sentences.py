"""Where sentences end."""

_STOPS = (". ", "! ", "? ", "。", "！", "？", "\n")
_ABBREVIATIONS = frozenset(("e.g", "i.e", "vs", "etc", "incl"))


def split(text: str) -> list[str]:
    return [sentence for start, end in spans(text) if (sentence := text[start:end].strip())]


def spans(text: str) -> list[tuple[int, int]]:
    """Each sentence with the space or line break after it, so that together they are the whole text."""
    ends = {len(text)}
    for stop in _STOPS:
        place = -1
        while (place := text.find(stop, place + 1)) >= 0:
            if _ends_sentence(text, place):
                ends.add(place + len(stop))
    return list(zip([0, *sorted(ends)], sorted(ends), strict=False))


def _ends_sentence(text: str, place: int) -> bool:
    if text[place] != ".":
        return text[place] == "\n" or text[place + 1 : place + 2] not in ("」", "）")
    before = text[max(place - 6, 0) : place].rpartition("\n")[2]
    numbers_an_item = len(before) < 3 and before.isdecimal()
    return not numbers_an_item and before.rpartition(" ")[2].lstrip("(").lower() not in _ABBREVIATIONS
