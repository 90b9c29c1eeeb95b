"""Finding the lasting rules in a prompt. A wrong one would steer every later session, so doubt means no."""

from __future__ import annotations

from hotctx.facts import terms
from hotctx.facts.phrases import CJK_ORDERS, CONDUCT_VERBS, ORDER_VERBS, after, has_any, opens_with, without_lead_in

MAX_RULES = 3
_MAX_RULE = 240
# Anything longer is a brief for one job, or was pasted.
_MAX_PROMPT = 900
_MAX_LINES = 8
_LASTING = (
    *("from now on", "from here on", "from here on out", "going forward", "moving forward", "in future", "henceforth"),
    *("in the future", "for the future", "for future reference", "as a rule", "as a general rule", "next time"),
    *("in future sessions", "in every session", "general rule", "new rule", "standing rule"),
)
_CJK_LASTING = ("今後", "これからは", "以後", "次回から", "以后", "今后", "从现在", "앞으로", "이제부터")
_ADDRESS = (
    *("you should", "you must", "you need to", "you have to", "i want you to", "i'd like you to", "i need you to"),
    *("make sure to", "make sure you", "be sure to", "remember to", "remember", "remember that", "important", "you"),
)
_WE = ("we should", "we must", "we", "let", "claude should", "the agent should", "agents should")
_ALWAYS = ("always", "never", "never ever", "don't ever", "do not ever", "dont ever")
_NEVER = ("don't", "dont", "do not", "never")
_RECURRING = ("whenever you", "every time you", "each time you", "any time you", "anytime you", "whenever i")
_CONDITIONS = (
    "when",
    "before",
    "after",
    "if you",
    "in this repo",
    "in this project",
    "for this repo",
    "for this project",
)
_PERMISSION = (
    *("without asking", "without my permission", "without permission", "without my approval", "without approval"),
    *("without my explicit", "without explicit", "without checking with me", "without confirming", "without being"),
    *("without my consent", "without my ok", "without me asking", "unless i", "unless asked", "unless explicitly"),
    *("unless told", "unless you are asked", "unless you're asked", "on your own", "by yourself"),
)
_PASSING = (
    *("for now", "right now", "today", "tonight", "yet", "this time", "this once", "this session", "this task"),
    *("this pr", "this change", "this commit", "this branch", "this one", "for the moment", "in this case"),
)
_RECURRING_WORK = (
    *(
        "in commit messages",
        "in commit message",
        "to commit messages",
        "in commits",
        "to commits",
        "in pr descriptions",
    ),
    *("in prs", "in your replies", "in your answers", "in your responses"),
)
_POINTING = frozenset({"it", "this", "that", "these", "those", "them", "so", "sense"})
_PARTICIPLES = ("edited", "updated", "modified", "changed", "touched", "committed", "pushed", "amended", "merged")
_INSTRUCTION_FILES = ("claude.md", "agents.md", "gemini.md", "your memory")
_SOMEBODY_ELSES = (
    *("says", "said", "wrote", "writes", "reads", "states", "told", "quote", "pasted", "translate", "proofread"),
    *("rephrase", "reword", "according to", "here is", "here are", "following", "below"),
)
# No prompt without one of these holds a rule, and most have none.
_CUES = (
    *("always", "ever", "prefer", "now on", "here on", "forward", "future", "henceforth", "rule", "time", "without"),
    *("unless", "don't", "don’t", "dont", "do not", "before", "only", "avoid", "stop", ".md", "memory", *_CJK_LASTING),
)


def in_prompt(prompt: str) -> list[str]:
    """Each rule's own sentence."""
    lowered = prompt.lower()
    if len(prompt) > _MAX_PROMPT or not any(cue in lowered for cue in _CUES):
        return []
    sentences = terms.sentences(_own_words(prompt))
    rules = (_rule(sentence, is_alone=len(sentences) == 1) for sentence in sentences if len(sentence) <= _MAX_RULE)
    return [rule for rule in rules if rule][:MAX_RULES]


