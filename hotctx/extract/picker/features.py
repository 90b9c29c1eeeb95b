"""What the picker knows of a candidate. Training and persist both call these functions, so they can't disagree."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from hotctx.extract import prompts
from hotctx.extract.patterns import regex
from hotctx.extract.picker.candidates import CHOICE_WORDS, Answer, Candidate, layout
from hotctx.extract.picker.wording import cues, kinds, words
from hotctx.extract.sentences import is_question, sentences, size
from hotctx.extract.turns import Turn, is_edit, opening, todo_statuses
from hotctx.extract.vocabulary import share, terms

Features = dict[str, float]

REPLY_WORD = "reply:"
_CODE = regex(r"\w[_/.]\w|[a-z][A-Z]|\(\)|[=<>{}]")
_COUNTS = (1, 2, 3, 5, 9)
_PROMPT_START = 400  # Characters.
_FAMILIES = {"gist": "asked", "prompt": "asked", "reply": "spoken", "remark": "spoken"}
_NAME_WORDS = kinds(
    chore="lint format formatting typo bump changelog readme doc docs comment comments review test tests ci cleanup"
    " todo merge conflict conflicts version release",
    talk="i me you we my please pls let's can should i've i'm",
    diagnosis="is are was were because cause caused doesn't don't isn't",
    whole="all feature support implement implemented implementation migrate migration refactor phase"
    " findings issues plan",
    addition="also too still now again instead small just",
    number="0",
)
_STATE_WORDS = kinds(
    going="let i'll waiting running progress underway background monitoring once",
    retry="try rerun restart retry should please paste",
    left="next remaining still yet pending phase step",
    offer="want shall would",
    finished="done complete completed fixed pushed committed merged created updated added removed implemented resolved",
    green="pass passes passed passing green clean success successful successfully",
    failing="fail fails failed failing failure error can't cannot couldn't blocked",
)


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


def of_tasks(found: list[Candidate], session: Session) -> list[Features]:
    """The whole task is named in many messages, of several kinds. A side step is named in one or two."""
    namers = defaultdict(set)
    for each in found:
        for term in terms(each.text):
            namers[term].add(("prompt" if each.source == "gist" else each.source, each.message))
    described = []
    for each in found:
        sorts = sorted(len({source for source, _ in namers[term]}) - 1 for term in terms(each.text))
        counts = sorted(math.log(len(namers[term])) for term in terms(each.text))
        features = _of_task(each, session)
        for name, values in (("kinds of namer", sorts), ("namers", counts)):
            features |= {name: sum(values) / (len(values) + 1), f"most {name}": sum(values[-2:]) / 3}
        described.append(features)
    return described


def _of_task(candidate: Candidate, session: Session) -> Features:
    """Its wording counts for little, so this model serves any language."""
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
            f"label:{''.join(words(candidate.message)[:1])}": 0.7,
        }
    features = _marks(candidate, _shape(candidate), 0.4) | _likeness(candidate, session, len(session.references))
    features[f"{family}, first:{''.join(words(candidate.text)[:1])}"] = 0.7
    for cue in cues(candidate.text, _NAME_WORDS):
        features[f"cue {cue}"], features[f"{family}, cue {cue}"] = 1.0, 0.6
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
        *(f"cue {name}" for name in cues(candidate.text, CHOICE_WORDS)),
        f"current {candidate.turn >= session.opening}",
    ]
    own, other_side = terms(candidate.text), turn.prompt[:_PROMPT_START] if candidate.source == "reply" else turn.reply
    features = _marks(candidate, [*where, *_shape(candidate)]) | _likeness(candidate, session, 5)
    features |= {name: value / 2 for name, value in session.place_of(candidate.turn).items()}
    return features | _wording(candidate, 0.65) | {"echo in turn": 3 * share(own, terms(other_side or ""))}


def of_answer(answer: Answer, session: Session) -> Features:
    """The answers are few, so these are too."""
    index, question, said = answer.turn, answer.question, answer.choice
    later = [each for turn in session.turns[index:] for each in (turn.reply or "", *turn.texts("commit"))][:8]
    return {
        "always": 1.0,
        "steers": answer.steers,
        "current": index >= session.opening,
        "back": math.log(len(session.turns) - index),
        "should": "should" in words(question),
        "personal": not {"you", "your", "i"}.isdisjoint(words(question)),
        "terms": math.log1p(min(len(terms(said)), 4)),
        "exact": bool(_CODE.search(said)) or "0" in words(said),
        "echo": max(share(terms(said), terms(text)) for text in later),
        "committed": any(session.commits[index:]),
    }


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
    sorts = Counter(event["kind"] for event in turn.events)
    paths = {path for each in session.turns[-4:] for path in each.paths}
    setting = {
        "turns": math.log(len(session.turns)) / 2,
        "commands": math.log1p(sorts["shell"]) / 2,
        "replies": math.log1p(sorts["reply"]),
        "only talk": not (sorts["shell"] or sorts["file"]),
        "go ahead": prompts.continues(turn.prompt),
        "assent": prompts.agrees(turn.prompt),
        "slash command": prompts.is_command(turn.prompt),
        "prompt length": math.log1p(len(turn.prompt)) / 4,
        "prompt of a failure": "failing" in cues(turn.prompt[:_PROMPT_START], _STATE_WORDS),
        "answers": "?" in turn.follows[-200:],
        "turns follow": index < len(session.turns) - 1,
        "no recent edit": not paths,
        "only documents": bool(paths) and all(path.endswith(".md") for path in paths),
        **{f"has {kind}": kind in sorts for kind in ("prompt", "skill", "answer", "plan")},
    }
    for part, some, value in (("start", said[:1], 1), ("end", said[-2:], 1), ("whole", said, 0.5)):
        setting |= {f"{part} {cue}": value for cue in cues(" ".join(some), _STATE_WORDS)}
    features = dict.fromkeys(marks, 1.0) | {name: 0.7 * value for name, value in setting.items()}
    parts = {"start:": said[:2], "end:": said[-2:], REPLY_WORD: said, "prompt:": (turn.prompt[:200],)}
    for part, texts in parts.items():
        own = dict.fromkeys(words(" ".join(texts)))
        features |= {part + word: 1.5 / math.sqrt(len(own) + 4) for word in own}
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
    yield f"line {layout(candidate)[0]}"
    yield f"imperative {bool(prompts.IMPERATIVE.match(text))}"
    yield f"past {text.partition(' ')[0].endswith('ed')}"
    yield f"leans {prompts.leans(text)}"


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


def _wording(candidate: Candidate, value: float = 0.5) -> Features:
    own, heading = words(candidate.text), words(layout(candidate)[1])[:6]
    names = (*own, *map(" ".join, pairwise(["^", *own])), *(f"# {word}" for word in heading))
    return dict.fromkeys((f":{name}" for name in names), value)
