"""What is kept of a prompt or a reply: all but code and machine text, and its marker lines."""

from __future__ import annotations

from collections.abc import Iterator

from hotctx.capture import abridge
from hotctx.events import Event, Field
from hotctx.masking import mask
from hotctx.text import fences
from hotctx.text.strings import well_formed

MAX_CHARS = 32_000  # Of a longer message, both ends are kept.
MAX_MARKERS = 20
GAP = "\n[…]\n"
# How much of each end of a huge text is read, with its code and then without.
_WIDE_WINDOW = 131_072
_WINDOW = 16_384
_MARKERS: dict[str, Field] = {"decision": "decision", "blocker": "blocker", "next": "next"}
_SPEAKERS = {"prompt": "user", "feedback": "user", "remark": "agent", "reply": "agent"}


def events(event: Event) -> Iterator[Event]:
    speaker = _SPEAKERS.get(event["kind"])
    text = _without_code(ends(well_formed(event["text"]).replace("\r\n", "\n")))
    if speaker == "user":
        text = users_words(text)
    text = mask(ends(text, _WINDOW)).strip()
    yield {**event, "text": _cut(text)}
    if speaker:
        for field, statement in list(_markers(text))[-MAX_MARKERS:]:
            yield {"kind": "marker", "field": field, "text": statement, "by": "user" if speaker == "user" else "agent"}


def users_words(text: str) -> str:
    from hotctx.text import prompts  # A reply has no need of it.

    return _without_wrappers(prompts.own_words(text))


def ends(text: str, window: int = _WIDE_WINDOW) -> str:
    if len(text) <= 2 * window:
        return text
    return abridge.to_ends(text, window, GAP, tuple(_MARKERS))


def _without_code(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    return "\n".join(line for line in fences.without_code(text.split("\n"), as_typed=True) if line is not None)


def _without_wrappers(text: str) -> str:
    """Clients and editors wrap what they add to a prompt in tags with compound names, such as <ide_selection>."""
    kept: list[str] = []
    position = 0
    while (start := text.find("<", position)) >= 0:
        before = text[position:start]
        name = (text[start + 1 : start + 64].partition(">")[0].split() or [""])[0]
        begins_line = not before.rpartition("\n")[2].strip() and (not kept or kept[-1] != "<" or "\n" in before)
        if begins_line and name.replace("-", "_").isidentifier() and ("-" in name or "_" in name):
            end = text.find(f"</{name}>", start)
            if end < 0 and text.startswith("> ", text.find(">", start)):
                break  # A sentence about a custom element.
            kept.append(before)
            position = len(text) if end < 0 else end + len(name) + 3
        else:
            kept += [before, "<"]
            position = start + 1
    return "".join(kept) + text[position:]


def _markers(text: str) -> Iterator[tuple[Field, str]]:
    lowered = text.lower()
    if not any(label in lowered for label in _MARKERS):
        return
    for label in _MARKERS:  # A marker may also begin a sentence within a line.
        for stop in ".!?":
            text = text.replace(f"{stop} {label.title()}: ", f"{stop}\n{label}: ")
    for line in text.split("\n"):
        label, colon, statement = line.replace("：", ":", 1).partition(":")
        field = _MARKERS.get(label.lstrip(" -*•#_0123456789.)").rstrip("*_ ").lower()) if colon else None
        if label.count("**") == 1:  # Bold that ends after the colon, or at the end of the line.
            statement = statement.replace("**", "", 1)
        if field and statement.strip():
            yield field, statement


def _cut(text: str) -> str:
    """A request tends to stand at the start and a question at the end, so the middle goes."""
    if len(text) <= MAX_CHARS:
        return text
    half = (MAX_CHARS - len(GAP)) // 2
    return text[:half].rsplit(maxsplit=1)[0] + GAP + text[-half:].split(maxsplit=1)[-1]
