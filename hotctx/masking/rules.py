r"""Where a secret may stand, and the test that what stands there must pass.

A rule has its cues, one of which must be in the text before its pattern is compiled; the pattern; and the test.
Patterns ignore case, and are regular expressions with these additions:

    §        a value starts here, quoted or bare
    «...»    this is the value
    ⟨...⟩    the first word in here that passes the test is the value
    {PART}   one of the PARTS below
    NAME     a name that marks a secret, or one of its narrower kinds

The kinds of name: any NAME; a KEY or a PASSWORD, by rank; an IDENTIFIER, written as no word of a sentence is; a
VARIABLE, which is both a key and an identifier; a SURE one, which is that or a password; a SETTING, which is an
identifier or in small letters; a CONSTANT; a FLAG; and a FOREIGN word for a password.

A NAMED rule sees only the text around its name. In the others every repetition that can fail is bounded, and a value
that is too long for one is read by §.
"""

from collections.abc import Callable
from typing import NamedTuple

from hotctx.masking import words
from hotctx.masking.names import HINT, KEY, PASSWORD
from hotctx.masking.patterns import any_of
from hotctx.masking.values import (
    Value,
    anything,
    argument,
    card_number,
    code,
    data,
    gibberish,
    in_groups,
    no_talk,
    odd,
    password_like,
    phrase,
    stated,
    string,
    telltale,
    unusual,
    word_list,
)


class Rule(NamedTuple):
    cues: str  # Parted by "¦". Without any, the rule is always tried.
    pattern: str
    test: Callable[[Value, int], bool]
    rank: int = PASSWORD  # Or the name's, if that is lower.


# A part may use those after it.
PARTS = {
    "ASSIGN": (
        r"{CLOSE}[ \t]*(?:\.{3,} *)?(?:(?:\|\||\?\?|[:?+])=|=>|<-|=(?!=)|:(?!:|-\S*\})|：)"
        r"(?:\*\* )?[ \t]*(?:!!str |&\w+ )?"
    ),
    "CLOSE": r"""(?:\[\d*\]|["'`\\\]*]{0,4})""",
    "BELOW": r"[\\(\[]?[ \t\r]*\n\s*(?:```\w*\s+)?",
    "ALONE": r"(?![\w.]+(?::\s|=[^=\s]|=$(?<=[A-Z_]{4}=)))(?:{STRING}|\S+(?<!:))[,;.)\]} \\\r]*$",
    "MARGIN": r"""^[ \t*>#"'-]*""",
    "END": r"[ \t\r]*(?: #.*)?$",
    "WORDS": r"[^\W_]+(?: [^\W_]+)+",
    "TERM": r"""(?<![^\s(])§(?:{STRING}|`[^`]+`|\S+)""",
    "STRING": r"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}')""",
    "CRUMB": r"[!#-&(-_a-~]",  # Of a cookie: ASCII, without spaces and quotes.
    # Records.
    "LABEL": (
        r"""(?:(?:name|key|variable|id|type|path)(?: *[\\"':=>][\\"':=> \t]*)"""
        r"""|--(?:name|key) |secret set )(?:/[\w/-]*)?"""
    ),
    "FIELD": r"""(?:(?:value|default|body)\\?["']? *(?:=>|[:=>]) *|--(?:value|secret-string|body)[ =]+)""",
    "WITHIN": r"(?:(?!\}|/>|\n\n|- |</property|valuefrom)[\s\S]){0,240}?",
    # Commands.
    "ARGS": r"(?:(?! \| | && |; |` )(?:\\\r?\n|.)){0,400}?",
    "ARG": r"(?: -\S{1,40}){0,8} [^\s-]\S{0,100}",
    "ECHO": r"""\b(?:echo|printf) (?:-n |["']%s["'] )?""",
    "LOGIN": r"""["']?[^\s:"']{0,100}""",
    # Sentences.
    "SOON": r"⟨\s.{0,40}\n?.{0,40}⟩",
    "EMAIL": r"[\w.+-]{1,64}@[\w-]{1,64}\.[a-z]",
    "OPAQUE": (
        r"""["'`]?(?:[\da-f]{32}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"""
        r"""|(?-i:(?=[a-z]{0,9}\d)[a-z\d]{20,31}))(?![\w/-]|\.\w)"""
    ),
    "ABOUT_ID": rf"(?:[\w.-]{{0,40}}(?:(?<!app)(?<!app_)ids?|{any_of(words.IDENTIFIED)}s?))",
    "PARTICLE": any_of(words.PARTICLES),
    "WHOSE": rf"(?: (?:{any_of(words.PLACES)}\b|\(\S*)(?: \S+(?<![.,;])){{0,7}}?)?",
    "IS": rf"(?:{any_of(words.BEING)}|it's|should|will|has|might|must)(?: (?:be|{any_of(words.FILLERS)}))*:?\s+",
    "THE": rf"{any_of(words.OWNERS)} (?:\S+ ){{0,3}}",
    "ITSELF": r"(?! (?!(?:for|of|on|to|in|at|and|but|if|when|now|here|there|please|you|i|we|that|too)\b)\w)",
}

