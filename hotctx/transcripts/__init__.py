"""Reading the agents' own transcripts."""

from itertools import islice
from typing import BinaryIO

from hotctx.core import hosts
from hotctx.transcripts.base import Transcript
from hotctx.transcripts.claude import ClaudeTranscript
from hotctx.transcripts.codex import CodexTranscript
from hotctx.transcripts.jsonlines import Records

READERS: dict[str, type[Transcript]] = {"claude": ClaudeTranscript, "codex": CodexTranscript}


def agent_of(file: BinaryIO) -> str:
    """Whose transcript it is, by its first records."""
    records = list(islice(Records(file), 3))
    return next((agent for agent, reader in READERS.items() if any(map(reader.wrote, records))), hosts.DEFAULT)
