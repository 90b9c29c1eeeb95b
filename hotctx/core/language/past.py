"""Questions about earlier sessions, and what they ask about."""

from hotctx.core.language import phrases, sentences, terms

_WE = ("we", "i", "you")
_ASKING = ("what", "which", "why", "how", "where", "when", "who")
_REMINDING = phrases.listed(
    "remind me, do you remember, do you recall, can you recall, remember when, remember how, remember what"
)
_SETTLING = frozenset(
    """agree agreed choose chose chosen conclude concluded conclusion decide decided decision discuss discussed
    pick picked reject rejected settle settled""".split()  # noqa: SIM905
)
_LONG_AGO = phrases.listed(
    """yesterday, last week, last month, last year, last time, last night, last session, last sprint, the other day,
    days ago, weeks ago, week ago, months ago, month ago, while ago, while back, previous session, earlier session,
    past session, in the past, previously, back then, we ever, last monday, last tuesday, last wednesday,
    last thursday, last friday, on monday, on tuesday, on wednesday, on thursday, on friday"""
)
_PAST_TENSE = frozenset(("did", "didn't", "was", "were", "had"))
_FRAME = _SETTLING | frozenset(
    """ago earlier end ended fix fixed go handle handled last recall regarding remember remind said say solve solved
    talk talked tell use used went""".split()  # noqa: SIM905
)
_CJK_AGO = phrases.listed(
    "上次, 上周, 上週, 上个月, 之前, 昨天, 当时, 前回, 先週, 先月, 以前, 昨日, 지난번, 지난주, 예전에, 어제"
)
_CJK_ASKING = phrases.listed("为什么, 是怎么, 怎么, 什么, 如何, 哪, どうやって, どう, なぜ, 何, 어떻게, 왜, 뭐")
_CJK_FRAME = phrases.listed("我们, 决定, 关于, 的, 了, について, 決め, ました, 결정")
_MAX_SENTENCES = 4  # More is a brief, whatever it asks in passing.


def subject(prompt: str) -> list[str]:
    said = sentences.split(prompt)
    if len(said) > _MAX_SENTENCES:
        return []
    return next((found for sentence in said if (found := _cjk_subject(sentence) or _english_subject(sentence))), [])


def _english_subject(sentence: str) -> list[str]:
    words = terms.words(sentence)
    text = f" {' '.join(words)} "
    bare = phrases.without_lead_in(words)
    # A subject or a time may come first: "For the cache, what did we pick?"
    clauses = [phrases.without_lead_in(terms.words(clause)) for clause in sentence.split(",")]
    asks = any(clause[:1] and clause[0] in _ASKING for clause in clauses)
    reminds = phrases.has_any(bare[:5], _REMINDING)
    is_past = not _PAST_TENSE.isdisjoint(words)
    settles, is_dated = not _SETTLING.isdisjoint(words), phrases.has_any(words, _LONG_AGO)
    checks = phrases.opens_with(bare, tuple(f"{verb} {who}" for verb in ("did", "didn't", "have") for who in _WE))
    # "Why did you remove it?" is about this session, so without a time it takes a "we".
    by_us = any(f" {word} did we " in text for word in ("how", "why")) or " did we say " in text
    is_ours = " we " in text or " our " in text or " the decision " in text
    if not (
        (asks and is_past and (is_dated or by_us or (settles and is_ours)))
        or (checks and (is_dated or (settles and is_ours)))
        or (reminds and (is_dated or is_ours))
    ):
        return []
    for phrase in _LONG_AGO:
        text = text.replace(f" {phrase} ", " ")
    telling = [word for word in text.split() if word not in _FRAME and word not in terms.FUNCTION_WORDS]
    return terms.of_query(" ".join(telling))


def _cjk_subject(sentence: str) -> list[str]:
    if not (any(cue in sentence for cue in _CJK_AGO) and any(cue in sentence for cue in _CJK_ASKING)):
        return []
    for cue in (*_CJK_AGO, *_CJK_ASKING, *_CJK_FRAME):
        sentence = sentence.replace(cue, " ")
    return [word for word in terms.of_query(sentence) if len(word) > 1 and not any("ぁ" <= c <= "ゟ" for c in word)]
