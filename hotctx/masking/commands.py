"""Passwords that only a program's own syntax marks: after a short flag, in a fixed place, or piped in."""

from __future__ import annotations

from collections.abc import Iterator

from hotctx.masking import ALNUM, DIGITS, Span, at_each
from hotctx.masking.values import Value

# Programs, and their flags that take a password.
_PASSWORD_FLAGS = (
    ("mysql mariadb 7z 7za rar unrar", "-p"),
    ("sshpass login mongo cqlsh couchbase-cli cypher-shell rdesktop evil-winrm twine", "-p"),
    ("sqlcmd bcp isql osql tsql zip unzip mosquitto_ ipmitool", "-P"),
    ("redis-cli valkey-cli keydb-cli redis-benchmark", "-a"),
    ("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd security", "-w"),
    ("useradd usermod psexec unlock-keychain create-keychain", "-p"),
    ("signtool", "/p"),
    ("xfreerdp", "-p /p:"),
    ("snmpwalk snmpget snmpset snmpbulkwalk", "-c -A -X"),
    ("openssl", "-k"),
    ("ssh-keygen", "-N -P"),
    ("curl", "-u -U --user --proxy-user -b"),
    ("http https xh", "-a"),
    ("lftp", "-u"),
    ("smbclient rpcclient", "-U"),
)
FLAGS = {program: flags.split() for programs, flags in _PASSWORD_FLAGS for program in programs.split()}
_ATTACHED = _PASSWORD_FLAGS[0][0].split()  # After a space these ask for the password, and what follows is no secret.
_FAMILIES = ("mysql", "mariadb", "mongo", "mosquitto_")  # As in `mysqldump`.
# What parts the user from the password, where one argument has both.
_AFTER_USER = {"curl": ":", "http": ":", "https": ":", "xh": ":", "lftp": ",", "smbclient": "%", "rpcclient": "%"}
# What is followed by a password, and how many arguments come between.
_PLACES = {"add_user ": 1, "change_password ": 1, "convertto-securestring ": 0, "sqlplus ": 0, "htpasswd -": 2}
# These may also be English, or be followed by something else, so the value must be odd.
_LIKELY_PLACES = {
    **dict.fromkeys(("vault login ", "vault operator unseal ", "cargo login ", "snmp-server community "), 0),
    **dict.fromkeys(("net user ", "wpa_passphrase ", " /user:"), 1),
    "alias set ": 3,
}
_READERS = ("--password-stdin", "--with-token", "sudo -s", "chpasswd", "passwd --stdin", "--passphrase-fd")
_REACH = 400


def find(text: str, lowered: str) -> Iterator[Span]:
    yield from at_each(_after_flag, text, lowered, FLAGS)
    yield from at_each(_beside_user, text, text, [" -u "])
    yield from at_each(_in_place, text, lowered, _PLACES)
    yield from at_each(_in_likely_place, text, lowered, _LIKELY_PLACES)
    yield from at_each(_acl_password, text, lowered, ["acl setuser "])
    yield from at_each(_encoded, text, lowered, ["| base64"])
    yield from at_each(_piped, text, lowered, _READERS)


def _value(text: str, at: int) -> Value:
    from hotctx.masking.values import Value  # Most texts with a flag name none of these programs.

    return Value(text, at)


def _password(value: Value, after_user: str = "") -> Span | None:
    from hotctx.masking.randomness import is_generated
    from hotctx.masking.sentences import is_grammar
    from hotctx.masking.values import is_placeholder

    start, password = value.start, value.text
    if after_user:
        user, _, password = password.partition(after_user)
        if not password and is_generated(user):
            return start, start + len(user)
        start += len(user) + 1
        password = password.lstrip("\"'")
    is_ports = ":" in password and not password.strip(DIGITS + ":.")  # Docker's own -p.
    is_prose = not (value.is_quoted or after_user) and (
        password.startswith("-") or (is_grammar(password) and value.rest)
    )
    return None if is_ports or is_prose or is_placeholder(password) else (start, value.whole_end())


def _if_odd(value: Value) -> Span | None:
    from hotctx.masking.names import PASSWORD
    from hotctx.masking.values import WORDS

    return value.span(PASSWORD, WORDS)


def _command(text: str, at: int) -> str:
    command = text[at : at + _REACH].replace("\\\n", "  ").replace("\\\r\n", "   ")
    for separator in ("\n", " | ", " && ", "; ", "` "):
        command = command.partition(separator)[0]
    return command


