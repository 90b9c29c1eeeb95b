"""What the picker knows of a candidate. Training and persist both call these functions, so they can't disagree."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from hotctx.extract import prompts
from hotctx.extract.patterns import regex
from hotctx.extract.picker.candidates import CHOICE_CUES, Candidate
from hotctx.extract.sentences import is_question, sentences, size
from hotctx.extract.turns import Turn, is_edit, opening, todo_statuses
from hotctx.extract.vocabulary import terms

Features = dict[str, float]

REPLY_WORD = "reply:"
_WORD = regex(r"[^\W\d_]+(?:'[a-z]+)?|\d+|[?？:()/#→—…]")
_CODE = regex(r"\w[_/.]\w|[a-z][A-Z]|\(\)|[=<>{}]")
_COUNTS = (1, 2, 3, 5, 9)
_PROMPT_START = 400  # Characters.
_FAMILIES = {"gist": "asked", "prompt": "asked", "reply": "spoken", "remark": "spoken"}


class Session:
    """What is worked out once, for all of a session's candidates."""

    def __init__(self, turns: list[Turn]) -> None:
        self.turns, self.opening = turns, opening(turns)
        self.edits = [sum(map(is_edit, turn.events)) for turn in turns]
        self.commits = [len(turn.texts("commit")) for turn in turns]
        self._events = events = [event for turn in turns for event in turn.events]
        asked = [turn.prompt[:_PROMPT_START] for turn in turns if turn.is_request]
        replies = [event["text"] for event in events if event["kind"] == "reply" and event["text"]]
        named = [event["text"] for event in events if event["kind"] in ("commit", "plan", "title", "summary")]
        names = [text.lstrip().partition("\n")[0] for text in named]
        branch = [event["branch"] for event in events if "branch" in event][-1:]
        references = {
            "branch": branch,
            "files": [" ".join([event["path"] for event in events if is_edit(event)][-12:])],
            "last request": asked[-1:],
            "last name": names[-1:],
            "opening": [turns[self.opening].prompt[:_PROMPT_START]],
            "first request": asked[:1],
            "requests": asked[-8:],
            "last reply": replies[-1:],
            "replies": replies[-5:],
            "names": names[-6:],
            "first name": names[:1],
        }
        self.references = [(name, [(t, terms(t)) for t in texts if terms(t)]) for name, texts in references.items()]
        self.mentions = Counter(t for text in (*asked[-12:], *replies[-5:], *names[-8:], *branch) for t in terms(text))
        self.most_mentions = max(self.mentions.values(), default=1)
        self.place_of = lru_cache(self._place_of)

    @cached_property
    def commit_sizes(self) -> Counter[str]:
        """The edits that each commit holds, in the order of the commits."""
        sizes: Counter[str] = Counter()
        count = 0
        for event in self._events:
            count += is_edit(event)
            if event["kind"] == "commit":
                sizes[event["text"]] += count
                count = 0
        return sizes

    def _place_of(self, index: int) -> Features:
        """Of a request with the turns that follow it up: how much of the work is in them, and how much came later."""
        turns, turn, edits = self.turns, self.turns[index], sum(self.edits) + 1
        until = next((later for later in range(index + 1, len(turns)) if turns[later].is_request), len(turns))
        span, later = turns[index:until], turns[index + 1 :]
        paths = {path for each in span for path in each.paths}
        return {
            "back": math.log(len(turns) - index),
            "is last": not later,
            "requests after": math.log1p(sum(each.is_request for each in later)),
            "last request": until == len(turns),
            "first request": not any(each.is_request for each in turns[:index]),
            "edits after": 2 * sum(self.edits[index + 1 :]) / edits,
            "edits here": 2 * sum(self.edits[index:until]) / edits,
            "any edits": bool(paths),
            "edit count": math.log1p(sum(self.edits[index:until])) / 2,
            "deeds here": 2 * sum(len(each.events) for each in span) / (len(self._events) + 1),
            "deeds after": 2 * sum(len(each.events) for each in turns[until:]) / (len(self._events) + 1),
            "other files after": math.log1p(len({path for each in turns[until:] for path in each.paths} - paths)) / 2,
            "commits after": math.log1p(sum(self.commits[index + 1 :])),
            "subjects after": math.log1p(sum(each.opens for each in later)),
            "worked subjects after": math.log1p(sum(each.opens and each.edits for each in later)),
            "plans after": any(each.texts("plan") for each in later),
            "plans": any(each.texts("plan") for each in span),
            "opens": turn.opens,
            "steers": turn.steers,
            "asks": prompts.asks(turn.prompt),
            "refers back": prompts.refers_back(turn.prompt),
            "prompt length": math.log1p(len(turn.prompt)) / 3,
        }


