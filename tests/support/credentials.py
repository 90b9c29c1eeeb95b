"""Made-up credentials, assembled from a seed so that no literal here looks like a real one."""

import base64
import random
import string
from typing import NamedTuple

ALNUM = string.ascii_letters + string.digits
URLSAFE = ALNUM + "_-"
BASE64 = ALNUM + "+/"
BASE32 = string.ascii_uppercase + "234567"
HEX = "0123456789abcdef"

# Tokens that are secret wherever they stand: literal parts, and (alphabet, length) for the random ones.
TOKENS = {
    "aws-key-id": ("AKIA", (BASE32, 16)),
    "github-classic": ("ghp_", (ALNUM, 36)),
    "github-app": ("ghs_", (ALNUM, 36)),
    "github-fine-grained": ("github_pat_", (ALNUM, 22), "_", (ALNUM, 59)),
    "gitlab": ("glpat-", (URLSAFE, 20)),
    "slack": ("xoxb-", (string.digits, 12), "-", (string.digits, 13), "-", (ALNUM, 24)),
    "stripe": ("sk_live_", (ALNUM, 24)),
    "stripe-webhook": ("whsec_", (ALNUM, 32)),
    "openai": ("sk-", (ALNUM, 48)),
    "openai-project": ("sk-proj-", (URLSAFE, 156)),
    "anthropic": ("sk-ant-api03-", (URLSAFE, 93), "AA"),
    "google-api": ("AIza", (URLSAFE, 35)),
    "google-client-secret": ("GOCSPX-", (URLSAFE, 28)),
    "google-access": ("ya29.", (URLSAFE, 120)),
    "npm": ("npm_", (ALNUM, 36)),
    "pypi": ("pypi-", (URLSAFE, 150)),
    "hugging-face": ("hf_", (string.ascii_letters, 34)),
    "sendgrid": ("SG.", (URLSAFE, 22), ".", (URLSAFE, 43)),
    "twilio": ("SK", (HEX, 32)),
    "mailgun": ("key-", (HEX, 32)),
    "digitalocean": ("dop_v1_", (HEX, 64)),
    "shopify": ("shpat_", (HEX, 32)),
    "docker": ("dckr_pat_", (URLSAFE, 27)),
    "vault": ("hvs.", (URLSAFE, 90)),
    "databricks": ("dapi", (HEX, 32)),
    "linear": ("lin_api_", (ALNUM, 40)),
    "notion": ("ntn_", (ALNUM, 46)),
    "discord": ("MT", (ALNUM, 24), ".G", (ALNUM, 5), ".", (URLSAFE, 38)),
    "age": ("AGE-SECRET-KEY-1", (BASE32, 58)),
    "jwt": ("eyJ", (URLSAFE, 33), ".eyJ", (URLSAFE, 60), ".", (URLSAFE, 43)),
    "gitlab-runner": ("GR1348941", (URLSAFE, 20)),
    "gitlab-feed": ("glft-", (URLSAFE, 20)),
    "pulumi": ("pul-", (HEX, 40)),
    "rubygems": ("rubygems_", (HEX, 48)),
    "sonar": ("squ_", (HEX, 40)),
    "sourcegraph": ("sgp_", (HEX, 40)),
    "brevo": ("xkeysib-", (HEX, 64), "-", (ALNUM, 16)),
    "mailchimp": ((HEX, 32), "-us", (string.digits, 2)),
    "alibaba": ("LTAI", (ALNUM, 20)),
    "new-relic": ("NRAK-", (BASE32, 27)),
    "octopus": ("API-", (BASE32, 26)),
    "openshift": ("sha256~", (URLSAFE, 43)),
    "1password": ("A3-", (BASE32, 6), "-", (BASE32, 11), "-", (BASE32, 5), "-", (BASE32, 5), "-", (BASE32, 5)),
    "artifactory": ("AKCp", (ALNUM, 69)),
    "no-prefix": ((ALNUM, 48),),
}


class Credential(NamedTuple):
    kind: str
    text: str  # As a user would paste it.
    secret: str  # The part that must not survive.


