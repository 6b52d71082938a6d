"""The names in a byline, without its label, job titles, places and dates."""

import re
from functools import lru_cache

from udfs.language.han import SURNAMES
from udfs.months import MONTHS
from udfs.outlets import agency_sites

HAN = re.compile("[\u3400-\u9fff]")

# Where the names end: a separator, a number, an address, or the next part of the line.
_END = re.compile(
    r" ?[|｜·•●⋅»–—:\[<©]| - |(?: |(?<=[a-z]))[@\d](?<![a-z]\d(?=[,;]| [,;]|$))| https?:| www\."
    r"| [a-z\d-]+\.(?:com|net|org)\b"
    r"|(?<=[a-z]{3})\.(?: |$)"
    r"| (?:on|[Ii]n|for|at|from|via|am|aus|für|le|is|has|says)(?: |$)"
    r"|(?<=[a-z]{3})(?=Head of|Senior|Staff"
    r"|(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w* \d)"
    r"|(?: |(?<=[a-z])(?=[A-Z]))(?i:(?:last )?updated|published|posted|(?:medically )?reviewed"
    r"|edited|editing|fact.checked|filed|photos?|photographs?|aktualisiert|veröffentlicht|follow"
    r"|twitter|facebook|linkedin|share|comments?|no comments?|leave a|view|read"
    r"|sponsored|additional|(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|yesterday)\b"
)
_JOINER = re.compile(r" ?[;/&+] ?|,? (?:and|And|AND|und|et|y|og|och|with|ve|и) ")
_ASIDE = re.compile(r" ?\([^()]*\)?$|[*®†\d]+$(?<![a-z]\d\d)")
_JOB = re.compile(
    r"\b(?:(?:senior|sr|chief|staff|contributing|associate|assistant|managing|executive|deputy"
    r"|former|lead|guest|freelance|special|political|national|foreign|digital|web|news|content"
    r"|tech|business|sports?|health|science|features?|review|marketing|product|co)\.?[ -])*"
    r"(?:writer|reporter|editor|correspondent|columnist|contributor|journalist|producer|author"
    r"|director|manager|founder|president|officer|ceo|cto|analyst|expert|specialist|professor"
    r"|principal|attorney|engineer|consultant|coordinator|strategist|intern|critic"
    r"|head of|vp|representative|redakteur|korrespondent|autor)(?:in|s)?\b",
    re.IGNORECASE,
)
_DEGREES = re.compile(
    r"(?:,? (?:Ph\.? ?D|M\.?D|MBA|MPH|MSc|RDN?|RN|DVM|DDS|CPA|CFP|CFA|Esq|M\.P\.H|R\.D)\b\.?®?)+$"
)
_OUTLET = re.compile(
    r"\b(?:news|times|post|press|daily|journal|herald|tribune|gazette|magazine|media|radio|tv"
    r"|university|college|institute|school|cent(?:er|re)|inc|ltd|llc|gmbh|group|network|bureau"
    r"|service|today|staff|team|desk|marketing|content"
    # Nor is anyone named like a button or a widget.
    r"|articles?|ratings?|link|print|email|share|subscribe|related|latest|photos?|videos?)\b",
    re.IGNORECASE,
)
# Its name has the small words that would end or part the names of people.
_INSTITUTION = re.compile(
    r"(?:[A-Z][\w.]+ ){0,2}(?:Cent(?:er|re)s?|Institutes?|Department|Ministry|Office|Council|Agency"
    r"|Society|Association|Commi(?:ttee|ssion)|Foundation|Campaign|Alliance|Organi[sz]ation|Fund"
    r"|Coalition|Federation|Union|Bureau|School|Academy) (?:for|of|on|against)"
    r"(?: (?:(?:the|and|for|of|in|&) )*(?!Published|Updated|Posted|\w+ \d)[A-Z][\w’'-]+){1,6}"
)
_NOBODY = re.compile(
    r"(?i:admin\w*|author|authors|by|unknown|anonymous|guest|user|root|null|none|undefined|name"
    r"|staff|editor|default|webmaster|super user|about.*|the authors?|more .*|all .*|meet .*"
    r"|our authors?|author .*|.* (?:bio|profile|posts|articles|developer)|home|blog|contact.*"
    r"|copyright.*|creative commons.*|agencies|agenturen|.* admin|marketing|news|nachrichten"
    r"|mon|tue|wed|thu|fri|sat)"
    r"|佚名|匿名|未知|不详|网络.*|本站.*|本网.*|管理员|[据據].*|(?:本[报報台]|中央社|外[电電]|[专專][题題]|特[别別]|[独獨]家|[即实][時时]|相[关關]|[详詳][细細见見])|小编|编辑|原创|综合.*"
)
_PARTICLES = frozenset({
    "van", "von", "der", "den", "de", "del", "della", "di", "da", "do", "dos", "das", "du", "la",
    "le", "el", "al", "bin", "ibn", "ter", "ten", "zu", "af", "of", "the", "for", "and",
})  # fmt: skip
_SUFFIXES = ("Jr", "Jr.", "Sr", "Sr.", "II", "III")
_MAX_WORDS, _LONGEST = 5, 50

