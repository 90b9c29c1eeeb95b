import json
from collections import Counter

from hotctx import tokens
from hotctx.facts import blend, render
from hotctx.facts import fact as facts
from tests.support import clock


def fill(user, kind, number, *options, text="{kind} number {index} holds"):
    file = user.folder / "facts.jsonl"
    lines = [json.dumps({"text": text.format(kind=kind, index=index)}) for index in range(number)]
    file.write_text("\n".join(lines))
    user.run("ingest", file, "--kind", kind, *options)


def kinds(user, *options, **how):
    rows = user.run("context", "--explain", *options, **how).stdout.splitlines()[2:]
    return dict(Counter(row.split()[1] for row in rows))


def rendered(user):
    return (user.state / "CLAUDE.md").read_text()


def test_quotas_fill_in_order(user):
    for kind in blend.QUOTAS:
        fill(user, kind, 10)
    assert kinds(user) == {"directive": 5, "vital": 6, "session": 6, "project": 3}
    assert kinds(user, "--limit", "28") == blend.QUOTAS


def test_unused_slots_are_passed_on(user):
    fill(user, "playbook", 2)
    fill(user, "project", 30)
    assert kinds(user) == {"project": 18, "playbook": 2}


def test_a_flood_of_vital_facts_pushes_out_no_directive(user):
    fill(user, "directive", 5)
    fill(user, "vital", 100, text="{kind} {index} " + "goes on and on " * 10)
    assert kinds(user)["directive"] == 5


def test_all_that_a_session_gets_is_within_600_tokens_and_said_once(user):
    user.run("config", "markers", "off")
    for kind in blend.QUOTAS:
        fill(user, kind, 8, text="{kind} {index} " + "and a good many more words " * 5)
    everything = user.resume().context + rendered(user)
    listed = [line for line in everything.splitlines() if line.startswith("- ")]
    assert 500 < tokens.count(everything) <= 600
    assert len(listed) == len(set(listed))


def test_the_headings_fit_the_room_left_for_them():
    both = [facts.new("x", "vital", project, "remember") for project in (None, "project")]
    frames = render.as_file(both * 10, "").replace("- x\n", "") + render.for_model(both).replace("- x", "")
    assert tokens.count(frames) <= blend.FRAME_TOKENS
    assert tokens.count(render.RECALL_HEADING) <= render.RECALL_HEADING_TOKENS


def test_a_projects_facts_reach_no_other(user):
    user.run("remember", "--project", "Always deploy from the tundra branch")
    user.run("remember", "Keep answers short")
    other = user.session(cwd=user.make_repo("other/api"))
    assert "tundra" in user.resume().context
    assert "tundra" not in other.start().context + other.prompt("Which branch is tundra?").context + rendered(user)
    assert "Keep answers short" in rendered(user)


def test_the_user_hears_of_a_directive_that_does_not_fit(user):
    fill(user, "directive", 23)
    assert "3 directives did not fit" in user.resume().notice


def test_a_person_stays_while_mentioned(user):
    user.run("remember", "Alice owns the billing service", env=clock.shifted(-2 * clock.DAY))
    assert kinds(user) == {}
    user.session().turn("Draft a note to Alice on the outage")
    assert kinds(user) == {"person": 1}


def test_namespaces_keep_facts_apart_and_explain_writes_nothing(user):
    user.run("remember", "Keep answers short")
    user.run("remember", "--namespace", "teaching", "Explain every step")
    assert "Explain every step" in user.run("context", "--namespace", "teaching", "--explain").stdout
    assert "Explain every step" not in rendered(user)
    user.run("context", "--namespace", "teaching")
    assert "Explain every step" in rendered(user)
    assert "Keep answers short" not in rendered(user)


def test_the_blend_can_be_turned_off_by_the_setting_or_the_import_line(user):
    user.run("remember", "Keep answers short")
    user.run("remember", "The cache is Redis")
    assert "Redis" in user.resume().context
    user.run("config", "blend", "off")
    assert "Redis" not in user.resume().context
    assert rendered(user) == ""
    user.run("config", "blend", "on")
    assert "Keep answers short" in rendered(user)
    (user.home / ".claude" / "CLAUDE.md").write_text("My own rules\n")
    assert "Redis" not in user.resume().context


def test_a_rule_in_a_prompt_is_the_projects_and_can_be_undone(user):
    notice = user.session().prompt("Fix the login form. From now on, run the linter before each commit.").notice
    assert "for this project: From now on, run the linter before each commit." in notice
    assert "run the linter" in user.resume().context.partition("\n\n")[2]
    user.sh(notice.partition("To take it back: ")[2])
    assert user.json("facts") == []


def test_off_means_no_facts_either(user):
    user.run("remember", "The cache is Redis and holds sessions")
    user.run("off")
    session = user.session()
    assert session.start().output == session.prompt("Always use tabs. Which cache holds sessions?").output == {}
    assert len(user.json("facts")) == 1
