"""A task as Markdown for a colleague, and back. What is read is somebody else's, perhaps pasted and saved again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from hotctx import capture
from hotctx.errors import HotctxError
from hotctx.model import Status, Work
from hotctx.notes import foreign
from hotctx.notes.render import ACTIONS
from hotctx.text import markdown
from hotctx.text.strings import one_line, without_colours

MAX_KB = 256
_FOOTER = "To take this over, save it as a file and run `hotctx import` on it."
_SECTIONS = ("Left off", "User last said", "Agent last said", "Decisions", "Blockers", "Next", "Files")
_LISTS = ("Decisions", "Blockers", "Files")

# Chats and editors quote, indent and fence what is pasted, and a copy of the rendered page has no marks at all.
_MARGIN = re.compile(r"^[ \t>]*(?:(?:`{3,}|~{3,})\w*[ \t]*$)?", re.MULTILINE)
_TITLE = re.compile(r"^[#* ]*Handoff[*]*: *", re.MULTILINE | re.IGNORECASE)
_END = re.compile(r"^[*_]*To\s+take\s+this\s+over,\s+save", re.MULTILINE)
_HEADING = re.compile(rf"^[#* ]*({'|'.join(_SECTIONS)})[#*: ]*$", re.MULTILINE | re.IGNORECASE)
_FIELD = re.compile(r"^[-*+• ]*(Status|Branch|From)\**:\** *(.*)", re.MULTILINE | re.IGNORECASE)
_FILE = re.compile(r"(`+)? ?(.+?) ?(?(1)\1)( \((?:new|read)\))?")
# A code span stays as it is. Elsewhere, whatever could start markup or a mention gets a backslash.
_CODE = r"(?<![`\\])(?P<code>`[^`\\]+`)(?!`)"
_MARKUP = re.compile(
    rf"{_CODE}|[\\`*\[\]<~|]|&(?=#?\w+;)|(?<!\w)[_@]|_(?![^\W_])|^[-+#>=•–]|#$|(?<=^\d)[.)]|(?<=^\d\d)[.)]"
)
_ESCAPED = re.compile(rf"{_CODE}|\\(\W|_)")


@dataclass(frozen=True)
class Handoff:
    work: Work
    branch: str | None
    is_whole: bool = True  # Its last line is there.


def write(handoff: Handoff) -> str:
    work = handoff.work
    task, left_off = work["active_task"], [text for text in [work.get("left_off")] if text]
    fields = {
        "Status": task["status"] if work.get("status_is_sure") else None,
        "Branch": handoff.branch and _as_code(handoff.branch),
        "From": _escaped(work.get("handed_by", "")),
    }
    sections = {
        "Agent last said" if work.get("left_off_is_quote") else "Left off": [*map(_escaped, left_off)],
        "User last said": [_escaped(text) for text in [work.get("last_prompt")] if text],
        "Decisions": [f"- {_escaped(text)}" for text in work["recent_decisions"]],
        "Blockers": [f"- {_escaped(text)}" for text in work["blockers"]],
        "Next": [_escaped(text) for text in [work["next"]] if text],
        "Files": [f"- {_as_code(file['path'])}{ACTIONS[file['action']]}" for file in work["working_files"]],
    }
    blocks = [
        f"# Handoff: {_escaped(task['description'])}",
        "\n".join(f"- **{name}:** {value}" for name, value in fields.items() if value),
        *(f"## {name}\n\n" + "\n".join(sections[name]) for name in _SECTIONS if sections.get(name)),
        _FOOTER,
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def is_one(path: Path) -> bool:
    return _start(path).startswith(b"# Handoff: ")


def is_meant(path: Path) -> bool:
    """Whether a file is to be read as a handoff, and not as a transcript."""
    start = _start(path)
    return not start.startswith(b'{"') and bool(
        re.search(rb"(?im)^\W{0,40}handoff\W{0,2}:", start) or path.suffix == ".md"
    )


def read(path: Path) -> Handoff:
    try:
        if path.stat().st_size > MAX_KB << 10:
            raise HotctxError(f"it is over {MAX_KB} KB")
        return _parsed(without_colours(path.read_text("utf-8-sig")))
    except UnicodeDecodeError:
        raise HotctxError(f"{path} is not UTF-8: save it as UTF-8") from None
    except HotctxError as error:
        raise HotctxError(f"{path} can't be taken as a handoff: {error}") from None


def _start(path: Path) -> bytes:
    """Without the zeros of UTF-16, so that such a file gets the right refusal."""
    with path.open("rb") as file:
        return file.read(MAX_KB << 10).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf \r\n\t")


def _parsed(text: str) -> Handoff:
    _, *bodies = _TITLE.split(_MARGIN.sub("", re.sub(r"[^\S\n]", " ", text)))
    if not bodies:
        raise HotctxError("no line starts `# Handoff:`. Make one with `hotctx handoff`")
    body, *after = _END.split("Handoff: ".join(bodies), maxsplit=1)
    head, *parts = _HEADING.split(body)
    found: dict[str, list[str]] = {name: [] for name in _SECTIONS}
    for name, part in zip(map(str.capitalize, parts[::2]), parts[1::2], strict=True):
        found[name] += _items(part) if name in _LISTS else filter(None, [one_line(part)])
    fields = {name.capitalize(): value.strip() for name, value in _FIELD.findall(head)}
    status = fields.get("Status", "").lower()
    if status and status not in get_args(Status):
        raise HotctxError(f"its status is none of {', '.join(get_args(Status))}")
    title = _unescaped(one_line(_FIELD.split(head)[0]))
    if not title:
        raise HotctxError("its title names no task")
    texts = {name: [*map(_unescaped, found[name])] for name in _SECTIONS}
    _check_sizes({**texts, "Handoff": [title]})
    data: dict[str, Any] = {
        "active_task": {"description": title, "status": status or "in-progress"},
        "status_is_sure": bool(status),
        "working_files": [*map(_file, found["Files"])],
        "recent_decisions": texts["Decisions"],
        "blockers": texts["Blockers"],
        "next": " ".join(texts["Next"]) or None,
        "last_prompt": " ".join(texts["User last said"]) or None,
        "left_off": " ".join(texts["Left off"] or texts["Agent last said"]),
        "left_off_is_quote": not texts["Left off"],
        "handed_by": _unescaped(fields.get("From", "")) or "a colleague",
    }
    return Handoff(foreign.work_of(data), capture.line(fields.get("Branch", "").strip("` ")) or None, bool(after))


def _items(text: str) -> Iterator[str]:
    """Where the bullets were lost, each line is an item."""
    for block in markdown.blocks(text):
        yield from map(one_line, [block.text] if block.is_item else block.text.splitlines())


def _check_sizes(texts: dict[str, list[str]]) -> None:
    for name, items in texts.items():
        most = capture.MAX_LINE * (1 if name in ("Handoff", "Decisions", "Blockers", "Next") else 4)
        if len(items) > foreign.MAX_ITEMS:
            raise HotctxError(f"it has over {foreign.MAX_ITEMS} items under {name}")
        if any(len(item) > most for item in items):
            raise HotctxError(f"an item under {name} has over {most} characters")


def _file(item: str) -> dict[str, str]:
    found = _FILE.fullmatch(item)
    path, note = (found[2], found[3] or "") if found else (item, "")
    return {"path": path, "action": next(action for action, each in ACTIONS.items() if each == note)}


def _as_code(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _escaped(text: str) -> str:
    escaped = _MARKUP.sub(lambda found: found["code"] or f"\\{found[0]}", text)
    # A line that reads like one of the handoff's own would be taken for it. An entity at its start prevents that.
    is_ours = any(pattern.match(escaped) for pattern in (_TITLE, _END, _HEADING, _FIELD))
    return f"&#{ord(escaped[0])};{escaped[1:]}" if is_ours else escaped


def _unescaped(text: str) -> str:
    text = re.sub(r"^&#(\d{2,3});", lambda found: chr(int(found[1])), text)
    return _ESCAPED.sub(lambda found: found["code"] or found[2], text)
