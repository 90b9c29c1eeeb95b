"""Turn transcripts into digests, and a model's answers to those into notes that can be scored.

python -m benchmarks.distilled_notes digests SESSIONS FOLDER    # writes the instructions, and NAME.txt for each session
python -m benchmarks.distilled_notes notes SESSIONS ANSWERS     # prints what `import --dry-run --json` would, by name

SESSIONS is a folder of NAME.jsonl transcripts. ANSWERS has one answer a line, each with its session's `name` added.
"""

import json
import statistics
import time
from pathlib import Path

import click

from hotctx import capture, tokens
from hotctx.distill import answer, digest
from hotctx.notes import render
from hotctx.service import importing, past_session
from hotctx.store import config

_sessions = click.argument("sessions", type=click.Path(exists=True, file_okay=False, path_type=Path))


@click.group()
def main() -> None:
    pass


@main.command()
@_sessions
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def digests(sessions: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "instructions.md").write_text(answer.INSTRUCTIONS, encoding="utf-8")
    sizes = []
    for path in sorted(sessions.glob("*.jsonl")):
        if text := digest.digest(_read(path).events):
            (folder / f"{path.stem}.txt").write_text(text, encoding="utf-8")
            sizes.append(tokens.count(f"{answer.INSTRUCTIONS}\n\n{text}"))
    click.echo(
        f"{len(sizes)} digests. Tokens with the instructions: median {statistics.median(sizes)}, most {max(sizes)}"
    )


@main.command()
@_sessions
@click.argument("answers", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def notes(sessions: Path, answers: Path) -> None:
    results = {}
    for line in answers.read_text(encoding="utf-8").splitlines():
        name = json.loads(line)["name"]
        past = _read(sessions / f"{name}.jsonl")
        event = {"kind": "distilled", "at": past.events[-1]["at"], "work": answer.work_in(line, capture.line)}
        past.events.append(event)
        snapshot = importing.preview(past)
        context = render.for_model(snapshot, [], time.time(), invite=True) if snapshot else ""
        results[name] = {"hot_cache": snapshot and snapshot["hot_cache"], "context": context}
    click.echo(json.dumps(results, ensure_ascii=False, indent=1))
    shown = [len(result["hot_cache"]["recent_decisions"]) for result in results.values() if result["hot_cache"]]
    click.echo(f"{len(shown)} notes, with {statistics.mean(shown):.2f} decisions each", err=True)


def _read(path: Path) -> past_session.PastSession:
    return past_session.read(path, config.DEFAULTS)


if __name__ == "__main__":
    main()
