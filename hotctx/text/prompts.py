"""What a prompt is. Hooks, transcripts and extraction all ask here."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal

from hotctx.text import wording
from hotctx.text.commands import PREFIX
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import is_question, prose, size
from hotctx.text.terms import FUNCTION_WORDS, words

Kind = Literal["machine", "snapshot question", "rules", "request"]

_MACHINE_OPENINGS = (
    *('{"task_id"', "tool loaded.", "[request interrupted", "caveat: the messages", "stop hook feedback"),
    *("operation stopped by hook", "this session is being continued", "base directory for this skill"),
    *("[cross-session ", "your claude.ai usage limit has reset"),
)
_MACHINE_TAGS = ("notification", "message", "stdout", "stderr", "caveat")
# Any of hotctx's own texts holds one of these. The many prompts with none are spared loading `notices`.
_OWN_CUES = (
    "Resuming after compaction",
    "hotctx asks",
    "Resuming from",
    "A record, not a request",
    "Resuming this",
    "facts",
    "emembered as",
    "hotctx: ",
    "## Hot Cache",
    "## Active",
    "Task: ",
    "there is one",
)
_MAX_QUOTING = 1 << 19
_MAX_READ = 4000  # Characters. A request stands near the start of a long prompt, or is lost in it.
_FROM_A_SESSION = Pattern(
    r"another (?:\w{1,12} ){0,2}session (?:has )?sent (?:you )?a message[^\n:]{0,40}[:.]\s{0,9}(?:\n|<|$)"
)
_EDITOR_OPENINGS = ("# Context from my IDE setup:", "# Files mentioned by the user:")
_AFTER_EDITOR = Pattern(r"\n#{1,2} My request(?: for \w{1,20})?:")
_COMMAND = Pattern(r"/([\w:.-]{1,80})(?:\s|$)")
# Commands that manage the agent, its memory or git. Any other is somebody's own workflow.
_HOUSEKEEPING = Pattern(
    rf"{PREFIX[1:]}|(?:.*:)?(?:hot|remember|forget|clear|compact|exit|quit|help|model|status|config|context|cost|usage"
    r"|login|logout|resume|doctor|mcp|memory|hooks|permissions|ship|push|pr|commit[\w-]{0,30})$"
)
_PASTED = Pattern(
    r"(?m)^\W{0,4}(?:traceback \(most|file \"[^\"\n]{1,300}\", line \d|at \S.{0,300}:\d{1,6}\)?$|panic: |npm err"
    r"|fatal: |caused by: |exception in thread|thread '|(?:uncaught )?[\w.]{0,60}(?:error|exception)(?:\[\w{1,9}])?: )"
)
_NUMBERED = Pattern(r"\(?1[.):]? (?![^\n]{120})[^\n]{1,120}?(?:[,;.] |\n)\(?2[.):]? ?\S")
_SHELL_LINE = Pattern(r"^(?:\S{1,80} )?\$ [a-z.]| git:\(")
_BETWEEN_FIELDS = Pattern(r"[,;\t|]")
_VALUE = Pattern(r"\w@\w|\d{4}")
_RECORD = Pattern(r'\s{0,40}(?:[\[{]{1,2} ?"|"[^"]{1,80}": |\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d)')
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


@lru_cache(maxsize=1024)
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
    """Nothing of a program's notice, and else the prompt without an editor's context or hotctx's own texts."""
    start = prompt[:1024].lstrip()
    tag = start[1:64].lower().replace(">", " ").partition(" ")[0].replace("_", "-") if start.startswith("<") else ""
    # The client's own advice may follow the closing tag.
    is_tagged = tag.partition("-")[2].endswith(_MACHINE_TAGS) and tag != "command-message"
    if is_tagged or start.lower().startswith(_MACHINE_OPENINGS):
        return ""
    if start.startswith("Another ") and _FROM_A_SESSION.match(start):
        return ""
    if start.startswith(_EDITOR_OPENINGS):
        _, *requests = _AFTER_EDITOR.split(prompt)
        prompt = requests[-1].strip() if requests else ""
    may_quote = len(prompt) <= _MAX_QUOTING and any(cue in prompt for cue in _OWN_CUES)
    if not (may_quote or start.startswith("[")):
        return prompt
    from hotctx.text import notices

    if start.startswith("[") and notices.is_labelled(start):
        return ""
    return notices.without_own_text(prompt) if may_quote else prompt


