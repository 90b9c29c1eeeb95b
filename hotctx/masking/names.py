"""How strongly a name says that its value is secret."""

from __future__ import annotations

from hotctx.masking import DIGITS, FOREIGN_NAMES, WORD

# The ranks. A HINT marks only a random string, and a MAYBE also one that is no word. A KEY marks whatever syntax
# assigns to it, and a PASSWORD also a plain word in a sentence.
HINT, MAYBE, KEY, PASSWORD = 1, 2, 3, 4


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "passwort", "pwd", "psw", "pswd", "pasword")
_LOGINS = ("auth", "authorization", "cookie", "credential", "credentials", "creds", "sessid", "sessionid")
_FORGES = ("github", "gh", "gitlab", "git", "azure", "devops", "ado", "docker")  # Elsewhere a PAT is a pattern.
_KINDS = (
    *("api", "access", "secret", "private", "priv", "account", "auth", "signing", "encryption", "master", "license"),
    *("app", "application", "client", "service", "db", "database", "admin", "shared", "subscription", "consumer"),
    *(
        "refresh",
        "bearer",
        "bot",
        "session",
        "security",
        "unseal",
        "hmac",
        "jwt",
        "webhook",
        "deploy",
        "personal",
        "vault",
    ),
)
# Before `key`, `token` or `pass`, these give it another sense.
_OTHER_SENSES = word_set(
    "public pub publishable cache sort primary foreign partition idempotency storage hot map row object lookup group "
    "max min next prev page input output eos bos pad unk start end stop design cancellation per first second third "
    "last final single multi one two render compiler review by com sur over under tres encom low high band all must "
    "should will test tests"
)
# After the secret word, these make the name one of a setting about the secret.
ABOUT = word_set(
    "id ids file files path dir url uri endpoint name names hash sha commit length len size min max count limit budget "
    "policy type kind mode format prefix suffix header field label placeholder hint prompt error message text title "
    "regex pattern ref arn version ttl timeout expiry expires expiration lifetime age at days hours minutes seconds "
    "enabled required reset hasher encoder encryption algorithm method provider backend store manager source env var "
    "command cmd helper stdin input strength rounds usage scope scopes issuer audience authentication auth check "
    "validation validator rules rotation alias py js ts tsx jsx go rs rb java md txt json yaml yml toml sh html"
)
_VARIANTS = word_set("prod production staging stage dev test local old new base value data string ro rw admin root b")


class Name:
    """The name around a cue, with the start of its line and what follows it."""

    def __init__(self, text: str, at: int, cue: str) -> None:
        self.first, self.last = at, at + len(cue)
        if cue not in FOREIGN_NAMES:
            before, after = text[max(at - 64, 0) : at], text[self.last : self.last + 48]
            self.first -= len(before) - len(before.rstrip(WORD + "."))
            self.last += len(after[: len(after) - len(after.lstrip(WORD + "."))].rstrip("."))
        self.text = text[self.first : self.last]
        self.lead = text[max(self.first - 80, 0) : self.first].rpartition("\n")[2]
        self.rest = text[self.last : self.last + 160]
        self.words = words_of(self.text)
        self.rank = PASSWORD if cue in FOREIGN_NAMES else rank_of(self.text, self.lead)
        # Written for a program, as no word of a sentence is.
        self.is_identifier = self.text.isupper() or (len(self.words) > 1 and cue not in FOREIGN_NAMES)
        self.starts_line = not self.lead.strip(" \t-*>#\"'`")


def words_of(name: str) -> list[str]:
    if not (name.islower() or name.isupper()):
        pairs = zip(" " + name, name, strict=False)
        name = "".join("_" + char if char.isupper() and previous.islower() else char for previous, char in pairs)
    spaced = name.lower().replace("-", " ").replace("_", " ").replace(".", " ")
    return [bare for word in spaced.split() if (bare := word.rstrip(DIGITS))]


def rank_of(name: str, lead: str = "") -> int:
    """0 for a name that marks nothing. `lead` is what stands before it, as `API` does in "API key"."""
    words = words_of(name)
    for index in reversed(range(len(words))):
        previous = words[index - 1] if index else lead.lower().removesuffix(" ").rpartition(" ")[2]
        rank = _rank_of_word(words[index], previous, is_constant=name.isupper())
        tail = words[index + 1 :]
        if rank and _VARIANTS.issuperset(tail):
            return rank
        if rank:
            if (
                ABOUT.intersection(tail)
                or words[index].endswith(("auth", "cookie"))
                or (words[0] == "pass" and not index)
            ):
                return 0
            return min(rank, KEY if name.isupper() or rank == PASSWORD else MAYBE)
    return 0


def _rank_of_word(word: str, previous: str, *, is_constant: bool) -> int:
    if word.endswith(_PASSWORDS) or word in ("pw", "rootpw", "bindpw", "requirepass", "masterauth"):
        return PASSWORD
    if (
        word.endswith(("secret", "authtok"))
        or word in ("psk", "keymaterial")
        or (word == "pat" and previous.endswith(_FORGES))
    ):
        return KEY
    if word == "mnemonic":
        return KEY if is_constant else 0
    if word == "auth" and is_constant and previous.isalnum():
        return KEY
    if word.endswith("pass"):
        return 0 if (word[:-4] or previous) in _OTHER_SENSES and not (is_constant and previous == "test") else KEY
    for ending, usual in (("token", MAYBE), ("key", HINT)):
        if word.endswith(ending):
            kind = word.removesuffix(ending) or previous
            if kind.endswith(_KINDS):
                return KEY
            if kind in _OTHER_SENSES:
                return HINT if ending == "token" else 0
            return usual + is_constant
    if word.endswith(_LOGINS) or word == "passwords":
        return MAYBE
    if word in ("salt", "keys", "secrets"):
        return KEY if is_constant and word == "salt" else HINT + is_constant
    return HINT if word in ("tokens", "sig", "signature") else 0
