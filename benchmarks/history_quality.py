"""How well the history answers on labelled sessions: `python -m benchmarks.history_quality FOLDER`.

FOLDER has `data/NAME.jsonl`, transcripts of Claude Code, and `labels.jsonl`: for each a line with its `name` and its
`decisions`, each with a `text`. Any transcripts of Codex in `codex/` are imported too.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from hotctx.history import archive
from hotctx.service import past_session
from hotctx.store import config
from hotctx.text import past as questions
from tests.support.sandbox import HOTCTX, Sandbox

TOP_THREE, ASKING = 0.9, 0.02


def import_into(user, folder):
    for link, target in ((".claude/projects/labelled", "data"), (".codex/sessions", "codex")):
        (user.home / link).parent.mkdir(parents=True)
        (user.home / link).symlink_to(folder / target)
    subprocess.run([HOTCTX, "import", "--all"], env=user.env, cwd=user.home, check=True)
    os.environ["HOTCTX_HOME"] = str(user.state)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="print each miss, and each prompt that asks")
    options = parser.parse_args()
    folder = options.folder.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        import_into(Sandbox(temporary), folder)
        ranks, typed = [], []
        for label in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
            path = folder / "data" / f"{label['name']}.jsonl"
            past = past_session.read(path, config.DEFAULTS)
            typed += [event["text"] for event in past.spool if event["kind"] == "prompt" and event["text"]]
            for decision in label["decisions"]:
                hits = archive.search(None, decision["text"], 3)
                ranks.append(past.events[0]["session_id"] in [hit.found.source.session_id for hit in hits])
                if options.show and not ranks[-1]:
                    print(f"missed: {decision['text']}\n    got: {hits[0].found.text[:150] if hits else ''}")
    asking = [prompt for prompt in typed if questions.question(prompt)]
    for prompt in asking if options.show else ():
        print(f"asks: {prompt[:200]!r}")
    found, share = sum(ranks) / len(ranks), len(asking) / len(typed)
    print(f"The right session is in the first three results for {found:.1%} of {len(ranks)} decisions.")
    print(f"{len(asking)} of {len(typed)} prompts ({share:.2%}) are taken for questions about the past.")
    raise SystemExit(found < TOP_THREE or share > ASKING)


if __name__ == "__main__":
    main()