def _after_flag(text: str, at: int, program: str) -> Span | None:
    is_whole = program in _FAMILIES or text.startswith((" ", ".exe "), at + len(program))
    if not is_whole or (at and text[at - 1] in ALNUM):
        return None
    command = _command(text, at)
    if program in ("login", "security") and not command[len(program) :].lstrip().startswith(("-", "add-")):
        command = command if "." in command.partition(" -")[0] or " -u" in command else ""  # Else it is English.
    for flag in FLAGS[program]:
        found = command.find(" " + flag) + 1 + len(flag)
        if program == "curl" and flag == "-u":  # It may end a group of flags, as in -sSu.
            group = next((word for word in command.split() if word[:2] in ("-s", "-f") and word.endswith("u")), "")
            found = command.find(f" {group} ") + 1 + len(group) if group else found
        is_spaced = text.startswith((" ", "="), at + found)
        if found <= len(flag) or (program in _ATTACHED if is_spaced else flag[:2] == "--" or flag in ("-k", "/p")):
            continue
        if flag == "-b":
            from hotctx.masking.values import cookies

            span = cookies(text, at + found + is_spaced)
        else:
            span = _password(_value(text, at + found + is_spaced), _AFTER_USER.get(program, ""))
        if span:
            return span
    return None


def _beside_user(text: str, at: int, flag: str) -> Span | None:
    """`-u user -p password`, of any program. The flag may mean something else there, so the value must be odd."""
    _, following, _ = [*_command(text, at + len(flag)).split(" ", 2), "", ""][:3]
    if following != "-p" or "mysql" in text[max(at - 80, 0) : at]:
        return None
    start = text.find(" -p ", at, at + _REACH)
    return _if_odd(_value(text, start + len(" -p "))) if start >= 0 else None


def _in_place(text: str, at: int, cue: str) -> Span | None:
    words = _command(text, at).split(" ")
    between = _PLACES[cue]
    if cue == "htpasswd -":
        if "b" not in words[1]:
            return None
        between -= "n" in words[1]  # It then takes no file.
    arguments = [index for index, word in enumerate(words) if index and word and not word.startswith("-")]
    if len(arguments) <= between:
        return None
    value = _value(text, at + len(" ".join(words[: arguments[between]])) + 1)
    if cue == "sqlplus " and "@" in value.text:
        value.reach(value.start + value.text.rindex("@"))
    return _password(value, "/" if cue == "sqlplus " else "")


def _in_likely_place(text: str, at: int, cue: str) -> Span | None:
    passed = _command(text, at + len(cue)).split(" ")[: _LIKELY_PLACES[cue] + 1]
    if len(passed) <= _LIKELY_PLACES[cue] or passed[-1].startswith(("-", "/pass", "/p:")):
        return None
    return _if_odd(_value(text, at + len(cue) + len(" ".join(passed)) - len(passed[-1])))


def _acl_password(text: str, at: int, _cue: str) -> Span | None:
    before, sign, _ = _command(text, at).partition(" >")
    return _password(_value(text, at + len(before) + len(sign))) if sign else None


def _encoded(text: str, at: int, pipe: str) -> Span | None:
    """`echo -n user:... | base64`, which is how a header or a Kubernetes Secret is made."""
    line = text[max(at - _REACH, 0) : at].rpartition("\n")[2]
    value = echoed(text, at - len(line), line)
    if not value or text.startswith((" -d", " -D", " --d"), at + len(pipe)):
        return None
    user, colon, _ = value.text.partition(":")
    return _password(value, ":") if colon and user.isalnum() and "//" not in value.text else _if_odd(value)


def _piped(text: str, at: int, reader: str) -> Span | None:
    """`echo ... | docker login --password-stdin`, or the same with `<<<`."""
    if reader == "sudo -s" and text[at + len(reader) - 1] != "S":
        return None
    line = text[max(at - _REACH, 0) : at].rpartition("\n")[2]
    before, sign, _ = _command(text, at).partition("<<< ")
    value = _value(text, at + len(before + sign)) if sign else echoed(text, at - len(line), line.rpartition("|")[0])
    return _password(value, ":" if reader == "chpasswd" else "") if value else None


def echoed(text: str, at: int, writer: str) -> Value | None:
    """What the last `echo` or `printf` prints in `writer`, which is the text from here on."""
    found = max(writer.rfind("echo "), writer.rfind("printf "))
    if found < 0:
        return None
    start = writer.index(" ", found) + 1
    for option in ("-n ", "'%s' ", '"%s" '):
        start += len(option) * writer.startswith(option, start)
    return _value(text, at + start)
