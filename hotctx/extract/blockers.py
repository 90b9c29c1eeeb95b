"""What the agent leaves in the way: something that it can't get past, or that it needs from the user."""

from hotctx.extract import prompts, questions
from hotctx.extract.sentences import brief, capitalised, clip, is_question, listed_under, pattern, sentences, size
from hotctx.extract.vocabulary import terms

MAX_WORDS = 20
# Trouble alone may be what a program is meant to do, or what was just mended. It takes a sign that it lasts.
_TROUBLE = pattern(
    r"\b(?:fail(?:s|ing)?|crash(?:es|ing)|hangs|times out|broken|stuck|(?<!are )blocked|denied|stops with)\b",
    r"\brate limit(?:ed)?\b",
    r"\b(?:can(?:no|')t|couldn'?t|could not|unable|(?:not|wasn't|been) able)\b(?! (?:find|see|spot) any| think"
    r"| resist)",
    r"(?:\bnot|n't) (?:yet )?(?:work|pass|build|load|fixed|solved|tested|verified|found(?! any)"
    r"|have (?:access|permission|a fix))",
    r"\b(?:still (?:not|there|red|happen\w{1,3})|[1-9]\d{0,3} failed|unclear|unknown|unresolved|untested|unverified"
    r"|no luck|none (?:of them|worked|helped)|don't know why|was rejected)\b",
    r"\b(?:haven't|have not) located\b|\b(?:won't|refuses to) (?:accept|start|run|connect)\b",
    r"\b(?:is|are) (?:unreachable|expired)\b|\b(?:(?:deploy|release)\w{0,4} (?:was )?rolled back|never reached)\b",
    r"できません|失敗|未解決|无法|失败|수 없|실패",
)
_LASTING = pattern(
    r"\b(?:I|still|yet|remains?|however|unfortunately|until|(?:is|are) (?:failing|untested|unverified))\b",
    r"^(?:blocked|unable|couldn't|could not|this is blocked|push was|hit)\b|\bfails with\b|\d passed",
    r"まだ|ため|でした|未解決|无法|仍然|없었|여전히",
)
_WAITING = pattern(
    r"\bI need (?:you|your)\b|^(?:I'm |I am |still )?waiting (?:on|for) .{0,40}(?:\byou|approval|review|access|'s )",
    r"\bbefore I can\b|\bneed to decide\b|\bI(?:'ll)? need to know\b",
    r"\b(?:is|I'm|we're) (?:currently |still )?blocked on\b|\bI(?:'ll)? need .{1,60} from you\b",
    r"\bneeds? .{1,60} to (?:go (?:any )?further|proceed)\W{0,2}$",
    r"\b(?:needs?|requires?|awaiting|pending) (?:your (?:OK|input|decision|call|approval|confirmation|go-ahead)"
    r"|manual)\b",
    r"\byou(?:'ll| will)? (?:still )?(?:need|have) to .{1,100} (?:first|yourself|manually)\b",
    r"\b(?:needs?|requires?|depends on) .{1,60}\b(?:which|that) (?:isn'?t|is not|(?:I|we) don'?t have)\b",
    r"^(?:please )?(?:let me know|tell me|confirm) (?:which|whether|how you)\b|^please (?:paste|send|share|provide)\b",
    r"^(?:once you|(?:tell|give|send) me ).{1,100} I(?:'ll| will| can)\b|^please .{1,100} (?:tell me|let me know) wh",
    r"^open question: |[どか].{0,30}教えてください",
    r"\bI(?:'ll| will)? need .{1,80} before\b|\bnothing can .{1,60} until\b|\bdepends on whether you\b",
    r"\b(?:has|have|needs?) to .{1,80} before .{1,40} can\b|\b(?:on hold|held off|holding off) .{0,60}\buntil\b",
)
# What they must act on is often in the sentence before.
_OTHERS_MUST_ACT = pattern(
    r"\b(?:someone|somebody|admin(?:istrator)?|owners?|maintainer)\b.{0,30} (?:has|have|needs?|will (?:have|need)) to"
    r" \w{1,20} (?:it|them|one|.{1,60} (?:before|first))\b",
    r"\b(?:that|this) (?:part|step|one) (?:is yours|has to be you|needs you)\b|\bonly you can\b",
)
_HEADING = pattern(r"(?m)^#{1,6} .*")
_POINTING_BACK = pattern(r"(?:that|this)(?:'s| is)\b")
_LEANING = pattern(r"\b(?:it|them|those|one)\b")
# It is over, supposed, somebody else's, or an account of new behaviour.
_NO_OBSTACLE = pattern(
    r"\b(?:if|unless|would|will fail|shouldn't|no longer|nothing|previously|pre-?existing|unrelated|expected"
    r"|(?<!right )(?<!for )now(?! I\b))\b",
    r"\b(?:was|were) (?:still )?(?:failing|blocked|broken)\b|\bnot blocked\b|\bno unresolved\b",
    r"\bso I(?! can| could|(?:'m| am| was) (?:unable|not|stuck|blocked)| (?:was|have)(?:n't| not))\b",
    r"^(?:I |I've )?(?:added|fixed|wrote)\b(?!.{0,200}\bbut\b)|: now\b|\buntil th(?:en|ey)\b",
)
_MENDED = pattern(
    r"(?:I(?:'ve)? )?(?:fixed|corrected|worked around)\b(?!.{0,200}\bbut\b)",
    r".{0,100}\b(?:now (?:pass|work)|(?:passes|works) now)",
)
_DID_NOT_WORK = pattern(r"\b(?:didn'?t|did not) work\b")
_OPEN_HEADING = pattern(
    r"(?:open questions?|known (?:issues?|problems?)|blocked|(?:still )?(?:outstanding|unresolved)(?: \w{1,12})?)$",
    r"(?:blockers|waiting (?:on|for) .{1,30}|(?:action|input|decision)s? (?:required|needed)(?: from you)?)$|未解決",
    r"(?:before .{1,30} can .{1,20}|needs your .{1,20}|what I need from you)$",
)
_NEEDING = pattern(r"[^:]{0,30}I need from you: ")
_TALLY = pattern(r"\b(\d{1,5}) of (?:the )?(?!\1\b)\d{1,5} (?:\w{1,20} ){0,2}pass")
_CAVEAT = pattern(r"\b(?:but|except) ")
_LEAD = pattern(
    r"(?:note(?::| that)|before I (?:proceed|continue|go on|start),|[^:]{1,60}(?:couldn't \w{1,9}|from you):) "
)
_NEXT = pattern(r"\bnext(?: action| step)?(?: is(?: to)?|[:,]) |次は")
_UNDECIDED = pattern(r"(?:decide|confirm|choose|pick) (?:whether|which|between|how|if) (?:you want me )?(?:to )?")


