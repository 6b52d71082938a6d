"""The times that RSS and Atom feeds and sitemaps give for the pages that they list."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from io import BytesIO
from typing import NamedTuple

from lxml import etree

from schemas.articles import FEED_ENTRIES
from schemas.ledger import REJECTS
from schemas.table import Table
from udfs.batches import Row, naming
from udfs.content import GZIP_MAGIC, BadEncoding, as_text, decompress
from udfs.date.model import NEVER, Kind
from udfs.hrefs import web_address
from udfs.urls import site_of, url_key

_ROOT = re.compile(r"<(?:\w+:)?(rss|feed|RDF|urlset)[\s>]")
_BEFORE_THE_ROOT = 4096
# A bare ampersand is the commonest fault in feeds, and after any fault the parser drops `&amp;`
# too.
_AMPERSAND = re.compile(r"&(?:amp;|(?!#\d+;|#x[\da-fA-F]+;))")
_CDATA = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))", re.DOTALL)
_PUBLISHED = ("{*}published", "{*}pubDate", "{*}issued", "{*}date", "{*}news/{*}publication_date")
_CHANGED = ("{*}lastmod", "{*}updated", "{*}modified")
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
# A numbered anchor, such as `#comment-71` or `#p12`. Others, like `#ref=rss`, are only for
# tracking.
_PART_OF_A_PAGE = re.compile(
    r"#(?![!/]|rss|atom)(?=[^=#]*+$)[^#]*?(?:comment|\d)"
    r"|[?&](?:show_?comment|replytocom|comment_?id)=",
    re.IGNORECASE,
)
# Generators write 1970 or the year 1 for "unknown".
_FIRST_YEAR = 1990
# If this many entries have the same time, it is the time when the file was generated.
_MANY_ALIKE = 5


class Entry(NamedTuple):
    target: str
    kind: str
    day: date
    at: datetime | None
    offset: int | None


def feed_rows(captures: Iterable[tuple[Row, bytes]]) -> Iterator[tuple[Table, list[Row]]]:
    """A capture that is not a feed gets a row too, so that it is not read again."""
    for capture, body in captures:
        url = capture["url"]
        feed = {"capture_id": capture["capture_id"], "source": url, "source_key": url_key(url)}
        try:
            with naming(url):
                content = decompress(body, capture["content_encoding"])
                if content.startswith(GZIP_MAGIC):  # as in sitemap.xml.gz
                    content = decompress(content, "gzip")
                entries = read_feed(content, url, capture["content_type"])
        except (BadEncoding, etree.XMLSyntaxError) as error:
            reject = {name: capture[name] for name in ("source", "offset", "url", "batch")}
            reject |= {"record_id": capture["capture_id"], "stage": "date", "detail": str(error)}
            yield REJECTS, [reject | {"reason": "unreadable_feed"}]
            continue
        rows = (feed | entry._asdict() | {"target_key": url_key(entry.target)} for entry in entries)
        yield FEED_ENTRIES, [dict.fromkeys(FEED_ENTRIES.names) | feed, *rows]


def read_feed(content: bytes, url: str, content_type: str | None = None) -> list[Entry]:
    """Empty for anything but a feed or a sitemap."""
    text = as_text(content, content_type, url)
    root = _ROOT.search(text, 0, _BEFORE_THE_ROOT)
    if root is None:
        return []
    xml = text[root.start() : text.rfind(">") + 1]  # a truncated feed may end inside a link
    entries = list(_entries(xml, url, is_sitemap=root[1] == "urlset"))
    alike = Counter(entry[1:] for entry in entries if entry.at or entry.kind == Kind.SITEMAP)
    most = max(_MANY_ALIKE, len(entries) / 2)
    return [entry for entry in entries if alike[entry[1:]] < most]


def _entries(xml: str, url: str, is_sitemap: bool) -> Iterator[Entry]:
    parts = _CDATA.split(xml)
    parts[::2] = (_AMPERSAND.sub("&#38;", part) for part in parts[::2])
    items = etree.iterparse(
        BytesIO("".join(parts).encode(errors="replace")),
        tag="{*}url" if is_sitemap else ("{*}item", "{*}entry"),
        recover=True,
        resolve_entities=False,
    )
    site = site_of(url)
    for _, item in items:
        target = _target(item, url)
        if target and (published := _first_time(item, _PUBLISHED)):
            yield Entry(target, Kind.FEED if site_of(target) == site else Kind.CITED, *published)
        elif target and site_of(target) == site and (changed := _first_time(item, _CHANGED)):
            yield Entry(target, Kind.SITEMAP, *changed)
        item.clear()


def _target(item: etree._Element, url: str) -> str | None:
    """The page that an entry announces. A comment or an update on a page announces none."""
    links = [
        *item.iterfind("{*}loc"),
        *item.iterfind("{*}origLink"),
        *(link for link in item.iterfind("{*}link") if link.get("rel", "alternate") == "alternate"),
        *(guid for guid in item.iterfind("{*}guid") if (guid.text or "").startswith("http")),
    ]
    given = [(link, href) for link in links if (href := _href(link))]
    if not given or item.find("{*}in-reply-to") is not None:
        return None
    if any(_PART_OF_A_PAGE.search(href) for _, href in given):
        return None
    link, href = given[0]
    for element in (*reversed(list(link.iterancestors())), link):
        if base := element.get(_XML_BASE):
            url = web_address(url, base) or url
    return web_address(url, href)


def _href(link: etree._Element) -> str:
    return str(link.get("href") or link.text or "").strip()


def _first_time(
    item: etree._Element, paths: tuple[str, ...]
) -> tuple[date, datetime | None, int | None] | None:
    moments = (_moment(item.findtext(path) or "") for path in paths)
    moment = next((each for each in moments if each and _FIRST_YEAR <= each.year < NEVER), None)
    if moment is None:
        return None
    offset = moment.utcoffset()
    # Midnight is what a site writes when it keeps only the day.
    if offset is None or moment.time() == time():
        return moment.date(), None, None
    return moment.date(), moment.astimezone(UTC), offset // timedelta(minutes=1)


def _moment(text: str) -> datetime | None:
    text = text.strip()
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text.replace(" -0000", " +0000"))
        # That is China's zone as often as Chicago's.
        return moment.replace(tzinfo=None) if text.endswith("CST") else moment
    return None
