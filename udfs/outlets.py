"""The names of outlets: one spelling for each, and the news agencies."""

import re

from udfs.language.comparable import comparable
from udfs.language.han import simplify

# What a site adds to its name for a channel or an edition: 腾讯网 and 腾讯财经, AP and AP News.
_EDITION = re.compile(
    r"^the|^www|^手机|(?:news|online|staff|com|cn|net|org|网站?|網站?|社|在线|新闻|新聞|中心|财经|財經"
    r"|科技|娱乐|体育|汽车|频道|综合|客户端|网络版|電子報|原创|专稿|官方|商业报道)+$"
)
# Each agency's names, of which the first is the one shown, and then the sites that it publishes on.
_AGENCIES = (
    "Associated Press, AP, 美联社, 美聯社: apnews.com ap.org",
    "Reuters, Thomson Reuters, 路透, 路透社: reuters.com",
    "AFP, Agence France-Presse, 法新社: afp.com",
    "Xinhua, 新华社, 新華社, 新华网, 新華網: news.cn xinhuanet.com",
    "中新社, 中新网, 中新網, 中国新闻网, 中国新闻社: chinanews.com chinanews.com.cn",
    "中央社, 中央通訊社, 中央通讯社: cna.com.tw focustaiwan.tw",
    "Bloomberg, Bloomberg News, 彭博社: bloomberg.com",
    "UPI, United Press International: upi.com",
    "PA Media, Press Association: pa.media",
    "Canadian Press: thecanadianpress.com",
    "Postmedia, Postmedia News: postmedia.com canada.com",
    "QMI Agency, Agence QMI: agenceqmi.ca",
    "HealthDay, HealthDay News: healthday.com",
    "McClatchy, McClatchy Newspapers: mcclatchydc.com",
    "CNN Wire, CNN Newsource: cnn.com",
    "Associated Press of Pakistan: app.com.pk",
    "AAP, Australian Associated Press: aap.com.au",
    "PTI, Press Trust of India: ptinews.com",
    "IANS: ians.in",
    "ANI: aninews.in",
    "dpa, Deutsche Presse-Agentur: dpa.com",
    "epd: epd.de",
    "KNA: kna.de",
    "SID: sid.de",
    "APA: apa.at",
    "SDA, Keystone-SDA: keystone-sda.ch",
    "EFE: efe.com",
    "Europa Press: europapress.es",
    "ANSA: ansa.it",
    "ANP: anp.nl",
    "NTB: ntb.no",
    "Ritzau: ritzau.dk",
    "Lusa: lusa.pt",
    "TASS: tass.com tass.ru",
    "Interfax: interfax.com interfax.ru",
    "Anadolu Agency: aa.com.tr",
    "Kyodo, Kyodo News, 共同社: kyodonews.net",
    "Yonhap, 韩联社: yna.co.kr",
    "Bernama: bernama.com",
    "PRNewswire: prnewswire.com",
    "Business Wire: businesswire.com",
    "Globe Newswire: globenewswire.com",
)
_LISTED = [
    (names.split(", "), sites.split()) for names, sites in (row.split(":") for row in _AGENCIES)
]
_SITES = {comparable(name): sites for names, sites in _LISTED for name in names}
_AGENCY_BY_NAME = {comparable(name): names[0] for names, _ in _LISTED for name in names}
# These carry an agency's stories, but are outlets of their own.
_CARRIERS = ("cnn.com", "canada.com")
_AGENCY_BY_SITE = {s: names[0] for names, sites in _LISTED for s in sites if s not in _CARRIERS}
_DOMAIN = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}", re.IGNORECASE)
# What follows a name without being part of it: a slogan, a channel or an app.
_AFTER_NAME = re.compile(
    r"(?: [-–—|] |: |(?<![ -~])[-_|—]).*|(?<=...)(?:客户端|官方平台|官方网站|官网)$"
)
_HAN, _KANA = re.compile("[\u3400-\u9fff]"), re.compile("[\u3040-\u30ff]")
_MOBILE = re.compile("^手机(?=..+网$)")
# Writers add and drop it at will, unless only one word follows: The Sun.
_LEADING_THE = re.compile(r"^the (?=\S+ \S)", re.IGNORECASE)
_AGENCY_ENDING = re.compile(
    r"[A-Z].* (?i:wire|newswire|(?:news|wire|press) (?:service|agency))$|.{2}通[讯訊]社$"
)
_OUTLET_ENDING = re.compile(
    r".* (?i:news|newspapers|press|media|network|times|post|tribune|herald|journal|gazette)$"
    r"|.{2,}(?:[报報网網社]|新[闻聞]|传媒|傳媒)$"
)


def is_agency(name: str) -> bool:
    """A known one, or one by its name: Coast News Service."""
    return bool(agency_sites(name) or _AGENCY_ENDING.match(name))


def sounds_like_an_outlet(name: str) -> bool:
    """As opposed to a person. It may be a paper's name for its own staff."""
    return bool(_OUTLET_ENDING.match(name)) or is_agency(name)


def agency_sites(name: str) -> list[str]:
    """The sites of the agency with this name, and none if it is no agency."""
    return _SITES.get(comparable(name).removeprefix("the"), [])


def agency_at(site: str) -> str | None:
    """The agency whose own site this is."""
    return _AGENCY_BY_SITE.get(site)


def is_domain(name: str) -> bool:
    return bool(_DOMAIN.fullmatch(name))


def in_one_script(name: str, language: str | None) -> str:
    """A site that reprints 红网 in traditional characters credits 紅網.

    `language` is the page's. Japanese is left alone, since 東京新聞 has no other spelling.
    """
    is_chinese = language != "ja" and _HAN.search(name) and not _KANA.search(name)
    return simplify(name) if is_chinese else name


def outlet_name(name: str) -> str:
    """The spelling in `outlet` and `credited_outlet`: AP and The Associated Press give the same."""
    short = _AFTER_NAME.sub("", name).strip("《》 ") or name
    short = _MOBILE.sub("", short)
    if is_domain(short):
        domain = short.lower().removeprefix("www.")
        return agency_at(domain) or domain
    key = comparable(short)
    agency = _AGENCY_BY_NAME.get(key) or _AGENCY_BY_NAME.get(key.removeprefix("the"))
    return agency or re.sub("^the ", "The ", _LEADING_THE.sub("", short))


def name_stem(name: str) -> str:
    """What stays the same across an outlet's editions and channels, for comparing names."""
    key = comparable(name)
    stem = _EDITION.sub("", key)
    # 中国网 and 中国新闻网 are rivals.
    return key if len(stem) < 2 or stem in ("中国", "中國") else stem
