"""How strongly a name says that its value is secret."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from hotctx.masking.patterns import compiled
from hotctx.masking.words import ABOUT, word_set

# The ranks. A HINT marks only a random string, and a MAYBE also one that is no word. A KEY marks whatever syntax
# assigns to it, and a PASSWORD also a plain word in a sentence.
HINT, MAYBE, KEY, PASSWORD = 1, 2, 3, 4

FOREIGN = (
    *("密码", "密碼", "密钥", "秘钥", "令牌", "口令", "パスワード", "비밀번호", "пароль"),
    *("contraseña", "contrasena", "senha", "kennwort", "wachtwoord", "hasło", "mot de passe", "lösenord", "şifre"),
)
# Every name that can mark a secret holds one of these.
CUES = (
    *("pass", "pw", "secret", "token", "key", "cred", "auth", "cookie", "sig", "salt", "sessionid", "sessid"),
    *("_pat", "psk", "psw", "pasw", "mnemonic", *FOREIGN),
)
_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "passwort", "pwd", "psw", "pswd", "pasword")
_LOGINS = ("auth", "authorization", "cookie", "credential", "credentials", "creds", "sessid", "sessionid")
_FORGES = ("github", "gh", "gitlab", "git", "azure", "devops", "ado", "docker")  # Elsewhere a PAT is a pattern.
# Before `key` or `token`, these make it a secret for sure.
_KINDS = word_set(
    "api access secret private priv account auth signing encryption master license app application client service db "
    "database admin shared subscription consumer refresh bearer bot session security unseal hmac jwt webhook deploy "
    "personal vault"
)
# Before `key`, `token` or `pass`, these give it another sense.
_OTHER_SENSES = word_set(
    "public pub publishable cache sort primary foreign partition idempotency storage hot map row object lookup group "
    "max min next prev page input output eos bos pad unk start end stop design cancellation per first second third "
    "last final single multi one two render compiler review by com sur over under tres encom low high band all must "
    "should will test tests"
)
_VARIANTS = word_set("prod production staging stage dev test local old new base value data string ro rw admin root b")
_NAME_CHARS = "abcdefghijklmnopqrstuvwxyz0123456789_.-"
# A getter, whose string says which secret to get; the shell's folder; a test's verdict; and the verb.
_NO_NAME = (
    r"""(?:\w+\.)*(?:get|read|fetch|load)\w*\(|(?<!;)(?:OLD)?PWD=/"""
    r"""|(?<!  )PASS(?![\w"']| ?=)|[Pp]ass(?:$| (?![=:]|is ))"""
)


class Name(NamedTuple):
    start: int
    end: int
    rank: int
    kinds: frozenset[str]  # The placeholders that it fills in a rule.


def find(text: str, lowered: str) -> Iterator[Name]:
    for cue in filter(lowered.__contains__, CUES):
        end = 0
        while (at := lowered.find(cue, end)) >= 0:
            start, end = at, at + len(cue)
            if cue in FOREIGN:
                yield Name(start, end, PASSWORD, frozenset(["NAME", "KEY", "PASSWORD", "SURE", "FOREIGN"]))
                continue
            before, after = lowered[max(at - 64, 0) : at], lowered[end : end + 48]
            lead = before.rstrip(_NAME_CHARS)
            start -= len(before) - len(lead)
            end += len(after[: len(after) - len(after.lstrip(_NAME_CHARS))].rstrip("."))
            rank = rank_of(text[start:end], lead.removesuffix(" ").rpartition(" ")[2])
            if rank and not compiled(_NO_NAME).match(text, start, end + 8):
                yield Name(start, end, rank, _kinds(text[start:end], rank))


def words_of(name: str) -> list[str]:
    words = compiled(r"(?:[^\sa-z_.-]*[a-z][^\sA-Z_.-]*|[^\s_.-]+)").findall(name)
    return [bare for word in words if (bare := word.lower().rstrip("0123456789"))]


@functools.lru_cache(maxsize=4096)
def rank_of(name: str, previous: str = "") -> int:
    """0 for a name that marks nothing. `previous` is the word before it, as `API` is in "API key"."""
    words = words_of(name)
    for index in reversed(range(len(words))):
        word, tail = words[index], words[index + 1 :]
        rank = _rank_of_word(word, words[index - 1] if index else previous, is_constant=name.isupper())
        if not rank:
            continue
        if _VARIANTS.issuperset(tail):
            return rank
        if ABOUT.intersection(tail) or word.endswith(("auth", "cookie")) or (word == "pass" and not index):
            return 0
        return min(rank, KEY if name.isupper() or rank == PASSWORD else MAYBE)
    return 0


def _rank_of_word(word: str, previous: str, *, is_constant: bool) -> int:
    if word.endswith(_PASSWORDS) or word in ("pw", "rootpw", "bindpw", "requirepass", "masterauth"):
        return PASSWORD
    if word.endswith(("secret", "authtok")) or word in ("psk", "keymaterial"):
        return KEY
    if (word == "pat" and previous.endswith(_FORGES)) or (is_constant and word in ("mnemonic", "salt")):
        return KEY
    if word == "auth" and is_constant and previous.isalnum():
        return KEY
    if word.endswith("pass"):
        return 0 if (word[:-4] or previous) in _OTHER_SENSES and not (is_constant and previous == "test") else KEY
    for ending, usual in (("token", MAYBE), ("key", HINT)):
        if word.endswith(ending):
            kind = word.removesuffix(ending) or previous
            if kind.endswith(tuple(_KINDS)):
                return KEY
            if kind in _OTHER_SENSES:
                return HINT if ending == "token" else 0
            return usual + is_constant
    if word.endswith(_LOGINS) or word == "passwords":
        return MAYBE
    if word in ("salt", "keys", "secrets"):
        return HINT + is_constant
    return HINT if word in ("tokens", "sig", "signature") else 0


@functools.lru_cache(maxsize=4096)
def _kinds(name: str, rank: int) -> frozenset[str]:
    is_identifier = name.isupper() or len(words_of(name)) > 1
    kinds = {
        "NAME": True,
        "KEY": rank >= KEY,
        "PASSWORD": rank == PASSWORD,
        "IDENTIFIER": is_identifier,
        "SURE": rank == PASSWORD or (rank == KEY and is_identifier),
        "VARIABLE": rank >= KEY and (is_identifier or name in ("requirepass", "masterauth", "rootpw", "bindpw")),
        "SETTING": is_identifier or name.islower(),
        "CONSTANT": name.isupper(),
        "FLAG": name.startswith("-") and not name.startswith(("-psecret", "-ppass")),  # Not MySQL's -p and its value.
    }
    return frozenset(kind for kind, applies in kinds.items() if applies)
