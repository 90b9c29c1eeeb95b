"""A question and its answer as one statement."""

from hotctx.core.events import Event
from hotctx.extract import options, prompts
from hotctx.extract.sentences import brief, capitalised, clip, is_question, pattern, plain, sentences, size
from hotctx.extract.turns import Turn
from hotctx.extract.vocabulary import terms

MAX_WORDS = 16
_CURT_WORDS = 5
_WITH_QUESTION_WORDS = 26
_NO_CHOICE = pattern(
    r"(?:you (?:decide|choose|pick)|up to you|do what|go ahead$|no preference|not sure|hm+|it depends"
    r"|other\W{0,2}$|I don'?t know)"
)
_OFFER = pattern(r"\b(?:would you like|want) me to\b")
# Leave for one step is used up once the step is taken. A refusal still holds.
_PERMITTING = pattern(
    r"^(?:can|may) I\b|\b(?:would you like|want) me to\b.{0,300}\? (?:yes|sure|ok)\b",
    r"\? yes, \w{1,12} it$",
    r"\b(?:proceed|push|commit|rebase|looks good|approved|wait for|in (?:the )?background)\b|\b(?:it|start) now\b",
)
# How the session is run, as opposed to what it builds. A product may have reviews and plans of its own, so the word
# counts only as the question's whole topic, or in a question about what the agent or the user will do.
_PROCEDURE = r"(?:\w{0,8} ?review|branch|worktree|commits?|plan(?:ning)?|sub-?agents?|autonomy|check in|clarification)"
_STEERING_TOPIC = pattern(rf"(?:{_PROCEDURE}|execution)$")
_STEERING = pattern(
    rf"\b(?:should I|would you like|do you want)\b.{{0,80}}\b(?:{_PROCEDURE}|implement\?)(?!\w)",
    r"\bdo you mean\b|\bthis (?:session|turn)\b|\btoday\b",
)
_REFUSING = pattern(r"\b(?:no|not|never|instead|only)\b|n't\b")
_HESITANT = pattern(r"\b(?:leaning|guessing|wondering|trying to|need (?:some )?more)\b")
_YES_OR_NO = pattern(r"(?:yes|yeah|yep|sure|no|nope|nah)(?: please| thanks)?\W{0,2}$")
_WANT = r"(?:(?:should|shall|do|would) (?:we|I|you)(?: (?:like|want|prefer)(?: me)?(?: to)?)?) "
# Each finds the words that say what a question is about.
_SUBJECTS = (
    pattern(r"(?:which|what) (?!should|do|would|is|are)(.{2,60}?) (?:should|do|would|to) .{0,30}?( for .{1,60})?$"),
    pattern(r"what should happen ((?:if|when) .{1,100})"),
    pattern(r"(?:how|where|when|what) should (?!we |I )(?:the )?(.{1,80}?)(?: be(?: handled|( .{1,80}))?| live| go)$"),
    pattern(rf"(?:how|where|when|what) {_WANT}(?:handle |do (?:about|with) )?(?:the )?(.{{1,150}})$"),
    pattern(r"(?:which|what) ((?!is|are)\w{1,20}(?: \w{1,20})?(?: for .{1,60})?)$"),
    pattern(r"(?!wh|how|should|shall|do|is|are|can|would|will)(\w{1,20}(?: [\w-]{1,20}){0,2})$"),
)
_PROPOSAL = pattern(rf"^(?:{_WANT})?(?:be )?")
_REMARKING = pattern(r"\b(?:I|it|is|are|was|were|not)\b|n't\b")
_SEEKING_A_RULING = pattern(r"\b(?:should|shall|prefer|want|like|which (?:one|option|approach))\b")
_REFUSAL = pattern(r"(?:don't|do not|never) \w")  # It says by itself what is refused.
_NUMBER = pattern(r"(?:^|[,;.] |\n)\(?(\d)[.):]? ")
_ALTERNATIVE = pattern(r",? or ")


def structured(event: Event) -> str:
    """Empty when the question only steers the conversation, or the answer settles nothing."""
    question = next((each for each in reversed(sentences(event.get("question", ""))) if is_question(each)), "")
    return _joined(question, options.unlabelled(plain(event.get("text", ""))), plain(event.get("topic", "")))


def steers(event: Event) -> bool:
    """Whether a multiple-choice question is about how the session is run."""
    return bool(_STEERING_TOPIC.match(event.get("topic", "")) or _STEERING.search(event.get("question", "")))