def asks_for_snapshot(prompt: str) -> bool:
    """Whether it asks where the work stood, and for nothing else."""
    if len(prompt) > 100:
        return False
    if len(prompt) <= _MAX_CJK_QUESTION and any(phrase in prompt for phrase in _CJK_ASKING):
        return True
    said = " ".join("".join(char if char.isalpha() else " " for char in prompt.lower()).split())
    if "what did" in said and not _PERIODS.isdisjoint(said.split()):  # See `past.question`.
        return False
    return any(_AROUND_ASKING.issuperset(said.replace(phrase, " ").split()) for phrase in _ASKING if phrase in said)


@lru_cache(maxsize=1024)
def substance(text: str) -> tuple[str, ...]:
    """The sentences of a prompt that say something about the work."""
    text = own_words(text)[:_MAX_READ]
    if command := _COMMAND.match(text):
        if _HOUSEKEEPING.match(command[1]):
            return ()
        text = text[command.end() :]
    if _PASTED.search(text):  # A traceback's lines of code can read as orders.
        text = "\n".join(line for line in text.split("\n") if not line.startswith(("  ", "\t")))
    said = prose(without_data(text))
    # What follows a shell's prompt is its output, until the user asks for something.
    pasted = next((index for index, sentence in enumerate(said) if _SHELL_LINE.search(sentence)), len(said))
    own = (
        *said[:pasted],
        *(each for each in said[pasted + 1 :] if is_question(each) or wording.asks_in_so_many_words(each)),
    )
    return tuple(
        sentence for sentence in own or said if not (wording.is_routine(sentence) or asks_for_snapshot(sentence))
    )


@lru_cache(maxsize=1024)
def is_request(text: str) -> bool:
    """Whether a prompt is one of substance: not "ok", "commit it", a call for the snapshot, or a machine's text."""
    text = text.strip()
    if command := _COMMAND.match(text):
        return not _HOUSEKEEPING.match(command[1])
    return any(size(each) >= 2 or wording.is_ask(f"{each} ") for each in substance(text))


def is_pasted(text: str) -> bool:
    """Whether it is a program's output, or data, with no request of the user's around it."""
    text = text[:_MAX_READ]
    if _PASTED.search(text) or _SHELL_LINE.match(text):
        return not asks(text)
    return any(map(_is_data, text.split("\n"))) and not substance(text)


def without_data(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not _is_data(line))


def _is_data(line: str) -> bool:
    """A row of a table, a line of a log, or JSON."""
    fields = _BETWEEN_FIELDS.split(line.strip())
    if len(fields) < 3:
        return bool(_RECORD.match(line))
    is_tight = fields[0].count(" ") < 2 and not fields[1].startswith(" ")
    is_wordless = FUNCTION_WORDS.isdisjoint(words(line)) and (", " not in line or bool(_VALUE.search(line)))
    is_row = (is_tight or is_wordless) and max(line) < "\u3040" and not wording.is_ask(line)
    return is_row or bool(_RECORD.match(line))


def is_empty(text: str) -> bool:
    """Whether a prompt or a reply is only a greeting, assent, thanks, a farewell, or an errand such as "push"."""
    return not any(
        wording.tells_what_remains(each)
        or wording.forbids(each)
        or not (wording.is_courtesy(each) or wording.is_routine(each))
        for each in prose(text[:_MAX_READ])
    )


def names_work(text: str) -> bool:
    """Whether it could be a task, as a pasted error, a ruling or a numbered answer couldn't."""
    if is_pasted(text) or answers_by_number(text):
        return False
    return is_command(text) or any(map(can_name_work, substance(text)))


def can_name_work(sentence: str) -> bool:
    return not (_PASTED.match(sentence) or wording.is_ruling(sentence) or kind_of(sentence) == "rules")


def answers_by_number(text: str) -> bool:
    return bool(_NUMBERED.match(text)) and not wording.IMPERATIVE.match(text.partition(" ")[2])


def is_command(text: str) -> bool:
    return bool(_COMMAND.match(text))


def asks(text: str) -> bool:
    """Whether a prompt asks for something to be done, rather than asking about it or remarking on it."""
    return is_command(text) or any(map(wording.is_ask, substance(text)))


def refers_back(text: str) -> bool:
    """Whether a prompt can't be understood without what came before it."""
    first = next(iter(substance(text)), "")
    return wording.leans(first) or wording.leans(wording.direct(first)) or wording.continues(text)
