"""A crawl of stories that are copied within hours, by sites that tell the time in every way."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from benchmarks.generated.crawl import Prose

SITES_PER_LANGUAGE = 100
_START = datetime(2023, 1, 1, tzinfo=UTC)
# A domain, the zone of the site's clock, and a weight. The last of each mislead.
_HOMES = {
    "en": [
        *(("com", "America/New_York", 30), ("com", "America/Los_Angeles", 12)),
        *(("com", "America/Chicago", 8), ("co.uk", "Europe/London", 14), ("in", "Asia/Kolkata", 8)),
        *(
            ("com.au", "Australia/Sydney", 8),
            ("com", "Europe/London", 6),
            ("sg", "Asia/Singapore", 4),
        ),
        *(("com", "Asia/Kolkata", 4), ("in", "UTC", 3), ("co.uk", "America/New_York", 3)),
    ],
    "zh": [
        *(("cn", "Asia/Shanghai", 40), ("com", "Asia/Shanghai", 40), ("com.tw", "Asia/Taipei", 10)),
        *(("com", "America/New_York", 6), ("cn", "UTC", 4)),
    ],
}
_STYLES = {
    "en": {"zone": 30, "utc": 25, "mixed": 10, "clock": 15, "day": 15, "none": 5},
    "zh": {"zone": 10, "utc": 3, "mixed": 10, "clock": 60, "day": 12, "none": 5},
}
# The clock drifts, is an hour out, is called UTC though it is local, or repeats the source's.
_FAULTS = {None: 90, "drift": 3, "hour": 2, "called_utc": 2, "inherited": 3}
_LISTS = {None: 60, "rss": 15, "atom": 10, "sitemap": 15}
_CREDITING = {"en": 0.25, "zh": 0.5}
CANONICAL, PROMPTLY_CRAWLED, NAMELESS = 0.06, 0.25, 0.15
UNCRAWLED_SOURCE, SIMULTANEOUS, COPY_OF_A_COPY = 0.12, 0.08, 0.2


@dataclass
class Site:
    host: str
    name: str
    language: str
    zone: ZoneInfo
    style: str
    fault: str | None
    error: timedelta
    listing: str | None
    credits: bool
    links_canonical: bool
    is_prompt: bool
    shows_name: bool
    posts: list["Post"] = field(default_factory=list)


class Post(NamedTuple):
    site: Site
    url: str
    at: datetime
    shown: datetime  # by the site's clock, in the zone that it claims
    fetched: datetime
    source: "Post | None"


class Story(NamedTuple):
    first: list[Post]  # of the crawled copies; two if they appeared at once
    posts: list[Post]
    credits_uncrawled: bool


def generate(eval_dir: Path, count: int, seed: int) -> tuple[list[dict[str, Any]], list[Story]]:
    """The rows of a dump, and the truth."""
    chance, pages, stories = random.Random(seed), [], []
    for language in _HOMES:
        prose = Prose(eval_dir, language)
        sites = [_site(chance, language) for _ in range(SITES_PER_LANGUAGE)]
        agencies = [_site(chance, language) for _ in range(5)]
        for _ in range(count // len(_HOMES)):
            story = _story(chance, sites, agencies)
            title = prose.run(chance, 7).strip("，、")
            body = "".join(f"<p>{escape(prose.paragraph(chance))}</p>" for _ in range(7))
            pages += (_row(p.url, p.fetched, _page(chance, p, title, body)) for p in story.posts)
            stories.append(story)
        pages += (row for site in sites if site.listing for row in _lists(chance, site))
    return pages, stories


def _pick(chance: random.Random, weights: dict[Any, int]) -> Any:
    return chance.choices(list(weights), list(weights.values()))[0]


def _site(chance: random.Random, language: str) -> Site:
    domain, zone, _ = _pick(chance, {home: home[2] for home in _HOMES[language]})
    word = "".join(chance.choice("bdgklmprtv") + chance.choice("aeiou") for _ in range(4))
    han = "".join(chance.sample("江河湖海山川岭原城都州港湾春秋晨星云峰林泉", 3))
    fault = _pick(chance, _FAULTS)
    minutes = {"drift": chance.uniform(3, 20), "hour": 60}.get(fault, 0) * chance.choice((-1, 1))
    return Site(
        host=f"www.{word}-example.{domain}",
        name=f"{han}日报" if language == "zh" else f"{word.title()} Courier",
        language=language,
        zone=ZoneInfo(zone),
        style=_pick(chance, _STYLES[language]),
        fault=fault,
        error=timedelta(minutes=minutes),
        listing=_pick(chance, _LISTS),
        credits=chance.random() < _CREDITING[language],
        links_canonical=chance.random() < CANONICAL,
        is_prompt=chance.random() < PROMPTLY_CRAWLED,
        shows_name=chance.random() > NAMELESS,
    )


def _story(chance: random.Random, sites: list[Site], agencies: list[Site]) -> Story:
    carriers = chance.sample(sites, chance.choice((2, 2, 2, 3, 3, 4, 6)))
    start = _START + timedelta(days=chance.uniform(0, 365))
    kind = chance.random()
    if kind < UNCRAWLED_SOURCE:
        sources, posts = [_post(chance, chance.choice(agencies), start, None)], []
    else:
        at_once = 2 if kind < UNCRAWLED_SOURCE + SIMULTANEOUS else 1
        sources = [_post(chance, carriers.pop(), start, None) for _ in range(at_once)]
        posts = list(sources)
    for site in carriers:
        source = chance.choice(posts if posts and chance.random() < COPY_OF_A_COPY else sources)
        lag = min(chance.lognormvariate(0.7, 1.2), 16)  # hours, two in the middle
        posts.append(_post(chance, site, source.at + timedelta(hours=lag), source))
    first = min(post.at for post in posts)
    is_named = any(
        post.source
        and post.source not in posts
        and (post.site.credits or post.site.links_canonical)
        for post in posts
    )
    return Story([post for post in posts if post.at == first], posts, is_named)


def _post(chance: random.Random, site: Site, at: datetime, source: Post | None) -> Post:
    shown = (source.at if source and site.fault == "inherited" else at + site.error).astimezone(
        site.zone
    )
    zone = UTC if site.fault == "called_utc" else timezone(shown.utcoffset() or timedelta())
    hours = chance.uniform(0.03, 0.9) if site.is_prompt else chance.uniform(1, 72)
    url = f"https://{site.host}/news/{chance.getrandbits(40):x}.html"
    shown = shown.replace(tzinfo=zone, microsecond=0)
    post = Post(site, url, at, shown, at + timedelta(hours=hours), source)
    site.posts.append(post)
    return post


def _page(chance: random.Random, post: Post, title: str, body: str) -> str:
    site, shown, is_chinese = post.site, post.shown, post.site.language == "zh"
    style = chance.choice(("zone", "clock")) if site.style == "mixed" else site.style
    head = f'<meta property="og:site_name" content="{site.name}">' if site.shows_name else ""
    if style in ("zone", "utc"):
        stated = shown.astimezone(UTC) if style == "utc" else shown
        head += f'<meta property="article:published_time" content="{stated.isoformat()}">'
    line = (
        f"{shown:%Y年%m月%d日}" if is_chinese else f"Published {shown:%B} {shown.day}, {shown:%Y}"
    )
    if style in ("zone", "clock"):
        line += f" {shown:%H:%M}" if is_chinese else f" at {shown:%I:%M %p}"
    line = "" if style == "none" else line
    if post.source and site.links_canonical:
        head += f'<link rel="canonical" href="{post.source.url}">'
    if post.source and site.credits and is_chinese:
        line += f" 来源：{post.source.site.name}"
    elif post.source and site.credits:
        body += f"<p>This article was originally published by {post.source.site.name}.</p>"
    return (
        f'<html lang="{site.language}"><head><title>{escape(title)}</title>{head}</head><body>'
        f'<article><h1>{escape(title)}</h1><div class="date">{line}</div>'
        f"{body}</article></body></html>"
    )


def _lists(chance: random.Random, site: Site) -> Iterator[dict[str, Any]]:
    """The crawler misses a third of the entries, and a fifth of the pages are edited later."""
    posts = [post for post in site.posts if chance.random() < 2 / 3]
    if site.listing == "rss":
        times = (format_datetime(post.shown.astimezone(UTC), usegmt=True) for post in posts)
        entry, whole = (
            "<item><link>{}</link><pubDate>{}</pubDate></item>",
            "<rss><channel>{}</channel></rss>",
        )
    elif site.listing == "atom":
        times = (post.shown.isoformat() for post in posts)
        entry, whole = (
            '<entry><link href="{}"/><published>{}</published></entry>',
            "<feed>{}</feed>",
        )
    else:
        edits = (timedelta(hours=chance.uniform(0, 100) * (chance.random() < 0.2)) for _ in posts)
        times = ((post.shown + edit).isoformat() for post, edit in zip(posts, edits, strict=True))
        entry, whole = "<url><loc>{}</loc><lastmod>{}</lastmod></url>", "<urlset>{}</urlset>"
    xml = whole.format("".join(map(entry.format, (post.url for post in posts), times)))
    url = f"https://{site.host}/{site.listing}.xml"
    yield _row(url, _START + timedelta(days=400), xml, "application/xml")


def _row(url: str, fetched: datetime, body: str, kind: str = "text/html") -> dict[str, Any]:
    return {"url": url, "fetched_at": fetched, "html": body, "content_type": kind}