def _own_words(prompt: str) -> str:
    """Up to where something pasted begins."""
    lines = [line for line in prompt.split("\n") if line.strip()]
    if len(lines) > _MAX_LINES or prompt.startswith(("/", "#")):
        return ""
    kept = []
    for line in lines:
        if line.lstrip().startswith(("#", "+", "|", "$", "[", "{", "//", "---")):
            break
        if line.startswith((">", "  ", "\t")):
            continue
        introduction, colon, _ = f"{line} ".partition(": ")
        words = terms.words(introduction)
        introduces = line.rstrip().endswith(":") or has_any(words, _SOMEBODY_ELSES)
        if colon and introduces and not has_any(words, _LASTING + _INSTRUCTION_FILES):
            break
        kept.append(_unquoted(line.lstrip("-*• ")))
    return "\n".join(kept)


def _unquoted(line: str) -> str:
    """A short quotation is a name, and a rule may hold it. From a longer one on, the words are somebody else's."""
    plain = line.translate({ord(mark): '"' for mark in "“”「」«»"})
    position = 0
    for index, piece in enumerate(plain.split('"')):
        if index % 2 and (len(piece.split()) > 3 or len(piece) > 30 or position == 1):
            return "\n".join(terms.sentences(line[:position])[:-1])
        position += len(piece) + 1
    return "" if line.startswith(("'", "‘", "`")) else line


def _rule(sentence: str, *, is_alone: bool) -> str | None:
    words = without_lead_in(terms.words(sentence))
    if sentence.endswith(("?", "？", ":")) or has_any(words, _PASSING):
        return None
    if "until" in words and "always" not in words:
        return None
    if sentence.startswith(_CJK_LASTING):
        return sentence if any(cue in sentence for cue in CJK_ORDERS) else None
    if dictated := _dictated(sentence, words):
        return dictated
    if _is_lasting(words) or _is_standing_order(words) or _is_conditional(sentence, words):
        return _tidy(sentence)
    if is_alone and _is_reasoned_ban(words):
        return _tidy(sentence)
    # A rule may follow what gave rise to it: "you broke the build, never push untested code".
    for separator in (" - ", " — ", "; ", ", "):
        occasion, _, clause = sentence.partition(separator)
        rest = without_lead_in(terms.words(clause))
        scolds = opens_with(without_lead_in(terms.words(occasion)), ("you", "no", "stop", "thanks", "good", "great"))
        if _is_lasting(rest) or (scolds and _is_standing_order(rest)):
            return _tidy(clause)
    return None


def _is_lasting(words: list[str]) -> bool:
    """An order that says itself that it is meant to last."""
    rest, verbs = after(words, _LASTING), ORDER_VERBS
    if rest is None and any(" ".join(words[-size:]) in _LASTING for size in (2, 3)):
        rest = words
        if words[-1] in ("future", "time"):  # "Add a test so that it holds in future" orders one thing, once.
            verbs = CONDUCT_VERBS - {"make", "add", "keep", "be", "leave"}
        if has_any(words, ("so", "can", "might", "may", "could", "will")):
            return False
    rest = without_lead_in(rest or [])
    rest = after(rest, (*_ADDRESS, "we should", "let")) or rest
    return _is_order(after(rest, _ALWAYS + _NEVER) or rest, verbs) or opens_with(rest, ("i prefer", "i want all"))


