"""The blocks of a Markdown file that a person wrote."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n---$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"^ *<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)
_TYPED_BULLET = re.compile(r"^([ \t]*)[•–](?=\s)", re.MULTILINE)


class Block(NamedTuple):
    line: int
    text: str  # As written, with its line breaks.
    heading_level: int  # 0 for anything but a heading.
    is_item: bool


def blocks(text: str) -> Iterator[Block]:
    """Each heading, paragraph, list item and table row. Fenced code, comments and front matter are left out."""
    from markdown_it import MarkdownIt

    for unread in (_FRONT_MATTER, _COMMENT):
        text = unread.sub(lambda match: "\n" * match[0].count("\n"), text)
    # In notes, what is indented, tagged or shaped like a link's definition is text all the same.
    parser = MarkdownIt("js-default").disable(["code", "reference", "inline", "text_join"])
    tokens = parser.parse(_TYPED_BULLET.sub(r"\1-", text))
    depth, cells = 0, []
    for opening, token in zip(tokens, tokens[1:], strict=False):  # noqa: RUF007
        depth += token.nesting if token.tag == "li" else 0
        if token.type == "inline" and opening.tag == "td":
            cells.append(token)
        elif token.type == "tr_close" and cells:
            yield Block((cells[0].map or [0])[0] + 1, " | ".join(cell.content for cell in cells), 0, False)
            cells = []
        elif token.type == "inline" and opening.map and opening.tag != "th":
            level = int(opening.tag[1]) if opening.type == "heading_open" else 0
            yield Block(opening.map[0] + 1, token.content, level, depth > 0)
