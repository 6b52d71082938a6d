"""The wording of the lines that sites put in and around every story.

All but `SIGN_OFF` take text in lower case.
"""

from udfs.compiled.pages import AnyWord
from udfs.extract.patterns import any_of

_OPENING = r"^[\W_]{0,4}"

POINTER = any_of(
    r"""
    (?:(?:read|watch)(?: more| also| next)?|see (?:more|also)|also(?: read| see)?|related|more
    (?:don't|do not) miss|must[- ]read|up next|previous(?:ly)?|next|trending|most (?:read|popular)
    you (?:may|might) (?:also )?(?:like|enjoy|be interested in)|recommended
    (?:other|latest|top|similar|popular|recent) (?:stories|news|posts|articles)
    tag(?:s|ged)?|topics|keywords|filed under|posted in|(?:main )?categor(?:y|ies)
    lesen sie auch|mehr zum thema|(?:à )?lire aussi|leia (?:também|mais)|leggi anche|lee también)
    ~(?: (?:from|in|on|about|like) [\w' ]{1,30}
    (?: stor(?:y|ies)| articles?| posts?| news| reading| content| topics| links?| coverage| for you)
    ~){0,2}\s*(?:[:|>»›–—]|\W*$)
    (?:(?:相[关關]|延伸|推[荐薦]|[扩擴]展|[热熱][门門点點]|更多|往期|精彩)
    ~(?:新[闻聞]|[阅閱][读讀]|文章|[链鏈]接|[连連][结結]|[报報][道導]|推[荐薦]|[内內]容|回[顾顧])
    猜你喜[欢歡]|你可能.{0,5}|[上下]一[篇条則则页頁]|(?:本文)?(?:[关關][键鍵][字词詞]|[标標][签籤]))
    ~\s*(?:\W|$)
    """,
    before=_OPENING,
)
WIDGET = any_of(
    r"""
    advertisement|sponsored(?: content)?|ads by \w+|anzeige|publicidad|publicité|[广廣]告
    (?:story|article) continues (?:below|after)[\w ]*|continue reading (?:below|the main story)
    scroll (?:down )?(?:to continue|for (?:more|video))[\w ]*|more below|skip to [\w |]{1,20}
    this (?:slideshow|video) requires javascript|(?:please )?(?:turn on|enable) javascript\b.{0,60}
    your browser does not support .{0,40}|loading|正在加[载載]中?|table of contents
    (?:click|tap) (?:[\w ]{0,20} )?(?:to enlarge|for (?:a )?larger[\w ]*)|点击.{0,4}(?:大图|下一页)
    share (?:this|on)[\w ]{0,12}|sharing is caring|like this|email to a friend.*|分享到.{0,20}
    字[号號级級体體](?:[设設]定|大小)?[\W大中小t]*|print this (?:page|article|story)
    pages?:? \d\d?(?: of \d+|(?: \d\d?)+)|continued on (?:the )?(?:next page|page \d+)
    (?:[\W\d]|首页|[上下]一?[页頁]|next|prev(?:ious)?){0,40}
    ~(?:[上下]一[页頁]|next page)[\W\d尾末页]{0,9}
    """,
    before=r"\W{0,4}",
    after=r"\W*",
)
# A prompt gives an order, so its verb opens a sentence. A story that quotes one has a quote there.
_PROMPT = any_of(
    r"""
    (?:subscribe|sign[ -]up|register)\b(?: (?:now|today|here)\b|[^.!?]{0,60}?(?:newsletter|\bour\b
    inbox|unlimited|full access|(?:keep|continue) reading|[£$€]\d|for free|mailing list|youtube
    the latest|e-?mail (?:updates|alerts)))
    follow @?[\w.]+(?: \w+){0,2} on (?:twitter|facebook|instagram|x\b|google news)
    (?:like|join|find) us on (?:facebook|twitter|telegram|whatsapp)|download our (?:\w+ )?app
    become an? (?:\w+ )?(?:subscriber|member|supporter|patron)(?: today| now|[.!]| (?:to|and|for) )
    (?:log|sign) in (?:here )?(?:or \w+ )?to (?:read|continue reading|keep reading|comment)
    join (?:our|my) [\w ]{0,30}(?:newsletter|mailing list|channel)|donate (?:now|today|to us)
    consider (?:subscribing|donating|supporting (?:us|our)|making a (?:donation|contribution)
    becoming a (?:\w+ )?(?:subscriber|member))|start your free trial
    support (?:our|independent|local|quality) (?:\w+ )?(?:journalism|reporting|newsroom)
    (?:get|unlock|enjoy) [^.!?]{0,80}(?:(?:in|to) your inbox|unlimited (?:digital )?access)
    click here (?:for|to (?:get|read|see)) (?:more|the latest|all)|to (?:continue|keep) reading,
    already (?:an? (?:\w+ )?(?:subscriber|member)|have an account|subscribed|registered)\?
    you(?:'ve| have) (?:read|reached|used) [^.!?]{0,40}(?:free|limit)
    you have \w+ free (?:articles?|stor(?:y|ies))|(?:do you have|got) a (?:story|news tip)[\w ]*\?
    this (?:article|story|content|post) is (?:only |available |reserved |exclusive ){0,3}
    ~(?:for|to) (?:\w+ )?(?:subscribers|members)
    abonnez-vous|abonnieren sie|jetzt abonnieren|suscríbete|inscrivez-vous
    """,
    before=r"(?:^[^\w\"“‘']{0,4}|[.!?…:,] )(?:please |so |just |or |be sure to |don't forget to )?",
)
_CHINESE_PROMPT = any_of(r"""
    (?:^\W{0,3}|[，。！？ ])(?:[请請欢歡迎敬]{1,2}|立即|[马馬]上|[扫掃].{0,7}[码碼]，?
    [长長]按.{0,8}|[点點][击擊].{0,6})(?:[关關]注|[订訂][阅閱]|下[载載]|加入).{0,24}
    ~(?:公[众眾][号號]|微信|微博|客[户戶]端|app|[频頻]道|[电電]子[报報]|我[们們]|[会會][员員])
    (?:[订訂][阅閱]|登[录錄入]|付[费費]|[开開]通[会會][员員])[后後即可以]{0,3}(?:[继繼][续續])?
    ~(?:[阅閱][读讀]|查看|解[锁鎖])(?:全文|完整|剩[余餘]|全部)
    ^\W{0,3}(?:[获獲]取|想?了解)?更多.{0,20}[请請](?:[关關]注|[点點][击擊]|下[载載]|[访訪][问問]|登)
""")
_NOTICE = any_of(r"""
    ^\W{0,4}(?:(?:(?:legal|affiliate|medical|ftc) )?(?:disclaimer|disclosure)|terms of use|ftc
    risk warning|haftungsausschluss)\s*(?:[:：.–—-]|$)
    ^\W{0,2}(?:©|copyright (?:©|\(c\)|\d{4}))|all rights reserved|is subject to copyright
    may not be (?:published|reproduced|republished|copied),|is licensed under a creative commons
    ^\W{0,2}(?:the |any |all )?(?:views|opinions)[\w, ]{0,30} expressed\b.{0,120}
    ~\b(?:author|writer|own|not)
    ^\W{0,2}(?:this|the) (?:article|post|content|information|page|story|material)\b.{0,120}
    ~(?:affiliate links|(?:information(?:al)?|educational) purposes only|not .{0,40}\badvice\b)
    \b(?:we|i) may (?:earn|receive) (?:an? )?(?:\w+ )?commission|^the post .{5,200} appeared first
    ^\W{0,4}(?:(?:免[责責]|版[权權]|特[别別]|[郑鄭]重|[严嚴]正|本[网網站文]|法律)?[声聲申]明
    免[责責][条條]款)\s*(?:[:：】\]]|$)|^\W{0,4}[风風][险險]提示.{0,80}(?:[谨謹]慎|自[担擔]|[参參]考)
    (?:本文|文章|本[网網站]|[内內]容|[观觀][点點]).{0,20}
    ~(?:[仅僅只]代表作者|不代表本|[仅僅]供(?:[读讀]者|投[资資]者)?[参參]考)
    不[构構]成.{0,6}投[资資]建[议議]|如(?:有|涉及?)侵[权權].{0,12}[联聯][系繫絡]
    未[经經].{0,16}(?:授[权權]|[许許]可|允[许許]|同意).{0,12}[转轉][载載]
    [转轉][载載].{0,6}[注註]明(?:出[处處]|[来來]源)|^\W{0,2}凡.{0,6}[注註]明
    (?:不得|禁止|[严嚴]禁|[请請]勿|[谢謝][绝絕])[转轉][载載]|版[权權](?:所有(?![者人])|[归歸]原?作者)
""")
CREDIT = any_of(
    r"""
    (?:\w{0,5}[编編][辑輯]|[责責][编編]|校[对對]|[审審]核|[监監][制製]|稿源|作者|[记記]者|撰稿
    (?:文章|本文|[资資]料)?[来來]源|[发發][布佈表][时時][间間]|原[标標][题題])\s*[:：/／|｜丨]
    \w{2,4} (?:[编編][辑輯译譯]|撰稿)\W*$|[\w、 ]{2,16}[／/╱]\w{1,6}[报報][导導道]\W*$
    文[/／|｜] ?\w
    (?:last updated|first posted|first published|article date|published|posted|updated)
    ~(?: at| on|:)? .{0,30}\d{4}[\w :,.-]{0,20}$
    \d{1,2}:\d\d ?[ap]m\b.{0,30}\d{4}[\w ]{0,15}$|this entry was posted\b|filed under\b
    (?:medically )?reviewed by \w|\(?\d{4}-\d\d-\d\d \d\d:\d\d\)? ?\w{0,8}$
    (?:(?:本文|原文|文章)(?:永久)?(?:[链鏈]接|[连連][结結]|地址)是?|permalink|short url)\s*[:：]
    for the original version on \w+ visit
    you are here\b|[当當]前位置|您?[现現]在的位置
    """,
    before=_OPENING,
)
LICENCE = any_of(
    r"""
    (?:版[权權][声聲]明[:：] ?)?(?:本(?:文|站|博客|作品)|博客|文章).{0,24}(?:遵循|[采採]用|基[于於])
    ~.{0,40}(?:\bcc[ -]by|知[识識]共享|[创創]作共用|署名-)
    this (?:post|article|work|content) (?:by .{2,40} )?is licen[cs]ed under .{0,6}
    ~(?:cc[ -]by|creative commons)
    """,
    before=r"\W{0,4}",
)
CONTACT = any_of(r"""
    ^\W{0,4}(?:[电電][话話]|[邮郵]箱|[传傳]真|地址|tel|e-?mail|phone|fax)\s*[:：]|\w@\w|\d{3}-\d{5}
""")
PICTURE_CREDIT = any_of(r"""
    [(（〔﹝\[【](?:[资資]料[图圖照]片?|[图圖]片?(?:[来來][自源]|[／/:：]).{0,30}
    .{0,14}(?:[摄攝]影?|供[图圖]))[)）〕﹞\]】]$
    ^\W?(?:[图圖]片[来來]源|[摄攝]影)\s*[:：／/╱]|^\W?[资資]料[图圖]片?\W?$
    ^[\w ]{2,16}[ /／][摄攝]$
    ^\W?(?:photo(?:graph)?|image|picture|illustration)s?(?: credits?| source)?(?::| by | courtesy )
    [(/] ?(?:getty images|ap photo[^)]{0,40}|shutterstock)\)?$
""")
SIGN_OFF = any_of(r"""
    (?:E-?mail: ?)?[\w.+-]+@[\w-]+\.[\w.]+$|[_*#—–-]+$|# # #$|-30-$
    (?:AFP|AP|Reuters|PTI|Xinhua|完)$
    \(?(?:(?:Additional r|R)eporting|Writing|Edit(?:ed|ing)|Posted) by [A-Z]
    (?:[\w -]{0,30}, w|W)ith files from\b|To contact the (?:editor|reporter)
    (?:Reach|Contact|Follow) [\w .'’-]{3,50} (?:on Twitter|at (?:https?://|@|[\w.+-]+@))
    .{5,160} contributed (?:to this (?:report|story|article)|reporting)\b
""")
COMMENTS_LABEL = any_of(
    r"""
    (?P<sure>(?:\d+|one|two|three) (?:comments?|responses?|replies|thoughts?)(?: (?:on|to) .*)?
    comments? ?\(\d+\)|(?:readers?'?s?'?|user|your|latest|top) (?:comments|reactions|responses)
    what (?:our |other )?(?:readers|you) (?:say|said|think|are saying)|have your say
    join the (?:discussion|conversation)|\d+ (?:kommentare?|commentaires?|comentarios?)
    (?:[网網]友|[读讀]者|最新|[热熱][门門]|全部|精[选選彩])(?:[评評][论論]|留言|跟帖|回[应應]))
    comments?|discussion|responses|replies|kommentare|commentaires|comentarios|отзывы|комментарии
    [评評][论論]区?|留言板?
    """,
    before=r"\W{0,4}",
    after=r"[\W\d条條]*",
)
OF_A_COMMENT = any_of(r"""
    \W{0,4}(?:(?:log in to )?reply|report(?: abuse)?|antworten|répondre|responder
    回[复覆應])\b.{0,20}
    .{1,40} (?:wrote|says|replied|commented|schrieb|[说說]道?) ?[:：]|.{0,40}report comment
    .{0,30}(?<!\w)\d+[楼樓](?!\w).{0,30}
""")
# Searching is slow, so it waits for one of these words.
_OF_A_PROMPT = AnyWord(
    str.split(
        "subscri|sign|regist|follow | us |download|member|support|patron|log in|join|consider|inbox"
        "|limit|trial|already|free|reading| a story| a news|click|donate|abonn|scri|scrí",
        "|",
    )
)
_OF_A_CHINESE_PROMPT = AnyWord("关關订訂载載入阅閱查解请請")
_OF_A_NOTICE = AnyWord(
    [
        *("discl", "terms of", "ftc", "risk w", "haftung", "right", "may not", "expressed"),
        *("affiliate", "purposes", "advice", "commission", "red first", "commons"),
        *"©声聲申险險责責仅僅表构構转轉侵凡权權",
    ]
)


def is_prompt(text: str) -> bool:
    if _OF_A_PROMPT.is_in(text) and _PROMPT.search(text):
        return True
    return _OF_A_CHINESE_PROMPT.is_in(text) and bool(_CHINESE_PROMPT.search(text))


def is_notice(text: str) -> bool:
    return bool(_OF_A_NOTICE.is_in(text) and _NOTICE.search(text))
