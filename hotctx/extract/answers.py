"""A structured question and its answer as one statement."""

from hotctx.events import Event
from hotctx.text import wording
from hotctx.text.patterns import Pattern
from hotctx.text.sentences import capitalised, clip, is_question, leading, plain, prose, size
from hotctx.text.terms import telling

MAX_WORDS = 16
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
# An option's number, and the note that it is recommended.
_LABEL = Pattern(r"^(?:option )?[a-h1-9](?:[:.)]| [-–—]) ", r" ?[(（](?:recommended|推奨|推荐|권장)[)）]")
# It asks what to do or talk about next, and nothing about the work.
_PROCESS = Pattern(
    r"\b(?:what(?:|'s| would you like to do| do you want to do)? next|next steps?|ready (?:to|for)|anything else"
    r"|to discuss)\b",
    r"\b(?:more questions|move on|look (?:right|good|correct)|match what you|proceed\?|continue\?)",
    r"\bwould you like to (?:do with|finish)\b",
)


def structured(event: Event) -> str:
    """Empty when the question only steers the conversation, or the answer settles nothing."""
    question = next((each for each in reversed(prose(event.get("question", ""))) if is_question(each)), "")
    answer, topic = _LABEL.sub("", plain(event.get("text", ""))), plain(event.get("topic", ""))
    return "" if _STEERING.search(f"{topic}\n{question}") else joined(question, answer, topic)


def joined(question: str, answer: str, topic: str = "") -> str:
    """An option's name is written to be read under its question. The topic stands in for one too long or vague."""
    if is_question(answer) or _NO_CHOICE.search(answer) or _PROCESS.search(f"{topic} {question}"):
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
