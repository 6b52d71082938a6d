"""Whom a page says that it took its text from."""

import re
from collections.abc import Iterator
from itertools import chain

from udfs.compiled.pages import AnyWord
from udfs.extract.facts.lines import Lines
from udfs.extract.facts.site import Site
from udfs.extract.json_ld import own_texts, plain
from udfs.extract.layout import AFTER_IMAGE, Layout
from udfs.months import MONTHS
from udfs.outlets import agency_sites, is_agency
from udfs.urls import site_of

_HAN_CREDIT = re.compile(
    r"(?:(?<![\u3400-\u9fff])(?:本文|文章|稿件|信息|新闻|新聞|内容)?"
    r"(?:[来來]源(?: ?[:：]|[于於][:：]?)"
    r"|(?:稿源|出处|出處|[来來]自) ?[:：]"
    r"|(?:转载自|轉載自|转自|轉自|摘自|原载于?|原載於?|首发于)[:：]?)) ?"
    r"(?:微信)?(?:公众号)?[《“「]?"
    r"(?P<name>https?://[!-~]+|[A-Za-z][A-Za-z .]*[A-Za-z](?![\w.])|[\w.·]+)"
)
_HAN_NEXT_FIELD = re.compile(
    r"(?:作者|责任编辑|责编|编辑|編輯|发布|發布|时间|時間|日期|浏览|点击|字号|字体|分享|(?:19|20)\d\d(?!\w*[网網])).*"
)
_MAY_CREDIT_IN_HAN = AnyWord("源处處自载載发")
_OUTLET = r"(?P<name>(?!本)[\u3400-\u9fff]{1,7}?(?:社|网|網|报|報|传媒|傳媒))"
_HAN_DATELINE = re.compile(
    rf"[（(【\[]?{_OUTLET}(?:[^，。]{{0,18}}?\d日(?:[电電讯訊]|消息|专电|專電)|快?[讯訊][ （(]"
    r"|[╱／/]?[记記]者[^，。]{2,20}(?:[】）)]|報導))"
)
# A photographer's credit, or a quotation: 据新华社.
_NO_DATELINE = re.compile(r"摄|攝|^\W?[据據]")
# An article that opens with 据新华社报道 passes on that report. 据媒体报道 names nobody.
_ACCORDING_TO = re.compile(
    r"(?:[【\[（(][^】\]）)]{1,20}[】\]）)] ?|[\d年月日]+(?:消息|[讯訊])[，,] ?)?根?[据據]"
    r"(?:[\u3400-\u9fff]{0,5}《(?P<title>[^》]{2,20})》(?:[网網]站|[杂雜][志誌])?"
    r"|(?P<name>(?!本)[\u3400-\u9fff]{2,8}?[社网網报報]))"
    r"[^，。]{0,12}?(?:[报報][道導导]|消息|[电電])[，,：:]"
)
_AFTER_THE_CLOCK = re.compile(
    r"\d:\d\d[ ·]*《?(?P<name>(?![作来來发發我])[\u3400-\u9fff]{2,8}?"
    r"(?:[报報]|社(?![区會会])|[网網](?![友络絡])|周刊|新[闻聞](?![网網报報社])))(?<!举报)"
)
_UNDER_THE_HEADLINE = 4
_NOBODY = re.compile(
    "(?i:本[站网網报報刊台].*|原创|原創|未知|不详|佚名|网络.*|網路|網絡|互联网|转载|综合.*|其[他它].*|资料图.*"
    "|X+|admin|unknown|original|none|null|internet|web|here|this .*|my .*|our .*)"
)

