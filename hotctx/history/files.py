"""What is behind a file, whatever the work in hand: the turns and the commits that edited it or named it."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from hotctx.history import conclusion, names, schema, subject
from hotctx.history.conclusion import Conclusion, Passage
from hotctx.history.marks import Marker
from hotctx.history.schema import SOURCE, TURN, Entry, Span
from hotctx.history.subject import Subject
from hotctx.text import terms

FOCUSED = 6  # What was said while more files were edited is seldom about any one of them.
_FEW = 5  # Sources.
_MAX_ENTRIES = 1000
_LATEST = 12  # Turns, of sessions and of commits each.
_EXPLAINS = 8  # Words in a sentence of a commit's body.
_ORDER = r"(?:^\W*|[,:;(—-] |\b(?:and|but|please|so|should) )"  # What an order follows, and a description seldom does.
_STANDING = rf"\bmust\b(?! have)|(?:{_ORDER}|\bwe )(?:never|always)\b|{_ORDER}(?:don['’]t|do not) use\b"
_FORBIDDING = (
    rf"{_STANDING}|{_ORDER}(?:don['’]t|do not) (?!have|know|think|see|need|forget|worry)|\bleave \S+ alone"
    r"|\b(?:deliberately|on purpose|intentionally|off.limits|is frozen|is generated)\b"
)
_HANDLING = r"(?i)\b(?:commit|push|merge|branch|PR|ask|wait)\b"  # Such a rule is about no file.
_REASON = r"\b(?:because|since|so|but|broke|breaks|caused|made|failed|slower|worse)\b"
_UNDONE = r"\b(?:reverted|rolled (?:it |that |this )?back|backed (?:it |that |this )?out)\b|^revert\b"


def turns_on(connection: Connection, span: Span, path: str, limit: int = _MAX_ENTRIES) -> set[int]:
    """The last part of a path counts as naming the file if few sources say it."""
    edits, paths, lasts = (
        subject.holders(connection, span, term, limit)
        for term in (names.edit_of(path), names.exact(path), names.exact(posixpath.basename(path)))
    )
    is_telling = len({number // SOURCE for number in lasts}) <= _FEW
    mentions = lasts if is_telling else paths if "/" in path else []
    return {schema.start_of(number, TURN) for number in (*edits, *mentions)}


def last_edit(connection: Connection, span: Span, path: str) -> float:
    edits = "SELECT max(at) FROM terms(?) JOIN entries ON number = terms.rowid WHERE terms.rowid BETWEEN ? AND ?"
    return connection.execute(edits, [terms.as_query(names.edit_of(path)), *span]).fetchone()[0] or 0


def settled(connection: Connection, project: Span, path: str) -> list[Conclusion]:
    """The user's constraints, the reverted attempts and the commits that explain themselves, the latest first."""
    found = []
    for half in schema.halves(project):
        turns = turns_on(connection, half, path)
        is_crowded = len({turn // SOURCE for turn in turns}) > _FEW
        for turn in _latest(connection, turns):
            entries = schema.entries_in(connection, schema.span_of(turn, TURN))
            files = conclusion.files_of(entries)
            if quoted := _settling(entries, path, path in files and len(files) <= FOCUSED // 2, is_crowded):
                found.append(Conclusion(schema.source_of(connection, turn), quoted, quoted, [path]))
    return sorted(found, key=lambda each: (each.source.attended, each.at), reverse=True)


def why(connection: Connection, project: Span, path: str, name: str, changing: Iterable[str]) -> list[Conclusion]:
    """Each source's last word on the file, or on a name in it, the latest first.

    `changing` are the hashes of the commits that changed what has that name, which they needn't mention.
    """
    term = names.exact(name) if names.is_name(name) else name
    wanted, changing = [*subject.terms_of(posixpath.basename(path)), *filter(None, [term])], set(changing)
    found = []
    with Marker(wanted) as marker:
        for half in schema.halves(project):
            about, turns = Subject(connection, half, wanted), turns_on(connection, half, path, -1)
            if name:
                saying = {schema.start_of(number, TURN) for number in subject.holders(connection, half, term, -1)}
                on_file = {turn // SOURCE for turn in turns}
                turns = {turn for turn in turns if schema.source_of(connection, turn).key in changing}
                turns |= {turn for turn in saying if turn // SOURCE in on_file or names.is_name(name)}
            for turn in {turn // SOURCE: turn for turn in sorted(turns)}.values():
                if half.first == project.first:
                    found.append(conclusion.of_commit(connection, turn))
                else:
                    found.append(conclusion.of(connection, about, marker, turn) or _bare(connection, turn))
    return sorted(filter(None, found), key=lambda each: each.at, reverse=True)


def _bare(connection: Connection, turn: int) -> Conclusion | None:
    """Of a turn that was cut off, there is only what was asked for."""
    entries = schema.entries_in(connection, schema.span_of(turn, TURN))
    quoted = conclusion.chosen([], conclusion.passages(entries[:1]))
    return Conclusion(schema.source_of(connection, turn), quoted, quoted, []) if quoted else None


def _latest(connection: Connection, turns: set[int]) -> list[int]:
    """Numbers don't tell: the past is imported, and commits are indexed, the newest first."""
    dated = f"SELECT number FROM entries WHERE number IN ({','.join(map(str, turns))}) ORDER BY at DESC LIMIT ?"
    return [number for (number,) in connection.execute(dated, [_LATEST])]


def _settling(entries: list[Entry], path: str, is_focused: bool, is_crowded: bool) -> list[Passage]:
    """`is_focused`: the turn edited this file and hardly another. Of a file that many sources touch, more is asked."""

    def saying(kinds: tuple[str, ...], cues: str) -> Iterator[Passage]:
        typed = [entry for entry in entries if entry.kind in kinds and len(entry.tokens) <= conclusion.TYPED]
        return (each for each in conclusion.passages(typed) if not each.asks and re.search(cues, each.text.lower()))

    def names_it(passage: Passage) -> bool:
        return posixpath.basename(path) in passage.text

    if entries[0].kind == "message":
        message = conclusion.passages(entries[:1])
        explains = any(len(each.text.split()) >= _EXPLAINS and each.text[0] not in "-*" for each in message[1:])
        is_firm = any(saying(("message",), f"{_FORBIDDING}|{_UNDONE}"))
        is_about = is_focused or (any(map(names_it, message)) and is_firm)
        is_wanted = is_about and ((explains and (is_firm or not is_crowded)) or any(saying(("message",), "^revert")))
        return conclusion.chosen([], message) if is_wanted else []
    users = [each for each in saying(("prompt", "feedback"), _FORBIDDING) if names_it(each)]
    if is_focused and not is_crowded and not users:
        users = [each for each in saying(("prompt", "feedback"), _STANDING) if re.search(_HANDLING, each.text) is None]
    replies = conclusion.passages([entry for entry in entries if entry.kind == "reply"][-1:])
    for index, passage in enumerate(replies):
        if re.search(_UNDONE, passage.text.lower()) and (is_focused or names_it(passage)):
            around = replies[max(index - 2, 0) : index + 2]
            if any(re.search(_REASON, each.text.lower()) for each in around):
                return conclusion.chosen(users, around)
    return conclusion.chosen(users, [])
