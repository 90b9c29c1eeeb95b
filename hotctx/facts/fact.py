"""One fact: how it is made, told from others, and written in a list."""

import os
import time
from typing import NamedTuple

from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.model import Fact
from hotctx.system import fsutil
from hotctx.text import statements
from hotctx.text.strings import one_line

KINDS = ("directive", "vital", "session", "project", "person", "playbook")
STANDING = ("directive", "vital")  # What a subagent and a submodule get too, and a prompt can retire.
DEFAULT_NAMESPACE = "default"
MAX_CHARS = 2000
MAX_NAMESPACE = 64
MAX_LIMIT = 1000  # Of facts in one answer.
CONFIDENCE = {"remember": 1.0, "ingest": 0.9, "decision": 0.8, "prompt": 0.7}


class Outcome(NamedTuple):
    """Of stating one."""

    fact: Fact  # As it is stored.
    is_new: bool
    superseded: list[Fact]


def new(text: str, kind: str, project: str | None, source: str, namespace: str = DEFAULT_NAMESPACE) -> Fact:
    """`text` is clean already."""
    now = round(time.time(), 3)
    return {
        "id": new_id(),
        "text": text,
        "kind": kind,
        "project": project,
        "namespace": namespace,
        "source": source,
        "confidence": CONFIDENCE[source],
        "created": now,
        "updated": now,
        "mentioned": now,
        "recalls": 0,
        "restatements": 0,
        "status": "active",
        "superseded_by": None,
        "shared": False,
        "from_teammate": False,
        "tokens": None,
    }


def new_id() -> str:
    return os.urandom(8).hex()


def clean(text: str) -> str:
    """One masked line. A text is refused rather than cut, since half a rule may say the opposite."""
    line = one_line(mask(text)) if len(text) <= 4 * MAX_CHARS else text
    if len(line) > MAX_CHARS:
        raise HotctxError(f"the fact is too long, with {len(line)} characters where {MAX_CHARS} are allowed: split it")
    if not line.strip():
        raise HotctxError("the fact is empty")
    return line.strip()


def check_namespace(name: str) -> str:
    if not 0 < len(name) <= MAX_NAMESPACE or not all(char.isalnum() or char in "-_./:" for char in name):
        raise HotctxError(f"a namespace is 1 to {MAX_NAMESPACE} letters, digits or any of - _ . / :")
    return name


def key(text: str) -> str:
    return fsutil.digest(statements.normal(text))


def line(fact: Fact) -> str:
    return f"- {'(shared) ' if fact['from_teammate'] else ''}{fact['text']}\n"


def cost(fact: Fact) -> int:
    """The tokens of its line. Until they are counted, a byte stands for a token, which is never too few."""
    return fact["tokens"] or len(line(fact).encode())
