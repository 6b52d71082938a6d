"""Dates that a page states for machines: JSON-LD, meta tags and the data in its scripts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from selectolax.lexbor import LexborNode

from udfs.extract.dates.mention import Mention, read_value
from udfs.extract.json_ld import ARTICLE_TYPE, OTHER_TYPE, Thing

_JSON_LD_FIELDS = {
    "datePublished": "ld_published",
    "dateCreated": "ld_created",
    "datePosted": "ld_created",
    "uploadDate": "ld_created",
    "dateModified": "ld_modified",
}

_ABOUT_TIME = re.compile("date|time|publish|creat|modif|updat|issued|posted|revis|lastmod|_at")
_NOT_THE_PAGES = re.compile(
    "expir|valid|start|(?<![a-z])end|until|event|comment|current|server|now|cache|generat|render"
    "|build|request|crawl|fetch|zone|read|image|video|user|birth|copyright|access|next|review"
)
_MODIFIED = re.compile("modif|updat|revis|lastmod|(?<!cr)edit|chang|last")
_PUBLISHED = re.compile("pub|issued|posted|release|first|original")
_STANDARD_NAMES = ("article:published_time", "og:article:published_time", "datepublished")

_ASSIGNED = r"""\\?["']? ?[:=] ?\\?["']?(\d[^"'\\,;}\n]{7,34})"""
# Each opens with plain letters, which lets the search skip through megabytes of code.
_SCRIPT_FIELDS = [
    re.compile(name + _ASSIGNED)
    for name in (
        r"ub(?<=[pP]ub)(?:(?:lish|lication)?_?(?:[dD]ate|[tT]ime|[aA]t)|lished)\w{0,8}",
        "var (?:ct|create_?[tT]ime)",  # WeChat's articles
    )
]
# A page's own record comes early in its data; what follows is mostly other pages'.
_MAX_SCRIPT_FIELDS = 8


def json_ld_mentions(things: list[Thing], language: str | None) -> Iterator[Mention]:
    for thing in things:
        for field, kind in _JSON_LD_FIELDS.items():
            value = thing.get(field)
            if not isinstance(value, str | int) or not str(value).isprintable():
                continue
            if found := read_value(str(value), language):
                evidence = [kind]
                if ARTICLE_TYPE.search(thing["@type"]):
                    evidence.append("ld_article")
                elif OTHER_TYPE.search(thing["@type"]):
                    evidence.append("ld_other_thing")
                yield Mention(
                    "json-ld", f"{field}: {value}", found, evidence, kind == "ld_modified"
                )


def meta_mentions(metas: list[tuple[str, str]], language: str | None) -> Iterator[Mention]:
    for name, value in metas:
        if (kind := kind_of_name(name)) and (found := read_value(value, language)):
            yield Mention("meta", f"{name}: {value}", found, [kind], kind == "meta_modified")


@lru_cache(maxsize=4096)
def kind_of_name(name: str) -> str | None:
    """Publishers coin their own names, so a name is read by its words and not from a list."""
    if name in _STANDARD_NAMES:
        return "meta_standard"
    if not _ABOUT_TIME.search(name) or _NOT_THE_PAGES.search(name):
        return None
    if _MODIFIED.search(name.replace("pubdate", "")):
        return "meta_modified"
    return "meta_published" if _PUBLISHED.search(name) else "meta_date"


def script_mentions(scripts: list[LexborNode], language: str | None) -> Iterator[Mention]:
    """Pages that draw their byline with JavaScript carry its date in a variable."""
    left = _MAX_SCRIPT_FIELDS
    for script in scripts:
        if "ld+json" in (script.attrs.get("type") or ""):
            continue
        source = script.text()
        for field in chain.from_iterable(each.finditer(source) for each in _SCRIPT_FIELDS):
            if found := read_value(field[1], language):
                text = source[max(0, field.start() - 1) : field.end()].strip()
                yield Mention("script", text, found, ["script"])
                left -= 1
                if not left:
                    return
