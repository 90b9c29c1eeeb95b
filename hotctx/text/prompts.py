"""What a prompt is. Hooks, transcripts and extraction all ask here."""

from __future__ import annotations

from typing import Literal

Kind = Literal["machine", "snapshot question", "rules", "request"]

_MACHINE_OPENINGS = (
    *('{"task_id"', "tool loaded.", "[request interrupted", "caveat: the messages", "stop hook feedback"),
    *("operation stopped by hook", "this session is being continued", "base directory for this skill"),
)
_MACHINE_TAGS = ("notification", "message", "stdout", "stderr", "caveat")
# Any of hotctx's own texts holds one of these. The many prompts with none are spared loading `notices`.
_OWN_CUES = (
    "Resuming after compaction",
    "hotctx asks",
    "Resuming from",
    "facts",
    "emembered as",
    "hotctx: ",
    "## Hot Cache",
    "## Active",
    "Task: ",
    "there is one",
)
_MAX_QUOTING = 1 << 19
_ASKING = (
    *(
        f"what {who}{when} {doing}"
        for who in ("was i", "were we", "i was", "we were")
        for when in ("", " just", " last")
        for doing in ("working on", "doing", "up to", "in the middle of")
    ),
    *(f"where did {who} {stop}" for who in ("i", "we") for stop in ("leave off", "leave things", "stop", "get to")),
    *(f"what did {who} {do}" for who in ("i", "we") for do in ("work on", "do last")),
    *("what am i working on", "what are we working on", "last thing we did", "last thing i did"),
    *("where we left off", "where i left off", "where were we", "where was i", "where we were", "catch me up"),
    *("what was the last task", "what was my last task", "what was our last task"),
    *("hot context", "hot cache", "session cache"),
)
_AROUND_ASKING = frozenset(
    "again before can could do earlier get give good hello here hey hi in is just last load me morning my now ok "  # noqa: SIM905
    "okay on our please previous print remember remind s session show so sorry tell the time wait was what yesterday "
    "you afternoon break evening friday lunch night this week weekend".split()
)
_PERIODS = frozenset({"yesterday", "friday", "week"})
_CJK_ASKING = (
    "做到哪",
    "我刚才在做什么",
    "我们刚才在做什么",
    "どこまでやった",
    "何をしていた",
    "何してた",
    "어디까지 했",
)
_MAX_CJK_QUESTION = 16
# A question about the past holds one of these, or CJK. Other prompts are spared loading `past`.
_PAST_CUES = (
    "did",
    "was the",
    "was our",
    "was it",
    "were the",
    "were our",
    "have we",
    "have i ",
    "was i ",
    "were we",
    "what happened",
    "had we",
    "remind me",
    "recall",
    "remember",
)
_MAX_PAST_QUESTION = 500


def kind_of(prompt: str) -> Kind:
    """A request is whatever a person says of the work, be it only "ok". One may have rules beside it.

    "rules" is a prompt that only tells what to keep in mind from now on: how to work, or a fact.
    """
    if is_machine_text(prompt):
        return "machine"
    if asks_for_snapshot(prompt):
        return "snapshot question"
    from hotctx.text import directives

    return "rules" if directives.is_only_rules(prompt) else "request"


def is_machine_text(prompt: str) -> bool:
    """Whether a client, hotctx or another program wrote all of it."""
    return bool(prompt.strip()) and not own_words(prompt).strip()


def own_words(prompt: str) -> str:
    """Nothing of a program's notice, and else the prompt without what it quotes of hotctx's texts."""
    start = prompt[:1024].lstrip()
    tag = start[1:64].lower().replace(">", " ").partition(" ")[0].replace("_", "-") if start.startswith("<") else ""
    # The client's own advice may follow the closing tag.
    is_tagged = tag.partition("-")[2].endswith(_MACHINE_TAGS) and tag != "command-message"
    if is_tagged or start.lower().startswith(_MACHINE_OPENINGS):
        return ""
    may_quote = len(prompt) <= _MAX_QUOTING and any(cue in prompt for cue in _OWN_CUES)
    if not (may_quote or start.startswith("[")):
        return prompt
    from hotctx.text import notices

    if start.startswith("[") and notices.is_labelled(start):
        return ""
    return notices.without_own_text(prompt) if may_quote else prompt


def asked_of_the_past(prompt: str) -> list[str]:
    """If it plainly asks about earlier sessions, the words for what it asks about. Else none."""
    lowered = prompt.lower() if len(prompt) <= _MAX_PAST_QUESTION else ""
    may_ask = any(cue in lowered for cue in _PAST_CUES) or (lowered and max(lowered) >= "\u3040")
    if not may_ask or asks_for_snapshot(prompt):
        return []
    from hotctx.text import past

    return past.subject(prompt)


def asks_for_snapshot(prompt: str) -> bool:
    """Whether it asks where the work stood, and for nothing else."""
    if len(prompt) > 100:
        return False
    if len(prompt) <= _MAX_CJK_QUESTION and any(phrase in prompt for phrase in _CJK_ASKING):
        return True
    words = " ".join("".join(char if char.isalpha() else " " for char in prompt.lower()).split())
    if "what did" in words and not _PERIODS.isdisjoint(words.split()):  # See `asked_of_the_past`.
        return False
    return any(_AROUND_ASKING.issuperset(words.replace(phrase, " ").split()) for phrase in _ASKING if phrase in words)
