"""How the work was left: the last words of the user, and the agent's last account or a model's note."""

from collections.abc import Callable

from hotctx.events import Event
from hotctx.extract import quoting
from hotctx.extract.gist import hands_over_plan
from hotctx.extract.turns import Turn, is_edit
from hotctx.model import Ending, Work
from hotctx.text import prompts, wording
from hotctx.text.sentences import beginning, is_question, prose, size
from hotctx.text.strings import QUOTE_GAP
from hotctx.text.terms import share, telling

PROMPT_WORDS = 24
_CURT_WORDS = 8
_OWN_SENTENCES = 6  # In a longer prompt, some may have been pasted.
_CORRECTED_FILES = 3
_LOOKING_BACK = 12  # Turns.


def ending(turns: list[Turn], is_forgotten: Callable[[str], bool]) -> tuple[Ending, Work | None]:
    """With the note that it is from, if the work hasn't moved since a model or somebody else wrote one."""
    told = telling_turns(turns)
    note = _note_since(turns, told[0] if told else 0)
    if note and not (note.get("left_off_is_quote") and told and _note_since(turns, told[-1]) is None):
        left: Ending = {
            "last_prompt": note.get("last_prompt"),
            "is_unanswered": note.get("is_unanswered", False),
            "left_off": note.get("left_off"),
            "left_off_is_quote": note.get("left_off_is_quote", False),
            "quote_ranks": note.get("quote_ranks", []),
        }
        return left, note
    earlier = _still_remaining(turns, told[0]) if told else []
    quotes = quoting.chosen([turns[index] for index in told], earlier, is_forgotten) if told else []
    last = next(filter(_is_on_the_work, reversed(turns[told[0] if told else 0 :])), None)
    heard = last if last and _as_said(last) else None  # An earlier prompt isn't what the user last said.
    return {
        "last_prompt": _as_said(heard) if heard else None,
        "is_unanswered": bool(heard and not heard.reply and not heard.texts("remark")),
        "left_off": QUOTE_GAP.join(text for _, text in quotes) or None,
        "left_off_is_quote": bool(quotes),
        "quote_ranks": [rank for rank, _ in quotes],
    }, None


def last_account(turns: list[Turn]) -> Event | None:
    spoken = [turn for turn in turns if turn.reply or turn.texts("remark")]
    said = [event for index in telling_turns(spoken)[:1] for event in spoken[index].events if event.get("text")]
    return next((event for event in reversed(said) if event["kind"] in ("reply", "remark")), None)


def telling_turns(turns: list[Turn]) -> list[int]:
    """That of the last account of the work, and the last turn that added to it, if one did."""
    told = [index for index in range(len(turns))[-4 * _LOOKING_BACK :] if _tells(turns[index])]
    main = next((index for index in reversed(told) if not _is_slight(turns[index]) or amends(turns, index)), None)
    return sorted({*told[-1:], *([] if main is None else [main])})


def _is_on_the_work(turn: Turn) -> bool:
    """Whether the user spoke, and not just to look at the note, lay down a rule or ask about something else."""
    if not turn.prompt or turn.is_request or turn.acts:
        return bool(turn.prompt)
    return not (turn.is_aside or prompts.is_command(turn.prompt)) and prompts.kind_of(turn.prompt) == "request"


def amends(turns: list[Turn], index: int) -> bool:
    """Whether an aside's answer is on the matter of a task that is only talk, and so may overturn an earlier one."""
    if not turns[index].is_aside or any(turn.acts for turn in turns):
        return False
    earlier = (f"{turn.prompt} {turn.reply or ''}" for turn in turns[:index][-_LOOKING_BACK:] if not turn.is_aside)
    return len(telling(turns[index].reply or "") & telling(" ".join(earlier))) > 1


def _tells(turn: Turn) -> bool:
    """Whether it tells how things stand, which thanks, a farewell, a standing rule or a look at the note don't."""
    if turn.acts:
        return True
    is_housekeeping = prompts.is_command(turn.prompt) and not turn.is_request
    if turn.prompt and (is_housekeeping or prompts.kind_of(turn.prompt) != "request"):
        return False
    said = turn.reply if turn.reply is not None else "\n".join(turn.texts("remark")[-1:])
    is_courtesy = wording.approves(turn.prompt) or wording.puts_off(turn.prompt)
    return turn.is_request or not (prompts.is_empty(said) or (is_courtesy and not quoting.remaining(turn)))


def _is_slight(turn: Turn) -> bool:
    """An errand such as a commit, a question about the work, or a small change with a curt reply."""
    if quoting.remaining(turn) or not turn.prompt:
        return False
    if not turn.reply and not turn.edits:  # It was cut off before it changed anything.
        return True
    if turn.edits:
        return turn.is_tweak and len(turn.paths) <= _CORRECTED_FILES and 0 < size(turn.reply or "") <= _CURT_WORDS
    if turn.is_request:
        return is_question(turn.prompt) and not (turn.opens or prompts.asks(turn.prompt))
    return bool(turn.texts("commit")) or not (wording.continues(turn.prompt) or wording.agrees(turn.prompt))


def _note_since(turns: list[Turn], index: int) -> Work | None:
    for place in reversed(range(index, len(turns))):
        for event in reversed(turns[place].events):
            if event["kind"] in ("distilled", "note"):
                return {"status_is_sure": event["kind"] == "distilled", **event["work"]}
            if is_edit(event) or (place == index and event["kind"] in ("reply", "commit")):
                return None
    return None


def _still_remaining(turns: list[Turn], index: int) -> list[str]:
    """What an earlier account left to do, if only corrections, errands and unfinished turns have followed."""
    since: list[Turn] = []
    for turn in reversed(turns[: index + 1][-_LOOKING_BACK:]):
        if since and (remaining := quoting.remaining(turn)):
            done = telling(" ".join(text for each in since if each.edits and each.reply for text in _deeds(each)))
            return [text for text in remaining if share(telling(text) - telling("remain"), done) < 0.2]
        if turn.opens or (turn.edits and turn.reply is not None and not _is_correction(turn)):
            break
        since.append(turn)
    return []


def _deeds(turn: Turn) -> list[str]:
    return [turn.prompt, *(path.rpartition("/")[2].partition(".")[0] for path in turn.paths)]


def _is_correction(turn: Turn) -> bool:
    goes_on = wording.continues(turn.prompt) or wording.agrees(turn.prompt) or not turn.is_request
    return not goes_on and len(turn.paths) <= _CORRECTED_FILES


def _as_said(turn: Turn) -> str:
    """Word for word if it is short, and otherwise from the sentence that asks. "Ok" or "push" isn't worth a line."""
    if not turn.is_request or turn.is_pasted:
        return ""
    said = prose(prompts.without_data(turn.prompt))
    said = (prompts.substance(turn.prompt) if len(said) > _OWN_SENTENCES else said)[
        : 2 if hands_over_plan(turn.prompt) else None
    ]
    if size(whole := " ".join(said)) <= PROMPT_WORDS:
        return whole
    start = next((place for place, each in enumerate(said) if wording.is_ask(each)), 0)
    return ("…" if start else "") + beginning(" ".join(said[start:]), PROMPT_WORDS)
