import pytest

from hotctx.project.identity import Project
from hotctx.sync.exchange import Exchange
from hotctx.sync.membership import Team
from tests.support import clock
from tests.sync.helpers import FACT, NO_TABS, TABS, load, made, sync, texts


def test_two_homes_share_a_fact_and_forget_it(company, alice, bob):
    assert "Shared with the team" in alice.run("remember", "--share", FACT).stdout
    assert texts(bob) == []
    assert "1 received" in bob.run("sync").stdout
    assert "0 received" in bob.run("sync").stdout
    assert f"(shared) {FACT}" in bob.resume().context
    assert f"(shared) {FACT}" in bob.session().prompt("How are invoices numbered in the Pelican ledger?").context
    assert bob.json("recall", "invoices")[0]["from_teammate"]

    bob.run("forget", "--all", "pelican")
    assert "Pelican" not in company.everything()
    assert "1 withdrawn" in alice.run("sync").stdout
    sync(bob)
    assert b"Pelican" not in alice.stored() + bob.stored()


def test_nothing_else_leaves_the_machine(company, alice):
    alice.run("remember", "My salary review is on Friday")
    alice.run("remember", "--share", "The staging database is postgres://app:Zq81hunter@db/app")
    alice.session().turn("Add retries to the webhook sender", "a.py", reply="Decision: Queue them in Pelican")
    alice.run("forget", "salary")
    sync(alice)
    assert company.active() == ["The staging database is postgres://app:[redacted]@db/app"]
    assert company.sql("SELECT count(*) FROM hotctx_facts UNION ALL SELECT count(*) FROM hotctx_snapshots") == [
        (1,),
        (0,),
    ]


def test_a_project_fact_stays_with_its_remote(company, alice, bob):
    alice.run("remember", "--share", "--project", FACT)
    alice.run("remember", "--share", TABS)
    clone, rival, bare = (bob.make_repo(name) for name in ("clone", "rival/api", "bare"))
    bob.sh("git remote add origin ssh://git@example.com/acme/api", cwd=clone)
    bob.sh("git remote add origin https://example.com/rival/api", cwd=rival)
    for repo, expected in ((bob.repo, {FACT, TABS}), (clone, {FACT, TABS}), (rival, {TABS}), (bare, {TABS})):
        bob.run("sync", cwd=repo)
        assert set(texts(bob, cwd=repo)) == set(texts(bob, "top", cwd=repo)) == expected
    assert f"(shared) {TABS}" in (bob.state / "CLAUDE.md").read_text()
    bob.run("forget", "pelican", cwd=clone)
    sync(bob)
    assert texts(bob) == [TABS]


def test_what_cannot_be_shared_is_refused_and_not_stored(company):
    carol = company.machine("carol", remote=None)
    (carol.repo / "notes.md").write_text(f"- {TABS}\n- {FACT}\n")
    assert "git remote" in carol.run("remember", "--share", FACT, status=1).stderr
    assert "line 1" in carol.run("ingest", "--share", "notes.md", status=1).stderr
    for setting in ("postgres_url", "org"):
        assert setting in carol.run("remember", "--share", TABS, env={f"HOTCTX_{setting.upper()}": ""}, status=1).stderr
    assert texts(carol) == []