_ASSIGNED = (
    Rule(":¦=¦：¦<-", r"NAME{ASSIGN}§", odd),
    Rule("\"¦'¦“¦‘¦「", r"""NAME{ASSIGN}[@brun$\[]?§\\?["'“‘「]""", data),
    Rule("`", r"PASSWORD{ASSIGN}§`\S+`", data),
    Rule("=", r"NAME{CLOSE}=§(?![=>])", code),
    Rule("=", r"CONSTANT=§", data),
    Rule("=", r"FLAG=§", data),
    Rule("=", r"[?&;]NAME=§", data),
    Rule("==", r"IDENTIFIER=§=\S{8}", odd),
    Rule("=", r"{MARGIN}NAME=§\S+{END}", data),
    Rule("=", r"{MARGIN}NAME{CLOSE}[ \t]*[:?+]?= *§\S+{END}", code),
    Rule(":", r"{MARGIN}SETTING{CLOSE} *: *§(?!password\b)\S+(?<![,;]){END}", data),
    Rule(":", r"{MARGIN}SETTING{CLOSE}: *§\S+[,;]{END}", code),
    Rule(":", r"^[ \t]+NAME: *§\S+{END}", code),
    Rule("= ", r"""KEY{CLOSE} *[:?+]?= +§\S+(?:[,;.})\]'"]|{END})""", no_talk),
    Rule(":", r"""VARIABLE{CLOSE}: *§(?!-)\S+(?:[,;.})\]'"]|{END})""", no_talk),
    Rule(":¦：", r"PASSWORD{ASSIGN}§", stated),
    Rule(":¦：", r"KEY{ASSIGN}§[^\s`]+{END}", unusual),
    Rule(":¦= ", r"(?:^[ \t]+PASSWORD:|{MARGIN}PASSWORD =) «{WORDS}»{END}", phrase),
    Rule(":", r"{MARGIN}VARIABLE: «{WORDS}»{END}", phrase),
    Rule("=", r"(?:^[\w.]+=.*\nKEY=|^KEY=(?=.*\n[\w.]+=)|;KEY=(?=.*;))«[^\W_]+(?: [^\W_]+)+»(?:;|{END})", data),
    Rule("={", r";NAME=«\{.+?\}»;", anything),  # ODBC's way to quote.
    Rule("${", r"\$\{NAME:-?«[^?}][^}]*»\}", data),
    Rule("<<<", r"NAME <<< §", data),
    # On the next line.
    Rule("\n", r"NAME{ASSIGN}{BELOW}(?:[-*] )?§{ALONE}", odd),
    Rule("\n", r"PASSWORD{ASSIGN}{BELOW}§{ALONE}", stated),
    Rule("\n", r"""NAME{ASSIGN}(?:\\\r?\n\s*|{BELOW}(?=["']))§{ALONE}""", code),
    Rule("\n ¦\n\t", r"""^([ \t]*)["']?NAME{ASSIGN}\r?\n\1[ \t]+§{ALONE}""", code),
    Rule("<<", r"KEY{ASSIGN}<<-?(\w+)\r?\n\s*«(?s:.+?)»(?:\s+\1\b|\s*\Z)", anything),
)

