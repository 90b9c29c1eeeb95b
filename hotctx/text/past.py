"""Questions about earlier sessions, and what they ask about."""

from hotctx.text import phrases, sentences, terms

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

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# The first that a question holds is meant.
_PERIODS = {
    "2 days ago": "day before yesterday",
    "1 days ago": "yesterday, last night, 昨天, 昨日, 어제",
    "0 days ago": "today, this morning, this afternoon, 今天, 今日, 오늘",
    "7 days": "past week, the last week, few days, couple of days, recently, lately, 最近, 최근",
    "30 days": "past month, the last month, few weeks, couple of weeks",
    "this week": "this week, 这周, 本周, 這週, 今週, 이번 주",
    "last week": "last week, week ago, 上周, 上週, 先週, 지난주, 지난 주",
    "this month": "this month, 这个月, 今月, 이번 달",
    "last month": "last month, 上个月, 先月, 지난달",
}
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# All that a question about a whole period holds, beside the period.
_ABOUT_ALL_WORK = """a accomplish accomplished achieve achieved again all and been build built busy can change changed
    complete completed could did do doing done during earlier else everything exactly far finish finished fix fixed for
    get got had happen happened have here i i've in last me morning of on over past please project remember remind repo
    ship shipped so summarise summarize tasks tell the things this to up was we we've were what which with work worked
    working afternoon evening you"""
_OURS = ("we", "we've", "i", "i've", "happened")
_CJK_DOING = "做了什么, 干了什么, 做了哪些, 做了什麼, 何をし, 何をやっ, 何し, 뭐 했, 뭘 했, 무엇을 했"
_CJK_AROUND = "我们們都你在事情工作呢啊私達우리내가는에지어요나습니까더라었죠"


class Period(str):
    """What a question about no subject asks about: a weekday, `N days`, `N days ago`, or this or last week or month."""

    __slots__ = ()


def subject(prompt: str) -> list[str]:
    """The words for what it asks about, or one `Period` if it asks about all the work of that time."""
    said = sentences.split(prompt)
    if len(said) > _MAX_SENTENCES:
        return []
    asked = (_period(sentence) or _cjk_subject(sentence) or _english_subject(sentence) for sentence in said)
    return next(filter(None, asked), [])


def _period(sentence: str) -> list[str]:
    if max(sentence, default="") >= "\u3040":
        return _cjk_period(sentence)
    words = phrases.without_lead_in(terms.words(sentence))
    if "what" not in words[:6] and "which" not in words[:6]:
        return []
    text = f" {' '.join(words)} "
    for period, phrase in _periods(words):
        if f" {phrase} " in text:
            rest = set(text.replace(f" {phrase} ", " ").split())
            is_past = not rest.isdisjoint((*_PAST_TENSE, "done", "been", "worked", "happened"))
            # "What did you do today?" is about this session.
            is_ours = not rest.isdisjoint(_OURS) or ("you" in rest and period != "0 days ago")
            is_general = rest <= {*_ABOUT_ALL_WORK.split(), *_SETTLING}
            return [Period(period)] if is_past and is_ours and is_general else []
    return []


def _periods(words: list[str]) -> list[tuple[str, str]]:
    """Each that the words may name, with a phrase for it."""
    found = [(day, day) for day in WEEKDAYS]
    for word, unit in zip(words, words[1:], strict=False):  # noqa: RUF007
        is_figure = word.isascii() and word.isdigit() and len(word) < 4
        if unit in ("days", "weeks") and (is_figure or word in _NUMBERS):
            days = (int(word) if is_figure else _NUMBERS.index(word)) * (7 if unit == "weeks" else 1)
            found += [(f"{days} days ago", f"{word} days ago"), (f"{days} days", f"{word} {unit}")]
    return found + [(period, phrase) for period, listed in _PERIODS.items() for phrase in phrases.listed(listed)]


def _cjk_period(sentence: str) -> list[str]:
    period, phrase = next((each for each in _periods([]) if each[1] in sentence), ("", ""))
    doing = next((each for each in phrases.listed(_CJK_DOING) if each in sentence), "")
    rest = sentence.replace(phrase, "").replace(doing, "")
    is_general = all(not char.isalnum() or char in _CJK_AROUND or "ぁ" <= char <= "ゟ" for char in rest)
    return [Period(period)] if period and doing and is_general else []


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