def _is_standing_order(words: list[str]) -> bool:
    order = after(words, _ADDRESS) if words[:1] != ["you"] or opens_with(words, _ADDRESS[:4]) else None
    order = order or words
    if _is_order(after(order, _ALWAYS) or [], CONDUCT_VERBS):
        return True
    if _is_order(after(order, _NEVER) or [], CONDUCT_VERBS) and has_any(order, _PERMISSION):
        return True
    if (opens_with(order, ("avoid", "stop")) or _is_order(after(order, _NEVER) or [], ORDER_VERBS)) and has_any(
        order, _RECURRING_WORK
    ):
        return True
    if opens_with(order, ("ask before", "ask me before", "check with me before")) and not has_any(
        order, ("this", "it")
    ):
        return True
    if order[:1] == ["only"] and _is_order(order[1:], CONDUCT_VERBS):
        return has_any(order, ("when i ask", "when i say", "when i tell", "if i ask", "when asked"))
    if preferred := after(order, ("prefer", "i always prefer", "i generally prefer", "i always want you to")):
        return (
            len(preferred) > 1
            and preferred[0] not in {*_POINTING, "the", "option", "not"}
            and not preferred[0].isdecimal()
        )
    if habit := after(after(words, _WE) or [], _ALWAYS):
        return opens_with(habit, ("commit", "push", "amend", "rebase", "squash", "merge", "force", "ask", "lint"))
    forbids = has_any(words, ("should never be", "must never be")) or (has_any(words, ("not be",)) and "ever" in words)
    return forbids and has_any(words, tuple(f"be {verb}" for verb in _PARTICIPLES)) and words[0] not in _POINTING


def _is_conditional(sentence: str, words: list[str]) -> bool:
    """As in "Whenever you add a route, update the docs"."""
    order = without_lead_in(terms.words(sentence.partition(", ")[2]))
    if opens_with(words, _RECURRING):
        return len(order) > 1 and (after(order, _ALWAYS + _NEVER) or order)[0] in CONDUCT_VERBS
    is_of_work = len(words) > 1 and (words[1] in ("you", "this") or words[1].endswith("ing"))
    return opens_with(words, _CONDITIONS) and is_of_work and _is_standing_order(order)


def _is_reasoned_ban(words: list[str]) -> bool:
    """A ban on a whole class of things, with its reason: "don't mock databases, it hides bugs"."""
    ban = after(words, _NEVER) or []
    if len(ban) < 5 or ban[0] not in CONDUCT_VERBS or ban[1] in terms.FUNCTION_WORDS:
        return False
    has_reason = ban[2] in ("because", "since", "they") or (ban[2] == "it" and ban[3].endswith("s"))
    return ban[1].endswith("s") and has_reason and not has_any(ban, ("are", "already", "now"))


def _dictated(sentence: str, words: list[str]) -> str | None:
    """As in "Add to CLAUDE.md that ...": what follows is the rule."""
    if not has_any(words, _INSTRUCTION_FILES):
        return None
    for separator in (" that ", ": ", " to "):
        lowered = sentence.lower()
        start = min(lowered.find(name) for name in _INSTRUCTION_FILES if name in lowered)
        at = lowered.find(separator, start)
        if at < 0 or not has_any(
            terms.words(sentence[:at]), ("add", "update", "note", "put", "write", "record", "save")
        ):
            continue
        rule = sentence[at + len(separator) :]
        said = terms.words(rule)
        binds = separator != " to " and has_any(said, ("should", "must", "always", "never", "need to"))
        if len(said) > 3 and said[0] not in _POINTING and (binds or opens_with(said, _ALWAYS + _NEVER)):
            return _tidy(rule)
    return None


def _is_order(words: list[str], verbs: frozenset[str]) -> bool:
    """Whole in itself: "never do that" needs what came before."""
    if words and words[0] not in verbs and words[0].endswith("ly"):
        words = words[1:]
    if len(words) < 2 or words[0] not in verbs:
        return False
    if words[0] in ("make", "be") and words[1] in ("the", "a", "an", "able", "visible", "shown"):
        return False
    return words[1] not in _POINTING or words[2:3] in (["repo"], ["project"])


def _tidy(sentence: str) -> str:
    """Without "oh, and", which led up to it."""
    typed = sentence.split()
    start = next(index for index, word in enumerate(typed) if without_lead_in(terms.words(word)))
    rule = " ".join(typed[start:])
    return rule[0].upper() + rule[1:] if typed[start].rstrip(",").replace("'", "").isalpha() else rule
