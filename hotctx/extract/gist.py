"""A request in one line."""

from functools import lru_cache

from hotctx.text import prompts, wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import clip, is_question, plain, prose, size
from hotctx.text.terms import telling

_FOR_THIS_TURN = (" yet", " first", " for now")  # "Don't code yet" is no part of a task's name.
_PLAN = Pattern(r"\bfollowing plan:?$")
_PLAN_LABEL = Pattern(r"^(?:implementation )?plan ?[:：–—-] ?")


def hands_over_plan(text: str) -> bool:
    return bool(_PLAN.search(text.partition("\n")[0].strip()))


@lru_cache(maxsize=256)
def gist(text: str, limit: float) -> str:
    """The sentence that asks, with its neighbours as far as they fit in `limit` words."""
    first, _, rest = text.partition("\n")
    heading = _PLAN_LABEL.sub("", next(iter(prose(rest)), "")) if hands_over_plan(text) else ""
    if rest.lstrip().startswith("#") and len(telling(heading)) > 1:
        return clip(heading, limit)
    said = prompts.substance(text)
    if prompts.is_command(text) and sum(map(size, said)) < limit / 2:
        return clip(plain(first), limit)
    said = tuple(filter(prompts.can_name_work, said)) or said
    if not said:
        return ""
    start = next((index for index, each in enumerate(said) if wording.is_ask(each) and len(telling(each)) > 1), 0)
    # "Fix it" and "Find the cause" lean on the report before them.
    if start > 2 and len(telling(said[0])) > 2:
        start = 0
    elif start and (
        wording.leans(wording.direct(said[start])) or len(telling(said[start])) < 3 <= len(telling(said[start - 1]))
    ):
        start -= 1
    summary = wording.direct(said[start])
    for sentence in said[start + 1 : start + 3]:
        longer = f"{summary}{'' if summary[-1] in '.!?:。！？' else '.'} {wording.direct(sentence)}"
        if size(longer) > limit or sentence.rstrip(".").endswith(_FOR_THIS_TURN):
            return clip(longer if len(telling(summary)) < 3 and not is_question(summary) else summary, limit)
        summary = longer
    return clip(summary, limit)
