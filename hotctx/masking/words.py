"""The words that talk about secrets is made of, which are therefore not taken for one."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BEING = "is was are were be remains becomes ist lautet es est é è equals -> → — – - |"
FILLERS = "now still just simply currently actually always probably either literally been set changed reset to"
PLACES = "for of on to in at from i we you they he she which that here there again de du für para"
OWNERS = "the a an my our your its his her their"
GRAMMAR = word_set(
    f"{BEING} {FILLERS} {PLACES} {OWNERS} "
    "and or but if so as by with without when then than instead not no it this these those them what "
    "who how why where whatever something anything nothing everything one any each all both some same other another "
    "before after too very also only never yet has have had does do did can will must should may would needs need "
    "use uses flag flags option options argument parameter support requires takes works fails"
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
# What has an id or a digest.
IDENTIFIED = (
    "uuid guid hash sha sha1 sha256 md5 sum digest etag commit rev revision ref version trace span request req run job "
    "build task session thread conversation message event user tenant account org project workspace team order "
    "customer record row item node parent child device container image volume file page database name slug nonce "
    "fingerprint cursor gist branch tag subscription client instance resource object entity example value"
)
# No wallet's list of words has these, and few sentences of twelve words are without one.
PARTICLES = "the and for with are was were not but from its has had been does did than them their which would should"
_SAID_OF_SECRETS = word_set(
    "wrong right correct incorrect bad good fine ok okay valid invalid weak strong short long empty blank null unset "
    "old new stale gone lost known unknown hidden shown given taken broken stolen written sent kept read left found "
    "public private secret secure insecure safe unsafe plain plaintext cleartext clear random unique default simple "
    "easy hard complex present absent ready done out up down off over above below inside elsewhere somewhere "
    "different identical mandatory necessary temporary optional static dynamic constant fake dummy real live dead "
    "true false mine yours ours todo tbd n/a value string change login bcrypt scrypt vault keychain email username "
    "key token password passphrase first last next later today tomorrow yesterday please thanks matches match"
)
_ENDINGS = ("ed", "ing", "ly", "able", "ible", "ive", "less", "ful", "ous", "tion", "ment", "ness", "n't")


def is_talk(word: str) -> bool:
    word = word.lower().strip("*!?")
    is_listed = word in GRAMMAR or word in ABOUT or word in _SAID_OF_SECRETS
    return is_listed or (word.endswith(_ENDINGS) and word.replace("-", "").replace("'", "").isalpha())
