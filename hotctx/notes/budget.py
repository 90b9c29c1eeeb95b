"""Cutting work down to what 250 tokens leave for it."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from hotctx import tokens
from hotctx.model import Body, Work, WorkingFile
from hotctx.notes import render
from hotctx.text.statements import repeats
from hotctx.text.strings import QUOTE_GAP, shorten, well_formed

BODY_TOKENS = render.MAX_TOKENS - render.FRAME_TOKENS
SHORT_BODY_TOKENS = BODY_TOKENS - render.WARNING_TOKENS
ListName = Literal["working_files", "recent_decisions", "blockers", "engram_refs"]
MAX_ITEMS: dict[ListName, int] = {"working_files": 10, "recent_decisions": 5, "blockers": 3, "engram_refs": 5}
_LONG_FOLDER = 12  # Characters. Folding a shorter one saves a token or two.
_COMMAND_CHARS = 60
_NOUNS = {"working_files": "file", "recent_decisions": "decision", "blockers": "blocker", "engram_refs": "reference"}

# While there are quotations, in order: what is cut, and to how many items, or for the prompt, characters.
_CUTS_WITH_QUOTES: tuple[tuple[ListName | Literal["prompt", "quotes"], int], ...] = (
    ("working_files", 5),
    ("engram_refs", 1),
    ("prompt", 90),
    ("working_files", 3),
    ("quotes", 3),
    ("prompt", 0),
    ("working_files", 2),
    ("quotes", 2),
    ("working_files", 1),
    ("quotes", 1),
)
# Without them, in order: a list and how many of its items to keep, or the tokens that any one text may have.
_CUTS: tuple[tuple[ListName, int] | int, ...] = (
    ("blockers", 1),
    ("engram_refs", 1),
    ("working_files", 5),
    ("recent_decisions", 3),
    30,
    ("engram_refs", 0),
    ("working_files", 3),
    20,
    ("working_files", 1),
    ("recent_decisions", 2),
    14,
    ("working_files", 0),
    ("recent_decisions", 1),
    8,
)


@dataclass
class Fitted:
    work: Work
    branch: str | None
    is_tight: bool = False

    @property
    def lines(self) -> dict[str, str]:
        files = self.work["working_files"]
        may_fold = self.is_tight and (len(files) > 5 or _has_quotes(self.work))
        return render.lines({**self.work, "working_files": _folded(files) if may_fold else files}, self.branch)

    @property
    def body(self) -> str:
        return render.joined(self.lines, self.work.get("git"))

    @property
    def tokens(self) -> int:
        return tokens.count(self.body + "\n")


def fit(
    work: Work, branch: str | None, fits: Callable[[Fitted], bool] = lambda fitted: fitted.tokens <= BODY_TOKENS
) -> Fitted:
    for fitted in _ever_shorter(work, branch):
        if fits(fitted):
            break
    return fitted


def fit_each(work: Work, branch: str | None, rooms: Sequence[int]) -> tuple[Fitted, list[Body]]:
    """The work as cut for the first of some ever smaller rooms, and its text for each."""
    fits: list[tuple[Fitted, int]] = []
    stages = _ever_shorter(work, branch)
    fitted = next(stages)
    count = fitted.tokens
    for room in rooms:
        while count > room and (shorter := next(stages, None)):
            fitted, count = shorter, shorter.tokens
        if not fits or count < fits[-1][1]:
            fits.append((copy.deepcopy(fitted), count))
    return fits[0][0], [{"lines": each.lines, "tokens": count} for each, count in fits]


def describe_cuts(whole: Work, cut: Work) -> list[str]:
    """As `2 files dropped`."""
    notes = []
    for name in MAX_ITEMS:
        if dropped := len(whole[name]) - len(cut[name]):
            notes.append(f"{dropped} {_NOUNS[name]}{'s' if dropped > 1 else ''} dropped")
    if cut["active_task"] != whole["active_task"]:
        notes.append("task shortened")
    originals = {*whole["recent_decisions"], *whole["blockers"], whole["next"]}
    if shortened := len({*cut["recent_decisions"], *cut["blockers"], cut["next"]} - originals):
        notes.append(f"{shortened} line{'s' if shortened > 1 else ''} shortened")
    if any(whole.get(name) != cut.get(name) for name in ("last_prompt", "left_off")):
        notes.append("last words shortened")
    return notes


def _ever_shorter(work: Work, branch: str | None) -> Iterator[Fitted]:
    """What was stated outranks a quotation, so if none fits beside it, the cutting begins again without any."""
    if _has_quotes(work):
        # The tokenizer is built anew for each word that it hasn't seen, so it is shown every wording at once.
        tokens.count_each([well_formed(each.body) + "\n" for each in _cut_quotations(_capped(work, branch))])
        yield from _cut_quotations(_capped(work, branch))
        work = {
            **work,
            "last_prompt": None,
            "left_off": None if work.get("left_off_is_quote") else work.get("left_off"),
        }
    yield (fitted := _capped(work, branch))
    fitted.is_tight = True
    yield fitted
    for cut in _CUTS:
        if isinstance(cut, int):
            _clip_texts(fitted, cut)
            yield fitted
        else:
            yield from _shorten_list(fitted, *cut)
    fitted.work["check"] = None
    yield fitted


def _cut_quotations(fitted: Fitted) -> Iterator[Fitted]:
    yield fitted
    work, fitted.is_tight = fitted.work, True
    yield from _shorten_list(fitted, "working_files", sum(f["action"] != "reviewed" for f in work["working_files"]))
    yield fitted
    for name, most in _CUTS_WITH_QUOTES:
        if name == "quotes":
            _keep_quotes(work, most)
        elif name == "prompt":
            prompt = work.get("last_prompt")
            is_news = prompt and most and not repeats(work["active_task"]["description"], prompt)
            work["last_prompt"] = shorten(prompt, most) if prompt and is_news else None
        else:
            yield from _shorten_list(fitted, name, most)
        yield fitted


def _capped(work: Work, branch: str | None) -> Fitted:
    fitted = Fitted(copy.deepcopy(work), branch)
    if check := fitted.work.get("check"):
        check["command"] = shorten(check["command"], _COMMAND_CHARS)
    for name, most in MAX_ITEMS.items():
        while len(fitted.work[name]) > most:
            _drop_oldest(fitted.work, name)
    return fitted


def _has_quotes(work: Work) -> bool:
    return bool(work.get("last_prompt") or (work.get("left_off") and work.get("left_off_is_quote")))


def _keep_quotes(work: Work, most: int) -> None:
    if (left_off := work.get("left_off")) and work.get("left_off_is_quote"):
        quotes = left_off.split(QUOTE_GAP)
        ranks = work.get("quote_ranks") or range(len(quotes))
        kept = {rank: quote for rank, quote in zip(ranks, quotes, strict=False) if rank < most}
        work["left_off"] = QUOTE_GAP.join(kept.values())
        if work.get("quote_ranks"):
            work["quote_ranks"] = list(kept)


def _shorten_list(fitted: Fitted, name: ListName, most: int) -> Iterator[Fitted]:
    while len(fitted.work[name]) > most:
        _drop_oldest(fitted.work, name)
        yield fitted


def _drop_oldest(work: Work, name: ListName) -> None:
    if written := work.get("written", {}).get(name):
        work["written"][name] -= 1
    work[name].pop(-1 if name == "working_files" else (written or 1) - 1)


def _clip_texts(fitted: Fitted, limit: int) -> None:
    def clip(text: str | None) -> str | None:
        return text and tokens.clip(text, limit)

    work, task = fitted.work, fitted.work["active_task"]
    task["description"] = tokens.clip(task["description"], 2 * limit)
    task["sdd_change"], task["sdd_phase"] = clip(task["sdd_change"]), clip(task["sdd_phase"])
    task["task_id"] = clip(task["task_id"])
    work["recent_decisions"] = [tokens.clip(text, limit) for text in work["recent_decisions"]]
    work["blockers"] = [tokens.clip(text, limit) for text in work["blockers"]]
    if check := work.get("check"):
        check["command"], check["summary"] = tokens.clip(check["command"], limit), clip(check["summary"])
    if sender := work.get("handed_by"):
        work["handed_by"] = tokens.clip(sender, limit)
    if left_off := work.get("left_off"):
        work["left_off"] = tokens.clip(left_off, 3 * limit // 2)
    work["next"], fitted.branch = clip(work["next"]), clip(fitted.branch)


def _folded(files: list[WorkingFile]) -> list[WorkingFile]:
    """A long folder is named once, as `folder/{a.py, b.py}`, which loses nothing and often spares a cut."""
    counts = Counter(folder for file in files for folder in _folders(file["path"]))
    folder = max(counts, key=lambda folder: len(folder) * (counts[folder] - 1), default="")
    if counts[folder] < 2:
        return files
    inside = [file for file in files if file["path"].startswith(folder)]
    names = render.file_list([{**file, "path": file["path"].removeprefix(folder)} for file in inside])
    group: WorkingFile = {"path": f"{folder}{{{names}}}", "action": "modified"}
    rest = _folded([file for file in files if file not in inside])
    at = files.index(inside[0])
    return [*rest[:at], group, *rest[at:]]


def _folders(path: str) -> list[str]:
    return [path[: index + 1] for index, char in enumerate(path) if char == "/" and index + 1 >= _LONG_FOLDER]
