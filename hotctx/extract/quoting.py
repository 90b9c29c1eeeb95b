"""Which of the agent's sentences are quoted. They go by their place: a trained model chose no better."""

from collections.abc import Callable

from hotctx.extract.turns import Turn, is_edit
from hotctx.text import wording
from hotctx.text.notices import without_own_text
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import beginning, is_question, plain, prose, size
from hotctx.text.strings import QUOTE_GAP
from hotctx.text.terms import likeness

MAX_QUOTES = 4
_QUOTE_WORDS = 40
_FEWEST_WORDS = 3
_ENOUGH_SENTENCES = 4
_ANNOUNCING = Pattern(r"\b(?:here(?:'s| is| are)|following|follows|below|summary)\b")
_HEADED_LIST = Pattern(
    r"(?m)^([^\n]{3,80}(?::|\*\*)|#[^\n]{3,60})\n{1,2}((?:(?:[-*+]|\d{1,2}[.)]) [^\n]{1,999}\n?){1,20})"
)
_TROUBLE = Pattern(
    r"\b(?:still (?:fail|broken|red)|fails|(?:is|are) (?:failing|broken|blocked|missing)|blocked (?:on|by)"
    r"|waiting (?:on|for)|(?:I|we) (?:couldn't|can't|cannot|could not)"
    r"|I(?: still|'ll)? need (?!to)|you(?:'ll| will)? (?:need|have) to)"
)
_ONWARDS = Pattern(r"\b(?:next|once|when you|ready (?:to|for)|after (?:that|you|merg))|次[はにの]|下一步|다음")


def chosen(turns: list[Turn], earlier: list[str], is_forgotten: Callable[[str], bool]) -> list[tuple[int, str]]:
    """In the order said, each behind its rank. `earlier` is what an account before these turns left to do.

    What remains has room first, then the account's opening, and then what failed or was asked.
    """
    earlier = [_as_quote(text) for text in earlier if not is_forgotten(text)]
    messages = [[[text for text in each if not is_forgotten(text)] for each in _messages(turn)] for turn in turns]
    said = [text for turn in messages for message in reversed(turn) for text in message]
    account, latest = (_openings(messages[index]) for index in (0, -1))
    left = [text for text in said if wording.tells_what_remains(text)] or earlier
    trouble = [text for text in said if _TROUBLE.search(text)]
    closing = [text for text in said[-3:] if is_question(text) or _ONWARDS.search(text)]
    wanted = (*left[:1], *account[:1], *trouble[-1:], *latest[:1], *closing[-1:], *left[1:][-1:])
    best: list[str] = []
    for text in (*wanted, *latest[1:2], *account[1:2], *said[-1:], *latest[2:], *account[2:]):
        # One "Let me check the tests" tells what the agent was doing, and a second adds nothing.
        is_more_narration = wording.narrates(text) and any(map(wording.narrates, best))
        is_new = all(text != other and likeness(text, other) < 0.8 for other in best)
        if is_new and not is_more_narration and len(best) < MAX_QUOTES:
            best.append(text)
    return [(best.index(text), text) for text in dict.fromkeys([*earlier, *said]) if text in best]


def remaining(turn: Turn) -> list[str]:
    """What its reply, or a note in its place, says is left to do."""
    notes = (event["work"] for event in turn.events if event["kind"] == "note")
    quoted = [note.get("left_off") or "" for note in notes if note.get("left_off_is_quote")]
    said = sentences_of(turn.reply) if turn.reply else [each for text in quoted[-1:] for each in text.split(QUOTE_GAP)]
    return [each for each in said if wording.tells_what_remains(each)]


def sentences_of(message: str) -> list[str]:
    """Those that say something by themselves, as a line that only announces a list doesn't."""
    said = (each for each in prose(_with_lists_joined(without_own_text(message))) if not wording.is_courtesy(each))
    return [
        each for each in said if not each.endswith((":", "：")) or (size(each) >= 5 and not _ANNOUNCING.search(each))
    ]


def _with_lists_joined(message: str) -> str:
    """Under "Still to do:", neither the heading nor an item says by itself what remains."""
    for found in _HEADED_LIST.finditer(message):
        heading = plain(found[1]).strip("# :")
        if heading.lower() != "next" and wording.tells_what_remains(f"{heading}:"):
            items = (item.rstrip(".") for line in found[2].split("\n") for item in prose(line)[:1])
            message = message.replace(found[0], f"{heading}: {'; '.join(items)}.\n")
    return message


def _messages(turn: Turn) -> list[list[str]]:
    """What the agent said since it last changed anything, the last message first."""
    found: list[list[str]] = []
    has_reply = False
    for event in reversed(turn.events):
        if found and (
            is_edit(event) or event["kind"] == "commit" or (sum(map(len, found)) >= _ENOUGH_SENTENCES and has_reply)
        ):
            break
        is_recap = event["kind"] == "summary" and "source" not in event
        counts = event["kind"] == "reply" or is_recap or (event["kind"] == "remark" and not has_reply)
        if counts and (said := [_as_quote(each) for each in sentences_of(event.get("text", ""))]):
            found.append(said)
            has_reply = has_reply or event["kind"] == "reply"
    return found


def _openings(messages: list[list[str]]) -> list[str]:
    """A bare "Done" is quoted only where nothing else was said."""
    said = [text for message in messages for text in message[:_ENOUGH_SENTENCES]]
    return [text for text in said if size(text) >= _FEWEST_WORDS] or said


def _as_quote(sentence: str) -> str:
    text = beginning(sentence.replace(QUOTE_GAP, QUOTE_GAP.lstrip()), _QUOTE_WORDS)
    return f"{text[:-1]}." if text.endswith((":", "：")) else text
