"""A name and a value that words tie together, as in "the password is ..." and "use ... as the password"."""

from __future__ import annotations

from hotctx.masking import MASK, Span
from hotctx.masking.names import ABOUT, HINT, KEY, MAYBE, PASSWORD, Name, word_set
from hotctx.masking.randomness import is_generated, skip
from hotctx.masking.values import BLANK, CODE, DATA, QUOTES, WORDS, Value, is_file, is_path

_BEING = word_set("is was are were be remains becomes ist lautet es est é è equals -> → — – - |")
_BEING_UNSPACED = ("是", "为", "為", "改成", "改为", "设为", "は", "는", "'s ", "’s ")
_FILLERS = word_set(
    "now still just simply currently actually always probably either literally been set changed reset to"
)
_PLACES = word_set("for of on to in at from i we you they he she which that here there again de du für para")
_LEAD_INS = tuple(
    f"{mark} {words} " for mark in ",.?" for words in ("it's", "It's", "it is", "It is", "which is", "type", "enter")
)
_SETTING = ("set ", "chang", "updat", "rotat", "switch", "make ")
_LOGINS = (["user", "and"], ["username", "and"], ["as", "with"])  # As in "user app and password ...".
_OWNERS = word_set("the a an my our your its his her their")
_GRAMMAR = _BEING | _FILLERS | _PLACES | _OWNERS
_GRAMMAR |= word_set(
    "and or but if so as by with without when then than instead not no it this these those them there here what which "
    "who how why where whatever something anything nothing everything one any each all both some same other another "
    "too very also only never again yet has have had does do did can will must should may would needs need use uses "
    "flag flags option options argument parameter support requires takes works fails"
)
# What is said of secrets. In a sentence, a password of one such word is left.
_TALK = _GRAMMAR | ABOUT
_TALK |= word_set(
    "wrong right correct incorrect bad good fine ok okay valid invalid weak strong short long empty blank null unset "
    "old new stale gone lost known unknown hidden shown given taken broken stolen written sent kept read left found "
    "public private secret secure insecure safe unsafe plain plaintext cleartext clear random unique default simple "
    "easy hard complex present absent ready done out up down off over above below inside elsewhere somewhere "
    "different identical mandatory necessary temporary optional static dynamic constant fake dummy real live dead "
    "true false mine yours ours todo tbd n/a field value string text input prompt reset change login hash bcrypt "
    "scrypt vault keychain email username name id key token password passphrase first last next later today tomorrow "
    "yesterday please thanks expires matches rotation policy match"
)
_TALK_ENDINGS = ("ed", "ing", "ly", "able", "ible", "ive", "less", "ful", "ous", "tion", "ment", "ness", "n't")


def is_grammar(word: str) -> bool:
    """Whether a word after a flag or a name shows that a sentence goes on, as in "the --password flag is new"."""
    return word.lower() in _GRAMMAR


def is_talk(word: str) -> bool:
    """Whether a word is one that sentences about secrets are made of."""
    word = word.lower().strip("*!?")
    return word in _TALK or (word.endswith(_TALK_ENDINGS) and word.replace("-", "").replace("'", "").isalpha())


def is_plain_secret(value: Value) -> bool:
    """Whether a word where a password would stand ends its clause, and is nothing that is said of one."""
    ends_clause = value.rest[:1] in ".,;)，。" or value.rest.startswith((" and ", " but ", " for ", " now", " please"))
    ends_clause |= value.rest[1:].partition(" ")[0].endswith(":")  # The next label.
    return ends_clause and _is_unusual(value.text)


def phrase(name: Name, value: Value, rest: str, *, is_setting: bool = False) -> Span | None:
    """A password of several words without quotes: the value and `rest`, if none of them makes it a sentence."""
    words = (value.text + rest).split()
    is_expected = is_setting or "phrase" in name.text.lower()
    if value.is_quoted or len(words) < 2 or not is_expected or not all(map(str.isalnum, words)):
        return None
    is_sentence = any(map(is_grammar, words)) or 2 * sum(map(is_talk, words)) >= len(words)
    return None if is_sentence or not value.span(PASSWORD, CODE) else (value.start, value.end + len(rest))


def _is_unusual(word: str) -> bool:
    parts = word.replace("_", "-").replace(".", "-").split("-")
    is_wordlike = len(word) >= 4 and word.isascii() and "".join(parts).isalpha() and not is_file(word)
    return is_wordlike and not any(map(is_talk, parts if len(parts) < 3 else parts[-1:]))