_AFTER_SPACE = (
    Rule("-", r"(?<!\bthe )(?<!\ba )FLAG[ \t]+(?:\\\s+)?§(?!pass:)", argument),
    Rule(
        "env ¦arg ¦setx ¦#define ¦_header ¦_param ¦x ",
        r"(?:\b(?-i:ENV|ARG)|setx|setenv|#define|_header|_param| -[gU]?x) VARIABLE[ \t]+§",
        argument,
    ),
    Rule("set ", r"\bset VARIABLE +§", no_talk),
    Rule("\"¦'", r"SURE[ \t]+§", string),
    Rule("", r"^VARIABLE[ \t]+§\S+{END}", no_talk),
    Rule("  ¦\t", r"(?:^[ \t]+KEY[ \t]+|^KEY\t+)§\S+{END}", no_talk),
    Rule("|¦│¦  ¦,¦", r"^[ |│`]*VARIABLE(?:[ `]*[|│] +|`?  +|,)§", odd),
)

_IN_RECORDS = (
    Rule(
        "</",
        r"""(?:<(?:\w+:)?NAME(?: [^<>]*)?|(?:name|key)=["']NAME["'])(?<!/)>"""
        r"""\s*(?:<!\[CDATA\[)?«[^<\s].*?»(?:\]\]>)?\s*</""",
        data,
    ),
    Rule("</key>¦</name>", r"NAME</(?:key|name)>\s*<(?:string|value)>«.+?»</", data),
    Rule("value¦default¦body¦secret-string", r"{LABEL}NAME{WITHIN}{FIELD}§", code),
    Rule("value", r"""{FIELD}§(?:{STRING}|[^\s"'<]+(?![^\s"'<])){WITHIN}{LABEL}NAME""", code),
    Rule("value", r"""NAME["']?(?: *[:=] *\{|:\r?\n )\s*["']?(?=value){FIELD}§""", data),
    Rule("--value¦--body¦--secret-string", r"NAME (?:set|create|put|add) {ARGS}{FIELD}§", data),
    Rule("default: ", r"NAME:\s+Type: (?:.*\n){1,5}? +Default: §", data),  # CloudFormation.
    Rule(
        "echo ¦printf ",
        r"{ECHO}§.*(?: > \S*NAME| \| .* (?:set|create|put|add) .*NAME| \| .*NAME (?:set|create|put|add) )",
        odd,
    ),
)

_IN_CODE = (
    Rule("= \"¦= '", r"NAME(?:: *[\w&'\[\]<>?| ]+| as string) = §", string),
    Rule("==¦!=¦||¦??¦?:¦ or ¦.equals(", r"IDENTIFIER{CLOSE} *(?:[=!]==?|\|\||\?[?:]|or |\.equals\() *§", string),
    Rule("==¦!=¦||¦??¦?:¦ or ¦.equals(", r"PASSWORD{CLOSE} *(?:[=!]==?|\|\||\?[?:]|or |\.equals\() *§", string),
    Rule("==¦!=¦(", r"""NAME(?:{CLOSE} *[=!]==? *|\.equals\(|\( *)§["']""", odd),
    Rule("==¦!=", r"§{STRING} *[=!]==? *NAME", string),
    Rule('(¦{"', r"PASSWORD[({] *§", string),
    Rule("\")¦')", r"""NAME["']\]?["']?\)(?: \?[:?] | \{ |\.(?:unwrap_or|type|fill|send_?keys)\()§""", string),
    Rule("default¦fallback=¦with: ", r"SURE[^)}\n]{0,60}(?:default(?:=|: )|fallback=|with: )§", string),
    Rule("(", r"NAME{ASSIGN}(?:new )?(?:crypt|md5|sha[12]|string|string::from|secretstr|buffer\.from|some)\(§", string),
    Rule("\",¦',", r"""NAME\\?["'],\s*§\\?["']""", odd),
    Rule("\",¦',", r"""\( *["']NAME["'],\s*§(?!.\w*(?:password|key|token|secret)["']){STRING} *\)""", string),
    Rule("\",¦',", r"""FLAG["'],\s*§(?!.-)""", string),
)

