"""Dates that a page states for machines: JSON-LD, meta tags and the data in its scripts."""

import html
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from selectolax.lexbor import LexborNode

from udfs.extract.dates.mention import Mention, read_value

_JSON_LD_FIELDS = {
    "datePublished": "ld_published",
    "dateCreated": "ld_created",
    "datePosted": "ld_created",
    "uploadDate": "ld_created",
    "dateModified": "ld_modified",
}
_JSON_LD_FIELD = re.compile(rf'"({"|".join(_JSON_LD_FIELDS)})"\s*:\s*"([^"]{{4,60}})"')
# The properties that lead to the page itself. The rest lead to comments, pictures and other pages.
_ITSELF = ("@graph", "mainEntity", "mainEntityOfPage", "review")
_ARTICLE_TYPE = re.compile("Article|Posting|Report|Recipe|Review|Question")
_OTHER_TYPE = re.compile("Comment|Image|WebSite|Organization|Person|Event|Product|Collection")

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


def json_ld_mentions(sources: list[str], language: str | None) -> Iterator[Mention]:
    for source in sources:
        for field, value, kind in _json_ld_fields(source):
            if value.isprintable() and (found := read_value(value, language)):
                evidence = [_JSON_LD_FIELDS[field]]
                if _ARTICLE_TYPE.search(kind):
                    evidence.append("ld_article")
                elif _OTHER_TYPE.search(kind):
                    evidence.append("ld_other_thing")
                yield Mention(
                    "json-ld", f"{field}: {value}", found, evidence, field == "dateModified"
                )


def _json_ld_fields(source: str) -> Iterator[tuple[str, str, str]]:
    """Each date field's name and value, and the type of the thing that has it."""
    if "&quot;@" in source[:100]:
        source = html.unescape(source)
    if '"date' not in source and '"uploadDate' not in source:
        return
    try:
        pending: list[Any] = [json.loads(source, strict=False)]
    except (ValueError, RecursionError):
        # Templates often write broken JSON. The first of each field is most likely the page's.
        first = dict(reversed(_JSON_LD_FIELD.findall(source)))
        yield from ((field, value, "") for field, value in first.items())
        return
    while pending:
        thing = pending.pop()
        if isinstance(thing, list):
            pending += reversed(thing)
        elif isinstance(thing, dict):
            types = thing.get("@type")
            types = types if isinstance(types, list) else [types]
            kind = " ".join(each for each in types if isinstance(each, str))
            for field in _JSON_LD_FIELDS:
                if isinstance(value := thing.get(field), str | int):
                    yield field, str(value), kind
            # A product's reviews are its customers' comments.
            keys = _ITSELF[:-1] if "Product" in kind else _ITSELF
            pending += (thing[key] for key in keys if key in thing)


def meta_mentions(metas: list[dict[str, str | None]], language: str | None) -> Iterator[Mention]:
    for meta in metas:
        name = meta.get("property") or meta.get("name") or meta.get("itemprop")
        name = name or meta.get("http-equiv")
        kind = kind_of_name(name) if name else None
        value = meta.get("content") or meta.get("value")
        if kind and value and (found := read_value(value, language)):
            yield Mention("meta", f"{name}: {value}", found, [kind], kind == "meta_modified")


@lru_cache(maxsize=4096)
def kind_of_name(name: str) -> str | None:
    """Publishers coin their own names, so a name is read by its words and not from a list."""
    name = name.lower()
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
