"""What is kept of a prompt or a reply: its start and end, without code or machine text, and its marker lines."""

from __future__ import annotations

from collections.abc import Iterator

from hotctx.events import Event, Field
from hotctx.masking import mask
from hotctx.text import prompts
from hotctx.text.strings import shorten, well_formed

MAX_CHARS = 2000
MAX_MARKERS = 20
GAP = "\n[…]\n"
# How much of each end of a huge text is read, with its code and then without.
_WIDE_WINDOW = 131_072
_WINDOW = 16_384
_OPTIONS_ROOM = 400
_MARKERS: dict[str, Field] = {"decision": "decision", "blocker": "blocker", "next": "next"}
_SPEAKERS = {"prompt": "user", "feedback": "user", "remark": "agent", "reply": "agent"}


def events(event: Event) -> Iterator[Event]:
    speaker = _SPEAKERS.get(event["kind"])
    text = _without_code(_ends(well_formed(event["text"]).replace("\r\n", "\n"), _WIDE_WINDOW))
    if speaker == "user":
        text = _without_wrappers(prompts.own_words(text))
    text = mask(_ends(text, _WINDOW)).strip()
    yield {**event, "text": _cut(text)}
    if speaker:
        for field, statement in list(_markers(text))[-MAX_MARKERS:]:
            yield {"kind": "marker", "field": field, "text": statement, "by": "user" if speaker == "user" else "agent"}


def _ends(text: str, window: int) -> str:
    if len(text) <= 2 * window:
        return text
    from hotctx.capture import abridge

    return abridge.to_ends(text, window, GAP, tuple(_MARKERS))


def _without_code(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    from hotctx.text import fences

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
    """A request tends to stand at the start and a question at the end, so tables and the middle go."""
    if len(text) > MAX_CHARS:
        text = "\n".join(line for line in text.split("\n") if line.strip() and not line.startswith("|")) or text
    if len(text) <= MAX_CHARS:
        return text
    # "Option B" means nothing later unless the line that named it is kept.
    middle = text[MAX_CHARS // 2 - _OPTIONS_ROOM // 2 : _OPTIONS_ROOM // 2 - MAX_CHARS // 2].split("\n")[1:-1]
    options = [shorten(line, _OPTIONS_ROOM // 4) for line in middle if _names_option(line)][-4:]
    gap = GAP.join(["", "\n".join(options), ""]) if options else GAP
    half = (MAX_CHARS - len(gap)) // 2
    head, tail = text[:half], text[-half:]
    for boundary in ("\n", ". ", "。", " "):
        if (end := head.rfind(boundary, half // 2)) > 0:
            head = head[: end + 1].rstrip()
            break
    for boundary in ("\n", ". ", "。", " "):
        if (start := tail.find(boundary, 0, half // 2)) >= 0:
            tail = tail[start + len(boundary) :]
            break
    return head + gap + tail


def _names_option(line: str) -> bool:
    label = line.lstrip("#*- ")
    return label.startswith(("Option ", "Approach ", "案", "方案")) or (
        label[:1] in "ABCD" and label[1:2] in (")", ":", ".")
    )
