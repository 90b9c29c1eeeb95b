"""Text that reaches a prompt without being the user's words: labelled notices, and what hotctx itself wrote."""

from hotctx.text import terms
from hotctx.text.patterns import Pattern
from hotctx.text.phrases import ORDER_VERBS, after, has_any, listed, opens_with, without_lead_in
from hotctx.text.sentences import split

_MAX_LABEL = 200
_ATTACHMENTS = ("image", "pasted", "attachment", "file", "screenshot")
_OF_A_PERSON = ("bug", "issue", "urgent", "todo", "question", "help")
_OF_A_MACHINE = listed(
    """system, notice, automated, auto-generated, scheduled, cron job, background task, background command, heartbeat,
    wakeup, wake-up, subagent, sub-agent, teammate, message from, not user input, not from the user, agent message,
    task notification, task-notification, status update, task update, completed, finished"""
)
# People label a request with these too, for the part of the product that it is about.
_OF_A_MACHINE_OR_PART = listed(
    """notification, reminder, automatic, auto, auto-reply, scheduler, cron, background, watchdog, monitor, hook, bot,
    event, firing"""
)
_OUTCOMES = listed(
    """completed, complete, finished, succeeded, passed, exited, ended, stopped, started, done, idle, cancelled,
    timed out, exit code, was killed, is ready"""
)
# People label a report of a failure too, so only that of a machine's job counts.
_JOBS = listed("run, build, job, pipeline, workflow, deploy, deployment, check, checks, pr run, workflow run")
_FAILURES = listed("failed, errored, canceled, aborted")
_REQUESTING = ORDER_VERBS | frozenset(
    listed("fix, implement, refactor, rename, move, debug, investigate, build, support, migrate, drop, look, find")
)
_PERSONAL = listed("i, me, my, we, our, please, pls, should, why, can, could, but, never, not, doesn't, isn't")

# How hotctx's texts begin, and the lines that follow. A test holds what it renders against these.
_OWN_OPENINGS = (
    *("Resuming from last session (", "Resuming from last session in ", "## Hot Cache", "## Active Context ("),
    *("Stored facts that may bear on this prompt:", "The user's instructions and facts for this project"),
    *("The user's standing instructions and facts", "Standing instructions and facts:", "Remembered as "),
    *("Already remembered as ", "hotctx: nothing to resume", "When there is one, write a line that starts"),
    *("Resuming after compaction (", "Resuming after compaction in ", "To brief the next session, hotctx asks"),
    *("The record of this task", "The record of an earlier task that", "The record of that session"),
    *("Resuming this conversation (", "hotctx: Gave the agent the brief", "hotctx: Back to this task, "),
    *("Resuming from an earlier task (", "hotctx: Back to this task: ", "hotctx: Retired this rule, "),
    *(
        "hotctx: The user has just stored this",
        "hotctx: The user has taken this back",
        "hotctx: The user has withdrawn",
    ),
    *("From this project's history. A record", "hotctx: Recalled "),
)
_OWN_LINES = (
    *("Task: ", "Branch: ", "Files: ", "Check: ", "More: ", "Handed over by: "),
    *("Left off: ", "User last said: ", "Agent last said: ", "Decisions: ", "- "),
    *("Blocker: ", "Blockers: ", "Next: ", "Engram: ", "Also open: ", "Warning: ", "Another session here ("),
    *("Want to continue where you left off", "It supersedes: ", "To take it back: "),
    *("To keep that too: ", "To bring it back: ", "More: ", "Its files may "),
)
_BRIEFS_LINE = Pattern(
    r"(?:\d\d? \w{3}, )?(?:user|agent|(?:approved )?plan|commit|task|decision|git)[^:]{0,90}: ",
    r"\(\d{1,6} turns? left out|\(This turn was cut off",
)
_AFTER_TASK = ("Branch: ", "Left off: ", "User last said: ", "Agent last said: ")
_STATUS_TAGS = ("in-progress]", "blocked]", "paused]", "done]")


def is_labelled(text: str) -> bool:
    """As "[Background task] Exited with code 0". People label too: "[BUG] ...", "[cron] fix the backup"."""
    label, closed, rest = text[1 : _MAX_LABEL + 400].partition("]")
    named, said = terms.words(label.replace(":", " ")), terms.words(rest)
    if not closed or not named or named[0] in _ATTACHMENTS or rest.startswith("(") or label[0] in '{["':
        return False
    asks = "?" in rest or not _REQUESTING.isdisjoint(without_lead_in(said)[:1]) or has_any(said, _PERSONAL)
    if has_any(named, _OF_A_MACHINE) or (has_any(named, _OF_A_MACHINE_OR_PART) and (label.isupper() or not asks)):
        return True
    first_line, _, more = rest.strip().partition("\n")
    outcome = [word for word in after(terms.words(first_line), _JOBS) or () if word.isalpha()][:1]
    if has_any(outcome, _FAILURES) and named[0] not in _OF_A_PERSON:
        is_personal = "?" in rest or has_any(said, _PERSONAL) or len(text) > _MAX_LABEL + 400
        return not (is_personal or any(map(_requests, split(rest.replace(", ", "\n")))))
    return not asks and "\n" not in more and has_any(terms.words(first_line), _OUTCOMES)


def _requests(sentence: str) -> bool:
    words = without_lead_in(terms.words(sentence))
    return not _REQUESTING.isdisjoint(words[:1]) and not opens_with(words, _JOBS) and ":" not in sentence


def without_own_text(prompt: str) -> str:
    """What the user wrote before or after a note, a list of facts or a receipt that they pasted."""
    kept = []
    is_ours = is_brief = False
    lines = prompt.split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        bare = line.lstrip(" \t>│⎿").rstrip()
        start = min((line.find(opening) for opening in _OWN_OPENINGS if opening in line), default=-1)
        lead = line[: max(start, 0)].strip(' \t>│⎿"')
        if start >= 0 and (not lead or lead.endswith(":")):
            is_ours, is_brief = True, line.startswith("The record", start)
            # The client shows a hook's message after the hook's name.
            kept += [lead] if lead and not lead.endswith(("says:", "hotctx:")) else []
        elif bare.startswith("Task: ") and (bare.endswith(_STATUS_TAGS) or following.lstrip().startswith(_AFTER_TASK)):
            is_ours = True
        elif is_brief and is_ours and _BRIEFS_LINE.match(bare):
            continue
        elif not (is_ours and (bare.startswith(_OWN_LINES) or (bare and line[0].isspace()))):
            is_ours = False
            kept.append(line)
    return "\n".join(kept)
