"""The wording of orders, and matching phrases against a list of words."""

from hotctx.text.patterns import Pattern


def listed(text: str) -> tuple[str, ...]:
    """The phrases of a list that is written with commas."""
    return tuple(map(str.strip, text.split(",")))


# What people tell an agent about how to work. Show, return, display and their like describe a product instead.
CONDUCT_VERBS = frozenset(
    """add address amend answer apologise apologize ask assume avoid be branch bump call cite commit comment confirm
    consult check create delegate delete deploy document edit explain favor favour follow force force-push format give
    guess hardcode hard-code include indent install keep leave lint make mention merge mock modify name open overwrite
    prefer prefix propose publish pull push put quote read rebase reply respond review rewrite run search sign skip
    speak squash stage start stash stick suggest summarise summarize talk tell test touch update use verify wait work
    write change hand-edit""".split()  # noqa: SIM905
)
ORDER_VERBS = CONDUCT_VERBS | frozenset(
    """allow break catch choose convert define do double-check end ensure flag focus handle limit list log mark no omit
    only pick pin print provide raise refer remove require return save separate set show sort spell split state stay
    stop store treat try validate warn wrap""".split()  # noqa: SIM905
)
FROM_NOW_ON = listed(
    """from now on, from now, from here on, from here on out, from this point on, going forward, moving forward,
    henceforth, in future, in the future, for the future, for future reference, next time, for next time, as a rule,
    as a general rule, as a habit, as a rule of thumb, in general, general rule, new rule, standing rule, house rule,
    ground rule, rule of thumb, new policy, standing instruction, general note, in every session, in future sessions,
    for future sessions, for all future sessions, for all future work, make it a habit to, get in the habit of"""
)
_FROM_NOW_ON = Pattern(rf"\b(?:{'|'.join(sorted(FROM_NOW_ON, key=len, reverse=True))})\b[,:]?")
_CJK_ORDERS = listed(
    """ください, ないで, すること, ないこと, 必ず, 请, 請, 不要, 总是, 始终, 务必, 都要, 一律, 都必须, 주세요, 마세요,
    하세요, 해줘"""
)
_CJK_NOUNS = listed("请求, 申请, 邀请, 請求, 申請, 邀請, 要請")  # They hold the sign for "please".
_LEAD_IN = frozenset(
    "actually ah also and btw but fyi hey just nb note oh ok okay please pls plz so yeah yep yes".split()  # noqa: SIM905
)


def is_cjk_order(text: str) -> bool:
    for noun in _CJK_NOUNS:
        text = text.replace(noun, "")
    return any(cue in text for cue in _CJK_ORDERS) or text.rstrip("。！! ").endswith(("して", "書いて", "使って"))


def without_duration(text: str) -> str:
    """What a rule says, less "from now on" and its like."""
    return _FROM_NOW_ON.sub("", text).strip(" ,")


def without_lead_in(words: list[str]) -> list[str]:
    return words[next((index for index, word in enumerate(words) if word not in _LEAD_IN), len(words)) :]


def opens_with(words: list[str], phrases: tuple[str, ...]) -> bool:
    return after(words, phrases) is not None


def after(words: list[str], phrases: tuple[str, ...]) -> list[str] | None:
    """What follows the longest of the phrases that the words begin with."""
    return next((words[size:] for size in range(5, 0, -1) if " ".join(words[:size]) in phrases), None)


def has_any(words: list[str], phrases: tuple[str, ...]) -> bool:
    text = f" {' '.join(words)} "
    return any(f" {phrase} " in text for phrase in filter(text.__contains__, phrases))
