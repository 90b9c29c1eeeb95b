"""Which rules a retraction means. To end the wrong one would change later sessions unasked, so doubt ends none."""

from hotctx.text import sentences, terms
from hotctx.text.directives.retraction import Clause, Retraction, matter_of
from hotctx.text.phrases import has_any, listed

_FORBIDDING = listed("never, don't, dont, not, no, avoid, stop, only, forbidden, mustn't, shouldn't")
_ASKING_FIRST = listed("without, until, unless, ask, confirm, permission, approval, wait")


class Verdict:
    def __init__(self, ended: list[str] | None = None, suspected: list[str] | None = None) -> None:
        self.ended = ended or []
        self.suspected = suspected or []  # The user may have meant one of these.


class _Rule:
    def __init__(self, text: str) -> None:
        self.text = text
        stated = text.lower().partition(" because ")[0]
        words = terms.words(stated)
        self.matter = matter_of(words)
        self.forbids = has_any(words, _FORBIDDING)
        self.needs_leave = has_any(words, _ASKING_FIRST)  # "You can commit now" then obeys it, and doesn't end it.
        joined = (sentence.replace(" or ", " and ").split(" and ") for sentence in sentences.split(stated))
        self.parts = [matter for parts in joined for part in parts if (matter := matter_of(terms.words(part)))]

    def is_named_by(self, subject: set[str]) -> bool:
        return bool(subject) and subject <= self.matter

    def is_lifted_by(self, permission: Clause) -> bool:
        """Whether that goes against each part of it."""
        opposes = (self.forbids if permission.act == "allows" else not self.forbids) or self.needs_leave
        return opposes and all(part & permission.subject for part in self.parts)

    def is_mostly(self, subject: set[str]) -> bool:
        return self.is_named_by(subject) and len(subject) >= max(len(self.matter) / 2, min(len(self.matter), 2))


def judge(said: Retraction, texts: list[str], just_stated: list[str]) -> Verdict:
    """`texts` are the rules in force, and `just_stated` those of them that the prompt before this one made."""
    if said.is_for_once:
        return Verdict()
    rules = list(map(_Rule, texts))
    naming = said.doing("withdraws", "deletes")
    verdicts = [_named(each, rules) if each.subject else _pointed(each, said, rules, just_stated) for each in naming]
    if any(each.is_doubtful for each in naming):
        verdicts = [Verdict([], each.ended + each.suspected) for each in verdicts]
    if not naming:
        verdicts = [_permitted(each, said, rules) for each in said.doing("allows", "excuses")]
        if len(said.doing("relents")) == len(said.clauses) and len(just_stated) == 1:
            verdicts.append(Verdict(just_stated))
        elif said.doing("relents"):
            verdicts.append(Verdict([], [rule.text for rule in rules if any(map(rule.is_mostly, said.ceased()))]))
    ended = list(dict.fromkeys(text for verdict in verdicts for text in verdict.ended))
    suspected = list(dict.fromkeys(text for verdict in verdicts for text in verdict.suspected if text not in ended))
    return Verdict([], ended + suspected) if said.is_wavering else Verdict(ended, suspected)


def suspects(said: Retraction, texts: list[str], just_stated: list[str]) -> list[str]:
    """The stored facts of any kind that it may mean. Only a rule is ever ended by a prompt."""
    if said.is_for_once or said.is_wavering:
        return []
    if len(said.doing("relents")) == len(said.clauses):
        return just_stated
    subjects = [clause.subject for clause in said.doing("disowns", "withdraws")]
    return [each.text for each in map(_Rule, texts) if any(map(each.is_named_by, subjects))]


def _named(clause: Clause, rules: list[_Rule]) -> Verdict:
    """As in "forget the rule about tabs"."""
    if named := [rule for rule in rules if rule.is_named_by(clause.subject)]:
        return _one_of([rule for rule in named if rule.matter == clause.subject] or named)
    return Verdict([], _alike(clause.subject, rules, 1 if clause.act == "withdraws" else 2))


def _pointed(clause: Clause, said: Retraction, rules: list[_Rule], just_stated: list[str]) -> Verdict:
    """As in "forget that rule", which leans on a permission beside it, or on the prompt before."""
    permissions = [each for each in said.doing("allows", "excuses") if each.subject]
    lifted = [
        rule
        for rule in rules
        for each in permissions
        if rule.is_lifted_by(each) and (rule.is_named_by(each.subject) or _is_within(rule, each, clause))
    ]
    lifted += [rule for rule in rules for subject in said.ceased() if rule.is_mostly(subject)]
    if lifted:
        return _one_of(list(dict.fromkeys(lifted)))
    beside = matter_of(terms.words(said.rest())).union(*(each.subject for each in permissions))
    if len(just_stated) == 1 and not beside:
        return Verdict(just_stated)
    if clause.act == "deletes":
        return Verdict([], _alike(beside, rules, 2))
    return Verdict([], _alike(beside, rules, 1) or [rule.text for rule in rules])


def _is_within(rule: _Rule, permission: Clause, clause: Clause) -> bool:
    """A permission may say more than the rule did: "you can push to the main branch"."""
    extra = len(permission.subject - rule.matter)
    return clause.act == "withdraws" and bool(rule.matter) and rule.matter <= permission.subject and extra <= 1


def _permitted(clause: Clause, said: Retraction, rules: list[_Rule]) -> Verdict:
    """A permission that names no rule may be meant for this once."""
    lifted = [rule for rule in rules if rule.is_lifted_by(clause) and rule.is_mostly(clause.subject)]
    binding = [rule for rule in lifted if not rule.needs_leave]
    if clause.is_lasting:
        return _one_of(lifted) if lifted else Verdict([], _alike(clause.subject, rules, 2))
    if said.doing("relents") and clause.is_new:
        return _one_of(binding)
    return Verdict([], [rule.text for rule in binding if clause.is_new or said.doing("relents")])


def _one_of(rules: list[_Rule]) -> Verdict:
    texts = [rule.text for rule in rules]
    return Verdict(texts) if len(texts) == 1 else Verdict([], texts)


def _alike(subject: set[str], rules: list[_Rule], least: int) -> list[str]:
    best = max((len(subject & rule.matter) for rule in rules), default=0)
    return [rule.text for rule in rules if len(subject & rule.matter) == best >= least]