_LINKS = "¦".join([*(f" {word}" for word in words.BEING.split()), "'s ¦’s ¦ should ¦ will ¦ has ¦ might ¦ must "])
_IN_SENTENCES = (
    Rule(_LINKS, r"(?<!name and )(?<!/)NAME{CLOSE}(?:['’]s |\??{WHOSE} {IS})(?:\*\*|session[a-z_]*=)?§", stated),
    Rule(
        " is¦ was¦: ",
        r"PASSWORD(?:{WHOSE} (?:is|was):?|:) «(?!\w+(?:ed|ing|ly) )[a-z]+(?: [^\W_]+){2,}?»(?:[.,]| and |{END})",
        phrase,
    ),
    Rule(
        "",
        r"PASSWORD.{0,60}?\s+«(?!{PARTICLE}\b)[a-z\d]{4}(?:[ -](?!{PARTICLE}\b)[a-z\d]{4}){3}"
        r"(?:(?: [a-z\d]{4}){2})?»(?![\w-])",
        in_groups,
    ),
    Rule("是¦为¦為¦改成¦は¦는", r"NAME(?:是|为|為|改成|改为|设为|は|는)[:： ]*§", stated),
    Rule("", r"FOREIGN§", odd),
    Rule("", r"KEY{CLOSE}\?? §", odd),
    Rule("", r"NAME{CLOSE} §\S{16}", odd, HINT),
    Rule(" to ", r"(?:set |chang|updat|rotat|switch|make ).{0,48}NAME{CLOSE}{WHOSE} to §", stated),
    Rule(" from ¦replac", r"(?:(?:set |chang|updat|rotat).{0,48}NAME from|replac.*NAME{WHOSE} with) §", odd),
    Rule(" to ", r"set `?VARIABLE`? to §", unusual),
    Rule(":", r"NAME(?: (?:for|of|to|on)(?: \S+(?<![.,;])){1,8}?| \(.{1,40}\)):\s+§", stated),
    Rule("it's ¦it is ¦which is ¦type ¦enter ", r"KEY[,.?] (?:it's|it is|which is|type|enter) §", odd),
    Rule(", ", r"\b(?:the|my) PASSWORD, §\S+,", odd),
    Rule(" and ¦ with ", r"(?:\buser(?:name)? \S+ and|\bas \S+ with) PASSWORD §", unusual),
    Rule(" with ", r"log.*with (?:the )?PASSWORD §", stated),
    # The value comes first.
    Rule(" is ¦ as ¦that's ", r"{TERM}[ ,—–-]+(?:(?:is|as|that's) {THE}|as )NAME{ITSELF}", odd),
    Rule(" for ", r"{TERM} for {THE}PASSWORD{ITSELF}", odd),
    Rule(" as ", r"\b(?:use|with|using|try|enter|type) {TERM} as (?:{THE})?PASSWORD{ITSELF}", unusual),
    Rule(" is ", r"^(?-i:(?![A-Z][a-z]+ )){TERM} is {THE}PASSWORD{ITSELF}", unusual),
    Rule("(¦<-¦←", r"{TERM} (?:\(NAME\)|(?:<--?|←) NAME)", odd),
    Rule(" when ", r"\b(?:enter|type|use|paste) {TERM} when .*KEY", odd),
    # On a line of its own.
    Rule("\n", r"""KEY(?:(?!: \S)[^="'(,\[{<\n])*\n[ \r\n]*§[^\s=]+(?<!:)=*{END}""", odd),
    Rule("\nthat¦\n^", r"^§\S+\s*\n(?:that's |that is |\^).*KEY", odd),
)

# Each group is tried only if the text has its sign, which is quicker to look for than all of the group's cues.
NAMED = {
    r"\0[\W\d]{0,24}?[:=：<]": _ASSIGNED,
    r"\0[^\w\s.,]|\0,\S|\0\s+[^\w\s]|\0.{0,40}=|[=!]= *\0": _IN_CODE,
    "": (*_AFTER_SPACE, *_IN_RECORDS, *_IN_SENTENCES),
}
# For a name that none of those has tied to a value.
NEAR_A_NAME = {
    "": (
        Rule("", r"KEY⟨.{0,120}\n?.{0,60}⟩", password_like),
        Rule("", r"NAME⟨.{0,40}⟩", password_like),
        Rule("", r"(?<!\S)⟨.{0,40}⟩KEY(?!.{0,120}\[redacted)", password_like),
    )
}

