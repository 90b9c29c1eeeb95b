"""How the work was left: its status, and the last words of the user and of the agent or a model."""

from hotctx.extract.gist import hands_over_plan
from hotctx.extract.picker import MAX_QUOTES, Picker
from hotctx.extract.turns import Turn, is_edit, todo_statuses
from hotctx.model import Status, Work
from hotctx.text import prompts, wording
from hotctx.text.patterns import Pattern
from hotctx.text.prompts import kind_of
from hotctx.text.sentences import beginning, is_question, prose, size
from hotctx.text.strings import QUOTE_GAP, one_line

PROMPT_WORDS = 24
CURT_WORDS = 3
_UNFINISHED = Pattern(
    r"\b(?:still (?:needs?|fail\w{0,3}|missing)|half(?:way)? done|(?:is|are) next|I (?:couldn't|can't|need)"
    r"|let me (?!know)|you(?:'ll| will) need|fails|is (?:\w{1,12}ly )?failing|to (?:continue|proceed))\b",
    r"(?:^|\bI'm |\bI am |\bstill )working on\b",
)
_PLAN = Pattern(r"(?<![a-z])(?<!following )(?:plans?|proposal)(?![a-z])")
_OF_HANDING_OVER = Pattern(r"commit|push|\bPR\b|pull request|merg|staged|ready|コミット|提交|커밋")


def added(work: Work, turns: list[Turn], carried: Work | None, picker: Picker) -> Work:
    """`carried` is the work that the session carries on. Its ending stands until the session has one of its own."""
    index = telling_turn(turns)
    if note := _note_since(turns, index or 0):
        work = {**_as_left(work, note), "status_is_sure": True}
    elif index is None:
        work = _as_left(work, carried) if carried else marked(untold(work), "in-progress")
    else:
        work = _quoted(untold(work), turns, index, carried, picker)
    heard = [turn for turn in turns[index or 0 :] if turn.prompt and not _is_about_hotctx(turn)]
    if heard and not note:
        work["last_prompt"] = _as_said(heard[-1].prompt) or None
        is_put_off = any(wording.puts_off(turn.prompt) and not turn.is_request for turn in heard)
        if is_put_off and work["active_task"]["status"] != "done":
            work = marked(work, "paused", is_sure=True)
    if picker.is_forgotten(work["last_prompt"] or ""):
        work["last_prompt"] = None
    if picker.is_forgotten(work["left_off"] or ""):
        work["left_off"], work["quote_ranks"] = None, []
    return marked(work, "in-progress") if _was_just_set(turns[-1]) else work


def marked(work: Work, status: Status, *, is_sure: bool = False) -> Work:
    return {**work, "active_task": {**work["active_task"], "status": status}, "status_is_sure": is_sure}


def untold(work: Work) -> Work:
    return {**work, "last_prompt": None, "left_off": None, "left_off_is_quote": False, "quote_ranks": []}


def telling_turn(turns: list[Turn]) -> int | None:
    """The last one that tells how things stand, which thanks, a standing rule or a look at the note don't."""
    for index in reversed(range(len(turns))):
        turn = turns[index]
        is_courtesy = not turn.is_request and (wording.approves(turn.prompt) or wording.puts_off(turn.prompt))
        has_moved = turn.is_request or turn.reply or turn.texts("remark") or wording.continues(turn.prompt)
        if turn.acts or (has_moved and not (is_courtesy or _is_about_hotctx(turn))):
            return index
    return None


def _was_just_set(turn: Turn) -> bool:
    """Whether a task was set by hand, and nothing has been said of it yet."""
    told = [event for event in turn.events if event["kind"] in ("reply", "distilled") or event.get("field") == "task"]
    return bool(told) and told[-1]["kind"] == "set"


def _is_about_hotctx(turn: Turn) -> bool:
    """Or else not the user's own: a machine's text, or a note that was pasted back."""
    if not turn.prompt or turn.acts:
        return False
    is_housekeeping = prompts.is_command(turn.prompt) and not turn.is_request
    return kind_of(turn.prompt) != "request" or is_housekeeping or not _as_said(turn.prompt)


