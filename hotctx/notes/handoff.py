"""A task as Markdown for a colleague, and back. What is read is somebody else's, perhaps pasted and saved again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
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
_RECORD, _GIT = "Record of the work", "Git when this was written"

# Chats and editors quote, indent and fence what is pasted, and a copy of the rendered page has no marks at all.
_MARGIN = re.compile(r"^[ \t>]*(?:(?:`{3,}|~{3,})\w*[ \t]*$)?", re.MULTILINE)
_UNDERLINED = re.compile(r"(?<![^\n])(?![-*+•#] )(?=\S)(.{1,400})\n(?:={3,}|-{3,}) *$", re.MULTILINE)
_TITLE = re.compile(r"^[#* ]*Handoff[*]*: *", re.MULTILINE | re.IGNORECASE)
_END = re.compile(r"^[*_]*To\s+take\s+this\s+over,\s+save", re.MULTILINE)
_HEADING = re.compile(r"^(?:#{1,6} +|#{2,6}|(?=\*\*[^*\n]+\*\*:? *$))(.+)", re.MULTILINE)
_BARE_HEADING = re.compile(rf"^({'|'.join([*_SECTIONS, _RECORD, _GIT])})[: ]*$", re.MULTILINE | re.IGNORECASE)
_RULE = re.compile(r"^[-*_]{3,} *$", re.MULTILINE)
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
    record: Sequence[str] = ()  # The brief's lines. Once it is read, also whatever stands under no known heading.
    git: Sequence[str] = ()  # Its state, and then the warnings.
    is_whole: bool = True  # Its last line is there.
    has_marks: bool = True  # Without them, a heading that somebody added may look like an item.

    @property
    def quoted(self) -> list[str]:
        """What the receiver's brief quotes."""
        return [*self.record, *([f"{_GIT}: {'; '.join(self.git)}"] if self.git else [])]

    @property
    def identity(self) -> tuple[str, str, str]:
        """What a later handoff of the same task has in common with this one."""
        return self.work.get("handed_by", ""), self.work["active_task"]["description"], self.branch or ""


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
        _RECORD: [f"- {_escaped(line)}" for line in handoff.record],
        _GIT: [f"- {_escaped(line)}" for line in handoff.git],
    }
    blocks = [
        f"# Handoff: {_escaped(task['description'])}",
        "\n".join(f"- **{name}:** {value}" for name, value in fields.items() if value),
        *(f"## {name}\n\n" + "\n".join(sections[name]) for name in (*_SECTIONS, _RECORD, _GIT) if sections.get(name)),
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


def read(path: Path) -> list[Handoff]:
    """Those in the file. Of two of one task, the later stands, unless it was cut short and the other wasn't."""
    try:
        if path.stat().st_size > MAX_KB << 10:
            raise HotctxError(f"it is over {MAX_KB} KB")
        found = [*map(_parsed, _bodies(without_colours(path.read_text("utf-8-sig"))))]
        return list({each.identity: each for each in sorted(found, key=lambda each: each.is_whole)}.values())
    except UnicodeDecodeError:
        raise HotctxError(f"{path} is not UTF-8: save it as UTF-8") from None
    except HotctxError as error:
        raise HotctxError(f"{path} can't be taken as a handoff: {error}") from None


def _start(path: Path) -> bytes:
    """Without the zeros of UTF-16, so that such a file gets the right refusal."""
    with path.open("rb") as file:
        return file.read(MAX_KB << 10).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf \r\n\t")


def _bodies(text: str) -> list[str]:
    text = _UNDERLINED.sub(r"## \1", _MARGIN.sub("", re.sub(r"[^\S\n]", " ", text)))
    titles = list(_TITLE.finditer(text))
    titles = [title for title in titles if "#" in title[0]] or titles
    if not titles:
        raise HotctxError("no line starts `# Handoff:`. Make one with `hotctx handoff`")
    ends = [*(title.start() for title in titles[1:]), len(text)]
    bodies = [text[title.end() : end] for title, end in zip(titles, ends, strict=True)]
    # A line of the message that brought it may begin like a title, and has nothing of a handoff below it.
    signs = (_FIELD, _HEADING, _BARE_HEADING, _END)
    return [body for body in bodies if any(sign.search(body.partition("\n")[2]) for sign in signs)] or bodies[-1:]


def _parsed(text: str) -> Handoff:
    body, *after = _END.split(_RULE.sub("", text), maxsplit=1)
    has_marks = any(_section(name) for name in _HEADING.findall(body)) or not _BARE_HEADING.search(body)
    head, *parts = _HEADING.split(f" {body}" if has_marks else _BARE_HEADING.sub(r"## \1", f" {body}"))
    fields = {name.capitalize(): value.strip() for name, value in _FIELD.findall(head)}
    title, *remarks = re.split(r"\n *\n|\n(?=[-*+•] )", _FIELD.sub("", head))
    found: dict[str, list[str]] = {name: [] for name in _SECTIONS}
    record = _quoted("", "\n\n".join(remarks))
    for heading, part in zip(parts[::2], parts[1::2], strict=True):
        name = _section(heading)
        if name == _RECORD:
            record += _quoted("", part, by_line=not has_marks)
        elif name in _SECTIONS:
            items, rest = _items(part, is_list=name in _LISTS, has_marks=has_marks)
            found[name] += items
            record += _quoted("", rest)
        else:
            record += _quoted(heading.strip("#*: "), part)
    status = fields.get("Status", "").lower()
    if status and status not in get_args(Status):
        raise HotctxError(f"its status is none of {', '.join(get_args(Status))}")
    title = _unescaped(one_line(title))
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
    if sum(map(len, record)) > foreign.MAX_QUOTED:
        raise HotctxError(
            f"it has over {foreign.MAX_QUOTED:,} characters under other headings than {', '.join(_SECTIONS)}"
        )
    branch = capture.line(fields.get("Branch", "").strip("` ")) or None
    return Handoff(foreign.work_of(data), branch, record, is_whole=bool(after), has_marks=has_marks)


def _section(heading: str) -> str | None:
    name = heading.strip("#*: ").capitalize()
    return name if name in (*_SECTIONS, _RECORD, _GIT) else None


def _items(text: str, *, is_list: bool, has_marks: bool) -> tuple[list[str], str]:
    """What the heading is for, and the text after that, which may be a heading without its marks and what follows."""
    blocks = list(markdown.blocks(text))
    if not blocks or (has_marks and not is_list):
        return [*filter(None, [one_line(text)])], ""
    if blocks[0].is_item and is_list:
        items = [block.text for block in takewhile(lambda block: block.is_item, blocks)]
        rest = blocks[len(items) :]
    else:  # Where the bullets were lost, each line is an item.
        items, rest = blocks[0].text.splitlines() if is_list else [blocks[0].text], blocks[1:]
    return [*map(one_line, items)], "\n\n".join(block.text for block in rest)


def _quoted(heading: str, text: str, *, by_line: bool = False) -> list[str]:
    """A line for each paragraph or item. Those under a heading stay together, with the heading before them."""
    pieces = text.split("\n") if by_line else re.split(r"\n *\n|\n(?=[-*+•] )", text)
    lines = [_unescaped(line) for piece in pieces if (line := one_line(piece).removeprefix("- ").removeprefix("• "))]
    return [f"{_unescaped(heading)}: {'; '.join(lines)}".rstrip(": ")] if heading else lines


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
    is_ours = any(pattern.match(escaped) for pattern in (_TITLE, _END, _BARE_HEADING, _FIELD))
    return f"&#{ord(escaped[0])};{escaped[1:]}" if is_ours else escaped


def _unescaped(text: str) -> str:
    text = re.sub(r"^&#(\d{2,3});", lambda found: chr(int(found[1])), text)
    return _ESCAPED.sub(lambda found: found["code"] or found[2], text)