_IN_ADDRESSES = (
    # The password may hold an @ and so may the path: it ends before the first thing that is clearly a host.
    Rule(
        "@",
        r"""://?(?!\[)[^\s:/?#"`]{0,100}:(?!\d{1,5}[/?,"`;])"""
        r"""«(?:(?!://|["`],)\S){1,400}?»@(?!sha256:)(?:[\w-]+[.:][\w.:-]*/|localhost/|(?![^\s@"]{0,400}@))""",
        anything,
    ),
    Rule("@", r"://«[\w-]{20,200}»@", odd, HINT),  # A token in place of the user.
    Rule(
        "@tcp¦@unix¦@cloudsql¦@(¦@/",
        r"""(?<![\w.])(?!jdbc:|oracle:|thin:)[\w.-]{1,64}:«(?!//|["'])\S{1,160}»@(?:tcp6?|unix|cloudsql|)\(""",
        anything,
    ),
    Rule(
        "@",
        r"(?<![\w.:/-])(?!(?:mailto|npm|sip|xmpp|acct|jsr|workspace|patch|github|docker|email|to|from|[\w-]+-by):)"
        r"[\w.-]{1,64}:«[^\s/]{1,160}»@(?!sha256)(?:[a-z/]|\d+\.\d+\.\d+\.)",
        odd,
    ),
    Rule("@", r"(?<![\w.:/-])(?!jdbc:)[\w.-]{1,64}:«(?!//)\S{1,160}»@[a-z\d][\w.-]{0,100}(?<!sha256):\d\d", anything),
    Rule("jdbc:oracle:¦sqlplus ", r"(?:jdbc:oracle:\w+:|sqlplus(?: -\w+){0,4} )\w+/(?:«\S{1,160}»@)", anything),
    Rule("sqlplus ", r"sqlplus(?: -\w+){0,4} \w+/«[^\s@]{1,160}»(?!\S)", anything),
    Rule(
        ":*:¦:543¦:6432",
        r"""(?<![^\s`'"])[\w.*/-]{1,100}:(?:\*|\d{4,5})(?::(?:\*|[a-z_][\w-]{0,63})){2}:«\S{1,200}?»[`'".,]?(?!\S)""",
        anything,
    ),  # .pgpass
    Rule("login ", r"(?:machine \S{1,100}\s{1,9}|^[ \t]{0,9})login \S{1,100}\s{1,9}password §", data),  # .netrc
)

_IN_HEADERS = (
    Rule(
        "authorization¦auth:¦auth=",
        r"""auth(?:orization)?(?:{ASSIGN}|["'], ?)\\?["']?"""
        r"""(?:bearer|basic|token|bot|api-?key|negotiate|ntlm|ssws|splunk|key) §""",
        no_talk,
        KEY,
    ),
    Rule("bearer ", r"bearer §", odd, KEY),
    Rule("basic ", r"basic §\S{16}", odd, HINT),
    Rule(
        "cookie¦ -b ",
        r"""(?:cookie(?:{ASSIGN}| (?=["']))|--cookie |curl {ARGS}-b )["']?"""
        r"""«[\w.-]{1,64}=(?![.*]{3}|\$[A-Z{(]|[<{\[][a-z{]){CRUMB}+(?:; [\w.-]{1,64}={CRUMB}*)*(?<![;.,)])»""",
        anything,
    ),
    Rule("_session=", r"_session=«[^\s;]{16,200}»", odd, HINT),
    Rule("identified ", r"(?-i:IDENTIFIED) (?:with \w{1,40} (?:by|as)|by) (?!password )§", data),
    Rule(
        "identified ",
        r"(?:(?:create|alter) user|grant) .{0,160}?identified (?:with \w{1,40} (?:by|as)|by) (?!password )§",
        data,
    ),
    Rule("identified ", r"""identified (?:with \w{1,40} )?by §["']""", odd),
    Rule("set password ", r"set password for \S{1,100} = §", string),
    Rule("auth ", r"\b(?-i:AUTH) §", odd),  # Redis.
)