def of_task(candidate: Candidate, session: Session) -> Features:
    """Of its words only the first counts, so this model serves any language."""
    family, own = _FAMILIES.get(candidate.source, "named"), terms(candidate.text)
    turn, later = session.turns[candidate.turn], session.turns[candidate.turn + 1 :][-8:]
    other_side = (turn.reply or "") if family == "asked" else turn.prompt[:_PROMPT_START]
    echoes = sum(len(own & (terms(each.prompt[:_PROMPT_START]) | terms(each.reply or ""))) for each in later)
    numbers = session.place_of(candidate.turn) | {
        "echo in turn": 2 * len(own & terms(other_side)) / (len(own) + 1),
        "echo later": 3 * echoes / (len(own) + 1) / (len(later) or 1),
    }
    if candidate.source == "commit":
        order = list(session.commit_sizes)
        numbers |= {
            "commit size": 2 * session.commit_sizes[candidate.message] / (sum(session.edits) + 1),
            "first commit": order[0] == candidate.message,
            "last commit": order[-1] == candidate.message,
            "commits": math.log(len(order)),
            "commits later": math.log(len(order) - order.index(candidate.message)),
            f"label:{''.join(_words(candidate.message)[:1])}": 0.7,
        }
    features = _marks(candidate, _shape(candidate), 0.4) | _likeness(candidate, session, len(session.references))
    features[f"{family}, first:{''.join(_words(candidate.text)[:1])}"] = 0.7
    return features | numbers | {f"{family}, {name}": 0.7 * value for name, value in numbers.items()}


def of_quote(candidate: Candidate, session: Session) -> Features:
    turn = session.turns[candidate.turn]
    messages = [event["text"] for event in turn.events if event["kind"] in ("reply", "remark", "summary")]
    deeds, last = f"{turn.edits} {bool(session.commits[candidate.turn])}", len(candidate.said) - 1
    where = [
        f"messages after {_bin(messages[::-1].index(candidate.message))}",
        f"from end {_bin(last - candidate.place)}",
        f"deeds {deeds} {candidate.place == 0} {candidate.place == last}",
        f"of {_bin(last + 1)} {candidate.place == 0}",
        f"question {is_question(candidate.text)} {deeds}",
    ]
    return _marks(candidate, [*where, *_shape(candidate)]) | _likeness(candidate, session, 5) | _wording(candidate)


def of_decision(candidate: Candidate, session: Session) -> Features:
    turn = session.turns[candidate.turn]
    where = [
        f"back {_bin(len(session.turns) - 1 - candidate.turn)}",
        f"opens {turn.opens}",
        f"steers {turn.steers}",
        f"answers {'?' in turn.follows[-300:]}",
        f"edits {turn.edits}",
        *(f"cue {name}" for name, cue in CHOICE_CUES.items() if cue.search(candidate.text)),
        f"current {candidate.turn >= session.opening}",
    ]
    features = _marks(candidate, [*where, *_shape(candidate)]) | _likeness(candidate, session, 5) | _wording(candidate)
    other_side = turn.prompt[:_PROMPT_START] if candidate.source == "reply" else turn.reply or ""
    return features | {"echo in turn": 3 * len(terms(candidate.text) & terms(other_side)) / len(terms(candidate.text))}


