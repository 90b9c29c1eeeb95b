"""Ending a rule that a prompt takes back. It stays stored as a superseded one, so that one command revives it."""

from __future__ import annotations

from hotctx.errors import HotctxError
from hotctx.facts import claude_md, in_context, render
from hotctx.facts.fact import DEFAULT_NAMESPACE, STANDING
from hotctx.facts.store import Store, visible
from hotctx.model import Fact
from hotctx.store.journal import Journal
from hotctx.system import log
from hotctx.text import directives
from hotctx.text.directives import retracted
from hotctx.text.directives.retraction import Retraction

_WAIT_SECONDS = 2.0
_HOOK_SECONDS = 7  # A prompt's hook has given up by then.
_MAX_RULES = 500
_MAX_HINTED = 5
_FOR_MODEL = "hotctx: The user has taken this back, so it no longer holds, wherever you were told of it:\n"


def at_prompt(journal: Journal, said: Retraction) -> tuple[str, str]:
    """The texts for the model and for the user."""
    try:
        return _retire(journal, said)
    except HotctxError as error:
        log.error("retire", error)
        return "", f"hotctx: No rule was retired: {error}" if said.doing("withdraws") else ""


def _retire(journal: Journal, said: Retraction) -> tuple[str, str]:
    project = journal.project
    where, parameters = visible(project.id, DEFAULT_NAMESPACE, project.superproject_ids())
    latest = f"ORDER BY mentioned DESC LIMIT {_MAX_RULES}"
    leans = said.doing("withdraws", "deletes", "relents", "disowns")
    with Store(wait=_WAIT_SECONDS) as store:
        rules = list(store.select(f"{where} AND kind IN {STANDING} {latest}", parameters))
        facts = list(store.select(f"{where} {latest}", parameters)) if leans else []
    verdict = retracted.judge(said, [rule["text"] for rule in rules], _just_stated(journal, rules) if leans else [])
    if not (verdict.ended or verdict.suspected):
        meant = retracted.suspects(said, [fact["text"] for fact in facts], _just_stated(journal, facts))
        return "", _hint([fact for fact in facts if fact["text"] in meant], "fact")
    # One prompt shouldn't decide for a team, for a parent repository, or with "here" for every project.
    scopes = (project.id,) if said.is_local else (project.id, None)
    ended = [rule for rule in rules if rule["text"] in verdict.ended and rule["project"] in scopes]
    ended = [rule for rule in ended if not (rule["shared"] or rule["from_teammate"])]
    if ended:
        with Store(write=True, wait=_WAIT_SECONDS) as store:
            for rule in ended:
                store.supersede(rule, None)
            if claude_md.is_ours():
                claude_md.refresh(store)
        in_context.write(journal, in_context.read(journal) - in_context.keys_of(ended))
    doubtful = [rule for rule in rules if rule["text"] in verdict.ended + verdict.suspected and rule not in ended]
    notice = "\n".join(filter(None, (*map(_retired, ended), _hint(doubtful, "rule"))))
    return (_FOR_MODEL + render.bullets(ended).rstrip("\n") if ended else ""), notice


def _just_stated(journal: Journal, rules: list[Fact]) -> list[str]:
    """The rules that the prompt before this one made, if it did nothing else."""
    prompts = [event for event, _ in journal.read() if event["kind"] == "prompt"] if rules else []
    if len(prompts) < 2:
        return []
    before, now = prompts[-2:]
    if not (before["text"].startswith("/remember") or directives.is_only_rules(before["text"])):
        return []
    end = min(before["at"] + _HOOK_SECONDS, now["at"])
    return [rule["text"] for rule in rules if before["at"] <= rule["mentioned"] < end]


def _retired(rule: Fact) -> str:
    place, flag = ("for this project", "--project") if rule["project"] else ("for every project", "--global")
    quoted = "'" + rule["text"].replace("'", "'\\''") + "'"
    undo = f"hotctx remember {flag} {'-- ' if rule['text'].startswith('-') else ''}{quoted}"
    return f"hotctx: Retired this rule, {place}: {rule['text']}\nTo bring it back: {undo}"


def _hint(rules: list[Fact], noun: str) -> str:
    if not rules:
        return ""
    lines = [f"  /forget {rule['id']}  {rule['text']}{_reach(rule)}" for rule in rules[:_MAX_HINTED]]
    if len(rules) > _MAX_HINTED:
        lines.append(f"  … and {len(rules) - _MAX_HINTED} more, which `hotctx facts` lists")
    which = f"This {noun} is" if len(rules) == 1 else f"These {noun}s are"
    heading = f"hotctx: {which} still stored. To end one for good, use `hotctx forget ID`, or:"
    return "\n".join([heading, *lines])


def _reach(rule: Fact) -> str:
    if rule["shared"] or rule["from_teammate"]:
        return " (shared with your team)"
    return "" if rule["project"] else " (for every project)"
