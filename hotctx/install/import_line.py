"""The one `@` line by which the user's instruction file imports the facts that hotctx renders."""

import re
from dataclasses import dataclass
from pathlib import Path

from hotctx.install.edits import Edit
from hotctx.system import layout
from hotctx.text import fences
from hotctx.text.jsontext import newline

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FRONT_MATTER = re.compile(r"---\r?\n.*?^---\r?\n", re.DOTALL | re.MULTILINE)


@dataclass
class ImportLine(Edit):
    """Imports a file of the same name under HOTCTX_HOME."""

    what = "import line"

    @property
    def target(self) -> Path:
        return Path(layout.state(self.path.name))

    @property
    def line(self) -> str:
        path = self.target
        if path.is_relative_to(Path.home()):
            path = "~" / path.relative_to(Path.home())
        return "@" + path.as_posix().replace(" ", "\\ ")  # A bare space would end the path.

    def add(self, text: str) -> str:
        if self.find(text) == [self.line]:
            return text
        text, end = self.remove(text), newline(text)
        appended = text + (end if text and not text.endswith("\n") else "") + self.line + end
        if self.find(appended) and not _ends_in_html(text):
            return appended
        front_matter = _FRONT_MATTER.match(text)
        top = front_matter.end() if front_matter else 0
        return text[:top] + self.line + end + text[top:]

    def remove(self, text: str) -> str:
        return "".join(line for line, is_ours in self._lines(text) if not is_ours)

    def find(self, text: str) -> list[str]:
        return [line.rstrip() for line, is_ours in self._lines(text) if is_ours]

    def _lines(self, text: str) -> list[tuple[str, bool]]:
        """In a code fence, the line is the user's example, and imports nothing."""
        lines = _LINE.findall(text)
        spellings = (self.line, self.line.replace("\\ ", " "))
        default = re.compile(rf"@[~/](\\ |\S)*(?<=/)\.hotctx/{re.escape(self.path.name)}")
        prose = [(line or "").rstrip() for line in fences.without_code(lines)]
        return [
            (line, bare in spellings or bool(default.fullmatch(bare))) for line, bare in zip(lines, prose, strict=True)
        ]


def _ends_in_html(text: str) -> bool:
    """Markdown takes a line for HTML in an open comment, and from a tag up to the next blank line."""
    last_block = re.split(r"\n\s*\n", text)[-1]
    return text.rfind("<!--") > text.rfind("-->") or bool(re.search(r"^ {0,3}<", last_block, re.MULTILINE))