def of_status(session: Session, index: int) -> Features:
    """Of the turn that tells how things stand."""
    turn = session.turns[index]
    said = sentences(turn.reply or "")
    deeds = [event["kind"] for event in turn.events if event["kind"] == "commit" or is_edit(event)]
    marks = [
        "always",
        f"replied {turn.reply is not None}",
        f"last deed {''.join(deeds[-1:])}",
        f"edits {_bin(session.edits[index])}",
        f"edits in subject {_bin(sum(session.edits[session.opening :]))}",
        f"commits in subject {_bin(sum(session.commits[session.opening :]))}",
        f"request {turn.is_request} {prompts.asks(turn.prompt)} {bool(deeds)}",
        f"prompt asks {'?' in turn.prompt} {bool(deeds)}",
        f"ends on question {any(map(is_question, said[-1:]))} {bool(deeds)}",
        f"questions {_bin(sum(map(is_question, said)))}",
        f"sentences {_bin(len(said))}",
        f"pull request {any(event.get('source') == 'pull request' for event in turn.events)}",
        *(f"todo {status}" for status in sorted(todo_statuses(session.turns))),
    ]
    features = dict.fromkeys(marks, 1.0)
    parts = {"start:": said[:2], "end:": said[-2:], REPLY_WORD: said, "prompt:": (turn.prompt[:200],)}
    for part, texts in parts.items():
        words = dict.fromkeys(_words(" ".join(texts)))
        features |= {part + word: 1.5 / math.sqrt(len(words) + 4) for word in words}
    return features


def _bin(value: float, edges: tuple[float, ...] = _COUNTS) -> int:
    return bisect_right(edges, value)


def _marks(candidate: Candidate, marks: Iterable[str], own: float = 0.6) -> Features:
    """Each counts once for all kinds of message, and by `own` for the candidate's kind."""
    features = {"always": 1.0, candidate.source: 1.0}
    for mark in marks:
        features[mark], features[f"{candidate.source}, {mark}"] = 1.0, own
    return features


def _shape(candidate: Candidate) -> Iterator[str]:
    text, raw = candidate.text, "".join(candidate.said[candidate.place : candidate.place + 1])
    yield f"place {_bin(candidate.place)}"
    yield f"of {_bin(len(candidate.said))}"
    yield f"length {_bin(size(text), (3, 5, 8, 12, 17, 23))}"
    yield f"terms {_bin(len(terms(text)), (1, 2, 3, 4, 6, 9))}"
    yield f"ends {'?' if is_question(raw) else '.' if raw[-1:] in '.。!' else ':' if raw[-1:] in ':：' else ''}"
    yield f"cut {text.endswith('…')}"
    yield f"code {_bin(len(_CODE.findall(text)))}"
    yield f"line {_lines(candidate.message).get(raw[:20], ('within', ''))[0]}"
    yield f"imperative {bool(prompts.IMPERATIVE.match(text))}"
    yield f"past {text.partition(' ')[0].endswith('ed')}"
    yield f"leans {prompts.leans(text)}"


@lru_cache(maxsize=256)
def _lines(message: str) -> dict[str, tuple[str, str]]:
    """By how a line's words begin: its form in Markdown, and the heading above it."""
    found, heading = {}, ""
    for line in message.split("\n"):
        bare = line.strip()
        form = "heading" if bare[:1] == "#" else "bold" if bare[:2] == "**" else "text"
        form = "item" if form == "text" and bare[:1] in "-*123456789" else form
        for first in sentences(line)[:1]:
            found[first[:20]] = ("sub" * (line[:1] == " ") + form, heading)
        if form == "heading" or bare.endswith((":", ":**")) or (form == "bold" and bare.endswith("**")):
            heading = bare
    return found


def _likeness(candidate: Candidate, session: Session, references: int) -> Features:
    """To the first few of the session's references, but for the candidate's own message."""
    own, message = terms(candidate.text), candidate.message.lstrip()
    if not own:
        return {}
    features = {}
    for name, texts in session.references[:references]:
        if shared := [(len(own & other), len(other)) for text, other in texts if not message.startswith(text)]:
            features[f"in {name}"] = 2 * sum(count for count, _ in shared) / len(shared) / (len(own) + 1)
            features[f"like {name}"] = 3 * max(count / math.sqrt(len(own) * size) for count, size in shared)
    mentions = sorted(max(session.mentions[term] - 1, 0) / session.most_mentions for term in own)
    total = sum(mentions)
    return features | {"top mentions": sum(mentions[-3:]), "mentions": 3 * total / len(own), "all mentions": total**0.5}


def _words(text: str) -> list[str]:
    return ["0" if word.isdigit() else word for word in _WORD.findall(text.lower().replace("’", "'"))]


def _wording(candidate: Candidate) -> Features:
    words = _words(candidate.text)
    heading = _lines(candidate.message).get(candidate.said[candidate.place][:20], ("", ""))[1]
    names = (*words, *map(" ".join, pairwise(["^", *words])), *(f"# {word}" for word in _words(heading)[:6]))
    return dict.fromkeys((f":{name}" for name in names), 0.5)
