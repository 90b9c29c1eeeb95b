import json
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

from hotctx.errors import HotctxError
from hotctx.extract import Replay, by_task, picker
from hotctx.notes import build, render
from hotctx.notes.origin import origin_of
from training import examples, fitting, sessions
from training.sessions import Labelled

FOLDS = 6
_SHIPPED = Path(picker.__file__).with_name(picker.WEIGHTS_FILE)
_PLAIN: picker.Weights = {"gist": 100.0, "back": 10.0}  # The first request.
_output = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=_output, default=_SHIPPED, help="Where the weights go. By default, into the package.")
@click.option("--cross-validate", "notes", type=_output, help="Write notes on left-out owners here, and no weights.")
@click.option("--plain", is_flag=True, help="With --cross-validate: name tasks by their first request instead.")
def main(folder: Path, output: Path, notes: Path | None, plain: bool) -> None:
    """Train the picker on FOLDER, which has labels.jsonl and data/NAME.jsonl. The same data gives the same weights."""
    if not (folder / "labels.jsonl").is_file():
        raise click.ClickException(f"{folder} has no labels.jsonl")
    labelled = sessions.read(folder)
    learnt = [(each.owner, examples.of(each)) for each in labelled]
    if notes is None:
        output.write_text(json.dumps(_fit(learnt), ensure_ascii=False, indent=0, separators=(",", ":")) + "\n", "utf-8")
        return
    results = {}
    for owners in folds(labelled):
        weights = _PLAIN if plain else _fit([each for each in learnt if each[0] not in owners])
        results |= {each.labels["name"]: note(each, weights) for each in labelled if each.owner in owners}
    notes.write_text(json.dumps(results, ensure_ascii=False), "utf-8")


def _fit(learnt: list[tuple[str, examples.Examples]]) -> picker.Weights:
    if len({owner for owner, _ in learnt}) < fitting.MIN_OWNERS:
        raise click.ClickException(f"training takes the sessions of at least {fitting.MIN_OWNERS} owners")
    try:
        return fitting.fit(learnt)
    except HotctxError as error:
        raise click.ClickException(str(error)) from None


def folds(labelled: list[Labelled]) -> list[set[str]]:
    """Whole owners, as one person's sessions resemble each other, in groups of about the same size."""
    counts = Counter(each.owner for each in labelled)
    groups: list[set[str]] = [set() for _ in range(FOLDS)]
    for owner, _ in counts.most_common():
        min(groups, key=lambda group: sum(counts[each] for each in group)).add(owner)
    return [group for group in groups if group]


def note(labelled: Labelled, weights: picker.Weights) -> dict[str, Any]:
    """As `hotctx import --dry-run --json` would print it, with these weights."""
    origin = {**origin_of(labelled.events, "", ""), "at": time.time()}
    *_, last_task = by_task(labelled.events)
    work = Replay(last_task, weights=weights).work()
    snapshot = work and build.from_work(work, origin, "", None)
    context = render.for_model(snapshot, [], origin["at"], invite=True) if snapshot else ""
    return {"hot_cache": snapshot and snapshot["hot_cache"], "context": context}


if __name__ == "__main__":
    main()