def _note_since(turns: list[Turn], index: int) -> Work | None:
    """A model's note, unless the work has moved since."""
    for place in reversed(range(index, len(turns))):
        for event in reversed(turns[place].events):
            if event["kind"] == "distilled":
                return event["work"]
            if place == index and (event["kind"] in ("reply", "commit") or is_edit(event)):
                return None
    return None


def _as_left(work: Work, left: Work) -> Work:
    work = untold(work)
    for key in ("last_prompt", "left_off", "left_off_is_quote", "quote_ranks"):
        work[key] = left.get(key, work[key])  # type: ignore[typeddict-item]
    return marked(work, left["active_task"]["status"], is_sure=left.get("status_is_sure", False))


def _quoted(work: Work, turns: list[Turn], index: int, carried: Work | None, picker: Picker) -> Work:
    quotes = picker.quotes(index)
    if len(quotes) < MAX_QUOTES and (account := _account_before(turns, index, carried, picker)):
        quotes.insert(0, (len(quotes), account))
    is_done, is_sure = picker.is_done(index)
    only_asks = is_question(turns[index].prompt) and not any(turn.acts for turn in turns)
    if is_done and (_is_unfinished(turns, index) or (only_asks and work["active_task"]["status"] != "done")):
        is_done, is_sure = False, False
    is_sure = is_sure or (turns[index].reply is None and turns[index].edits and not turns[index].texts("commit"))
    texts = [text.removesuffix("…") for _, text in quotes[:-1]] + [text for _, text in quotes[-1:]]
    work["left_off"], work["left_off_is_quote"] = QUOTE_GAP.join(texts) or None, bool(quotes)
    work["quote_ranks"] = [rank for rank, _ in quotes]
    return marked(work, "done" if is_done else "in-progress", is_sure=is_sure)


def _is_unfinished(turns: list[Turn], index: int) -> bool:
    """Finished work is the picker's usual guess, and the worst to get wrong, so any plain sign overrules it."""
    turn = turns[index]
    if turn.reply is None or _UNFINISHED.search(turn.reply[-300:]) or _is_only_planned(turns):
        return True
    return not turn.texts("commit") and (not prose(turn.reply) or "in_progress" in todo_statuses(turns))


def _is_only_planned(turns: list[Turn]) -> bool:
    """Whether a plan is the last thing that was made. A finished plan is work that hasn't begun."""
    turn = next((turn for turn in reversed(turns) if turn.is_request or turn.edits or turn.texts("plan")), turns[0])
    told = " ".join([turn.prompt[:200], *turn.paths, (turn.reply or "")[:60]])
    return all(path.endswith(".md") for path in turn.paths) and bool(turn.texts("plan") or _PLAN.search(told))


def _account_before(turns: list[Turn], index: int, carried: Work | None, picker: Picker) -> str:
    """What the agent said of its work holds after "commit it", a question or "Renamed.", unless it was of commits."""
    turn, place = turns[index], next((at for at in range(index - 1, 0, -1) if not _is_slight(turns[at])), 0)
    is_errand = not (turn.is_request or turn.edits or wording.continues(turn.prompt))
    if not place and _is_slight(turn) and carried and carried.get("left_off_is_quote"):
        best = (carried["left_off"] or "").partition(QUOTE_GAP)[0]
    elif index and (is_errand or _is_slight(turn)) and turns[place].edits and turns[place].reply:
        best = min(picker.quotes(place), default=(0, ""))[1]
    else:
        return ""
    return "" if is_question(best) or _OF_HANDING_OVER.search(best) else best


def _is_slight(turn: Turn) -> bool:
    is_curt = turn.is_tweak and 0 < size(turn.reply or "") < CURT_WORDS
    return is_curt if turn.edits else is_question(turn.prompt) and not (turn.opens or turn.acts)


def _as_said(prompt: str) -> str:
    """Word for word if it is short, and otherwise from the sentence that asks."""
    if kind_of(prompt) == "machine":
        return ""
    said = prose(prompt) or ((one_line(prompt),) if len(prompt) < 20 and not any(map(str.isalpha, prompt)) else ())
    if hands_over_plan(prompt):
        said = said[:2]
    if size(whole := " ".join(said)) <= PROMPT_WORDS:
        return whole
    start = next((place for place, each in enumerate(said) if wording.is_ask(each)), 0)
    return ("…" if start else "") + beginning(" ".join(said[start:]), PROMPT_WORDS)