_IN_CALLS = (
    Rule(
        ".login(¦wifi.begin(¦jwt.¦createhmac(",
        r"(?:\.login|wifi\.begin|jwt\.(?:sign|encode|verify)|createhmac)\((?:{STRING}|[^,)]{1,200}), *§",
        string,
    ),
    Rule(
        "getconnection(¦mysql¦new pdo(",
        r"(?:getconnection|mysqli?_connect|new mysqli|new pdo)\((?:(?:{STRING}|[^,)]{1,200}), *){2}§",
        string,
    ),
    Rule("auth¦credential", r"(?:auth|credentials?)(?: ?[=:] ?)?\({STRING}, *§{STRING}\)", string),
    Rule(
        "\",¦',¦, \"¦, '",
        r"""(?:log[io]n|sign_?in|auth|connect|bind|credential|user|account|crypt|cipher|hmac|unlock|client|session)"""
        r"""[\w.]{0,40}\(⟨(?=[^)]{0,200}["'])(?:{STRING}|[^)"']){1,100}⟩""",
        password_like,
    ),
)


def _flag(programs: str, flag: str, test: Callable[[Value, int], bool] = argument) -> Rule:
    """A program's own flag for a password. A name that ends in `*` begins those of a family, as `mysqldump`."""
    cues = programs.replace(" ", " ¦").replace("* ", "").replace("*", "")
    names = programs.replace(" ", "|").replace("*", r"\w{0,20}")
    return Rule(cues, rf"(?<![^\W_])(?:{names})(?:\.exe)?(?= ){{ARGS}} (?-i:{flag})", test)


_AFTER_FLAGS = (
    _flag("mysql* mariadb* 7z 7za rar unrar", r"-p§(?![\s=]|[\d.]+:\d)"),  # After a space these ask for it.
    _flag("sshpass mongo* cqlsh couchbase-cli cypher-shell rdesktop evil-winrm twine", r"-p[ =]?§(?![\d.]+:\d)"),
    _flag("useradd usermod psexec unlock-keychain create-keychain xfreerdp", r"(?:-p ?|/p:)§"),
    _flag("sqlcmd bcp isql osql tsql zip unzip mosquitto_* ipmitool", "-P ?§"),
    _flag("redis-cli valkey-cli keydb-cli redis-benchmark", "-a §"),
    _flag("ldap* add-generic-password add-internet-password", "-w ?§"),
    _flag("signtool", "/p §"),
    _flag("snmp*", "-[cAX] ?§"),
    _flag("openssl", "(?:-k |-pass(?:in|out|word)? pass:)§"),
    _flag("ssh-keygen", "-[NP] ?§"),
    _flag("curl", r"""(?:-(?:[sf]\w*)?u ?|-U ?|--(?:proxy-)?user[ =])(?:'[^\s:']*:«[^'\n]{1,200}»')""", anything),
    _flag("curl", r"(?:-(?:[sf]\w*)?u ?|-U ?|--(?:proxy-)?user[ =]){LOGIN}:§", anything),
    _flag("curl", r"""-u ["']?«[\w-]{16,200}»:?["']?(?!\S)""", odd),
    _flag("lftp smbclient rpcclient", r"-[uU] ?[^\s,%]{1,100}[,%]§"),
    Rule(" -a ", r"\b(?:https?|xh) {ARGS}(?<= )-a {LOGIN}:§", anything),
    Rule("login ", r"\blogin(?= -| \S{1,100}\.|.{0,200} -u){ARGS} -p[ =]§", argument),
    Rule(" -u ", r" -u \S{1,100} -p §", odd),
    Rule("htpasswd -", r"htpasswd -(?=\w*b)(?:\w*n\w*|\w{1,9}{ARG}){ARG} §", argument),
)

