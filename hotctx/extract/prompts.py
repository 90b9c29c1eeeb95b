"""What kind of thing a user said, and the gist of it."""

import re
from functools import lru_cache

from hotctx.extract.sentences import capitalised, clip, is_question, pattern, plain, sentences, size
from hotctx.extract.vocabulary import terms
from hotctx.text.commands import PREFIX
from hotctx.text.prompts import asks_for_snapshot, is_machine_text, kind_of

VERBS = (
    "add|address|adjust|allow|analy[sz]e|apply|audit|avoid|block|brainstorm|build|bump|cache|call|change|check|clean"
    "|compare|configure|consolidate|convert|copy|create|debug|default|defer|define|delete|deploy|design|disable"
    "|document|draft|drop|enable|ensure|execute|explain|explore|export|expose|extend|extract|figure|find|finish|fix"
    "|generate|handle|hide|ignore|implement|improve|include|inline|install|integrate|introduce|investigate|keep|leave"
    "|limit|log|look|make|merge|migrate|move|optimi[sz]e|pin|plan|port|prepare|prevent|print|propose|publish|put"
    "|refactor|release|remove|rename|replace|report|require|research|resolve|restore|return|reuse|revert|review"
    "|rework|rewrite|rotate|separate|set|show|simplify|skip|split|store|support|switch|test|translate|treat|turn"
    "|update|upgrade|use|validate|verify|wire|wrap|write"
)
_AS_NOUN = r"(?:is|was|has) |(?:sent|gave|\w{2,12}[^e]ed) (?:the|an?|us|me|it)\b"  # "Support opened the port."
IMPERATIVE = pattern(rf"(?:(?:only|just|don'?t|do not|never|always) )?(?:{VERBS}) (?!{_AS_NOUN})")
_INTERJECTION = pattern(
    r"(?:(?:ok(?:ay)?|yes|yeah|yep|yup|nah|nope|sure|oh|ah+|hm+|and|but|so|also|now|then|actually|alright|please|maybe"
    r"|perhaps|ugh|lol|yikes|meh|huh|thanks|thank you|sorry|btw|hey(?: \w{1,12},)?)(?:[,.!:]{1,3} | [-–—] | )"
    r"|(?:no|right|well|good|great|cool|nice|perfect|hi|wait|next|first|finally|quick \w{3,8})"
    r"(?:[,.!:]{1,3}| [-–—]) ){1,6}"
)
_ASKING = pattern(
    r"(?:(?:can|could|would|will) (?:you|we)|let'?s|let us|(?:I|we)(?: want| need| would like|'d like)(?: to ask)?"
    r"(?: you)? to|I(?: would|'d) like your help (?:with|to)|help me(?: to)?|(?:I think )?(?:we|you) (?:should|have to)"
    r"|I think we need to|go ahead and) (?!not\b)(?:(?:please|also|just|now|maybe) ){0,3}"
)
_ASKING_WITHIN = pattern(
    r"\b(?:please|(?:can|could) (?:you|we)|let'?s|I(?: want|'d like| would like)|(?<!do )we (?:need|should))\b",
    r"(?:て|で)(?:ください|下さい|ほしい|欲しい|[。！]?$)|たい(?:です)?[。！]?$|ましょう|しよう|お願い",
    r"请|請|帮我|^把|添加|修复|实现|改成|줘|주세요|하자",
)
_COMMAND = re.compile(r"/([\w:.-]{1,80})(?:\s|$)")
# Commands that manage the agent, its memory or git. Any other is somebody's own workflow.
_HOUSEKEEPING = pattern(
    rf"{PREFIX[1:]}|(?:.*:)?(?:hot|remember|forget|clear|compact|exit|quit|help|model|status|config|context|cost|usage"
    r"|login|logout|resume|doctor|mcp|memory|hooks|permissions|ship|push|pr|commit[\w-]{0,30})$"
)
_ROUTINE = pattern(
    r"(?:(?:don'?t|do not|never) )?(?:git )?(?:commit|amend|stage|squash|rebase)"
    r"(?:$|[,.!]| (?:it|th[a-z]{1,3}|all|and|with|only|every\w{0,5}|on|onto|to|as|please|change)s?\b)",
    r"(?:create|open|make|raise|draft|write|update|cut|start) (?:(?:a|an|the|new|draft|empty) ){0,3}"
    r"(?:PR|pull request|branch|commit)\b"
    r"(?! (?!(?:and|for|with|to|on|from|against|into|called|named|description|message|title|please"
    r"|now)\b)[a-z]+\b(?!/))",
    r"(?:push|merge)(?: it| this| that)? (?:to|into) \S{1,80}(?: branch)?$",
    r"(?:switch|go|get|check ?out|pull)(?: back| to| the| latest| from){0,3} (?:main|master|branch)\b(?! \w)",
    r"(?:delete|clean up) (?:the|this|that) (?:branch|worktree)\W{0,3}$|show (?:me )?the diff\W{0,3}$",
    r"(?:re-?)?run (?:the |all |the full )?(?:\w{1,20} )?(?:tests?|suite|lint\w{0,3}|build|checks)(?: again)?\W{0,3}$",
    r"(?:thanks|thank you)\b.{0,40}$|(?:good|great|nice|excellent) (?:work|job)\b",
    r"(?:hi|hello|hey)(?: \w{1,12})?\W{0,3}$",
    r"(?:summari[sz]e|recap|sum up) (?:what (?:you|we)|(?:the|your|this|our) (?:changes|work|session|conversation))\b",
)
_THEN = re.compile(r"(?:,? and then|,? then|,? and|[;,]) (?=\w)")
# Real work, though worded with none but common words.
_CHORE = pattern(
    r"(?:fix|add|write|update) (?:the |some |more |a )?(?:tests?|ci|lint|build|bug|plan|PR \w{4})",
    r"(?:修复|添加|实现).",
    r"(?:review|explain|investigate) (?:the|this|my) \w",
)
_FOR_THIS_TURN = (" yet", " first", " for now")  # "Don't code yet" is no part of a task's name.
_PLAN = pattern(r"\bfollowing plan:?$")
_PLAN_LABEL = pattern(r"^(?:implementation )?plan ?[:：–—-] ?")
_PUTTING_OFF = pattern(
    r"\b(?:leave (?:it|this|that)(?: alone| there| here| for)|(?:stop|pause) (?:here|there|for (?:now|today))"
    r"|call it a (?:day|night))",
    r"\b(?:(?:enough|all|it|done) for (?:today|tonight)|(?:park|shelve|abandon|forget(?: about)?) (?:it|this|that)\b"
    r"|hold off)",
    r"\b(?:(?:continue|finish|pick|get back|come back|look at|do) .{0,20}(?:later|tomorrow|next week)"
    r"|never ?mind)\W{0,3}$",
    r"\b(?:brb|bye|good ?night|see you(?: \w{1,9})?|I'm (?:off|heading out)(?: (?:for|to) .{1,12})?)\W{0,3}$",
    r"\b(?:I (?:need|have) to|gotta) (?:go|leave|step away)(?: now)?(?:[,.!]|$)",
    r"今日はここまで|また明日|一旦(?:中断|保留)|やめ(?:て|ましょう)。?$|先到这|明天再|算了|오늘은 여기까지|나중에 하",
)
_REFERRING = pattern(
    r"^(?:and|but|also|yes|yeah|no|nope|nah|actually|wait|same|still|why|what about|how about)\b",
    r"^(?:\S{1,30} ){0,4}(?:it|its|them|those|these|(?:this|that)(?! (?:repo|project|codebase|app)))\b",
    r"\b(?:also|too|as well|instead|again|still|(?:for|to|of|in|with|on) (?:it|them|that|this)\W{0,3}$)\b",
    r"\b(?:your (?:work|changes?|fix)|(?:the|this) (?:fix|plan|PR|above)|^(?:\d|[a-h])[,.)])",
    r"^(?:keep|leave|skip|ignore|don'?t|do not|use|let'?s not|(?:call|name) (?:it|the))\b|\brather than\b|ではなく",
    r"代わりに|而不是|改用|대신|말고",
    r"^I(?:'ve| just)? (?!need|notic)\w{2,12}ed(?: \S{1,30}){0,4}$",  # "I restarted the server."
    r"\b(?:try (?:it |that )?now|retry|should work now)\W{0,3}$",
    r"それ|これ|その|さらに|ついでに|这个|那个|还有|另外|그거|이거|그리고",
)
_YES = pattern(r"(?:y|yes|yeah|yep|sure|ok(?:ay)?|agreed?|do it|go ahead|sounds good|はい|是|好的?|네|예)\b")
_APPROVING = pattern(r"\b(?:thanks?|thx|perfect|excellent|lgtm|works (?:now|great))\b|ありがとう|谢谢|감사")
_CONTINUING = pattern(
    r"(?:continue|carry on|keep going|resume|go on|proceed|pick up|finish (?:it|th))\b|続き|続け|继续|계속"
)
_PASTED = pattern(
    r"(?m)^\W{0,4}(?:traceback \(most|file \"[^\"\n]{1,300}\", line \d|at \S.{0,300}:\d{1,6}\)?$|panic: |npm err"
    r"|fatal: |caused by: |exception in thread|thread '|(?:uncaught )?[\w.]{0,60}(?:error|exception)(?:\[\w{1,9}])?: )"
)
_NUMBERED = pattern(r"\(?1[.):]? (?![^\n]{120})[^\n]{1,120}?(?:[,;.] |\n)\(?2[.):]? ?\S")
_RULING = pattern(
    r"(?:use|keep|leave|skip|ignore|prefer|stay|stick|go with|don'?t|do not|no need|only|we (?:don|won)'?t)\b",
    r"(?:always|never) (?!\w{1,20}(?:[^s]s|ed|en)\b)",
)
_SHELL_LINE = re.compile(r"^(?:\S{1,80} )?\$ [a-z.]| git:\(")


