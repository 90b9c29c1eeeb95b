"""Whether the task is finished, put off or still going."""

from hotctx.core.model import Status
from hotctx.extract import prompts
from hotctx.extract.sentences import is_question, pattern, sentences
from hotctx.extract.turns import Turn, is_edit

_FINISHED = pattern(
    r"\b(?:done|completed?|finished|implemented|fixed|added|updated|removed|created|renamed|committed|pushed|merged)\b",
    r"\b(?:tests? pass(?:es|ed)?|all green|resolved|successfully|released|deployed|published|now (?:works|uses"
    r"|shows))\b",
    r"^I(?:'ve| have)? (?!need)\w{2,12}ed\b|\b(?:in place|should do it|what (?:I )?changed)\b",
    r"完了|しました|済み|完成|已经?|완료|했습니다",
)
_UNFINISHED = pattern(
    r"\b(?:not (?:yet|done|finished|complete)|still (?:need|to do|missing|fail\w{0,3})|remaining (?:work|steps|tasks)"
    r"|so far)\b",
    r"\b(?:next,? I(?:'ll| will)|I(?:'ll| will) (?:now|next|continue|wait|report)|in progress|half(?:way)? done"
    r"|left to do)\b",
    r"\b(?:ready to (?:implement|start|begin|proceed)|(?:proceed|continue|start|implement|go ahead)\b[^.?]{0,80}\?)",
    r"\b(?:still running|check back|when (?:it's|you're) done|moving on to|(?:is|are) next|send me)\b",
    r"まだ|進めますか|実装しますか|还没|尚未|아직",
)
_COMPLAINT = pattern(
    r"\bstill (?:broken|fail|crash|wrong|happen|get|see|not\b|the same)",
    r"\b(?:that's|that is|this is|it's) (?:wrong|broken)",
    r"(?:\bnot|n't) work(?:ing)?\b|\b(?:is|are) failing\b|\bsame error\b",
    r"動かない|直っていない|还是不行|不起作用|안 돼|여전히 안",
)
_ACTIVITY = ("remark", "shell", "skill", "plan")
_HELD = pattern(r"\b(?:holding off|on hold|paus(?:ed|ing) here|stopping here)\b")


def judge(turns: list[Turn], before: Status) -> Status:
    """From the turns of the task, of which a later one overrules an earlier. Blockers aren't weighed here."""
    status = before
    for turn in turns:
        status = _after(turn, status)
        for event in turn.events:
            if event["kind"] == "distilled":
                status = event["work"]["active_task"]["status"]
            elif event["kind"] == "set" and event["field"] == "task":
                status = "in-progress"
    todos = {
        event.get("id") or event["text"]: event for turn in turns for event in turn.events if event["kind"] == "todo"
    }
    if status == "blocked" or (
        status == "done"
        and any(t.get("status") == "in_progress" for t in todos.values())
        and not turns[-1].texts("commit")
    ):
        return "in-progress"
    return status


def _after(turn: Turn, before: Status) -> Status:
    if prompts.puts_off(turn.prompt) and not turn.is_request:
        return "done" if before == "done" else "paused"
    if turn.reply is None and turn.prompt and any(event["kind"] in _ACTIVITY for event in turn.events):
        return "in-progress"
    if before == "done" and _COMPLAINT.search(turn.prompt[:300]):
        before = "in-progress"
    if before == "in-progress" and prompts.approves(turn.prompt) and turn.reply and not turn.edits:
        return "done" if turn.follows and not any(map(_UNFINISHED.search, (turn.follows, turn.reply))) else before
    if not (turn.is_request or turn.edits or turn.texts("commit") or prompts.continues(turn.prompt)):
        return before
    if turn.reply is None:
        return "in-progress"
    said = sentences(turn.reply)
    if _HELD.search(turn.reply):
        return "paused"
    if any(_UNFINISHED.search(sentence) for sentence in said[-4:]):
        return "in-progress"
    deeds = [event["kind"] for event in turn.events if event["kind"] == "commit" or is_edit(event)]
    if deeds[-1:] == ["commit"]:
        return "done"
    if any(_FINISHED.search(sentence) and not is_question(sentence) for sentence in (*said[:3], *said[-2:])):
        return "done"
    return "in-progress" if deeds or turn.opens or prompts.asks(turn.prompt) else before
