"""What a text is about: its words, less those that any text might hold."""

import re
from functools import lru_cache

from hotctx.text.terms import FUNCTION_WORDS, stem, words

_GRAMMAR = """
    cant dont etc everything first further im last least less lets may neither next none nothing one ones others
    otherwise perhaps plz probably thats two way whatever wont
"""
_SMALL_TALK = """
    actually agree agreed ah ahead alright amazing anyway approve approved awesome back brilliant bye carry cheers
    confirm confirmed continue cool correct day done enough exactly excellent fine finish finished go going good got
    great guess hello help hey hi hm hmm idea indeed job k keep know later leave left lgtm like look looks lot love
    lovely makes mind morning nah never nevermind nice nope oh ok okay oops perfect prefer proceed ready remaining rest
    resume retry right see seem seems sense sorry sound sounds start stop sure take tell thank thanks think thx today
    tomorrow try ty understood wait want were wonderful work worked working works wow y yea yeah yep yes yup alone n
"""
# Words that say how the work is handled, or that something is to be done, but not what.
_ROUTINE = """
    amend branch change changed changes check ci commit commits committed create description draft everything git
    github lint linter main master merge merged message new open origin pr prs pull push pushed rebase remote request
    rerun run ship squash stage staged status test tests upstream
"""
_VAGUE = """
    add address apply best better bug build code error file files fix get give implement implementation issue issues
    make need needs option plan problem put recommendation remove set show step task update use used using write
    explain investigate read research review verify
"""
_EMPTY = FUNCTION_WORDS.union((_GRAMMAR + _SMALL_TALK + _ROUTINE + _VAGUE).split())
_EMPTY_UNSPACED = (
    "コミット|プッシュ|マージ|ブランチ|プルリク(?:エスト)?|お願い|下さい|了解|大丈夫|続[けき行]|進め|作成|修正|追加"
    "|実装|対応|変更|確認"
    "|提交|推送|合并|继续|繼續|好的|谢谢|謝謝|可以|没问题|一下|修改|修复|添加|实现|代码|帮我|我们|这个"
    "|[请請吧了的吗呢把并好是]"
    "|커밋|푸시|푸쉬|머지|계속|진행|감사합니다|고마워요?|좋아요?|수정|추가|구현|(?:해|하고|하자|해서) ?"
    "(?:주세요|줘요?)?|주세요"
)
_CONTRACTION = re.compile(r"n['’]t\b|['’](?:s|d|m|ll|re|ve)\b", re.IGNORECASE)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Japanese spells its grammar in hiragana, which is left out.
_UNSPACED = "\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\b\d{1,3}\.\d{1,3}\b")


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """Rough stems of the telling words, and pairs of characters where words aren't spaced."""
    text = _CONTRACTION.sub("", text.replace("on't", "ont").replace("an't", "ant"))
    found = set(_NUMBER.findall(text))
    if not text.isascii() and max(text) >= "\u3040":
        for run in re.findall(f"[{_UNSPACED}]{{2,}}", re.sub(_EMPTY_UNSPACED, " ", text)):
            found.update(run[index : index + 2] for index in range(len(run) - 1))
        text = re.sub(f"[\u3040-\u30ff{_UNSPACED}]", " ", text)
    split = _WORD.findall(_HUMP.sub(" ", text).lower())
    return frozenset(found | {stem(word) for word in split if len(word) > 1 and word not in _EMPTY})


def kinds(text: str, listed: dict[str, str]) -> list[str]:
    """The kinds of word that the text has, given each kind's words."""
    own = set(words(text))
    return [kind for kind, members in listed.items() if not own.isdisjoint(members.split())]


def share(part: frozenset[str], whole: frozenset[str] | set[str]) -> float:
    """How much of `part` is in `whole`, from 0 to 1."""
    return len(part & whole) / len(part) if part else 0.0


def likeness(one: str, other: str) -> float:
    """How much of the shorter text's matter is in the longer. One shared word counts for half at most."""
    first, second = terms(one), terms(other)
    return len(first & second) / max(min(len(first), len(second)), 2)
