"""Choices by reference: "2", "option B" or "sounds good", against the reply that offered them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from hotctx.text import wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import is_question, leading, plain, prose, size
from hotctx.text.terms import telling

MAX_WORDS = 16
# "Option A is simpler" speaks of an option, and offers none.
_OPTION = Pattern(
    r"(?:[-*#]{1,4} )?(?:(?:option|approach|alternative|方案|案|옵션) ?(\d|[a-h])\b(?! ?(?-i:[a-zぁ-ん])) ?[-–—:：.)]?"
    r"|[(\[]?(\d|[a-h])[.):\]]) ?(?=\D)"
)
_PICK = Pattern(
    r"(?:(?:go|going) (?:with|for) |do |use |take |try |pick |prefer |I(?:'d)? (?:prefer|like|choose|think) |[选用])?"
    r"(?:the )?"
    r"(?:(?:option|approach|number|#|方案|案|옵션) ?(\d|[a-h])(?![a-z\d])"
    r"|(\d|[a-h])(?=$|[,):]|\.(?!\d)| [-–—]| (?:please|but|and|is|seems|sounds|looks|does|with|for now)\b|[でに案番번])"
    r"|(first|second|third|fourth) (?:one|option|approach))"
)
_ORDINALS = ("first", "second", "third", "fourth")
_PROVISO = Pattern(r"\W{1,3}((?:but|with|without|except) .{3,200})")
# An option's number, and the note that it is recommended.
LABEL = Pattern(r"^(?:option )?[a-h1-9](?:[:.)]| [-–—]) ", r" ?[(（](?:recommended|推奨|推荐|권장)[)）]")
_DEFERRING = Pattern(r"\b(?:go with|follow|do|use) (?:your|what you) (?:recommend|suggest)")
_ADVISING = Pattern(r"\bI(?:'d| would)? (?:recommend|suggest|propose|go with) (?:that )?(?:we |you )?")
# It asks what to do or talk about next, and nothing about the work.
PROCESS = Pattern(
    r"\b(?:what(?:|'s| would you like to do| do you want to do)? next|next steps?|ready (?:to|for)|anything else"
    r"|to discuss)\b",
    r"\b(?:more questions|move on|look (?:right|good|correct)|match what you|proceed\?|continue\?)",
    r"\bwould you like to (?:do with|finish)\b",
)


@lru_cache(maxsize=256)
def offered(reply: str) -> Mapping[str, str]:
    """The last list of options in a reply, by number or letter."""
    options: dict[str, str] = {}
    for line in map(plain, reply.split("\n")):
        if option := _OPTION.match(line):
            key = (option[1] or option[2]).lower()
            if key in "1a":  # Numbered reasons often follow lettered options, so each sort ends only its own.
                options = {old: text for old, text in options.items() if old.isdigit() != key.isdigit()}
            options[key] = re.sub(" [-–—] ", ": ", line[option.end() :].strip(), count=1)
    return options if len(options) > 1 else {}


def picked(prompt: str, reply: str) -> str:
    """The option that a prompt picks by its number or name, with any proviso. Empty when it picks none."""
    said = wording.direct(plain(prompt.partition("\n")[0]))
    # A numbered prompt answers several questions, each by its number.
    if not (options := offered(reply)) or offered(prompt) or PROCESS.search(reply[-500:]):
        return ""
    if not (pick := _PICK.match(said)):
        name = telling(said) if size(said) <= 4 and not is_question(said) else None
        found = [each for each in map(_named, options.values()) if name and name <= telling(each.partition(": ")[0])]
        return leading(found[0], MAX_WORDS) if len(found) == 1 else ""
    key = (pick[1] or pick[2] or pick[3]).lower()
    if key in _ORDINALS:
        key = ("abcd" if "a" in options else "1234")[_ORDINALS.index(key)]
    option = "" if "?" in options.get(key, "") else _named(options.get(key, ""))
    proviso = _PROVISO.match(said[pick.end() :])
    tail = leading(proviso[1], MAX_WORDS / 2) if proviso and not is_question(said) else ""
    choice = leading(option, MAX_WORDS - size(tail))
    return f"{choice}, {tail}" if choice and tail else choice


def accepted(prompt: str, reply: str) -> list[str]:
    """What the agent recommended, when the user simply agrees."""
    if not ((wording.agrees(prompt) and len(telling(prompt)) < 2) or _DEFERRING.search(prompt[:60])):
        return []
    advised = [sentence[lead.end() :] for sentence in prose(reply) if (lead := _ADVISING.search(sentence))]
    marked = [_named(option) for option in offered(reply).values() if "(recommended)" in option.lower()]
    return [picked(advice, reply) or leading(advice, MAX_WORDS) for advice in advised[-1:] or marked[:1]]


def _named(option: str) -> str:
    """An option's name and description, less what the agent promises to do about it."""
    said = prose(option)
    named = ": ".join(each.rstrip(".") for each in said[: 2 if said and size(said[0]) < 2 else 1])
    return LABEL.sub("", named).partition(": I'll ")[0].strip("?:–— ")