_NAME = (
    r"(?P<name>https?://[!-~]+|(?:[a-z\d-]+\.)+[a-z]{2,}\b"
    r"|(?:[Tt]he )?[A-Z][\w&’'-]*(?:\.[a-z]{2,}|(?: (?:of|the|for|de|&))* [A-Z\d][\w&’'-]*)*)"
)
_REPRINTED = re.compile(
    r"(?:^\W*|\b(?i:this|the) (?:[\w-]+ ){1,3}?(?:(?:was|is|has been) )?)"
    r"(?i:(?:originally|first) (?:published|appeared|posted|ran)|re(?:published|printed|posted)"
    r"|cross-?posted|syndicated)(?: here)?(?: with (?:kind )?permission)?"
    r"(?: (?:on|in) [A-Z][a-z]+\.? (?:\d\d?, )?\d{4},?)? (?:at|on|in|by|from|of)"
    rf" {_NAME}"
)
# "This article was reprinted in Tide Tables" makes that the copy.
_REPRINTED_ELSEWHERE = re.compile(r"(?i:re(?:published|printed|posted)) (?:at|on|in) (?!.* from )")
_READ_ON = re.compile(
    r"(?:Read more(?: about .{1,80})? at"
    r"|(?:Read|See) the (?:rest|(?:full|whole|original|complete) (?:story|article|report))"
    rf" (?:at|on|in|from)) (?:the )?{_NAME}\W*$"
)
_APPEARED_FIRST = re.compile(rf"^The post .* appeared first on {_NAME}")
_SOURCE_LINE = re.compile(
    rf"[(\[]?(?:(?:Story |Original |Article )?[Ss]ource|SOURCE|Quelle) ?: ?{_NAME}\W*$"
)
_MAY_BE_A_NOTE = AnyWord(
    [
        *("originally", "first ", "appeared", "republ", "reprint", "repost", "cross", "syndic"),
        *("source", "quelle", "read more", "read the", "see the"),
    ],
    any_case=True,
)
_DATELINE = re.compile(
    r"(?P<place>[^()]{0,60}?) ?(?:(?P<bracket>\()|/)(?P<name>[^\W\d][\w &./-]{1,30}?)"
    r"(?(bracket)\)|/)(?P<dash> ?[-–—―:])?"
)
_PLACE_IN_CAPITALS = re.compile(r"$|[A-Z]{3}[A-Z .'-]*(?:,[\w .,]*)?$")
_SIGN_OFF = re.compile(
    r"(?:[(\[]|[.”\"] ?[-–—] ?|^[-–—]? ?)(?P<name>[A-Za-z][\w ,/-]{1,30})[)\]]?\.?$"
    r"|^\W*(?:Copyright|©)(?:Copyright|\(c\)|[ ©])*(?:\d{4},? )?(?P<holder>[\w -]+)"
)
_SEPARATORS = re.compile(r" ?[,/|·•] ?| [-–—] ")
_BYLINE = re.compile(r"^(?:By|BY|Von) |(?:From|Source|Agency) ?:|\b(?:19|20)\d\d\b|Writer")
_MAY_BE_A_BYLINE = AnyWord(("By ", "BY ", "Von ", "From", "Source", "Agency", "19", "20", "Writer"))
_BETWEEN_FIELDS = re.compile(
    r"[,/|·•():]| [-–—] |^(?:By|BY|Von) |\b(?:Source|\d.*?\b"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*(?=\.? \d))"
)
# A picture's credit, or a caption: it has words in lower case.
_NO_BYLINE = re.compile(
    r"(?i:photo|foto|picture|image|getty|credit|copyright)|©|Bild|(?: [a-z]{2,}\b.*?){3}"
)
_STAFF_OF = re.compile(
    r"\b(AP|Associated Press)(?: [A-Z]\w+){0,2} (?:Writer|Reporter|Correspondent)"
)
_WEEKDAYS = ("mon", "tue", "tues", "wed", "thu", "thur", "thurs", "fri", "sat")
_SOURCE_METAS = ("source", "contentsource", "mediaid", "syndication-source", "original-source")
_LONGEST_NOTE, _LONGEST_LINE, _LONGEST_NAME = 400, 120, 60


def read_source(layout: Layout, lines: Lines, site: Site, authors: list[str]) -> str | None:
    """The plainest credit decides. One that names the page's own site credits nobody."""
    in_han = layout.language in ("zh", "ja")
    credits = chain(
        _han_credits(lines) if in_han else _notes(lines),
        _stated(layout, in_han),
        chain(_after_the_clock(lines), _han_datelines(lines)) if in_han else _datelines(lines),
        filter(is_agency, authors),
        _according_to(lines) if in_han else chain(_bylines(lines, authors), _sign_offs(lines)),
    )
    name = next((each for each in credits if 1 < len(each) <= _LONGEST_NAME or "//" in each), None)
    if name is None or _NOBODY.fullmatch(name):
        return None
    if "//" in name:
        name = site_of(name.rstrip(".,)"))
    return name if name and not _is_own(name, site) else None


def _is_own(name: str, site: Site) -> bool:
    agency = agency_sites(name) or agency_sites(name.partition(" ")[0])  # "Reuters Health"
    return site.domain in (*agency, site_of(f"http://{name}")) or site.goes_by(name)


def _stated(layout: Layout, in_han: bool) -> Iterator[str]:
    for tag in _SOURCE_METAS:
        value = plain(layout.meta.get(tag, "")).strip("《》")
        # Outside Chinese, `source` is as often the name of a system.
        if value and (in_han or "-" in tag or agency_sites(value)) and not value.isdecimal():
            yield value
    yield from own_texts(layout.things, "provider")


def _han_credits(lines: Lines) -> Iterator[str]:
    for index in _MAY_CREDIT_IN_HAN.among(lines.texts, chain(lines.top, lines.bottom)):
        text = lines.texts[index]
        # A paragraph can end with its credit, and a disclaimer quotes one.
        credit = _HAN_CREDIT.search(text, len(text) - 30 if len(text) > _LONGEST_LINE else 0)
        if credit is None or "注明" in text or "註明" in text or _is_a_caption(lines, index):
            continue
        if lines.belongs_to_article(index) and (name := _HAN_NEXT_FIELD.sub("", credit["name"])):
            yield name.rstrip(".")


