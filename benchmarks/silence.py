"""How often recall speaks on real work: `python -m benchmarks.silence FOLDER [--owner NAME]... [--show]`.

FOLDER has `data/NAME.jsonl`, transcripts of Claude Code, and `labels.jsonl`: for each a line with its `name` and its
`repo`. Each repository's sessions are replayed through the hooks' own functions, in order of time, against all that
was said before they began. No brief is given, which would make some recalls needless. Transcripts hold neither files'
contents nor commits' bodies, so what those would bring is not measured. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from hotctx.history import sources
from hotctx.hook import history
from hotctx.project.identity import Project
from hotctx.service import past_session
from hotctx.store import config, database
from hotctx.store.journal import Journal
from hotctx.worker import scrubbing

MAX_OF_FIRST, MAX_OF_ALL = 0.25, 0.1


class Occasion(NamedTuple):
    kind: str  # first prompt, prompt or file.
    session: str
    events: list  # All of that session's,
    place: int  # and which one this is.
    text: str  # What was recalled, if anything.


def replay(folder, owners=()):
    """Yields every prompt, and every first read or edit of a file."""
    by_repository = defaultdict(list)
    for label in map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines()):
        if not owners or label["repo"].partition("/")[0] in owners:
            by_repository[label["repo"]].append(label["name"])
    for names in by_repository.values():
        with tempfile.TemporaryDirectory() as temporary:
            os.environ["HOTCTX_HOME"] = os.path.join(temporary, "state")
            read = {name: past_session.read(folder / "data" / f"{name}.jsonl", config.DEFAULTS) for name in names}
            sessions = {name: [past.header, *past.spool] for name, past in read.items()}
            yield from _replay(Project(os.path.realpath(temporary)), sessions)


def _replay(project, sessions):
    project.register()
    scrubbing.register(project)
    unindexed = {}
    for name, events in sorted(sessions.items(), key=lambda each: each[1][0]["at"]):
        with database.writing() as connection:
            for key, left in unindexed.items():
                if said := [event for event in left if event["at"] < events[0]["at"]]:
                    sources.add(connection, project.id, key, sources.prepare(said))
                    unindexed[key] = [event for event in left if event["at"] >= events[0]["at"]]
        journal, kind, seen = Journal.of_session(project, name), "first prompt", set()
        for place, event in enumerate(events):
            if event["kind"] == "prompt" and event["text"]:
                journal.append([event])
                text, _ = history.at_prompt(journal, config.DEFAULTS, event["text"])
                yield Occasion(kind, name, events, place, text)
                kind = "prompt"
            elif event["kind"] == "file" and event["path"] not in seen and kind == "prompt":
                seen.add(event["path"])
                text, _ = history.at_files(journal, config.DEFAULTS, [event["path"]])
                yield Occasion("file", name, events, place, text)
        unindexed[journal.key] = events
    errors = Path(os.environ["HOTCTX_HOME"], "hotctx.log")
    assert not errors.exists(), errors.read_text()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--owner", action="append", default=[], help="only this owner's repositories")
    parser.add_argument("--show", action="store_true", help="print each recall")
    options = parser.parse_args()
    occasions, recalls = Counter(), Counter()
    for each in replay(options.folder, options.owner):
        kinds = [each.kind, "prompt"] if each.kind == "first prompt" else [each.kind]
        occasions.update(kinds)
        recalls.update(kinds if each.text else ())
        if each.text and options.show:
            event = each.events[each.place]
            print(f"--- {each.session}, {each.kind}: {event.get('path') or event['text'][:200]!r}\n{each.text}\n")
    for kind, count in occasions.items():
        print(f"{kind}s: {recalls[kind]} of {count} bring something ({recalls[kind] / count:.1%})")
    limits = {"first prompt": MAX_OF_FIRST, "prompt": MAX_OF_ALL}
    raise SystemExit(any(recalls[kind] > limit * occasions[kind] for kind, limit in limits.items()))


if __name__ == "__main__":
    main()
