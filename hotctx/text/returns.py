"""How a prompt stands to a task: whether it carries on with the one in hand, and which earlier one it returns to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from hotctx.model import Work
from hotctx.text import prompts, wording
from hotctx.text.sentences import size
from hotctx.text.strings import QUOTE_GAP
from hotctx.text.terms import FUNCTION_WORDS, share, stems, telling, words

# Stems between spaces: of what is done, of where (`to the uploader`, and the files), and of what was stated.
Cues = Sequence[str]
Stance = Literal["carries on", "same subject", "other work"]

FINISHED, UNFINISHED, OPEN = range(3)  # The first two are guesses.
_MAX_CHARS = 400
_MAX_CUES = 32
_CURT_WORDS = 3
# Any two tasks in one project may share these.
BROAD = telling(
    "api app bit business class cli command config data endpoint feature function logic module old original page part "
    "project real repo server user"
)
# As in "fix the failing test", or "complete the items that the other agent began".
_OF_ANY_WORK = telling(
    "agent assistant broken complete failing failures green handoff items passing pending pick red wrap"
)
_LEAD = frozenset(
    """actually alright and anyway but can cool could d fine get getting go going good great head i i'd jump just let
    lets like move need next nice now ok okay perfect please right should so switch thanks then time to us want we
    will would you""".split()  # noqa: SIM905
)
_BACK = ("back to", "back on", "come back to", "return to", "returning to")
_ONWARDS = (
    *("continue", "resume", "pick up", "pick back up", "carry on", "go on with", "keep going", "keep working"),
    *("finish", "wrap up", "where were we", "where are we", "where was i", "where did we"),
)
_CJK = ("回到", "继续", "繼續", "に戻", "の続き", "を再開", "돌아가", "이어서")
_CJK_FILLERS = (*_CJK, "作業", "工作", "任务", "작업")
_HOLDING_BACK = frozenset("don't dont not never always leave later tomorrow forget unlike".split())  # noqa: SIM905
_REQUESTING = ("can you", "could you", "can we", "could we", "would you", "will you")
_QUESTIONING = frozenset({"what", "why", "how", "where", "when", "which", "who", "is", "are", "does", "did"})
_PLACING = frozenset({"to", "in", "for", "on", "of", "from", "into"})
_MAKING = frozenset({"add", "build", "create", "implement", "write"})
_AMENDING = frozenset({"instead", "rather", "actually", "not"})
_CLAUSE_ENDS = dict.fromkeys(map(ord, ",;:!?—–。、，！？\n"), "\n")


def cues_of(work: Work) -> Cues:
    what, where = _parted(words(work["active_task"]["description"]))
    edited = [file["path"] for file in work["working_files"] if file["action"] != "reviewed"][:5]
    where += _telling(path.rpartition("/")[2].partition(".")[0].lower() for path in edited)
    told = [*left_to_do(work), *work["blockers"], *work["recent_decisions"][::-1]]
    stated = _telling(words(" ".join(told)))
    groups = (what, where, [term for term in stated if term not in where])
    return [f" {' '.join(list(dict.fromkeys(group))[:_MAX_CUES])} " for group in groups]


def left_to_do(work: Work) -> list[str]:
    steps = [step["text"] for step in work.get("steps", []) if not step["done"]]
    said = filter(wording.tells_what_remains, (work.get("left_off") or "").split(QUOTE_GAP))
    return [*filter(None, [work["next"]]), *steps, *said]


def stance(prompt: str, cues: Cues) -> Stance:
    """Of a session's first request, to the task that it was handed."""
    said = " ".join(prompts.substance(prompt))[:_MAX_CHARS]
    asked, is_order = telling(said) - BROAD - _OF_ANY_WORK, bool(wording.IMPERATIVE.match(wording.direct(said)))
    shared, wish = asked & set("".join(cues).split()), Wish(prompt)
    if wish.is_sibling_of(cues):
        return "other work"
    if wish.fit(cues, UNFINISHED) or (shared and wording.continues(prompt)):
        return "same subject"
    if share(asked, shared) >= (0.25 if len(shared) > 1 else 0.33):
        return "same subject"
    if prompts.is_command(prompt):
        return "other work" if prompts.is_request(prompt) else "carries on"
    if wording.continues(prompt):  # "Continue with the invoices" names other work, and "continue, I'm back" doesn't.
        return "other work" if asked and wish.names_a_task else "carries on"
    is_vague = telling(said) <= _OF_ANY_WORK or (len(asked) < 2 and (prompts.refers_back(prompt) or not is_order))
    is_curt = size(said) <= _CURT_WORDS and not is_order and max(said, default="") < "\u3040"
    return "carries on" if is_vague or is_curt or not prompts.names_work(prompt) else "other work"


