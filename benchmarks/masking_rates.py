"""Masking, measured both ways: how many made-up secrets it catches, and how much real text it changes.

Run: python -m benchmarks.masking_rates [--show] [FOLDER of Claude Code transcripts]
"""

import argparse
import difflib
from collections import Counter
from pathlib import Path

from benchmarks import unseen_secret_forms
from hotctx.agents.transcripts import READERS
from hotctx.agents.transcripts.base import cursor_at
from hotctx.capture.confidences import Confidences
from hotctx.masking import mask
from hotctx.text.strings import without_colours
from tests.support import secret_forms

SEEDS = 25
SAID = ("prompt", "reply", "remark", "feedback", "plan", "summary")


def catch_rate(title, forms, show):
    made = [credential for seed in range(SEEDS) for credential in secret_forms.generate(forms, seed)]
    leaked = [credential for credential in made if secret_forms.leaks(credential, mask(credential.text))]
    count = sum(map(len, forms.values()))
    print(f"{title}: {1 - len(leaked) / len(made):.2%} of {len(made):,} secrets in {count} forms are masked")
    if show:
        for form, times in Counter(credential.kind[1] for credential in leaked).most_common():
            print(f"  {times * count / len(made):4.0%} leak from {form!r}")


def conversation_rate(show):
    """A secret is asked for, given and repeated."""
    made = list(secret_forms.generate({"answers": unseen_secret_forms.ANSWERS}))
    missed = Counter()
    for question in unseen_secret_forms.QUESTIONS:
        for credential in made:
            told = Confidences()
            said = [
                ("reply", question),
                ("prompt", credential.text),
                ("reply", f"I tried {credential.secret}. It works."),
            ]
            kept = [mask(told.keep({"kind": kind, "text": text})["text"]) for kind, text in said]
            missed[question] += secret_forms.leaks(credential, " ".join(kept[1:]))
    count = len(made) * len(missed)
    print(
        f"Answers, unseen forms: {1 - missed.total() / count:.2%} of {count:,} secrets are masked, also when repeated"
    )
    for question, times in missed.most_common() if show else ():
        print(f"  {times / len(made):4.0%} leak after {question!r}")


def texts_in(path):
    with path.open("rb") as file:
        events = list(READERS["claude"](file, cursor_at(0)))
    return [without_colours(event["text"]) for event in events if event["kind"] in SAID and event.get("text")]


def change_rate(folder, show):
    sessions = [texts for path in sorted(folder.rglob("*.jsonl")) if (texts := texts_in(path))]
    texts = [text for session in sessions for text in session]
    if not texts:
        raise SystemExit(f"{folder} holds no transcript of Claude Code")
    changed = [(text, masked) for text in texts if (masked := mask(text)) != text]
    print(
        f"Real text: {len(changed)} of {len(texts):,} messages are changed ({len(changed) / len(texts):.3%}),"
        f" in {len(sessions)} sessions of {sum(map(len, texts)):,} characters"
    )
    for text, masked in changed if show else ():
        for line in difflib.unified_diff(text.splitlines(), masked.splitlines(), n=0):
            if not line.startswith(("---", "+++", "@@")):
                print(" ", line[:200])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--show", action="store_true", help="print what leaks, and each changed line, secrets and all")
    arguments = parser.parse_args()
    catch_rate("Syntax, known forms", secret_forms.SYNTAX, arguments.show)
    catch_rate("Prose, known forms", secret_forms.PROSE, arguments.show)
    catch_rate("Syntax, unseen forms", unseen_secret_forms.SYNTAX, arguments.show)
    catch_rate("Prose, unseen forms", unseen_secret_forms.PROSE, arguments.show)
    catch_rate("Talk without a name, unseen forms", unseen_secret_forms.TALK, arguments.show)
    conversation_rate(arguments.show)
    if arguments.folder:
        change_rate(arguments.folder, arguments.show)


if __name__ == "__main__":
    main()
