"""Ending a rule that a prompt takes back. It stays stored as a superseded one, so that one command revives it."""

from hotctx.errors import HotctxError
from hotctx.facts import changes, claude_md, in_context, render
from hotctx.facts.fact import STANDING
from hotctx.facts.store import Store, visible
from hotctx.hook import prompt_facts
from hotctx.model import Fact
from hotctx.store.journal import Journal
from hotctx.system import log
from hotctx.text import directives
from hotctx.text.directives import retracted
from hotctx.text.directives.retraction import Retraction

_WAIT_SECONDS = 2.0
_MAX_RULES = 500
_MAX_HINTED = 5


def at_prompt(journal: Journal, said: Retraction) -> tuple[str, str]:
    """The texts for the model and for the user."""
    try:
        return _retire(journal, said)
    except HotctxError as error:
        log.error("retire", error)
        return "", f"hotctx: No rule was retired: {error}" if said.doing("withdraws") else ""


def _retire(journal: Journal, said: Retraction) -> tuple[str, str]:
    project = journal.project
    where, parameters = visible(project)
    latest = f"ORDER BY mentioned DESC LIMIT {_MAX_RULES}"
    leans = said.doing("withdraws", "deletes", "relents", "disowns")
    with Store(wait=_WAIT_SECONDS) as store:
        rules = list(store.select(f"{where} AND kind IN {STANDING} {latest}", parameters))
        facts = list(store.select(f"{where} {latest}", parameters)) if leans else []
        last = _just_stated(store, journal) if leans else set()
    verdict = retracted.judge(said, _texts(rules), _texts(rules, last))
    if not (verdict.ended or verdict.suspected):
        meant = retracted.suspects(said, _texts(facts), _texts(facts, last))
        return "", _hint([fact for fact in facts if fact["text"] in meant], "fact")
    # One prompt shouldn't decide for a team, for a parent repository, or with "here" for every project.
    scopes = (project.id,) if said.is_local else (project.id, None)
    ended = [rule for rule in rules if rule["text"] in verdict.ended and rule["project"] in scopes]
    ended = [rule for rule in ended if not (rule["shared"] or rule["from_teammate"])]
    if ended:
        with Store(write=True, wait=_WAIT_SECONDS) as store:
            store.event = prompt_facts.prompt_id(journal)
            for rule in ended:
                store.supersede(rule, None)
            if claude_md.is_ours():
                claude_md.refresh(store)
        in_context.drop(journal, [rule["id"] for rule in ended])
    doubtful = [rule for rule in rules if rule["text"] in verdict.ended + verdict.suspected and rule not in ended]
    notice = "\n".join(filter(None, (*map(_retired, ended), _hint(doubtful, "rule"))))
    return render.ended(ended).rstrip("\n"), notice


def _just_stated(store: Store, journal: Journal) -> set[str]:
    """The ids of what the prompt before this one stated, if it did nothing else."""
    for before in prompt_facts.last_prompts(journal)[-2:-1]:
        if before["text"].startswith("/remember") or directives.is_only_rules(before["text"]):
            return changes.stated_by(store, changes.event_id(journal.key, before["at"]))
    return set()


def _texts(facts: list[Fact], ids: set[str] | None = None) -> list[str]:
    return [fact["text"] for fact in facts if ids is None or fact["id"] in ids]


def _retired(rule: Fact) -> str:
    place = "for this project" if rule["project"] else "for every project"
    return f"hotctx: Retired this rule, {place}: {rule['text']}\nTo bring it back: hotctx remember {rule['id']}"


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