def _is_a_caption(lines: Lines, index: int) -> bool:
    block = lines.blocks[index]
    is_amid_the_body = (lines.first or 0) < index < (lines.last or 0)
    return is_amid_the_body or bool(block.marks & AFTER_IMAGE and block.kept)


def _after_the_clock(lines: Lines) -> Iterator[str]:
    """Portals print the source with no label: "2021年03月03日 10:15 海岛晚报"."""
    for index in lines.top[:_UNDER_THE_HEADLINE]:
        text = lines.texts[index]
        credit = _AFTER_THE_CLOCK.search(text) if len(text) <= _LONGEST_LINE else None
        if credit and lines.belongs_to_article(index):
            yield credit["name"]


def _han_datelines(lines: Lines) -> Iterator[str]:
    for index in lines.top:
        is_the_opening = lines.blocks[index].kept or index < (lines.first or 0)
        dateline = _HAN_DATELINE.match(lines.texts[index]) if is_the_opening else None
        if dateline and not _NO_DATELINE.search(dateline[0]) and lines.belongs_to_article(index):
            yield dateline["name"]


def _according_to(lines: Lines) -> Iterator[str]:
    if lines.first is not None and (credit := _ACCORDING_TO.match(lines.texts[lines.first])):
        yield credit["title"] or credit["name"]


def _notes(lines: Lines) -> Iterator[str]:
    """A note that the article was "originally published at" a site, or a closing "Source:"."""
    for index in _MAY_BE_A_NOTE.among(lines.texts, chain(lines.top, lines.bottom), _LONGEST_NOTE):
        text = lines.texts[index]
        note = _SOURCE_LINE.match(text)
        if note and _is_a_caption(lines, index):
            continue
        if note is None and not _REPRINTED_ELSEWHERE.search(text):
            note = _REPRINTED.search(text) or _APPEARED_FIRST.match(text)
        if note is None and index in lines.bottom[1:4]:
            note = _READ_ON.match(text)
        if note and not _is_a_date(note["name"]) and "in_comments" not in lines.describe(index):
            yield note["name"]


def _is_a_date(name: str) -> bool:
    word = name.split()[0].lower()
    return word in MONTHS or word in _WEEKDAYS or word.endswith("day")


def _datelines(lines: Lines) -> Iterator[str]:
    """As in "OSTEND (AP) - The harbour". A name that is no known agency needs the whole form."""
    if lines.first is None:
        return
    for text in lines.texts[lines.first : lines.first + 3]:
        if "(" not in text[:62] and "/" not in text[:62]:
            continue
        if dateline := _DATELINE.match(text):
            place, name, dash = dateline.group("place", "name", "dash")
            is_whole = dash and name[0].isupper() and name[-1] != "."
            # "(CBS/AP)" is the site's own version of the agency's text.
            agency = _agency_among([name, *re.split("[/-]", name)])
            if agency and (dash or not place):
                yield agency
            elif is_whole and _PLACE_IN_CAPITALS.match(place):
                yield name


def _bylines(lines: Lines, authors: list[str]) -> Iterator[str]:
    """An agency beside the author or the date: "By Mara Quill, AP", "Reuters | 3 March 2021"."""
    for index in lines.top:
        text = lines.texts[index]
        is_a_byline = (authors and index and lines.texts[index - 1].endswith(authors[-1])) or (
            _MAY_BE_A_BYLINE.is_in(text) and _BYLINE.search(text, 0, _LONGEST_LINE)
        )
        if not is_a_byline or len(text) > _LONGEST_LINE:
            continue
        staff = _STAFF_OF.search(text)
        name = staff[1] if staff else _agency_among(_BETWEEN_FIELDS.split(text))
        if not name or _NO_BYLINE.search(text):
            continue
        if text.startswith(("By ", "BY ", "Von ")) or lines.belongs_to_article(index):
            yield name


def _sign_offs(lines: Lines) -> Iterator[str]:
    """An agency at the end: "(dpa)", "Copyright 2021 The Associated Press"."""
    for index in lines.bottom[2:5]:
        text = lines.texts[index]
        sign_off = _SIGN_OFF.match(text) or _SIGN_OFF.search(text, max(0, len(text) - 36))
        if sign_off and not lines.blocks[index].marks & AFTER_IMAGE:
            name = _agency_among(_SEPARATORS.split(sign_off["name"] or sign_off["holder"]))
            if name and lines.belongs_to_article(index):
                yield name


def _agency_among(names: list[str]) -> str | None:
    return next(filter(is_agency, map(str.strip, names)), None)
