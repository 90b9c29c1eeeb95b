"""A folder of labelled sessions: `labels.jsonl`, and each session's transcript as `data/NAME.jsonl`."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hotctx.events import Event
from hotctx.service import past_session
from hotctx.store import config

Label = dict[str, Any]  # `keys`: groups of substrings, of which a wording has one each. `lines`: sentences that do.

_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u9fff\uac00-\ud7af]+")


@dataclass
class Labelled:
    labels: dict[str, Any]
    events: list[Event]

    @property
    def owner(self) -> str:
        return str(self.labels["repo"]).partition("/")[0]


def read(folder: Path) -> list[Labelled]:
    settings = config.load_by_id("")
    found = []
    for labels in map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines()):
        past = past_session.read(folder / "data" / f"{labels['name']}.jsonl", settings)
        found.append(Labelled(labels, past.events))
    return found


def is_one_of(text: str, lines: list[str]) -> bool:
    """Whether most of the text comes from one line, and is enough of that line to make its point."""
    ours = set(_WORD.findall(text.lower()))
    others = (set(_WORD.findall(line.lower())) for line in lines)
    return any(len(ours & other) >= max(1, 0.7 * len(ours), min(8, 0.6 * len(other))) for other in others)


def conveys(text: str, label: Label) -> bool:
    found = [any(key in text.lower() for key in group) for group in label["keys"]]
    return (bool(found) and all(found)) or is_one_of(text, label["lines"])