_IN_COMMANDS = (
    Rule("add_user ¦change_password ", r"(?:add_user|change_password){ARG} §", argument),
    Rule("convertto-securestring ", r"convertto-securestring(?: -\w{1,20}){0,4} §", argument),
    Rule(
        "vault ¦cargo login ¦snmp-server ",
        r"(?:vault login|vault operator unseal|cargo login|snmp-server community) §",
        odd,
    ),
    Rule("net user ¦wpa_passphrase ¦ /user:", r"(?:net user |wpa_passphrase | /user:)\S{1,100} §(?!/p)", odd),
    Rule("alias set ", r"alias set (?:\S{1,200} ){3}§", odd),
    Rule("acl setuser ", r"acl setuser {ARGS} >§", argument),
    Rule(
        "-stdin¦--with-token¦sudo -s¦--passphrase-fd",
        r"{ECHO}§.{1,200}\|.{0,200}(?:-stdin|--with-token|(?-i:sudo -S)|--passphrase-fd)",
        argument,
    ),
    Rule("<<< ", r"(?:-stdin|--with-token|(?-i:sudo -S)|--passphrase-fd){ARGS}<<< §", argument),
    Rule("chpasswd¦| base64", r"{ECHO}{LOGIN}:(?!//)§.{1,200}\| *(?:(?:sudo )?chpasswd|base64(?! --?d))", anything),
    Rule("| base64", r"{ECHO}§(?!{LOGIN}:).{1,200}\| base64(?! --?d)", odd),
)

_KEY_BLOCKS = (
    Rule(
        "private key",
        r"«-{4,5} ?BEGIN [\w ]{0,40}PRIVATE KEY[\w ]{0,9}-{4,5}(?:(?!BEGIN )[\s\S])*?-{4,5} ?END [\w ]{0,60}-{0,5}»",
        anything,
    ),
    # Without its last line, as far as its lines look like a key's.
    Rule(
        "private key",
        r"""«-{4,5} ?BEGIN [\w ]{0,40}PRIVATE KEY[\w ]{0,9}-{4,5}"""
        r"""(?:(?:[\s>"'+,]|\\[rn]){1,40}(?:(?:Proc-Type|DEK-Info|Version|Comment):.{0,200}"""
        r"""|[a-z\d/][a-z\d+/=]{15,}|(?:(?<=\n)|(?<=\\n))[a-z\d+/=]{1,15}(?=\r?$)))+»""",
        anything,
    ),
    Rule("private-lines: ", r"Private-Lines: \d+\s+«[a-z\d+/=]{16,}(?:\r?\n[a-z\d+/=]{16,})*»", anything),  # PuTTY.
)

_LOGINS = (
    Rule(
        "cred¦login¦log in¦sign in¦user/¦name and pass¦name/pass",
        r"""(?:\bcred(?:ential)?s(?: for [^:\n]{1,30})?|\blog ?in|\bsign in|user(?:name)?(?:/| and )pass(?:word)?)"""
        r"""(?::| (?:are|is|with|as|using):?)? [`"']?[\w.@+-]{1,64}[`"']?"""
        r"""(?: / | and |(?-i:(?<=[a-z\d])/(?![A-Z]+[a-z]*\d?\b)))§(?!{EMAIL})""",
        odd,
    ),
    Rule("@", r"@[\w-]{1,64}\.[a-z.]{2,20}`? / §(?!{EMAIL})", odd),
    Rule("admin / ¦root / ", r"\b(?:admin|root) / §(?!{EMAIL})", odd),
    Rule("admin/¦admin:¦root:¦root/", r"(?<!\S)(?:admin|root)[/:]§", password_like),
    Rule(" / ", r"\w / §", password_like),
    Rule(" pass ", r"\b(?:user|login).{1,60} pass §", odd),
    Rule(
        "into ¦in as ¦in with ¦in using ¦login: ",
        r"\b(?:(?:log(?:ged|ging)?|sign(?:ed|ing)?|ssh|get) ?in(?:to .{1,30}?)? (?:as|with|using)|login:){SOON}",
        password_like,
    ),
    Rule(
        "ate with ¦protected with ¦protected by ¦crypted with ¦unlock ",
        r"(?:(?:authenticate|protected|crypted) (?:with|by)|unlock){SOON}",
        password_like,
    ),
    Rule(
        "recovery code¦recovery_code¦backup code¦access code¦access_code",
        r"(?:recovery|backup|access)[ _]codes?:?{SOON}",
        password_like,
    ),
)

