"""Reading the agents' own transcripts."""

from itertools import islice
from pathlib import Path
from typing import BinaryIO

from hotctx import agents
from hotctx.agents.transcripts.base import Transcript
from hotctx.agents.transcripts.claude import ClaudeTranscript
from hotctx.agents.transcripts.codex import CodexTranscript
from hotctx.agents.transcripts.jsonlines import Records

READERS: dict[str, type[Transcript]] = {"claude": ClaudeTranscript, "codex": CodexTranscript}


def agent_at(path: Path) -> str | None:
    if path.suffix == ".zst":
        return "codex"
    with path.open("rb") as file:
        return agent_of(file)


def agent_of(file: BinaryIO) -> str | None:
    """Whose transcript it is, by its first records. None if it has none."""
    records = list(islice(Records(file), 3))
    if not records:
        return None
    return next((agent for agent, reader in READERS.items() if any(map(reader.wrote, records))), agents.DEFAULT)