def in_turn(turn: Turn) -> list[str]:
    """What a prompt settles by answering the reply before it: by a pick, by assent, or in a few words."""
    if not turn.follows or turn.is_pasted:
        return []
    says_more = prompts.asks(turn.prompt) and len(terms(turn.prompt)) > 5
    if (choice := options.picked(turn.prompt, turn.follows)) and not says_more:
        return [capitalised(choice)]
    settled = options.accepted(turn.prompt, turn.follows) or in_prose(turn.prompt, turn.follows)
    return [capitalised(text) for text in settled if size(text) >= 2 and terms(text)]


def in_prose(prompt: str, reply: str) -> list[str]:
    """A few words in answer to the question that a reply ends on, or numbered answers to its numbered questions."""
    asked = options.offered(reply)
    if numbered := options.offered(prompt) or _by_number(prompt):
        pairs = [(next(filter(is_question, sentences(asked.get(key, ""))), ""), text) for key, text in numbered.items()]
        return [_joined(question, answer) for question, answer in pairs if question]
    question = next(filter(is_question, reversed(sentences(reply)[-3:])), "")
    answer = prompts.direct(plain(prompt)).rstrip(".!")
    alternatives = _ALTERNATIVE.split(question.rstrip("?"))
    if size(answer) > _CURT_WORDS or size(question) > MAX_WORDS:
        return []
    if not _SEEKING_A_RULING.search(question) or _OFFER.search(question):
        return []
    if _YES_OR_NO.match(prompt):
        return [] if alternatives[1:] else [_joined(question, prompt)]
    if alternatives[1:] and answer.lower() == "the latter":
        answer = _PROPOSAL.sub("", alternatives[-1])
    if alternatives[1:]:
        return [_joined(question, answer)] if terms(answer) & terms(question) else []
    is_a_name = terms(answer) and not (_REMARKING.search(answer) or prompts.is_command(answer))
    return [_joined(question, answer)] if is_a_name and _subject(question) else []


def _by_number(prompt: str) -> dict[str, str]:
    """The answers of "1 only with a key, 2 60s, 3 no"."""
    parts = _NUMBER.split(prompt)[1:] if prompts.answers_by_number(prompt) else []
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _joined(question: str, answer: str, topic: str = "") -> str:
    if not answer or is_question(answer) or _NO_CHOICE.match(answer) or options.is_process(f"{topic} {question}"):
        return ""
    if _HESITANT.search(answer) or (_PERMITTING.search(f"{question} {answer}") and not _REFUSING.search(answer)):
        return ""
    if size(answer) > MAX_WORDS:  # Someone who thinks aloud comes to the point after "but", if at all.
        points = (*answer.split(", but ")[1:], *filter(prompts.is_ruling, sentences(answer)))
        answer = next(filter(None, (brief(prompts.direct(point), MAX_WORDS) for point in points)), "")
    if not (answer := answer.rstrip(".!")):
        return ""
    if _YES_OR_NO.match(answer) or (question and not (topic or _subject(question)) and len(terms(answer)) < 3):
        return f"{clip(question or topic, MAX_WORDS).rstrip('?')}? {capitalised(answer)}"
    subject = _subject(question)
    if not subject or size(subject) + size(answer) > MAX_WORDS:
        # An option's name is written to be read under its question, and a topic is too terse to stand for that.
        asked = brief(question.rstrip("?？"), _WITH_QUESTION_WORDS - size(answer)) if question else ""
        if asked and not (topic and _REFUSAL.match(answer)) and (len(terms(asked)) > 1 or not topic):
            return f"{asked}{'？' if question.endswith('？') else '?'} {capitalised(answer)}"
        subject = topic.rstrip("?")
    if subject.lower() in answer.lower():
        return capitalised(answer)
    return f"{capitalised(subject)}: {answer}"


def _subject(question: str) -> str:
    """`Which broker should we use for invoices?` as `broker for invoices`."""
    found = next(filter(None, (each.match(question.rstrip("?")) for each in _SUBJECTS)), None)
    subject = "".join(filter(None, found.groups())) if found and question.endswith("?") else ""
    stands_alone = terms(subject) and subject.split()[0] not in ("it", "this", "that", "they", "them")
    return subject if stands_alone and not _ALTERNATIVE.search(subject) else ""