def bare(sentence: str) -> str:
    """Without the interjections that it begins with."""
    return sentence[lead.end() :] if (lead := _INTERJECTION.match(sentence)) else sentence


def direct(sentence: str) -> str:
    """`Ok, can you please add X?` as `Add X`."""
    rest = bare(sentence)
    if asking := _ASKING.match(rest):
        rest = rest[asking.end() :].rstrip("?")
    rest = rest.removesuffix(" please").rstrip(",")
    return sentence if rest == sentence or not rest else capitalised(rest)


def is_ask(sentence: str) -> bool:
    rest = bare(sentence)
    return bool(IMPERATIVE.match(rest) or _ASKING.match(rest) or _ASKING_WITHIN.search(sentence))


def puts_off(text: str) -> bool:
    """Whether it says to stop here, for now or for good."""
    found = _PUTTING_OFF.search(text)
    return bool(found and len(terms(text[: found.start()])) < 2 and not IMPERATIVE.match(direct(text[: found.start()])))


def is_routine(sentence: str) -> bool:
    """Whether it only moves the work along: to commit, push, run the tests, go on or stop."""
    if puts_off(sentence) or asks_for_snapshot(sentence):
        return True
    parts = [direct(part) for part in _THEN.split(direct(sentence))]
    others = [part for part in parts if not _ROUTINE.match(part)]
    if any(_CHORE.match(part) or (IMPERATIVE.match(part) and terms(part)) for part in others):
        return False
    return bool(_ROUTINE.match(parts[0])) or len(terms(" ".join(others))) < (1 if others == parts else 3)


