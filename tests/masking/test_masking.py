import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hotctx.masking import MASK, mask, names, search
from hotctx.masking.rules import NAMED, NEAR_A_NAME, UNNAMED
from hotctx.masking.shapes import VENDORS
from tests.support.credentials import TOKENS, credentials, survives

SAMPLES = {credential.kind: credential for credential in credentials()}
HASH = "9fceb02d0ae598e95dc970b74767f19372d61af8"

ORDINARY = [
    "",
    "rotate the API key handling",
    "/tmp/tmp.y4WkLlWIXe/work/tmp.5o0B3gdD5C/a.py",
    "/tmp/.tmpkUzYfu/repo/.tmp1E88Uq/a.rs",
    "/var/folders/c1/caw_w9i0upvzfy5cb8yqb03o0000gn/T/tmp.OVcGlMrhJl/a.py",
    "token: refresh flow is broken",
    "Blocker: password reset emails bounce",
    "Password: reset emails bounce",
    "Auth: OAuth2 with PKCE",
    "max_tokens=4096 and PASSWORD_MIN_LENGTH=12",
    "send the password for staging to ops2@example.com, and change the password of each user to something long",
    "pw: reset is broken; upward=1234x5",
    "the password is wrong, and the token is base64-encoded",
    "the password is argon2id hashed; the key is AES-256-GCM",
    "the secret is that nobody reads it!",
    "read the password from `config.yaml`, and the secret `db-creds` from the cluster",
    "the `password` field, the 'secret' flag and the token `refreshToken`",
    "the password is `required` here",
    "password auth.py:42 fails",
    "token src/auth/v2/token.go is next",
    "Fix the token refresh in 9fceb02 and key 9fceb02d0ae5",
    'password = os.environ["X"]',
    "token = get_token(user); api_key = settings.API_KEY",
    "connect(password=password, token=access_token, secret=None)",
    "def login(password: str, token: Optional[str] = None):",
    'input("Password: ") or `password=` in the `dsn`',
    "if password == other1: pass",
    "TOKEN=$TOKEN PASSWORD=${DB_PASSWORD} API_KEY=<your-key> SECRET=***",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "Authorization: Bearer $TOKEN",
    "Authorization: needs a rewrite",
    "Bearer tokens and basic authentication",
    "Cookie: banner shows twice",
    "PWD=/home/dev/app private_key: ~/.ssh/id_ed25519",
    "cache_key=user_profile_v2 sort key: created_at",
    "--password-stdin, or the --password flag, or --token is missing",
    "mysql -u root -p shop; mkdir -p build; docker run -p 80:80 -u 1000:1000 app",
    "docker run --name mysql -p3306:3306 mysql",
    "curl -u $USER:$PASS https://example.com",
    "PASS: TestLogin2 (0.01s), second pass: 1200ms",
    f"commit {HASH[:7]} {HASH} {HASH}{HASH[:24]} task-{HASH} cache-key-{HASH}",
    "123e4567-e89b-12d3-a456-426614174000",
    "/var/folders/zz/k3v9x2pq6csf7vn_n0000gn4t8w1qd/T/tmpa8s_d7f2/tmp.Xk3Lq9ZpWe/src/main.py",
    "/nix/store/b6gvzjyb2pg0kjfwrjmg1vfhh54ad73z-python3/bin",
    "src/main/java/com/Acme/HTTPClient/OAuth2TokenProviderFactoryImpl.java",
    "db/migrations/1740250000000-AddSharesTables.ts",
    "AbstractSingletonProxyFactoryBeanTest parseHTTPResponseToJSONWithUTF8Encoding",
    "test_that_a_secret_value_is_masked_before_any_cut_and_write",
    "feat/task-sk-list-and-other-words fix/sk-learn-v2-upgrade-for-the-pipeline npm_config_registry_url_override",
    "https://example.com:8080/@scope/pkg?page=2&key=name&email=a@example.com#token",
    f"https://github.com/org/repo/commit/{HASH}",
    "git@host:org/repo.git ssh://git@host:22/org/repo http://[::1]:80/a@b docker://alpine:3@sha256:ab",
    "postgres://app:${PASSWORD}@db/app",
    "docker run -v data:/srv/app:ro app@sha256:ab; scp a me@host:/srv/@scope; C:/code/@types/a.ts",
    "-----BEGIN PUBLIC KEY----- and -----BEGIN " + "PRIVATE KEY----- are labels",
    "密码是错误的，请修复 token 刷新",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_survives(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "marked",
    [
        "the password is «hunter2x».",
        "The password for the staging db is «hunter2x», thanks",
        'my passphrase is "«correct horse battery»" ok',
        "log in with password «Hunter2x» please",
        "change the password to «hunter2x»",
        "**Password:** «hunter2x»",
        "数据库密码是«hunter2x»，请登录",
        "İİ PGPASSWORD=«letmein» psql",
        "DB_PASS=«pässwörd1»\r\nPORT=1",
        "db:\n  password: «letmein»\n  port: 1",
        '{"password": "«a \\" b»", "user": "app"}',
        '{\\"apiKey\\":\\"«abc123def456»\\"}',
        "const dbPassword: string = '«open sesame»';",
        "'secret' => '«open sesame»',",
        "<password>«letmein»</password>",
        "Server=db;Pwd=«hunter2x»",
        "SECRET_KEY_BASE=«abc123def456»",
        "password=«" + "a1" * 300 + "» next",
        "https://u:«p@ss/w#rd»@example.com/@scope/pkg",
        "https://me@example.com:«pw»@example.com",
        "mirror/https:/me:«letmein»@example.com/index.html",
        "https://example.com/?a=1&password=«letmein»&b=2",
        "curl -H 'Authorization: token «abc123def456»' x",
        "curl --user 'me:«open sesame»' x",
        "Cookie: «a=1; b=2» was sent",
        "sshpass -p «letmein» ssh -p 22 host",
        "run --password «letmein» now",
        "run --password=«letmein» now",
        "use (password=«letmein»), or mysql -p[redacted].",
        "[![x](https://example.com/a.svg?token=«abc123def4»)](https://example.com)",
    ],
)
def test_only_the_secret_goes(marked):
    before, _, rest = marked.partition("«")
    secret, _, after = rest.partition("»")
    assert mask(before + secret + after) == before + MASK + after


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize(
    "frame", ["{}", "use {} for now", "use {}, then", "({}).", "请用{}登录", "one\n{}\nthen two.", "(`{}`)"]
)
def test_no_kind_survives(kind, frame):
    masked = mask(frame.format(SAMPLES[kind].text))
    before, after = frame.split("{}")
    assert not survives(SAMPLES[kind].secret, masked)
    assert masked.startswith(before)
    assert masked.endswith(after)


def test_no_kind_survives_whatever_its_random_part():
    leaks = [made for seed in range(100) for made in credentials(seed) if survives(made.secret, mask(made.text))]
    assert leaks == []


@pytest.mark.parametrize("kind", TOKENS)
@pytest.mark.parametrize("frame", ["/srv/app/{}/notes.md", "/tmp/a/{}/b", "fix/leak-{}", '"{}"', "a\\n{}", "x%20{}"])
def test_tokens_are_found_inside_other_text(kind, frame):
    assert not survives(SAMPLES[kind].secret, mask(frame.format(SAMPLES[kind].text)))


TRIGGERS = [
    *names.CUES,
    *(cue for rule in itertools.chain(*NAMED.values(), *UNNAMED.values()) for cue in rule.cues.split("¦")),
    "-----BEGIN ",
    ":/",
]
SYNTAX = [
    *"=:@/ \n\"'\\\0\ud800İ|,()<>;",
    " is ",
    " as the ",
    " -p",
    "name: ",
    "value: ",
    "kind: Secret",
    "</",
    ": |\n ",
]
FRAGMENTS = [*TRIGGERS, *VENDORS, *SYNTAX * 5, MASK, *["password", "hunter2x"] * 10, HASH]
SOUP = st.lists(
    st.one_of(
        st.sampled_from(FRAGMENTS),
        st.sampled_from([credential.text for credential in SAMPLES.values()]),
        st.text("aB3_-", max_size=30),
        st.text(max_size=3),
    ),
    max_size=12,
).map("".join)


@settings(max_examples=500)
@given(SOUP)
def test_masking_twice_changes_nothing(text):
    masked = mask("☃ " + text)
    assert masked.startswith("☃ ")  # It settled, and didn't give up on the whole text.
    assert mask(masked) == masked


def rules_compiled_for(*texts):
    search._pattern.cache_clear()
    for text in texts:
        mask(text)
    return search._pattern.cache_info().currsize


def test_a_usual_path_branch_or_prompt_compiles_no_rule():
    transcript = "/home/dev/.claude/projects/-home-dev-api/session.jsonl"
    assert (
        rules_compiled_for(transcript, "src/auth/password_reset.py", "fix/token-refresh", "Add a limit: 10 - 20") == 0
    )


def test_talk_of_secrets_compiles_few():
    assert 0 < rules_compiled_for("Fix the password reset: it fails when the API key is missing") < 8


def test_every_rule_marks_one_value_and_has_no_unknown_part():
    for table in (NAMED, NEAR_A_NAME, UNNAMED):
        for rule in itertools.chain(*table.values()):
            pattern = search._pattern(rule.pattern, is_named=table is not UNNAMED)
            assert len(pattern.groupindex) == 1, rule
            assert not re.search(r"\{[A-Z_]{2,}\}", pattern.pattern), rule
            assert (table is UNNAMED) == ("\0" not in pattern.pattern), rule


@pytest.mark.parametrize("text", ["Change the password for the admin user to {}", "my pw: {} fix login", "DB_PW={}"])
def test_a_password_in_everyday_wording(text):
    assert mask(text.format("Tr4il-mix")) == text.format(MASK)