def in_reply(reply: str, *, acted: bool) -> list[str]:
    """The most pressing last. After edits, what "didn't work" is most likely what they mended."""
    said = sentences(_HEADING.sub("", reply))
    closing = _without_lead(questions.left_open(reply, acted=acted))
    found = [brief(each, MAX_WORDS) for each in listed_under(_OPEN_HEADING, reply)[:2]]
    for index, sentence in enumerate(said):
        if is_question(sentence) and _NEEDING.match(sentence):
            found.append(clip(_without_lead(sentence), MAX_WORDS))
        if is_question(sentence) or _NO_OBSTACLE.search(sentence) or any(map(_MENDED.match, said[index + 1 :][:1])):
            continue
        text, before = brief(_without_lead(sentence), MAX_WORDS), said[index - 1] if index else ""
        caveat = "".join(_CAVEAT.split(text, 1)[1:])
        is_stuck = _TROUBLE.search(caveat) or (_TROUBLE.search(text) and _LASTING.search(text))
        if is_stuck or _WAITING.search(text) or (not acted and index < 2 and _DID_NOT_WORK.search(text)):
            found.append(_with_its_matter(text, before) if _POINTING_BACK.match(text) else text)
        elif _OTHERS_MUST_ACT.search(sentence):
            found.append(_with_its_matter(text, before) if _LEANING.search(text) else text)
        elif _TALLY.search(before) and _TROUBLE.search(text):
            found.append(text)
    return [*[text for text in found if terms(text)][-2:], *filter(None, [closing])]


def _with_its_matter(wait: str, before: str) -> str:
    both = f"{before.rstrip('.:')}. {wait}" if before else wait
    return both if size(both) <= MAX_WORDS + 4 else brief(before, MAX_WORDS)


def _without_lead(sentence: str) -> str:
    return capitalised(sentence[lead.end() :]) if (lead := _LEAD.match(sentence)) else sentence


def outlasts(blocker: str, prompt: str) -> bool:
    """Whether a guessed blocker is still there after a prompt that passes over it. Most prompts deal with it."""
    if prompts.agrees(prompt) or terms(blocker) & terms(prompt):
        return False
    if not prompts.is_request(prompt):
        moves_on = questions.HANDING_OVER.search(prompt) or prompts.puts_off(prompt)
        return bool(moves_on) and not questions.HANDING_OVER.search(blocker)
    if is_question(blocker) or prompts.refers_back(prompt):
        return False
    return prompts.asks(prompt) or bool(_OTHERS_MUST_ACT.search(blocker) or _WAITING.search(blocker))


def in_recap(recap: str) -> tuple[str, str]:
    """The open question or else the next step that a recap ends with."""
    last = next(reversed(recap.split("\n")), "")
    if not (lead := _NEXT.search(last)):
        return "", ""
    step = next(iter(sentences(last[lead.end() :])), "")
    if undecided := _UNDECIDED.match(step):
        question = brief(step[undecided.end() :], MAX_WORDS)
        return f"{capitalised(question)}?" if terms(question) and not questions.is_mostly_routine(question) else "", ""
    return "", capitalised(brief(step, MAX_WORDS))