_SURNAME = (
    f"[{SURNAMES}闫赖洪庄游詹施温康傅常乔文樊兰殷"
    "張劉陳楊黃趙吳孫馬羅鄭謝許韓馮鄧蕭蔣葉蘇呂盧鍾譚陸賈韋鄒龍賀顧龔萬錢嚴湯閻賴莊溫簡]"
)
# With no label, only its surname shows that a word is a name.
HAN_NAME = f"{_SURNAME}[\u3400-\u9fff]{{1,2}}"
_NAME_IN_A_RUN = re.compile(f"{HAN_NAME}?(?=(?:{HAN_NAME}){{0,4}}$)")
_HAN_JOB = re.compile(
    "(?:[^\\s、，,]*?(?:记者|記者|通讯员|通訊員|评论员|特派員|作者|编译|編譯)|实习生|實習生)[:：]?"
)
_HAN_END = re.compile(
    "[）)】\\]|｜/／╱。；;（(【]|\\d|责任|責任|责编|编辑|編輯|来源|來源|稿源|出处|时间|時間|日期|发布|发表|字号"
    "|文字|字体|浏览|阅读|点击|分享|手机|摄影|攝影|[发發]自|撰[稿文]|文$"
    "|整[合理]|(?:综合|綜合|采访|採訪|整理)?[报報][道導导]"
)
HAN_PLACE = "(?:[台臺][北中南東]|新[北竹]|高雄|桃園|嘉義|北京|上海|香港|[综綜]合)"
_CLOSING_PLACE = re.compile(f"{HAN_PLACE}$")


def names_in(byline: str) -> list[str]:
    """The names that open `byline`, whose label is already cut off."""
    if HAN.match(byline):
        return _han_names(byline)
    if (body := _INSTITUTION.match(byline)) and not _JOB.search(body[0]):
        return [body[0]]
    end = _END.search(byline, 1)
    text = byline[: end.start()] if end else byline
    if end and end[0] == ":" and text.count(" ") < 2:
        return []  # another field's label, such as "Filed Under:"
    head, _, last = text.rstrip(" .,").rpartition(" ")
    if end and head and last.lower() in MONTHS and byline[end.end() - 1].isdigit():
        text = head
    names: list[str] = []
    for group in _JOINER.split(text):
        for order, piece in enumerate(_DEGREES.sub("", group).split(",")):
            piece = piece.strip()
            if names and piece in _SUFFIXES:
                names[-1] += f", {piece}"
            elif order and not is_a_person(_ASIDE.sub("", piece)):
                if names and _JOB.search(piece) and group is not text:
                    return list(dict.fromkeys(names))  # a job title can have "and" in it
                break
            elif name := _name(piece):
                names.append(name)
    return list(dict.fromkeys(names))


@lru_cache(maxsize=4096)  # a name is in the metadata and the byline, and on many pages
def _name(piece: str) -> str | None:
    piece = _DEGREES.sub("", _ASIDE.sub("", piece)).removesuffix(" 기자").strip(" -,")
    if job := _JOB.search(piece):
        before, after = piece[: job.start()].strip(), piece[job.end() :].strip()
        if job[0].islower() and before.count(" ") > 1:
            before = before.rpartition(" ")[0]  # the job's first word: "Medical correspondent"
        if is_a_person(before) or is_a_person(after):
            piece = before if is_a_person(before) else after
        elif not job[0].lower().endswith("editors"):
            return None
    is_short = 1 < len(piece) <= _LONGEST and piece.count(" ") < _MAX_WORDS
    if (
        not (is_short and piece[0].isalpha())
        or _NOBODY.fullmatch(piece)
        or "@" in piece
        or piece[-1] in "!?"
    ):
        return None
    return None if piece.lower() in MONTHS else piece


def has_a_job(byline: str) -> bool:
    return bool(_JOB.search(byline))


def is_capitalised(name: str) -> bool:
    """Whether it is written as a name, in a script that can tell."""
    words = [word for word in name.split() if word not in _PARTICLES]
    return bool(words) and not any(word.islower() for word in words)


def count_plain_words(name: str, text: str) -> int:
    """How many of its words the text also has in lower case, as it has a topic's but no name's."""
    return sum(f" {word.lower()} " in text for word in name.split() if word not in _PARTICLES)


@lru_cache(maxsize=4096)
def is_a_person(name: str) -> bool:
    """Whether it could be someone's full name."""
    if HAN.match(name):
        return 1 < len(name) <= 4
    words = name.split()
    return (
        1 < len(words) < _MAX_WORDS
        and is_capitalised(name)
        and words[0] not in ("The", "the")
        and not (words[0].isupper() and len(words[0]) > 2 and not name.isupper())
        and not any(map(str.isdigit, name))
        and not (_JOB.search(name) or _OUTLET.search(name) or agency_sites(name))
    )


def _han_names(byline: str) -> list[str]:
    text = _HAN_JOB.sub(" ", byline).strip()
    if end := _HAN_END.search(text):
        text = text[: end.start()]
    if not end or end[0][-1] in "道導导" or end[0].isdigit():  # 台北報導, or 台北11日電
        text = _CLOSING_PLACE.sub("", text)
    # A name of two characters is padded to the width of three: 林 宇.
    text = re.sub(r"(?<!\S)(\w) (\w)(?!\S)", r"\1\2", text)
    names: list[str] = []
    for word in re.split(r"[\s、，,&]+", text):
        if len(word) > 3 and "".join(run := _NAME_IN_A_RUN.findall(word[:15])) == word:
            names += run  # some sites drop the spaces between names
        elif len(word) in (5, 6) and "·" not in word and not re.search("[网網报報社刊]", word):
            continue
        elif 1 < len(word) <= 12 and (len(word) < 5 or not names) and not _NOBODY.fullmatch(word):
            names.append(word)
    return list(dict.fromkeys(names))
