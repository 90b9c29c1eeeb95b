"""All that a session gets at its start, part by part."""

from dataclasses import dataclass

from hotctx import service, tokens
from hotctx.facts import blend, claude_md, in_context, render
from hotctx.facts.fact import STANDING, line
from hotctx.facts.store import Store
from hotctx.model import Fact
from hotctx.project.identity import Project
from hotctx.service import facts
from hotctx.system import layout


@dataclass(frozen=True)
class Briefing:
    rules: list[Fact]
    facts: list[Fact]
    tokens: dict[str, int]  # Of the snapshot, the rules, the facts and the headings of those two, and their total.
    remark: str  # Why some are missing.


def of(project: Project, resume: service.Resume) -> Briefing:
    chosen, remark = blend.Blend([], []), facts.why_no_blend(project)
    if Store.exists() and (not remark or claude_md.read()):
        with Store() as store:
            chosen = blend.choose(store, project, in_context.keys_in(resume.snapshot))
        if remark:  # A variable turns the hooks off, and not the import.
            chosen = chosen._replace(facts=chosen.pinned)
            remark += f"\nClaude Code still reads the rules above from {layout.rendered_facts()}."
    given = chosen.shown()
    rules = [fact for fact in given if fact["kind"] in STANDING]
    others = [fact for fact in given if fact["kind"] not in STANDING]
    from_hook = render.for_model([fact for fact in given if fact not in chosen.pinned])
    from_file = render.as_file(chosen.pinned, chosen.namespace)
    parts = [resume.context, render.bullets(rules), render.bullets(others), from_file]
    snapshot, of_rules, of_others, of_file, of_hook = tokens.count_each([*parts, from_hook])
    headings = max(of_file + of_hook - of_rules - of_others, 0)
    counts = {"snapshot": snapshot, "rules": of_rules, "facts": of_others, "headings": headings}
    remark = remark or render.left_out(chosen.directives_left_out)
    return Briefing(rules, others, {**counts, "total": sum(counts.values())}, remark)


def described(fact: Fact) -> dict[str, object]:
    return {
        "id": fact["id"],
        "text": fact["text"],
        "kind": fact["kind"],
        "scope": "project" if fact["project"] else "global",
        "tokens": tokens.count(line(fact)),
    }