def credentials(seed=0):
    """One credential of each kind."""
    rng = random.Random(seed)

    def draw(alphabet, length):
        return "".join(rng.choices(alphabet, k=length))

    def password():
        return draw(string.ascii_lowercase, 5) + draw(string.digits, 2) + draw(string.ascii_letters, 5)

    def block(label, newline="\n", closed=True):
        body = newline.join(draw(BASE64, 64) for _ in range(4))
        return f"-----BEGIN {label}-----{newline}{{}}" + (f"{newline}-----END {label}-----" if closed else ""), body

    key = "PRIVATE KEY"
    in_context = {
        "aws-secret": ("aws_secret_access_key = {}", draw(BASE64, 40)),
        "slack-webhook": (
            "https://hooks.slack.com/services/{}",
            f"T{draw(BASE32, 8)}/B{draw(BASE32, 8)}/{draw(ALNUM, 24)}",
        ),
        "discord-webhook": ("https://discord.com/api/webhooks/{}", f"{draw(string.digits, 18)}/{draw(URLSAFE, 68)}"),
        "telegram": (draw(string.digits, 10) + ":{}", "AA" + draw(URLSAFE, 33)),
        "azure-storage": ("AccountName=files;AccountKey={}", draw(BASE64, 86) + "=="),
        "azure-sas": ("https://files.example.net/a?sp=r&sig={}&sv=2024", draw(ALNUM, 43) + "%3D"),
        "pem": block(f"RSA {key}"),
        "openssh": block(f"OPENSSH {key}"),
        "pgp": block(f"PGP {key} BLOCK"),
        "ssh2": (f"---- BEGIN SSH2 ENCRYPTED {key} ----\n{{}}\n---- END SSH2 ENCRYPTED {key} ----", draw(BASE64, 70)),
        "putty": ("Private-Lines: 1\n{}", draw(BASE64, 24)),
        "pem-unterminated": block(key, closed=False),
        "pem-escaped": block(key, newline="\\n"),
        "url": ("postgres://app:{}@db.example.com:5432/app", password()),
        "url-no-user": ("redis://:{}@cache:6379/0", password()),
        "url-odd-password": ("amqp://app:{}@queue.example.com/jobs", f"{password()}@{password()}/#{password()}"),
        "url-token-user": ("https://{}@git.example.com/a/b.git", draw(HEX, 40)),
        "query": ("https://api.example.com/v1?access_token={}&page=2", draw(HEX, 24)),
        "bearer": ("Authorization: Bearer {}", draw(HEX, 32)),
        "basic": ("Authorization: Basic {}", base64.b64encode(f"app:{password()}".encode()).decode()),
        "cookie": ("Cookie: theme=dark; sid={}", draw(HEX, 26)),
        "api-key-header": ("X-Api-Key: {}", draw(HEX, 32)),
        "curl": ("curl -s -u app:{} https://example.com", password()),
        "flag": ("deploy --password {} --force", password()),
        "mysql": ("mysql -u root -p{} shop", password()),
        "libpq": ("host=db user=app password={} dbname=app", password()),
        "env": ("export DB_PASSWORD={}", password()),
        "json": ('{"clientSecret": "{}"}', password()),
        "yaml": ("api_key: {}", draw(HEX, 32)),
        "quoted-phrase": ("passphrase = '{}'", " ".join(draw(string.ascii_lowercase, 6) for _ in range(4))),
        "prose-password": ("the password is {}", password()),
        "prose-key": ("my api key is {}", draw(HEX, 32)),
    }
    made = []
    for kind, parts in TOKENS.items():
        token = "".join(part if isinstance(part, str) else draw(*part) for part in parts)
        made.append(Credential(kind, token, token.removeprefix(parts[0]) if isinstance(parts[0], str) else token))
    return made + [Credential(kind, form.replace("{}", secret), secret) for kind, (form, secret) in in_context.items()]


def survives(secret, text, length=8):
    """Whether any stretch of the secret is still in the text."""
    return any(secret[at : at + length] in text for at in range(max(len(secret) - length, 0) + 1))
