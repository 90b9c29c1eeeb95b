"""How often ordinary prompts retire a rule, or draw a hint about one.

Run: python -m benchmarks.retractions FOLDER, with Claude Code transcripts that hold no retraction.

Each prompt is held against common rules, and then against the worst that could be stored: a ban and a duty made of
each of its own clauses.
"""

import sys
from pathlib import Path

from hotctx import capture
from hotctx.agents.transcripts import READERS
from hotctx.agents.transcripts.base import cursor_at
from hotctx.text import directives
from hotctx.text.directives import retracted

COMMON = [
    *("Never push to main", "Never commit without asking me", "Always run the tests before committing"),
    *("Keep answers short", "Don't add comments to the code", "Use pnpm, not npm", "Never force-push"),
    *("Always open a pull request", "Never edit generated files", "Don't add dependencies", "Never skip tests"),
    *("Always update the docs", "Never delete branches", "Don't use emojis", "Never merge without approval"),
]


def prompts_in(folder):
    for path in sorted(Path(folder).rglob("*.jsonl")):
        with path.open("rb") as file:
            typed = [event for event in READERS["claude"](file, cursor_at(0)) if event["kind"] == "prompt"]
        yield from (event["text"] for event in capture.prepare(typed, "/", "/") if event["kind"] == "prompt")


def main(folder):
    prompts = set(filter(None, prompts_in(folder)))
    said = {prompt: found for prompt in prompts if (found := directives.retraction_in(prompt))}
    for name, rules_for in (("common rules", lambda _: COMMON), ("rules in its own words", own_rules)):
        verdicts = {prompt: retracted.judge(found, rules_for(found), []) for prompt, found in said.items()}
        ended = [prompt for prompt, verdict in verdicts.items() if verdict.ended]
        hinted = sum(bool(verdict.suspected) for verdict in verdicts.values())
        print(f"Against {name}, of {len(prompts)} prompts: {len(ended)} retire one, {hinted} draw a hint")
        for prompt in ended:
            print(f"  {prompt[:300]!r}")


def own_rules(said):
    subjects = [(each.act, " ".join(sorted(each.subject))) for each in said.clauses if each.subject]
    return [f"{'Always' if act == 'excuses' else 'Never'} {subject}" for act, subject in subjects]


if __name__ == "__main__":
    main(*sys.argv[1:])
