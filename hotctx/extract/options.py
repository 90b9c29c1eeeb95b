"""Choices: an answer to a structured question, or "2" and "option B" against the reply that offered them."""

import re

from hotctx.events import Event
from hotctx.extract import prompts
from hotctx.extract.sentences import brief, capitalised, clip, is_question, pattern, plain, sentences, size
from hotctx.extract.vocabulary import share, terms

MAX_WORDS = 16
_OPTION = pattern(
    r"(?:[-*#]{1,4} )?(?:(?:option|approach|alternative|方案|案|옵션) ?(\d|[a-h])\b ?[-–—:：.)]?|[(\[]?(\d|[a-h])[.):\]]) ?(?=\D)"
)
_PICK = pattern(
    r"(?:(?:go|going) (?:with|for) |do |use |take |try |pick |prefer |I(?:'d)? (?:prefer|like|choose|pick) |[选用])?(?:the )?"
    r"(?:(?:option|approach|number|#|方案|案|옵션) ?(\d|[a-h])(?![a-z\d])"
    r"|(\d|[a-h])(?=$|[,):]|\.(?!\d)| [-–—]| (?:please|but|and|is|seems|sounds|looks|does|with|for now)\b|[でに案番번])"
    r"|(first|second|third|fourth) (?:one|option|approach))"
)
_ORDINALS = ("first", "second", "third", "fourth")
_PROVISO = pattern(r"\W{1,3}((?:but|with|without|except) .{3,200})")
_LABEL = pattern(r"^(?:option )?[a-h1-9][:.)] | ?[(（](?:recommended|推奨|推荐|권장)[)）]")
_YES = pattern(r"(?:yes|yeah|yep|sure|ok(?:ay)?|はい|是|네|예)\b\W{0,3}")
_PROCESS = pattern(
    r"\b(?:what(?:'s| would you like to do| do you want to do)? next|next steps?|ready (?:to|for)|anything else|to discuss)\b",
    r"\b(?:more questions|move on|look (?:right|good|correct)|proceed\?|continue\?)",
)


def offered(reply: str) -> dict[str, str]:
    """The last list of options in a reply, by number or letter."""
    options: dict[str, str] = {}
    for line in map(plain, reply.split("\n")):
        if option := _OPTION.match(line):
            key = (option[1] or option[2]).lower()
            options = {**({} if key in "1a" else options), key: line[option.end() :]}
    return options if len(options) > 1 else {}


def picked(prompt: str, reply: str) -> str:
    """The option that a prompt picks by its number, with any proviso. Empty when it picks none."""
    said = prompts.direct(plain(prompt.partition("\n")[0]))
    pick = _PICK.match(said)
    if not pick or offered(prompt):  # A numbered prompt answers several questions, each by its number.
        return ""
    options = offered(reply)
    key = (pick[1] or pick[2] or "").lower() or "".join(list(options)[_ORDINALS.index(pick[3].lower()) :][:1])
    option = re.sub(r" [-–—] ", ": ", _LABEL.sub("", next(iter(sentences(options.get(key, ""))), "")), count=1)
    proviso = _PROVISO.match(said, pick.end())
    tail = brief(proviso[1], MAX_WORDS / 2) if proviso and not is_question(said) else ""
    choice = brief(option.rstrip("?"), MAX_WORDS - size(tail))
    return f"{choice}, {tail}" if choice and tail else choice


def answered(event: Event) -> str:
    """A structured question and its answer as one statement. Empty when it only steers the conversation."""
    question = next((each for each in reversed(sentences(event.get("question", ""))) if is_question(each)), "")
    answer = _LABEL.sub("", plain(event.get("text", "")))
    topic = plain(event.get("topic", ""))
    if not answer or is_question(answer) or _PROCESS.search(f"{topic} {question}"):
        return ""
    answer = clip(answer, MAX_WORDS)
    if question and size(question) + size(answer) <= MAX_WORDS:
        return f"{question} {answer}"
    if len(terms(answer)) < 2 and _YES.match(answer):
        return f"{clip(question or topic, MAX_WORDS).rstrip('?')}? {answer}"
    if topic and share(terms(topic), terms(answer)) < 1:
        return f"{topic.rstrip('?')}: {answer}"
    return capitalised(answer)
