"""What a sentence's wording says: that it asks for work, rules, goes on, leans on another, or is mere courtesy."""

from hotctx.text.patterns import Pattern
from hotctx.text.sentences import capitalised, is_question
from hotctx.text.terms import telling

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
IMPERATIVE = Pattern(rf"(?:(?:only|just|don'?t|do not|never|always) )?(?:{VERBS}) (?!{_AS_NOUN})")
_INTERJECTION = Pattern(
    r"(?:(?:ok(?:ay)?|yes|yeah|yep|yup|nah|nope|sure|oh|ah+|hm+|and|but|so|also|now|then|actually|alright|please|maybe"
    r"|perhaps|ugh|lol|yikes|meh|huh|thanks|thank you|sorry|btw|hey(?: \w{1,12},)?)(?:[,.!:]{1,3} | [-–—] | )"
    r"|(?:no|right|well|good|great|cool|nice|perfect|hi|wait|next|first|finally|quick \w{3,8})"
    r"(?:[,.!:]{1,3}| [-–—]) ){1,6}"
)
_ASKING = Pattern(
    r"(?:(?:can|could|would|will) (?:you|we)|let'?s|let us|(?:I|we)(?: want| need| would like|'d like)(?: to ask)?"
    r"(?: you)? to|I(?: would|'d) like your help (?:with|to)|help me(?: to)?|(?:I think )?(?:we|you) (?:should|have to)"
    r"|I think we need to|go ahead and) (?!not\b)(?:(?:please|also|just|now|maybe) ){0,3}"
)
_ASKING_WITHIN = Pattern(
    r"\b(?:please|(?:can|could) (?:you|we)|let'?s|I(?: want|'d like| would like)|(?<!do )we (?:need|should))\b",
    r"(?:て|で)(?:ください|下さい|ほしい|欲しい|[。！]?$)|たい(?:です)?[。！]?$|ましょう|しよう|お願い",
    r"请|請|帮我|^把|添加|修复|实现|改成|줘|주세요|하자",
)
_ROUTINE = Pattern(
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
    r"retry(?: (?:it|that|now)){0,2}\W{0,3}$",
    r"(?:hi|hello|hey)(?: \w{1,12})?\W{0,3}$",
    r"(?:summari[sz]e|recap|sum up) (?:what (?:you|we)|(?:the|your|this|our) (?:changes|work|session|conversation))\b",
)
_THEN = Pattern(r"(?:,? and then|,? then|,? and|[;,]) (?=\w)")
# Real work, though worded with none but common words.
_CHORE = Pattern(
    r"(?:fix|add|write|update) (?:the |some |more |a )?(?:tests?|ci|lint|build|bug|plan|PR \w{4})",
    r"(?:修复|添加|实现).",
    r"(?:review|explain|investigate) (?:the|this|my) \w",
)
_PUTTING_OFF = Pattern(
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
_REFERRING = Pattern(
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
_YES = Pattern(r"(?:y|yes|yeah|yep|sure|ok(?:ay)?|agreed?|do it|go ahead|sounds good|はい|是|好的?|네|예)\b")
_APPROVING = Pattern(r"\b(?:thanks?|thx|perfect|excellent|lgtm|works (?:now|great))\b|ありがとう|谢谢|감사")
_CONTINUING = Pattern(
    r"(?:continue|carry on|keep (?:going|working|at it)|resume|go on|proceed|pick (?:it |this |that )?(?:back )?up"
    r"|take (?:it )?(?:over|from)|finish (?:it|this|that|up|off|what\w{0,4}|the rest))\b",
    r"(?:\S{1,12} ){0,2}(?:weiter\w{0,6}|contin[uú](?:a|ar|er|ez|ons|emos)|sigue|prossiga|продолж\w{2,5})\b",
    r"wrap (?:it |this |that )?up\b|(?:do|tackle|start|take|work on|move on to|on to) the (?:next|remaining|rest)\b",
    r"続き|続け|继续|계속|이어서",
)
_BETWEEN_CLAUSES = Pattern(r"[,;.!?] | [-–—] |\n| and ")
_COURTESY = Pattern(
    r"\W{0,3}(?:you(?:'re| are) (?:very |most )?welcome|no (?:problem|worries)|any ?time|my pleasure|will do|noted"
    r"|(?:I'm )?(?:glad|happy) (?:to|it|that|I)|(?:see|talk to|catch) you|talk (?:soon|tomorrow|later)|take care"
    r"|have an? (?:\w{1,10} ){1,2}(?:day|night|evening|weekend|one|lunch|break|rest|trip)|enjoy|sleep well|rest well"
    r"|good ?(?:night|luck|bye|morning|evening|afternoon)|happy (?:coding|hacking)|until (?:then|tomorrow|next)"
    r"|(?:just |please )?(?:let me know|ping me|shout) (?:if|when|whenever)|feel free|I'll be here"
    r"|(?:how|what) (?:else )?can I (?:help|do)|(?:is there )?anything else)\b"
)
_REMAINING = Pattern(
    r"\b(?:remain(?:s|ing)?(?! (?:the same|un\w{3}|intact|as ))|still (?:to|needs?|ha(?:ve|s) to|missing|open|lacks?)"
    r"|(?:not|n't) yet|yet to|(?:is|are|what's|still) (?:left|next|pending|outstanding)|left to|to-?do:"
    r"|next(?: up| steps?)?[:,]|next step is|not (?:been )?(?:started|implemented|done|wired|written))(?!\w)",
    r"\b(?:haven't|hasn't|didn't get to)\b.{0,80}\byet\b|\b(?:haven't|didn't) (?:start|begun|got|get to|done)",
    r"^(?:left|outstanding|pending|open items|to do)\b[^:]{0,20}:|\bthat leaves\b",
    r"\bI'll\b.{0,80}\b(?:next|tomorrow)\W?$",
    r"\b(?:isn't|aren't) (?:done|started|implemented|wired|written|finished)\b|\bstill (?:a |just a )?stub",
    r"残り|残って|未(?:実装|対応|着手)|还剩|剩下|尚未|남았|남아",
)
_NOTHING_REMAINING = Pattern(
    r"\b(?:no|nothing|none|zero|0|(?:all|fixed|removed|updated) the)\b[^.;,]{0,40}\b(?:remain|left)"
)
_NARRATING = Pattern(r"(?:let me(?! know)|let's|I'll|I will|I need to)\b")
_FORBIDDING = Pattern(r"(?:don'?t|do not|never) (?!mind|worry|hesitate)")
_PICKING = Pattern(
    r"(?:(?:go|going) (?:with|for) |do |take |pick |I(?:'d)? (?:prefer|like|choose) )?(?:the )?"
    r"(?:(?:option|approach|方案|案|옵션) ?(?:\d|[a-h])(?![a-z\d])|(?:\d|[a-h])(?=$|[,):]| [-–—]| but\b)"
    r"|(?:first|second|third|fourth) (?:one|option|approach))"
)
_RULING = Pattern(
    r"(?:use|keep|leave|skip|ignore|prefer|stay|stick|go with|don'?t|do not|no need|only|we (?:don|won)'?t)\b",
    r"(?:always|never) (?!\w{1,20}(?:[^s]s|ed|en)\b)",
)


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
    return bool(IMPERATIVE.match(rest) or _ASKING.match(rest)) or asks_in_so_many_words(sentence)


def asks_in_so_many_words(sentence: str) -> bool:
    """With "please", "can you" or the like, which a program's output has none of."""
    return bool(_ASKING_WITHIN.search(sentence))


def puts_off(text: str) -> bool:
    """Whether it says to stop here, for now or for good."""
    found = _PUTTING_OFF.search(text)
    return bool(
        found and len(telling(text[: found.start()])) < 2 and not IMPERATIVE.match(direct(text[: found.start()]))
    )


def is_routine(sentence: str) -> bool:
    """Whether it only moves the work along: to commit, push, run the tests, go on or stop."""
    if puts_off(sentence):
        return True
    parts = [direct(part) for part in _THEN.split(direct(sentence))]
    others = [part for part in parts if not _ROUTINE.match(part)]
    if any(_CHORE.match(part) or (IMPERATIVE.match(part) and telling(part)) for part in others):
        return False
    return bool(_ROUTINE.match(parts[0])) or len(telling(" ".join(others))) < (1 if others == parts else 3)


def is_ruling(sentence: str) -> bool:
    """Whether it says how the work is to be done, and asks for none."""
    text = direct(sentence)
    return bool(_RULING.match(text) or (" instead" in text and not IMPERATIVE.match(text)))


def narrates(sentence: str) -> bool:
    """Whether the agent only says what it is about to do."""
    return bool(_NARRATING.match(bare(sentence)))


def forbids(sentence: str) -> bool:
    return bool(_FORBIDDING.match(direct(sentence)))


def picks(text: str) -> bool:
    """Whether it chooses among what was offered, as "2, but in its own schema" does."""
    return bool(_PICKING.match(direct(text[:200])))


def leans(sentence: str) -> bool:
    return bool(_REFERRING.search(sentence))


def agrees(text: str) -> bool:
    return bool(_YES.match(text))


def approves(text: str) -> bool:
    """Whether it thanks or praises, and doesn't say to go on."""
    return bool(_APPROVING.search(text)) and not (is_question(text) or continues(text))


def continues(text: str) -> bool:
    """Whether some clause says to go on, and none orders anything else."""
    clauses = [direct(clause) for clause in _BETWEEN_CLAUSES.split(text[:300])]
    others = [clause for clause in clauses if not _CONTINUING.match(clause)]
    is_first = bool(_CONTINUING.match(clauses[0]))
    return is_first or (others != clauses and not any(IMPERATIVE.match(each) and telling(each) for each in others))


def is_courtesy(sentence: str) -> bool:
    """A greeting, thanks, a farewell or an offer of more help."""
    return bool(_COURTESY.match(sentence) or _COURTESY.match(bare(sentence))) and not tells_what_remains(sentence)


def tells_what_remains(sentence: str) -> bool:
    return bool(_REMAINING.search(sentence)) and not _NOTHING_REMAINING.search(sentence)
