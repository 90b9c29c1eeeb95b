"""A question and its answer as one statement."""

from hotctx.events import Event
from hotctx.extract import options
from hotctx.extract.options import MAX_WORDS
from hotctx.extract.turns import Turn
from hotctx.text import prompts, wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import capitalised, clip, is_question, leading, plain, prose, size
from hotctx.text.terms import telling

_CURT_WORDS = 5
_WITH_QUESTION_WORDS = 26
# It leaves the choice to the agent, or hesitates.
_NO_CHOICE = Pattern(
    r"^(?:you (?:decide|choose|pick)|up to you|do what|go ahead$|no preference|not sure|hm+|it depends"
    r"|other\W{0,2}$|I don'?t know)",
    r"\b(?:leaning|guessing|wondering|trying to|need (?:some )?more)\b",
)
# Leave for one step is used up once the step is taken. A refusal still holds.
_PERMITTING = Pattern(
    r"^(?:can|may) I\b|\b(?:would you like|want) me to\b.{0,300}\? (?:yes|sure|ok)\b",
    r"\? yes, \w{1,12} it$",
    r"\b(?:proceed|push|commit|rebase|looks good|approved|wait for|in (?:the )?background)\b|\b(?:it|start) now\b",
)
_REFUSING = Pattern(r"\b(?:no|not|never|instead|only)\b|n't\b")
# How the session is run, as opposed to what it builds. A product may have reviews and plans of its own, so the word
# counts only as the question's whole topic, or in a question about what the agent or the user will do.
_PROCEDURE = r"(?:\w{0,8} ?review|branch|worktree|commits?|plan(?:ning)?|sub-?agents?|autonomy|check in|clarification)"
_STEERING = Pattern(
    rf"^(?:{_PROCEDURE}|execution)\n",
    rf"\b(?:should I|would you like|do you want)\b.{{0,80}}\b(?:{_PROCEDURE}|implement\?)(?!\w)",
    r"\bdo you (?:mean|(?:already )?have)\b|\bthis (?:session|turn)\b|\btoday\b",
)
_YES_OR_NO = Pattern(r"(?:yes|yeah|yep|sure|no|nope|nah)(?: please| thanks)?\W{0,2}$")
_REMARKING = Pattern(r"\b(?:I|it|is|are|was|were|not)\b|n't\b")
_SEEKING_A_RULING = Pattern(r"\b(?:should|shall|prefer|(?:want|like)(?! me)|which (?:one|option|approach))\b")
_NUMBER = Pattern(r"(?:^|[,;.] |\n)\(?(\d)[.):]? ")


def structured(event: Event) -> str:
    """Empty when the question only steers the conversation, or the answer settles nothing."""
    question = next((each for each in reversed(prose(event.get("question", ""))) if is_question(each)), "")
    answer, topic = options.LABEL.sub("", plain(event.get("text", ""))), plain(event.get("topic", ""))
    return "" if _STEERING.search(f"{topic}\n{question}") else _joined(question, answer, topic)


def in_turn(turn: Turn) -> list[str]:
    """What a prompt settles by answering the reply before it: by a pick, by assent, or in a few words."""
    if not turn.follows or turn.is_pasted:
        return []
    says_more = prompts.asks(turn.prompt) and len(telling(turn.prompt)) > 5
    if (choice := options.picked(turn.prompt, turn.follows)) and not says_more:
        return [] if _STEERING.search(choice) else [capitalised(choice)]
    settled = options.accepted(turn.prompt, turn.follows) or in_prose(turn.prompt, turn.follows)
    return [capitalised(text) for text in settled if size(text) >= 2 and telling(text)]


def in_prose(prompt: str, reply: str) -> list[str]:
    """A few words in answer to the question that a reply ends on, or numbered answers to its numbered questions."""
    asked = options.offered(reply)
    # "1 only with a key, 2 60s" is a list on one line.
    if numbered := options.offered(_NUMBER.sub(r"\n\1. ", prompt) if prompts.answers_by_number(prompt) else prompt):
        pairs = [(next(filter(is_question, prose(asked.get(key, ""))), ""), text) for key, text in numbered.items()]
        return [_joined(question, answer) for question, answer in pairs if question]
    question = next(filter(is_question, reversed(prose(reply)[-3:])), "")
    answer = wording.direct(plain(prompt)).rstrip(".!")
    if size(answer) > _CURT_WORDS or size(question) > MAX_WORDS or not _SEEKING_A_RULING.search(question):
        return []
    if " or " in question:
        answer = question.rpartition(" or ")[2].rstrip("?") if answer.lower() == "the latter" else answer
        return [_joined(question, answer)] if telling(answer) & telling(question) else []
    is_a_name = telling(answer) and not (_REMARKING.search(answer) or prompts.is_command(answer))
    is_answered = is_a_name if question.startswith(("Wh", "How")) else _YES_OR_NO.match(prompt)
    return [_joined(question, answer)] if is_answered else []


def _joined(question: str, answer: str, topic: str = "") -> str:
    """An option's name is written to be read under its question. The topic stands in for one too long or vague."""
    if is_question(answer) or _NO_CHOICE.search(answer) or options.PROCESS.search(f"{topic} {question}"):
        return ""
    if _PERMITTING.search(f"{question} {answer}") and not _REFUSING.search(answer):
        return ""
    if not (answer := leading(wording.direct(answer) if size(answer) > MAX_WORDS else answer, MAX_WORDS)):
        return ""
    if topic and answer.lower().startswith(("don't ", "do not ", "never ")):  # It says by itself what is refused.
        return capitalised(answer)
    asked = leading(question.rstrip("?？"), _WITH_QUESTION_WORDS - size(answer))
    if asked and (len(telling(asked)) > 1 or not topic):
        return f"{asked}{question[-1] if question[-1] == '？' else '?'} {capitalised(answer)}"
    subject = topic.rstrip("?") or clip(question, MAX_WORDS)
    return capitalised(f"{subject}: {answer}" if subject else answer)