def after(text: str, name: Name) -> Span | None:
    if name.text == "PASS":
        return None  # A test's verdict.
    at = name.last if name.rest.startswith("'s ") else skip(text, name.last, "\"'`*")
    if name.rank >= KEY and (lead_in := next((words for words in _LEAD_INS if name.rest.startswith(words)), "")):
        return Value(text, name.last + len(lead_in)).span(name.rank, WORDS)
    if name.rest.startswith(", ") and name.rank == PASSWORD and name.lead.lower().endswith(("the ", "my ")):
        value = Value(text, at + 2)
        return value.span(PASSWORD, WORDS) if value.rest.startswith(",") else None
    if verb := next((verb for verb in _BEING_UNSPACED if text.startswith(verb, at)), ""):
        return _stated(text, name, skip(text, at + len(verb), ":： "))
    if name.rank == PASSWORD and not name.text.isascii() and text[at : at + 1].isascii():
        return Value(text, skip(text, at, " ")).span(PASSWORD, WORDS) or _after_words(text, name, at)
    return _after_words(text, name, at) if text.startswith((" ", "?"), at) else None


def _after_words(text: str, name: Name, at: int) -> Span | None:
    words = text[at : at + 100].partition("\n")[0].rstrip("\r").split(" ")[1:10]
    is_being_set = any(verb in name.lead[-48:].lower() for verb in _SETTING)
    is_stated = False
    at += 1 + text.startswith("?", at)
    for index, word in enumerate(words):
        bare = word.lower().rstrip(":")
        is_link = bare in _BEING or bare in ("it's", "=") or (bare == "to" and is_being_set)
        is_link |= bare == "with" and "replac" in name.lead.lower()
        if (
            is_link
            or (is_stated and bare in _FILLERS)
            or (not index and bare in ("should", "will", "has", "might", "must"))
        ):
            is_stated = True
        elif bare == "from" and is_being_set and (old := Value(text, at + 5).span(name.rank, WORDS)):
            return old
        elif is_stated or (index and words[0].lower() not in _PLACES and words[0][:1] != "("):
            break
        elif not index and bare not in _PLACES and bare[:1] != "(":
            return _adjacent(text, name, at)
        elif word.endswith((".", ",", ";")):
            return None
        elif word.endswith(":"):
            is_about = words[0].lower() in ("for", "of", "to", "on") or word.endswith("):")
            return _stated(text, name, skip(text, at + len(word), BLANK)) if is_about else None
        at += len(word) + 1
    if is_stated and text.endswith(" with ", 0, at):  # What replaces a password may be another way to log in.
        return Value(text, at).span(name.rank, WORDS)
    return _stated(text, name, skip(text, at, BLANK)) if is_stated else None


def _adjacent(text: str, name: Name, at: int) -> Span | None:
    """As in "log in with password hunter2"."""
    value = Value(text, at)
    if name.text.lower() == "pass" and not any(word in name.lead.lower() for word in ("user", "login")):
        return None  # The verb.
    if name.words[-1] in ("credentials", "creds"):
        return second_of_two(text, value) or value.span(name.rank, WORDS)
    is_login = name.lead.split()[-3::2] in _LOGINS and _is_unusual(value.text)
    is_means = name.lead.endswith(("with the ", "with ")) and "log" in name.lead.lower() and is_plain_secret(value)
    if name.rank == PASSWORD and (is_login or is_means):
        return value.span(PASSWORD, CODE)
    return value.span(name.rank if name.rank >= KEY else HINT, WORDS)


