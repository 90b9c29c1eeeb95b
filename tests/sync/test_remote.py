"""One repository has one name in a team, however its remote is written."""

import pytest

from hotctx.project.checkout import Checkout
from hotctx.sync.remote import name_of
from tests.sync.conftest import REMOTE
from tests.sync.helpers import FACT, sync, texts

AZURE_SSH, AZURE = "git@ssh.dev.azure.com:v3/acme/shop/api", "https://acme@dev.azure.com/acme/shop/_git/api"
SPELLINGS = {
    "example.com/acme/api": [
        "git@example.com:Acme/API.git",
        "ssh://git@example.com:2222/acme/api.git",
        "https://me:p@ss/word@example.com/acme/api/",
        "https://example.com/scm/ACME/api.git",
        "https://example.com/bitbucket/scm/acme/api.git",
    ],
    "example.com/~me/api": ["https://example.com/scm/~me/api.git", "ssh://git@example.com:7999/~me/api.git"],
    "github.com/acme/api": ["ssh://git@ssh.github.com:443/acme/api.git", "https://www.github.com/acme/api"],
    "github.com/scm/api": ["https://github.com/scm/api"],
    "gitlab.com/scm/acme/api": ["https://gitlab.com/scm/acme/api", "ssh://git@altssh.gitlab.com:443/scm/acme/api"],
    "bitbucket.org/acme/api": ["ssh://git@altssh.bitbucket.org:443/acme/api.git"],
    "dev.azure.com/acme/shop/_git/api": [
        AZURE,
        AZURE_SSH,
        "acme@vs-ssh.visualstudio.com:v3/acme/shop/api",
        "https://acme.visualstudio.com/DefaultCollection/Shop/_git/api",
    ],
    "dev.azure.com/acme/my%20api/_git/my%20api": [
        "https://dev.azure.com/acme/_git/My%20Api",
        "git@ssh.dev.azure.com:v3/acme/My Api/My Api",
    ],
    "[fd00::7]/acme/api": ["ssh://git@[fd00::7]:2222/acme/api", "https://[FD00::7]/acme/api", "git@[fd00::7]:acme/api"],
    "/srv/git/api": ["file:///srv/git/api.git", "/srv/git/api/.git", "../git/api"],
}


@pytest.mark.parametrize(("url", "name"), [(url, name) for name, urls in SPELLINGS.items() for url in urls])
def test_spellings(url, name):
    assert name_of(url, Checkout("/srv/clone")) == name


def test_the_remote_is_what_git_says_it_is(company, alice):
    alice.run("remember", "--share", "--project", FACT)
    bob = company.machine("bob", remote=None)
    bob.sh("git config --global url.https://example.com/.insteadOf work:")
    (bob.home / "remotes").write_text(f'[remote "origin"]\nurl = {REMOTE}\n')
    for index, command in enumerate(
        [
            f"git remote add origin {REMOTE} && git remote set-url --add origin https://mirror.example.com/api",
            "git remote add origin work:acme/api",
            "git config include.path ~/remotes",
            f"printf '[remote \"origin\"]\\n\\tURL = {REMOTE} # ours\\n' >> .git/config",
            f"git remote add upstream {REMOTE} && git remote add fork https://example.com/bob/api",
        ]
    ):
        repo = bob.make_repo(f"clone-{index}")
        bob.sh(command, cwd=repo)
        assert "1 received" in bob.run("sync", cwd=repo).stdout, command


def test_the_setting_overrides_it(company, alice):
    alice.run("remember", "--share", "--project", FACT)
    fork, bare = company.machine("bob", "https://example.com/bob/api"), company.machine("carol", remote=None)
    apart = company.machine("dave")
    assert "--project" in fork.run("config", "repository", REMOTE, status=2).stderr
    for machine, name, expected in ((fork, REMOTE, [FACT]), (bare, "example.com/Acme/api", [FACT]), (apart, "x", [])):
        machine.run("config", "--project", "repository", name)
        sync(machine)
        assert texts(machine) == texts(machine, "top") == expected


@pytest.mark.parametrize("command", ["hotctx config --project repository {}", "git remote set-url origin {}"])
def test_ones_own_facts_follow_a_new_name_and_are_withdrawn_under_both(company, alice, bob, command):
    renamed = "https://example.com/acme/shop"
    carol = company.machine("carol", renamed)
    alice.run("remember", "--share", "--project", FACT)
    alice.sh(command.format(renamed))
    sync(alice, bob, carol)
    assert texts(alice) == texts(bob) == texts(carol) == [FACT]
    bob.run("forget", "pelican")
    sync(alice, carol)
    assert texts(alice) == texts(carol) == company.active() == []


def test_where_git_refuses_the_cause_is_named_and_no_other_name_is_taken(alice):
    alice.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    assert "safe.directory" in alice.run("remember", "--share", FACT, status=1).stderr
    alice.run("config", "--project", "repository", REMOTE)
    assert "Shared with the team" in alice.run("remember", "--share", FACT).stdout
