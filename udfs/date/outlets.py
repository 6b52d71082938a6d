"""Naming the outlet of each of a site's hosts, from what its pages call their site."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from udfs.language.comparable import comparable
from udfs.outlets import agency_at, is_domain, name_stem, outlet_name

# More than this fraction of a host's named pages must agree on a name that is unlike its address.
# Otherwise it serves many publishers, or the names are only the ends of headlines.
MIN_AGREEMENT = 0.5
# And this fraction of all its pages. On a site that never gives its name, a few headlines still
# end in a dash and a word.
MIN_SHARE_OF_PAGES = 0.1
# Subdomains that are the site itself, on another device or in another edition.
_EDITION_LABELS = re.compile(r"^(?:(?:m|mobile|wap|amp|news|edition|online|articles?)\.)+")
# What ends a title in place of the site's name: a channel, a slogan of eight words or more, a
# question, a byline or a page's number.
_NO_OUTLET = re.compile(
    r"..频道|(?:\S+ ){7,}\S+|.+ .+ .+\?|By \S+|(?:Page|Seite|Página) \d+.*|第\d+页"
)
# Or a section. These name an outlet only if its domain says so, as health.com does.
_SECTION = re.compile(
    r"(?:(?:latest|local|national|world|top|our) )?"
    r"(?:(?:article|blog|post|news|home|homepage|index|archive|detail|stor(?:y|ie)|feature|opinion"
    r"|editorial|comment|column|analysis|review|guide|how to|tip|faq|video|photo|gallery|podcast"
    r"|infographic|magazine|forum|communit(?:y|ie)|event|press release|newsroom|resource|insight"
    r"|doc|documentation|product|shop|recipe|world|politic|business|econom(?:y|ic)|finance|market"
    r"|tech|technology|science|health|healthcare|nutrition|education|environment|sport|culture|art"
    r"|entertainment|music|film|book|lifestyle|travel|food|fashion|weather)s?(?: news| blog)?"
    r"|artikel|nachrichten|aktuelles|startseite|magazin|politik|wirtschaft|kultur|ratgeber"
    r"|noticias|política|economía|deportes|actualités?|accueil|politique)"
    r"|(?:新闻|资讯|文章|正文|首页|博客|论坛|焦点|要闻|头条|国内|国际|社会|时政|财经|科技|体育"
    r"|娱乐|教育|健康|医药|卫生|饮食|美食|旅游|汽车|房产|军事|文化|生活|评论|专题|视频|图片|滚动"
    r"|中心|动态|详情)+"
)


def outlets_of_site(site: str, names: Mapping[str, Counter[str]]) -> dict[str, str]:
    """Each host's outlet. `names` counts, for each host, the pages that give each name.

    Those that give none are counted under "".
    """
    if agency := agency_at(site):
        return dict.fromkeys(names, agency)
    usable = {host: _usable(given, site) for host, given in names.items()}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for given in usable.values():
        for name, pages in given.items():
            spellings[name_stem(name)][name] += pages
    stems = {host: _agreed_stem(host, usable[host], names[host].total()) for host in names}
    # A domain tells no more than the host does, so the site's name goes before it.
    proper = {h: s for h, s in stems.items() if s and not all(map(is_domain, spellings[s]))}
    of_the_site = _stem_of_site(site, proper)

    def outlet(host: str) -> str:
        stem = proper.get(host) or of_the_site or stems[host]
        return _best_spelling(spellings[stem]) if stem else _without_edition(host, site)

    return {host: outlet(host) for host in names}


def _usable(names: Counter[str], site: str) -> Counter[str]:
    """Those that may be an outlet's."""
    usable: Counter[str] = Counter()
    for name, pages in names.items():
        short = outlet_name(name)
        is_a_section = _SECTION.fullmatch(short.lower()) and not _is_the_domain(short, site)
        if name and not is_a_section and not _NO_OUTLET.fullmatch(short):
            usable[name] = pages
    return usable


def _is_the_domain(name: str, site: str) -> bool:
    return comparable(name) in (comparable(site), comparable(site.partition(".")[0]))


def _agreed_stem(host: str, names: Counter[str], pages: int) -> str | None:
    """The name that a host's pages agree on, without its edition. A domain is the last resort."""
    stems: Counter[str] = Counter()
    for name in [name for name in names if not is_domain(name)] or names:
        stems[name_stem(name)] += names[name]
    majority = max(MIN_AGREEMENT * stems.total(), MIN_SHARE_OF_PAGES * pages)
    fitting = (s for s in sorted(stems) if stems[s] > majority or _is_in_address(s, host))
    return max(fitting, key=stems.__getitem__, default=None)


def _stem_of_site(site: str, stems: Mapping[str, str]) -> str | None:
    """For the hosts that give no name. One host's is not enough: espn.go.com is not ABC News."""
    hosts = Counter(stems.values())
    main = {stem for host, stem in stems.items() if _without_edition(host, site) == site}
    majority = max(1, hosts.total() / 2)
    fitting = (
        s for s in sorted(hosts) if hosts[s] > majority or s in main or _is_in_address(s, site)
    )
    return max(fitting, key=hosts.__getitem__, default=None)


def _is_in_address(stem: str, host: str) -> bool:
    return len(stem) > 2 and stem in comparable(host)


def _best_spelling(names: Counter[str]) -> str:
    """The commonest that looks like a name: "Daily Mirror" before "mirror.co.uk" and "mirror"."""
    return outlet_name(min(names, key=lambda n: (is_domain(n), n.islower(), -names[n], len(n), n)))


def _without_edition(host: str, site: str) -> str:
    rest = _EDITION_LABELS.sub("", host)
    return rest if rest.endswith(site) else site
