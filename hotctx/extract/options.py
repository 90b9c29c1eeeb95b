"""Choices: an answer to a structured question, or "2" and "option B" against the reply that offered them."""

import re

from hotctx.events import Event
from hotctx.extract import prompts
from hotctx.extract.sentences import brief, capitalised, clip, is_question, pattern, plain, sentences, size
from hotctx.extract.vocabulary import share, terms

MAX_WORDS = 16
_OPTION = pattern(
    r"(?:[-*#]{1,4} )?(?:(?:option|approach|alternative|方案|案|옵션) ?(\d|[a-h])\b ?[-–—:：.)]?|[(\[]?(\d"
    r"|[a-h])[.):\]]) ?(?=\D)"
)
_PICK = pattern(
    r"(?:(?:go|going) (?:with|for) |do |use |take |try |pick |prefer |I(?:'d)? (?:prefer|like|choose|pick) |[选用])?"
    r"(?:the )?"
    r"(?:(?:option|approach|number|#|方案|案|옵션) ?(\d|[a-h])(?![a-z\d])"
    r"|(\d|[a-h])(?=$|[,):]|\.(?!\d)| [-–—]| (?:please|but|and|is|seems|sounds|looks|does|with|for now)\b|[でに案番번])"
    r"|(first|second|third|fourth) (?:one|option|approach))"
)
_ORDINALS = ("first", "second", "third", "fourth")
_PROVISO = pattern(r"\W{1,3}((?:but|with|without|except) .{3,200})")
_LABEL = pattern(r"^(?:option )?[a-h1-9](?:[:.)]| [-–—]) | ?[(（](?:recommended|推奨|推荐|권장)[)）]")
_ADVISING = pattern(
    r"\bI(?:'d| would)? (?:recommend|suggest|propose|go with) (?:that )?(?:we |you )?",
    r"^(?:my )?(?:recommendation|suggestion|proposal|take)(?::| is(?: to)?) ",
)
_NO_CHOICE = pattern(r"(?:you (?:decide|choose|pick)|up to you|no preference|not sure|hm+|it depends|other\W{0,2}$)")
_OFFER = pattern(r"\b(?:would you like|want) me to\b")
_PROCESS = pattern(
    r"\b(?:what(?:|'s| would you like to do| do you want to do)? next|next steps?|ready (?:to|for)|anything else"
    r"|to discuss)\b",
    r"\b(?:more questions|move on|look (?:right|good|correct)|proceed\?|continue\?)",
)


def offered(reply: str) -> dict[str, str]:
    """The last list of options in a reply, by number or letter."""
    options: dict[str, str] = {}
    for line in map(plain, reply.split("\n")):
        if option := _OPTION.match(line):
            key = (option[1] or option[2]).lower()
            if key in "1a":  # Numbered reasons often follow lettered options, so each sort ends only its own.
                options = {old: text for old, text in options.items() if old.isdigit() != key.isdigit()}
            options[key] = re.sub(" [-–—] ", ": ", line[option.end() :], count=1)
    return options if len(options) > 1 else {}


def picked(prompt: str, reply: str) -> str:
    """The option that a prompt picks by its number, with any proviso. Empty when it picks none."""
    said = prompts.direct(plain(prompt.partition("\n")[0]))
    pick = _PICK.match(said)
    if not pick or offered(prompt):  # A numbered prompt answers several questions, each by its number.
        return ""
    options = offered(reply)
    key = (pick[1] or pick[2] or pick[3]).lower()
    if key in _ORDINALS:
        key = ("abcd" if "a" in options else "1234")[_ORDINALS.index(key)]
    option = _LABEL.sub("", next(iter(sentences(options.get(key, ""))), ""))
    proviso = _PROVISO.match(said, pick.end())
    tail = brief(proviso[1], MAX_WORDS / 2) if proviso and not is_question(said) else ""
    choice = "" if _PROCESS.search(reply[-500:]) else brief(option.rstrip("?"), MAX_WORDS - size(tail))
    return f"{choice}, {tail}" if choice and tail else choice


def accepted(prompt: str, reply: str) -> list[str]:
    """What the agent recommended, when the user simply agrees."""
    if not prompts.agrees(prompt) or len(terms(prompt)) > 1:
        return []
    advised = (sentence[lead.end() :] for sentence in sentences(reply) if (lead := _ADVISING.search(sentence)))
    return [brief(_LABEL.sub("", advice), MAX_WORDS) for advice in advised][-2:]


def without_pick(sentence: str) -> str:
    """`2, but keep the log` as `keep the log`."""
    pick = _PICK.match(sentence)
    return sentence[pick.end() :].lstrip(" ,.):-–—").removeprefix("but ") if pick else sentence


def answered(event: Event) -> str:
    """A structured question and its answer as one statement. Empty when it only steers the conversation."""
    question = next((each for each in reversed(sentences(event.get("question", ""))) if is_question(each)), "")
    answer = _LABEL.sub("", plain(event.get("text", "")))
    topic = plain(event.get("topic", ""))
    if not answer or is_question(answer) or _NO_CHOICE.match(answer) or _PROCESS.search(f"{topic} {question}"):
        return ""
    if prompts.agrees(answer) and _OFFER.search(question):
        return ""
    answer = brief(prompts.bare(answer) if size(answer) > MAX_WORDS else answer, MAX_WORDS)
    if not answer:
        return ""
    if question and size(question) + size(answer) <= MAX_WORDS:
        return f"{question} {capitalised(answer)}"
    if len(terms(answer)) < 2 and prompts.agrees(answer):
        return f"{clip(question or topic, MAX_WORDS).rstrip('?')}? {answer}"
    if topic and share(terms(topic), terms(answer)) < 1:
        return f"{topic.rstrip('?')}: {answer}"
    return capitalised(answer)
