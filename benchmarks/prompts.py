"""How often prompts are taken for rules, and how often they recall a fact on another subject.

Run: python -m benchmarks.prompts FILE, where each line of FILE is {"text": ..., "directive": true or false}.
"""

import json
import os
import random
import re
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from pydoc_data.topics import topics

from hotctx import capture
from hotctx.facts import fact, search
from hotctx.facts.store import Store
from hotctx.text import directives

FACTS = 200


def source_of(package):
    return " ".join(path.read_text() for path in sorted(Path(find_spec(package).origin).parent.glob("*.py")))


def sentences(text):
    """Technical prose shares far more words with a coding prompt than most subjects do."""
    pieces = re.split(r"(?<=\.) +", " ".join(text.split()))
    return sorted({piece for piece in pieces if re.fullmatch(r"[A-Z][\w ,'()-]{40,140}\.", piece)})


def main(file):
    rows = [json.loads(line) for line in Path(file).read_text().splitlines()]
    prompts = [capture.prepare([{"kind": "prompt", "text": row["text"]}], "/", "/")[0]["text"] for row in rows]
    for label in (True, False):
        found = [
            bool(directives.in_prompt(p)) for p, row in zip(prompts, rows, strict=True) if row["directive"] == label
        ]
        print(f"Taken for a rule, of the {len(found)} that {'are one' if label else 'are none'}: {sum(found)}")
    for subject, text in (("Python's reference", " ".join(topics.values())), ("matplotlib", source_of("matplotlib"))):
        with tempfile.TemporaryDirectory() as os.environ["HOTCTX_HOME"], Store(write=True) as store:
            for sentence in random.Random(0).sample(sentences(text), FACTS):
                store.insert(fact.new(sentence, "project", None, "ingest"))
            hits = sum(bool(search.relevant(store.connection, prompt, "1", [], 5)) for prompt in prompts)
        print(f"Recalling any of {FACTS} sentences of {subject}: {hits} of {len(prompts)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
