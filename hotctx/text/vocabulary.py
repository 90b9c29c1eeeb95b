"""Words that any talk about any work might hold, and so tell nothing of its subject."""

_GRAMMAR = """
    cant dont etc everything first further im last least less lets may neither next none nothing one ones others
    otherwise perhaps plz probably thats two way whatever wont
"""
_SMALL_TALK = """
    actually agree agreed ah ahead alright amazing anyway approve approved awesome back brilliant bye carry cheers
    confirm confirmed continue cool correct day done enough exactly excellent fine finish finished go going good got
    great guess hello help hey hi hm hmm idea indeed job k keep know later leave left lgtm like look looks lot love
    lovely makes mind morning nah never nevermind nice nope oh ok okay oops perfect prefer proceed ready remaining rest
    resume right see seem seems sense sorry sound sounds start stop sure take tell thank thanks think thx today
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
# Words that say that the work is to go on.
_ONWARDS = """
    began begun continuing earlier halfway interrupted previous remain remainder remains started steps stopped stuff
    unfinished wherever yesterday
"""
EMPTY_WORDS = frozenset((_GRAMMAR + _SMALL_TALK + _ROUTINE + _VAGUE + _ONWARDS).split())
EMPTY_UNSPACED = (
    "コミット|プッシュ|マージ|ブランチ|プルリク(?:エスト)?|お願い|下さい|了解|大丈夫|続[けき行]|進め|作成|修正|追加"
    "|実装|対応|変更|確認"
    "|提交|推送|合并|继续|繼續|好的|谢谢|謝謝|可以|没问题|一下|修改|修复|添加|实现|代码|帮我|我们|这个"
    "|[请請吧了的吗呢把并好是]"
    "|커밋|푸시|푸쉬|머지|계속|진행|감사합니다|고마워요?|좋아요?|수정|추가|구현|(?:해|하고|하자|해서) ?"
    "(?:주세요|줘요?)?|주세요"
)