# A key of hexadecimal digits, or a UUID, looks like any id. It counts where it is assigned or handed over.
_OPAQUE = (
    Rule("=", r"(?<![\w.-])(?=\S{2,40} ?=)(?!{ABOUT_ID}\b)[\w.-]{2,40} ?= ?§{OPAQUE}", odd),
    Rule(
        ":",
        r"(?:^[ *-]{0,9}|for )(?!(?:\w{1,20} )?{ABOUT_ID}\b)[\w.-]{2,40}(?: \w{1,20}(?<!ed))?: +§{OPAQUE}{END}",
        odd,
    ),
    Rule(
        "",
        r"\b(?:use|try|using|take|put|gave me|here'?s|here is|here you go|for \S{1,30} (?:it'?s|is))\b"
        r"(?:(?!\b{ABOUT_ID}\b|[.!] ).){0,60}?"
        r"(?<![\w/.=#-])\n{0,2}§{OPAQUE}(?! (?:as the )?{ABOUT_ID}\b)",
        odd,
    ),
    Rule("", r"(?<!\S)§{OPAQUE} (?:is |[-—] )?(?:for|is my|is our|is the one)\b(?!.{0,30}\b{ABOUT_ID}\b)", odd),
    Rule("", r"\b(?:one|mine|ours)(?: for \S{1,30})? is §{OPAQUE}", odd),
)

_PERSONAL = (
    Rule("pin", r"(?<!\S)(?:(?-i:PIN)|(?:my|card|sim|door|phone|unlock) pin|pin code)(?: is|:) §\d", odd),
    Rule("_pin=", r"_pin=«\d{4,12}»", anything),  # No chip has that many pins.
    Rule(
        "2fa¦mfa¦otp¦verification code¦sms code",
        r"\b(?:2fa|mfa|t?otp|verification|sms)(?: code)?(?: is|:)? «\d{3} ?\d{3,5}»\b",
        anything,
    ),
    Rule("cvv¦cvc¦security code", r"\b(?:cv[vc]2?|security code)(?: is|:| ?=)? ?«\d{3,4}»\b", anything),
    Rule("ssn¦social security", r"\b(?:ssn|social security)\b.{0,20}?\b«\d{3}-\d\d-\d{4}»\b", anything),
    Rule(
        "seed¦mnemonic¦phrase¦wallet¦words¦metamask¦ledger",
        r"(?:seed|mnemonic|phrase|wallet|words|metamask|ledger)\b[\s\S]{0,60}?\b"
        r"«(?:(?!{PARTICLE}\b)[a-z]{3,8},?\s{1,3}(?:\d\d?[.):] ?)?){11,23}(?!{PARTICLE}\b)[a-z]{3,8}»\b",
        word_list,
    ),
)

UNNAMED = {
    "": (*_IN_ADDRESSES, *_IN_HEADERS, *_IN_COMMANDS, *_KEY_BLOCKS, *_LOGINS, *_PERSONAL),
    r"""\([^)]{0,200}["']""": _IN_CALLS,
    r"-(?<=\s-)-?[A-Za-z]|/(?<= /)p": _AFTER_FLAGS,
    r"[0-9][0-9a-fA-F-]{19}": _OPAQUE,
    # With nothing but its look to go by.
    r"[0-9][A-Za-z!@#$%&*?]|[!@#$%&*?][0-9]": (
        Rule("", r"""(?<![^\s=])(?=\S{0,63}\d)§["']?[^\s=`"']{8,64}["']?[.,;]?(?!\S)""", telltale),
    ),
    r"[0-9][0-9 -]{12}": (Rule("", r"(?<![\w./#=-])«[2-6]\d{3}(?:[ -]?\d){9,15}»(?![\w/-]|\.\d)", card_number),),
    # An app password or a wallet's words, with no name.
    r" [a-z]{4} [a-z]{4} [a-z]{4}\b|-[a-z]{4}-[a-z]{4}-": (
        Rule("", r"(?<![\w-])«(?-i:[a-z]{4}(?:[ -][a-z]{4}){3})»(?![\w-])", gibberish),
    ),
    r"(?:^|: )(?:[a-z]{3,8} ){11}": (
        Rule("", r"(?:^|: )«(?-i:(?:(?:(?!{PARTICLE}\b)[a-z]{3,8}\b ?){3}){4,8})»\.?{END}", word_list),
    ),
}