class Wish:
    """What a prompt says of the work that it wants. In doubt no task fits, since the wrong one would be carried on."""

    def __init__(self, prompt: str) -> None:
        text = prompt[:_MAX_CHARS]
        self.is_explicit = self._goes_back = False
        self._terms: set[str] = set()
        self._definite: set[str] = set()  # As in `the retries`, which the user takes to be known.
        self._place: set[str] = set()
        self._said: list[str] = []  # The words of a request.
        if not (text.startswith("/") or self._read_return(text)) and len(prompt) <= _MAX_CHARS:
            self._read_request(text)

    def __bool__(self) -> bool:
        return bool(self._terms or self._goes_back)

    @property
    def names_a_task(self) -> bool:
        """As "continue with the invoices" does."""
        return self.is_explicit and bool(self._terms & self._definite)

    def needs(self) -> tuple[set[str], int]:
        """Its terms, and how many of them a task must at least have to fit."""
        return self._terms, -(-len(self._terms) // (2 if self.is_explicit else 3))

    def fit(self, cues: Cues, state: int) -> int:
        """Above 0 if it may mean that task, and the higher the likelier."""
        if not self._terms:
            return int(self._goes_back and state == OPEN)  # "Back to what we were doing."
        everything = "".join(cues)
        hits = {term for term in self._terms if f" {term} " in everything}
        if not hits:
            return 0
        what, where, stated = ({term for term in hits if f" {term} " in group} for group in cues)
        if self.is_explicit:
            fits = 2 * len(hits) >= len(self._terms) and bool(what or where or len(hits) > 1 or hits == self._terms)
        elif what & self._definite:
            fits = 3 * len(hits) >= len(self._terms)
        else:
            is_elsewhere = self._place and not self._place & hits
            is_own = (what and len(hits) > 1) or len(stated) > 1
            fits = bool(is_own) and 5 * len(hits) >= 2 * len(self._terms) and not is_elsewhere
        if fits and self.is_sibling_of(cues):
            return 0
        return 2 * (len(hits) + len(what | where)) + (state == OPEN) if fits else 0

    def is_sibling(self, name: str) -> bool:
        """Whether it asks for another thing of the sort that a task makes: a PDF export beside "export as CSV"."""
        said = words(name[:_MAX_CHARS])
        return self._is_sibling(set(_parted(said)[0]), set(_telling(said)))

    def is_sibling_of(self, cues: Cues) -> bool:
        return self._is_sibling(set(cues[0].split()), set("".join(cues).split()))

    def _is_sibling(self, what: set[str], known: set[str]) -> bool:
        start = next((index for index, word in enumerate(self._said) if word not in _LEAD and word != "also"), 0)
        said = self._said[start:]
        if not (said and what - self._terms and _AMENDING.isdisjoint(self._said)):
            return False
        if said[0] in _MAKING:  # "Add a PDF export", but not "add a CSV header".
            phrase = [word for word in said[1:] if word not in ("a", "an", "support")]
            end = next((index for index, word in enumerate(phrase) if word in FUNCTION_WORDS), None)
            *kind, thing = _telling(phrase[:end]) or [""]
            return thing in what and bool(kind) and known.isdisjoint(kind)
        # "Export the invoices as PDF", but not "export the dates as text".
        deed, _, form = (_telling(part.split()) for part in " ".join(said).partition(" as "))
        return bool(deed and form) and what.issuperset(deed) and known.isdisjoint(form)

    def _read_return(self, text: str) -> bool:
        if not text.isascii() and any(cue in text for cue in _CJK):
            for filler in _CJK_FILLERS:
                text = text.replace(filler, " ")
            # Japanese spells its grammar in hiragana.
            self._terms = {term for term in _telling(words(text)) if not any("ぁ" <= char <= "ゖ" for char in term)}
            self.is_explicit = True
            return True
        for clause in text.replace(". ", "\n").replace(" - ", "\n").translate(_CLAUSE_ENDS).split("\n"):
            said = words(clause)
            start = next((index for index, word in enumerate(said) if word not in _LEAD), 0)
            rest = f"{' '.join(said[start:])} "
            if rest.startswith("pick ") and rest.endswith(" back up "):
                rest = f"pick up {rest.removeprefix('pick ').removesuffix('back up ')}"
            cue = next((cue for cue in (*_BACK, *_ONWARDS) if rest.startswith(f"{cue} ")), "")
            subject = rest[len(cue) :].partition(" and ")[0].split()
            if cue and _HOLDING_BACK.isdisjoint(subject):
                self._terms = set(_telling(subject))
                if subject[:1] == ["the"] or subject[1:2] == ["the"]:
                    self._definite = self._terms
                # "Go back to main" and "back to the old one" are about git, and "back to you" about nothing.
                is_vague = not {"work", "task", "feature", "doing", "working"}.isdisjoint(subject)
                self._goes_back = cue in _BACK and is_vague
                if self:
                    self.is_explicit = True
                    return True
        return False

    def _read_request(self, text: str) -> None:
        said = words(text)
        is_question = text.rstrip().endswith(("?", "？")) or not _QUESTIONING.isdisjoint(said[:1])
        is_request = any(cue in " ".join(said[:4]) for cue in _REQUESTING)
        if (is_request or not is_question) and _HOLDING_BACK.isdisjoint(said):
            self._said = said
            what, where = _parted(said)
            self._terms, self._place = {*what, *where}, set(where)
            self._definite = set(_telling(word for index, word in enumerate(said[1:]) if said[index] == "the"))


def likeliest(fits: dict[str, int]) -> str | None:
    """The one task that fits best."""
    most = max(fits.values(), default=0)
    best = [task for task, fit in fits.items() if fit == most]
    return best[0] if most and len(best) == 1 else None


def _parted(said: list[str]) -> tuple[list[str], list[str]]:
    """The terms before and after the first `to the`, `in the` or the like."""
    for index, word in enumerate(said[:-1]):
        if word in _PLACING and said[index + 1] == "the" and (what := _telling(said[:index])):
            return what, _telling(said[index:])
    return _telling(said), []


def _telling(said: Iterable[str]) -> list[str]:
    return [term for term in stems(said) if term not in BROAD]
