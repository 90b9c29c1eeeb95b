"""What the picker knows of a candidate. Training and the worker both call these functions, so they can't disagree."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator

from hotctx.extract.picker.candidates import Candidate
from hotctx.extract.turns import Turn, is_edit
from hotctx.text import prompts, wording
from hotctx.text.sentences import is_question, size
from hotctx.text.terms import share, telling, words

Features = dict[str, float]

_CODE = re.compile(r"\w[_/.]\w|[a-z][A-Z]|\(\)|[=<>{}]")
_COUNTS = (1, 2, 3, 5, 9)
_PROMPT_START = 400  # Characters.
_FAMILIES = {"gist": "asked", "prompt": "asked", "reply": "spoken", "remark": "spoken"}
_NAME_WORDS = {
    "chore": "lint format formatting typo bump changelog readme doc docs comment comments review test tests ci cleanup"
    " todo merge conflict conflicts version release",
    "talk": "i me you we my please pls let can should i've i'm",
    "diagnosis": "is are was were because cause caused doesn't don't isn't",
    "whole": "all feature support implement implemented implementation migrate migration refactor phase findings plan",
    "addition": "also too still now again instead small just",
}


class Session:
    """What is worked out once, for all of a session's candidates."""

    def __init__(self, turns: list[Turn]) -> None:
        self.turns = turns
        events = [event for turn in turns for event in turn.events]
        asked = [turn.prompt[:_PROMPT_START] for turn in turns if turn.is_request]
        replies = [turn.reply for turn in turns if turn.reply]
        named = [event["text"] for event in events if event["kind"] in ("commit", "plan", "title", "summary")]
        names = [text.lstrip().partition("\n")[0] for text in named]
        branch = [event["branch"] for event in events if "branch" in event][-1:]
        edited = [event["path"] for event in events if is_edit(event)]
        files = [" ".join(edited[-12:])]
        references = {"branch": branch, "files": files, "first name": names[:1], "last name": names[-1:]}
        references |= {"first request": asked[:1], "last reply": [text[:_PROMPT_START] for text in replies[-1:]]}
        self.references = {name: texts[0] for name, texts in references.items() if texts and telling(texts[0])}
        self.mentions = Counter(
            t for text in (*asked[-12:], *replies[-5:], *names[-8:], *branch) for t in telling(text)
        )
        self.most_mentions = max(self.mentions.values(), default=1)
        self.commit_shares: dict[str, float] = {}  # Of the session's edits, by the commit's subject.
        uncommitted = 0
        for event in events:
            uncommitted += is_edit(event)
            if event["kind"] == "commit":
                self.commit_shares[event["text"]], uncommitted = uncommitted / (len(edited) + 1), 0


def of(candidate: Candidate, session: Session) -> Features:
    """Its wording counts for little, so this model serves any language."""
    family, turns, index = _FAMILIES.get(candidate.source, "named"), session.turns, candidate.turn
    until = next((later for later in range(index + 1, len(turns)) if turns[later].is_request), len(turns))
    deeds, edits = [len(turn.events) for turn in turns], [len(turn.paths) for turn in turns]
    numbers = {
        "back": math.log(len(turns) - index),
        "deeds here": 2 * sum(deeds[index:until]) / (sum(deeds) + 1),
        "deeds after": 2 * sum(deeds[until:]) / (sum(deeds) + 1),
        "opens": turns[index].opens,
        "refers back": prompts.refers_back(turns[index].prompt),
        "echo": 2 * _echo(candidate, turns[index]),
        "order": bool(wording.IMPERATIVE.match(candidate.text)),
        "signs": 5 * sum(not (char.isalnum() or char == " ") for char in candidate.text) / len(candidate.text),
        "edits here": 2 * sum(edits[index:until]) / (sum(edits) + 1),
        "edits after": 2 * sum(edits[until:]) / (sum(edits) + 1),
        "commit share": 2 * session.commit_shares.get(candidate.message, 0),
    }
    features = _marks(candidate, _shape(candidate), 0.4) | _likeness(candidate, session)
    features[f"{family}, begins {candidate.text.partition(' ')[0].lower()}"] = 0.6
    for cue in kinds(candidate.text, _NAME_WORDS):
        features[f"cue {cue}"], features[f"{family}, cue {cue}"] = 1.0, 0.6
    return features | numbers | {f"{family}, {name}": 0.7 * value for name, value in numbers.items()}


def kinds(text: str, listed: dict[str, str]) -> list[str]:
    """The kinds of word that the text has, given each kind's words."""
    own = set(words(text))
    return [kind for kind, members in listed.items() if not own.isdisjoint(members.split())]


def _bin(value: float, edges: tuple[float, ...] = _COUNTS) -> int:
    return bisect_right(edges, value)


def _marks(candidate: Candidate, marks: Iterable[str], own: float) -> Features:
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
    yield f"terms {_bin(len(telling(text)), (1, 2, 3, 4, 6, 9))}"
    yield f"ends {'?' if is_question(raw) else '.' if raw[-1:] in '.。!' else ':' if raw[-1:] in ':：' else ''}"
    yield f"code {_bin(len(_CODE.findall(text)))}"
    yield f"digits {any(map(str.isdigit, text))}"
    yield f"leans {wording.leans(text)}"


def _echo(candidate: Candidate, turn: Turn) -> float:
    """How much of it the other side says in the same turn."""
    is_asked = _FAMILIES.get(candidate.source) == "asked"
    return share(telling(candidate.text), telling((turn.reply or "") if is_asked else turn.prompt[:_PROMPT_START]))


def _likeness(candidate: Candidate, session: Session) -> Features:
    """To the session's references, but for the candidate's own message, and to what is often mentioned."""
    own, message = telling(candidate.text), candidate.message.lstrip()
    if not own:
        return {}
    features = {
        f"like {name}": 3 * len(own & telling(text)) / math.sqrt(len(own) * len(telling(text)))
        for name, text in session.references.items()
        if not message.startswith(text)
    }
    mentions = sorted(max(session.mentions[term] - 1, 0) / session.most_mentions for term in own)
    return features | {"top mentions": sum(mentions[-3:]), "mentions": 3 * sum(mentions) / len(own)}