def _stated(text: str, name: Name, at: int) -> Span | None:
    value = Value(text, at + 2 * text.startswith("**", at), ("**",) if text.startswith("**", at) else ())
    is_login = name.words[-1] in ("credentials", "creds") or name.lead.endswith(("/", " and ", "/ "))
    if is_login and (second_of_two(text, value) or value.rest.startswith((" / ", " and " + MASK))):
        return second_of_two(text, value)
    if name.rank == PASSWORD and (span := phrase(name, value, value.rest.partition(",")[0].partition(".")[0])):
        return span
    if name.rank == PASSWORD and name.text != "pwd" and " | " not in name.rest[:4]:
        if value.is_quoted and not is_talk(value.text):
            return value.span(PASSWORD, DATA if value.is_string or is_plain_secret(value) else WORDS)
        is_set = name.is_identifier and name.rest.lstrip("`").startswith(" to ") and _is_unusual(value.text)
        if is_set or (is_plain_secret(value) and not (value.rest and name.rest.startswith((" -", " —", " –", " →")))):
            return value.span(PASSWORD, CODE)
    if name.rank == KEY and value.is_string and not is_talk(value.text):
        return value.span(KEY, DATA)
    if name.words[-1] == "cookie":
        return Value(text, value.start + value.text.find("=") + 1).span(MAYBE, WORDS)
    if name.rank == MAYBE and not name.is_identifier and not is_generated(value.text) and not is_login:
        return value.span(MAYBE, WORDS) if len(value.text) >= 10 else None
    return value.span(name.rank, WORDS)


def second_of_two(text: str, user: Value) -> Span | None:
    """The password in "admin / hunter2"."""
    name, slash, _ = user.text.partition("/")
    if slash and name.isalpha() and name.islower() and user.text.count("/") == 1:
        return Value(text, user.start + len(name) + 1).span(PASSWORD, WORDS)
    link = next((link for link in (" / ", " and ") if user.rest.startswith(link)), "")
    return Value(text, user.end + user.is_quoted + len(link)).span(PASSWORD, WORDS) if link else None


def before(text: str, name: Name) -> Span | None:
    """A value that comes before its name."""
    following = name.rest.partition("\n")[0].split(" ", 2)
    if name.rank < MAYBE or not (following[0] or len(following) < 2 or is_talk(following[1].rstrip(".,"))):
        return None  # The name only describes the next word, as in "the password hash".
    answer, asked, _ = name.lead.rpartition(" when ")
    if asked and name.rank >= KEY and answer.lower().split(" ")[-2:-1] in (["enter"], ["type"], ["use"], ["paste"]):
        return Value(text, name.first - len(name.lead) + answer.rfind(" ") + 1).span(name.rank, WORDS)
    lead = name.lead.rstrip(" ")
    words = lead.split(" ")
    lowered = lead.lower().split(" ")
    link = next(
        (back for back in range(1, 6) if lowered[-back:][0] in ("as", "is", "for", "that's") and back < len(words)), 0
    )
    if (lead.endswith("(") and name.rest.startswith(")")) or lead.endswith((" <-", " <--", " ←")):
        link = 1
    elif not link or (link > 1 and lowered[1 - link] not in _OWNERS) or (link == 1 and lowered[-1] != "as"):
        return None
    head = " ".join(words[:-link]).rstrip(" -—–,")
    opening = head.rfind(head[-1:], 0, -1) if head[-1:] in QUOTES else head.rfind(" ") + 1
    value = Value(text, name.first - len(name.lead) + max(opening, 0))
    is_used = name.rank == PASSWORD and lowered[-link] == "as" and following[1:2] not in (["hash"], ["field"])
    if is_used and not is_talk(value.text):
        is_object = lowered[-link - 2 : -link - 1] in (["use"], ["with"], ["using"], ["try"], ["enter"], ["type"])
        if value.is_string or (is_object and _is_unusual(value.text)):
            return value.span(PASSWORD, DATA)
    if name.rank == PASSWORD and lowered[-link] == "is" and " " not in head and not value.text.istitle():
        return value.span(PASSWORD, CODE if _is_unusual(value.text) or value.is_quoted else WORDS)
    return value.span(name.rank if lowered[-link] != "for" or name.rank == PASSWORD else HINT, WORDS)


def on_line_of_its_own(text: str, name: Name) -> Span | None:
    """A lone odd word under a line that speaks of a secret, or above "that's the password"."""
    rest, newline, _ = name.rest.partition("\n")
    if name.rank < KEY or name.text == "pass" or any(char in rest for char in "=\"'(,[{"):
        return None
    if name.lead.lower().startswith(("that's ", "that is ", "^")):
        reach = max(name.first - 200, 0)
        start = reach + text[reach : name.first - len(name.lead)].rstrip().rfind("\n") + 1
    elif newline and ": " not in rest.rstrip():
        start = skip(text, name.last + len(rest), " \r\n")
    else:
        return None
    value = Value(text, start)
    is_alone = not value.rest and "=" not in value.text.rstrip("=")
    return value.span(name.rank, WORDS) if is_alone and not is_path(value.text) else None
