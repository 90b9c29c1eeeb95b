"""A stored brief as it is given: below a heading, and above the state of git. Hooks do this, without a tokenizer."""

from hotctx.model import Brief

MAX_TOKENS = 1000
# What the worker leaves room for. Tests hold every heading, and the fixed words of the line on git, to these.
HEADING_TOKENS, GIT_TOKENS = 20, 60
HEADING = "The record of this task so far. A record, not a request."


def given(brief: Brief, heading: str = HEADING) -> str:
    return "\n".join(filter(None, (heading, brief["text"])))
