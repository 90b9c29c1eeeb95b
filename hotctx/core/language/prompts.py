"""What a prompt is. Hooks, transcripts and extraction all ask here."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal["machine", "snapshot question", "rules", "request"]

_MACHINE_OPENINGS = (
    *('{"task_id"', "tool loaded.", "[request interrupted", "caveat: the messages", "stop hook feedback"),
    *("operation stopped by hook", "this session is being continued", "base directory for this skill"),
)
_MACHINE_TAGS = ("notification", "message", "stdout", "stderr", "caveat")
_ASKING = (
    *(f"what {who} {doing}" for who in ("was i", "were we", "i was", "we were") for doing in ("working on", "doing")),
    *("where did we leave off", "where did i leave off", "where were we", "where was i"),
    *("hot context", "hot cache", "session cache"),
)
_AROUND_ASKING = frozenset(
    "again before can could earlier get give hello here hey hi in is last load me my now ok okay our please print "  # noqa: SIM905
    "remind s session show so tell the time what yesterday you".split()
)


def kind_of(prompt: str) -> Kind:
    """A request is whatever a person says of the work, be it only "ok". One may have rules beside it."""
    if is_machine_text(prompt):
        return "machine"
    if asks_for_snapshot(prompt):
        return "snapshot question"
    from hotctx.core.language import directives

    return "rules" if directives.is_only_rules(prompt) else "request"


def is_machine_text(prompt: str) -> bool:
    """Whether a client or another program wrote it. The client's own advice may follow its closing tag."""
    start = prompt.lstrip()[:64].lower()
    tag = start[1:].replace(">", " ").partition(" ")[0].replace("_", "-") if start.startswith("<") else ""
    is_notice = tag.partition("-")[2].endswith(_MACHINE_TAGS) and tag != "command-message"
    return is_notice or start.startswith(_MACHINE_OPENINGS)


def asks_for_snapshot(prompt: str) -> bool:
    """Whether it asks where the work stood, and for nothing else."""
    if len(prompt) > 100:
        return False
    words = " ".join("".join(char if char.isalpha() else " " for char in prompt.lower()).split())
    phrase = next((phrase for phrase in _ASKING if phrase in words), None)
    return phrase is not None and all(word in _AROUND_ASKING for word in words.replace(phrase, " ").split())