def test_the_blend_takes_shared_facts_in_the_order_of_the_set(alice, bob):
    ages = [5, 1, 30, 0, 90, 12]
    load(alice, [made(f"Shard {days} holds region {days}", days=days, recalls=days // 3) for days in ages], "--share")
    sync(bob)
    blend = [line.removeprefix("- (shared) ") for line in bob.resume().context.splitlines() if "Shard" in line]
    assert blend == texts(bob, "top")
    assert [int(text.split()[1]) for text in blend] == [30, 12, 5, 0, 1, 90]


def test_everyones_use_counts_once(company, alice, bob):
    for machine in (alice, bob):
        machine.run("remember", "--share", FACT)
        machine.run("recall", "pelican")
    sync(alice, bob, alice, bob)
    [hit] = bob.json("top")
    assert hit["similarity"] == pytest.approx(0.75 + 0.2 * 0.67 + 0.05 * 0.2, abs=1e-4)
    bob.run("forget", "pelican")
    sync(alice)
    assert texts(alice) == []


@pytest.mark.parametrize("author", ["alice", "bob"])
def test_a_shared_reversal_reaches_the_team(company, alice, bob, author):
    alice.run("remember", "--share", TABS)
    sync(bob)
    {"alice": alice, "bob": bob}[author].run("remember", "--share", NO_TABS)
    sync(alice, bob, alice)
    assert texts(alice) == texts(bob) == company.active() == [NO_TABS]
    alice.run("remember", "--share", TABS)
    sync(bob, alice)
    assert texts(alice) == texts(bob) == company.active() == [TABS]


def test_opposite_rules_that_cross_end_with_the_later(company, alice, bob):
    alice.run("remember", "--share", TABS)
    bob.run("remember", "--share", NO_TABS)
    sync(alice, bob)
    assert texts(alice) == texts(bob) == company.active() == [NO_TABS]


def test_a_private_reversal_withdraws_nothing_until_it_is_shared(company, alice, bob):
    alice.run("remember", "--share", TABS)
    sync(bob)
    bob.run("remember", NO_TABS)
    alice.session().turn(f"/remember {NO_TABS}")
    sync(alice, bob, alice, bob)
    assert (texts(alice), texts(bob), company.active()) == ([NO_TABS], [NO_TABS], [TABS])
    alice.run("remember", "--share", NO_TABS)
    assert company.active() == [NO_TABS]


def test_a_prompt_retires_no_rule_of_the_team(company, alice, bob):
    alice.run("remember", "--share", TABS)
    sync(bob)
    for member in (alice, bob):
        assert "(shared with your team)" in member.session().prompt("forget the rule about tabs").notice
    assert texts(alice) == texts(bob) == company.active() == [TABS]


def test_a_forgotten_fact_never_comes_back(company, alice, bob, offline):
    alice.run("remember", "--share", FACT)
    sync(bob)
    bob.run("export", "before.jsonl")
    bob.run("remember", "--share", FACT, env=offline)
    carol = company.machine("carol")
    # Her clock is a day ahead, so what she says looks later than the forgetting.
    carol.run("remember", "--share", FACT, env={**offline, **clock.shifted(clock.DAY)})
    alice.run("forget", "pelican")
    carol.run("sync", env=clock.shifted(clock.DAY))
    sync(bob)
    for options in ([], ["--share"]):
        bob.run("ingest", "before.jsonl", *options)
        sync(bob)
        assert texts(bob) == []
    sync(alice, carol)
    assert texts(alice) == texts(carol) == company.active() == company.members() == []


def test_saying_it_again_shares_it_anew(alice, bob):
    alice.run("remember", "--share", FACT)
    sync(bob)
    alice.run("forget", "pelican")
    sync(bob)
    alice.run("remember", "--share", FACT)
    sync(bob, alice)
    assert texts(alice) == texts(bob) == [FACT]


def test_clear_is_local_and_a_private_twin_stays_private(company, alice, bob):
    bob.run("remember", FACT)
    alice.run("remember", "--share", FACT)
    alice.run("clear", "--yes")
    sync(alice, bob)
    assert texts(alice) == texts(bob) == [FACT]
    alice.run("forget", "pelican")
    sync(bob)
    assert texts(bob) == [FACT]


def test_widening_a_shared_fact(company, alice, bob):
    alice.run("remember", "--share", "--project", FACT)
    alice.run("remember", "--share", "--global", FACT)
    other = bob.make_repo("other")
    bob.run("sync", cwd=other)
    assert texts(bob, cwd=other) == texts(alice, "top") == [FACT]
    alice.run("forget", "pelican")
    assert company.active() == []


def test_the_queue_goes_to_its_own_team_alone(company, alice, offline):
    alice.run("remember", "--share", FACT, env=offline)
    alice.run("sync", env={"HOTCTX_ORG": "rival"})
    assert company.active() == []
    sync(alice)
    assert company.sql("SELECT org_id FROM hotctx_facts") == [(company.org,)]


def test_what_the_server_holds_is_data(company, alice, bob):
    alice.run("remember", "--share", FACT)
    alice.run("remember", "--share", TABS)
    company.sql("UPDATE hotctx_facts SET text = %s WHERE text = %s", ["One\n# Two\x1b[0m redis://:Zq81hunter@db", FACT])
    company.sql("UPDATE hotctx_facts SET kind = 'novel' WHERE text = %s", [TABS])
    sync(bob)
    assert texts(bob) == ["One # Two redis://:[redacted]@db"]
    assert texts(bob)[0] in texts(bob, "top")
    assert "left out" in bob.errors()


def test_redis_is_optional(company, bob):
    company.machine("alice", HOTCTX_REDIS_URL="").run("remember", "--share", FACT)
    bob.env["HOTCTX_REDIS_URL"] = ""
    sync(bob)
    assert (texts(bob, "top"), company.members()) == ([FACT], [])


def test_a_slow_sync_does_not_undo_a_faster_one(company, alice, bob, monkeypatch):
    alice.run("remember", "--share", TABS)
    monkeypatch.setenv("HOTCTX_HOME", str(bob.state))
    team = Team(company.org, "coder", company.env["HOTCTX_POSTGRES_URL"], "")
    with team.record() as record:
        read = record.all

        def overtaken():
            record.all, stale = read, read()
            alice.run("remember", "--share", NO_TABS)
            sync(bob)
            return stale

        record.all = overtaken
        assert "0 received" in Exchange(team, record).both_ways(Project(str(bob.repo)), "")
    assert texts(bob) == [NO_TABS]


def test_a_receiver_withdraws_neither_of_two_values_that_one_file_shared(company, alice, bob):
    both = ["The proxy listens on port 443", "The proxy listens on port 80"]
    (alice.repo / "notes.md").write_text("".join(f"- {text}\n" for text in both))
    alice.run("ingest", "--share", "notes.md")
    sync(bob, alice)
    assert sorted(texts(bob)) == texts(alice) == company.active() == both


def test_a_forgotten_secret_does_not_come_with_a_teammates_fact(company, alice, bob):
    other = bob.make_repo("other")
    bob.run("remember", "The badge reader takes zebra7731", cwd=other)
    bob.run("forget", "zebra7731", cwd=other)
    alice.run("remember", "--share", "The door opens to zebra7731")
    sync(bob)
    assert "zebra7731" not in bob.run("top").stdout
    assert b"zebra7731" not in bob.stored()


def test_a_queued_fact_goes_to_no_other_projects_server(company, alice, offline):
    del alice.env["HOTCTX_POSTGRES_URL"]
    other = alice.make_repo("other")
    alice.run("config", "--project", "postgres_url", offline["HOTCTX_POSTGRES_URL"])
    alice.run("config", "--project", "postgres_url", company.env["HOTCTX_POSTGRES_URL"], cwd=other)
    assert "queued" in alice.run("remember", "--share", FACT).stdout
    alice.run("sync", cwd=other)
    assert company.active() == []
