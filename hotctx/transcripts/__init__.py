"""Reading the agents' own transcripts."""

from hotctx.transcripts.base import Transcript
from hotctx.transcripts.claude import ClaudeTranscript

READERS: dict[str, type[Transcript]] = {"claude": ClaudeTranscript}
