"""What each kind of notice says, in lower case."""

import re
from typing import NamedTuple

from udfs.extract.patterns import any_of


class Kind(NamedTuple):
    reason: str
    says: re.Pattern[str]  # what is the matter
    hints: re.Pattern[str]  # what such a notice goes on to say
    max_bytes: int = 1600


BOT_CHECK = Kind(
    "bot_check",
    any_of(r"""
        (?:you(?:'re| are)|are you|i(?:'m| am)) (?:not )?(?:an? )?(?:human|person|robot|bot)\b
        (?:not|like|be|was|were) an? (?:ro)?bot\b|from (?:ro)?bots|real (?:person|human|visitor)
        (?:checking|verifying) (?:your|if|that)|connection is secure|captcha|press (?:and|&) hold
        (?:unusual|suspicious|automated) (?:traffic|activity|requests|queries|access|behavio|tools)
        (?:security|human|browser|bot) (?:check|verification)|too many requests
        (?:complete|solve|pass) (?:the|this|a) (?:\w+ )?(?:challenge|check|puzzle)
        (?:you have|you've|request has|access has) been (?:\w+ )?(?:blocked|denied|limited)
        ^just a moment|^one more step|^attention required|pardon our interruption
        (?:人机|人機|安全|访问|訪問|滑[动動块塊]|完成)[验驗][证證]|是[机機]器人|是真人
        (?:[访訪][问問]|[请請]求|操作).{0,4}(?:[频頻]繁|[异異]常)
        [异異]常的?(?:流量|[访訪][问問]|[请請]求)
        kein roboter|ein mensch sind|un robot\b|êtes (?:un )?humain|eres humano
        не робот|ロボットではない
    """),
    any_of(r"""
        \bvpn\b|javascript|\bip\b|ray id|reference|your (?:network|browser|connection)|\bverif
        challenge|\bbox\b|puzzle|automat|redirected|continue|proceed|\bbots\b|security|seconds|human
        [验驗][证證][码碼]|滑[块塊]|拼[图圖]|[继繼][续續]|[网網][络絡路]|[浏瀏][览覽]器|稍[后後]
        überprüf|bestätig|vérifi|navigat|navegador
    """),
)
CONSENT_WALL = Kind(
    "consent_wall",
    any_of(r"""
        we and our (?:\d+ )?(?:\w+ )?(?:partners|vendors)
        \b(?:we|site|website) (?:\w+ ){0,3}uses? (?:\w+ )?(?:cookies|your (?:personal )?data)
        (?:accept|reject|allow|decline|agree to) (?:all|(?:\w+ ){0,3}(?:cookies|tracking))
        we (?:value|care about|respect) your privacy|^before you (?:continue|carry on)
        your (?:privacy|cookie) (?:choices|settings|preferences)
        (?:need|ask for|withdraw|with) your consent|legitimate interest
        (?:我[们們]|本[网網]?站).{0,20}使用.{0,4}cookie
        全部(?:接受|同意|拒[绝絕])|(?:接受|同意)(?:全部|所有|[并並][继繼][续續])
        wir und unsere partner|(?:verwenden|nutzen|verwendet) cookies|alle akzeptieren
        nos partenaires|utilisons des cookies|tout accepter|nostri partner|accetta tutt
        (?:usamos|utilizamos) cookies|nuestros socios|aceptar tod|onze partners
    """),
    any_of(r"""
        cookie|consent|partner|advertis|\bads\b|personali[sz]|your device|privacy|identifiers
        at any time|manage|tracking|[隐隱]私|[广廣]告|合作[伙夥]伴|同意|[个個]性化
        werbung|einwillig|datenschutz|publici|confidentialité|privacidad
    """),
    max_bytes=4000,
)
ERROR_PAGE = Kind(
    "error_page",
    any_of(r"""
        (?:can ?not|can't|could ?n[o']t|unable to|did ?n[o']t|not able to) (?:seem to )?
        ~(?:find|locate) (?:that|the|this|what|it|any)
        (?:page|story|article|post|content|file|item|link|address|url|video|resource|one)\b
        ~[^.!?]{0,50}(?:not (?:be(?:en)? )?found|n't be found|(?:does ?n[o']t|no longer) exists?
        (?:no longer|not|n't) (?:available|here)|(?:been|was) (?:re)?moved|been deleted
        been taken down|has (?:expired|gone)|(?:is|gone) missing)
        nothing (?:was )?(?:found|here|at this)|(?:broken|dead|old|outdated) link|dead end
        page (?:that )?you(?:'re| are| were) looking for|no such page
        ^(?:error )?(?:40[0-4]|410)\b|error 40[34]|^not found|^access denied
        (?:[页頁]面|[网網][页頁]|文章|[内內]容|稿件|新[闻聞]|[链鏈]接|[连連]結|信息|帖子).{0,10}
        ~(?:不存在|未找到|找不到|[删刪]除|不[见見]了|走[丢丟]|[丢丟]失|失效|下[线線架]|[过過]期)
        (?:找不到|[没沒未]有?找到|[无無]法找到).{0,10}(?:[页頁]|文章|[内內]容)
        nicht gefunden|existiert nicht|introuvable|n'existe (?:pas|plus)|non trovata
        n[oã]o? (?:se ha )?encontrad|не найдена|見つかりません
    """),
    any_of(r"""
        \b404\b|(?:home|front) ?page|search|looking for|mistyp|typo|\btyped|spelling|go back
        check the|followed|out of date|sorry|oops|renamed|requested
        首[页頁]|返回|抱歉|[对對]不起|[网網]址|搜[索尋]|startseite|suche|accueil|recherche|inicio
    """),
)
OUTAGE = Kind(
    "outage",
    any_of(r"""
        (?:be|we're|are) back (?:soon|shortly|online|up|in a)|be right back|an outage
        (?:down|offline|closed) (?:for|while)|maintenance mode|under construction
        (?:under(?:going)?|scheduled|planned|routine|essential) (?:\w+ )?(?:maintenance|work|upgrad)
        (?:temporarily|currently|service|site is) (?:unavailable|offline|down)
        something (?:went|has gone) wrong|technical (?:difficult|problem|issue|fault)
        (?:having|experiencing) (?:some )?(?:trouble|problems|issues)|our servers are
        ^(?:error )?50[0-4]\b|server error|bad gateway|gateway time|database connection
        (?:系[统統]|[网網]站|本站|服[务務]器|伺服器).{0,6}(?:[维維][护護]|升[级級]|繁忙|故障|[错錯])
        [暂暫][时時]?(?:[无無]法[访訪]|停服[务務]|不可用)|[维維][护護]中|メンテナンス中
        wartungsarbeiten|vorübergehend nicht|en maintenance|temporairement indisponible
        en mantenimiento|in manutenzione|em manutenção
    """),
    any_of(r"""
        try (?:\w+ ){0,2}again|(?:check|come) back|patience|inconvenience|sorry|apologi|bear with
        we expect|working (?:on|to|hard)|refresh|reload|our (?:team|engineers|systems?|servers?)
        minutes|稍[后後候]|[谅諒]解|不便|抱歉|恢[复復]|耐心
        später|verständnis|geduld|réessayer|más tarde|disculp
    """),
)
KINDS = (BOT_CHECK, CONSENT_WALL, ERROR_PAGE, OUTAGE)

# A title that settles it.
STATUS_LINE = any_of(r"""
    (?:error )?(?:40[0-4]|410|50[0-4])\b(?:$|\W+(?:error|forbidden|not|page|bad|service|inter))
    (?:(?:page |file )?not found|access denied|just a moment)\W*$|attention required
    .{0,8}(?:[页頁]面(?:不存在|未找到)|找不到(?:[页頁]面|[网網][页頁]))
    seite nicht gefunden|page introuvable
""")
TO_THE_READER = any_of(r"""
    \b(?:you|your|we|our|please|sorry|sie|ihre?|wir|bitte|vous|votre|nous|usted|tu|su|вы)\b
    [您你请請]|我[们們]|抱歉|本站|ください
""")
# Someone is quoted, or the author tells of their own doings.
OF_A_STORY = any_of(r"""
    \b(?:said|says|told|according to|reported|announced|spokes\w+|sagte|selon|dijo)\b
    \b(?:my|i (?:had|was|have|found|got|wrote|tried|think))\b
    [记記]者|(?<!即)表示(?![您你])|[报報][道導]|[据據]悉|介[绍紹]|[称稱][，：]
""")