@lru_cache(maxsize=1024)
def substance(text: str) -> tuple[str, ...]:
    """The sentences of a prompt that say something about the work."""
    if is_machine_text(text):
        return ()
    if command := _COMMAND.match(text):
        if _HOUSEKEEPING.match(command[1]):
            return ()
        text = text[command.end() :]
    if _PASTED.search(text):  # A traceback's lines of code can read as orders.
        text = "\n".join(line for line in text.split("\n") if not line.startswith(("  ", "\t")))
    said = sentences(text)
    # What follows a shell's prompt is its output, until the user asks for something.
    pasted = next((index for index, sentence in enumerate(said) if _SHELL_LINE.search(sentence)), len(said))
    own = (*said[:pasted], *(each for each in said[pasted + 1 :] if is_question(each) or _ASKING_WITHIN.search(each)))
    return tuple(sentence for sentence in own or said if not is_routine(sentence))


@lru_cache(maxsize=1024)
def is_request(text: str) -> bool:
    """Whether a prompt is one of substance: not "ok", "commit it", a call for the snapshot, or a machine's text."""
    text = text.strip()
    if command := _COMMAND.match(text):
        return not _HOUSEKEEPING.match(command[1])
    return any(size(each) >= 2 or is_ask(f"{each} ") for each in substance(text))


def is_pasted(text: str) -> bool:
    """Whether it is a program's output, with no request of the user's around it."""
    return bool(_PASTED.search(text) or _SHELL_LINE.match(text)) and not asks(text)


def is_ruling(sentence: str) -> bool:
    """Whether it says how the work is to be done, and asks for none."""
    text = direct(sentence)
    return bool(_RULING.match(text) or (" instead" in text and not IMPERATIVE.match(text)))


def can_name_work(sentence: str) -> bool:
    return not (_PASTED.match(sentence) or is_ruling(sentence) or kind_of(sentence) == "rules")


def answers_by_number(text: str) -> bool:
    return bool(_NUMBERED.match(text)) and not IMPERATIVE.match(text.partition(" ")[2])


def hands_over_plan(text: str) -> bool:
    return bool(_PLAN.search(text.partition("\n")[0].strip()))


def leans(sentence: str) -> bool:
    return bool(_REFERRING.search(sentence))


def is_command(text: str) -> bool:
    return bool(_COMMAND.match(text))


def asks(text: str) -> bool:
    """Whether a prompt asks for something to be done, rather than asking about it or remarking on it."""
    return is_command(text) or any(map(is_ask, substance(text)))


def refers_back(text: str) -> bool:
    """Whether a prompt can't be understood without what came before it."""
    first = next(iter(substance(text)), "")
    return leans(first) or leans(direct(first)) or continues(text)


def agrees(text: str) -> bool:
    return bool(_YES.match(text))


def approves(text: str) -> bool:
    """Whether it thanks or praises, and doesn't say to go on."""
    return bool(_APPROVING.search(text)) and not (is_question(text) or continues(text))


def continues(text: str) -> bool:
    return bool(_CONTINUING.match(direct(text[:200])))


@lru_cache(maxsize=256)
def gist(text: str, limit: float) -> str:
    """The sentence that asks, with its neighbours as far as they fit in `limit` words."""
    first, _, rest = text.partition("\n")
    heading = _PLAN_LABEL.sub("", next(iter(sentences(rest)), "")) if hands_over_plan(text) else ""
    if rest.lstrip().startswith("#") and len(terms(heading)) > 1:
        return clip(heading, limit)
    said = substance(text)
    if is_command(text) and sum(map(size, said)) < limit / 2:
        return clip(plain(first), limit)
    said = tuple(filter(can_name_work, said)) or said
    if not said:
        return ""
    start = next((index for index, each in enumerate(said) if is_ask(each) and len(terms(each)) > 1), 0)
    # "Fix it" and "Find the cause" lean on the report before them.
    if start > 2 and len(terms(said[0])) > 2:
        start = 0
    elif start and (leans(direct(said[start])) or len(terms(said[start])) < 3 <= len(terms(said[start - 1]))):
        start -= 1
    summary = direct(said[start])
    for sentence in said[start + 1 : start + 3]:
        longer = f"{summary}{'' if summary[-1] in '.!?:。！？' else '.'} {direct(sentence)}"
        if size(longer) > limit or sentence.rstrip(".").endswith(_FOR_THIS_TURN):
            return clip(longer if len(terms(summary)) < 3 and not is_question(summary) else summary, limit)
        summary = longer
    return clip(summary, limit)
