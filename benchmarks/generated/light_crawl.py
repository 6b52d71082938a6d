"""A crawl of short articles in bare markup, for checks in which the rows count and not the parsing.

It has 5,000 fetches a day from 400 sites, whose sizes follow Zipf's law. Of the fetches, 8% are of
the day's archive page, 2% find a recent article edited or gone, and 20% are reprints: nine in ten
of a story of the last three days or so, and the rest of any earlier one. One site in five has a
footer to take out, and one in ten prints no dates on its articles.
"""

import html
import random
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import accumulate, count
from typing import Any, Protocol

SITES = 400
FETCHES_PER_DAY = 5000
_RECENT_STORIES = 4000  # of one language, on average
_START = datetime(2024, 1, 1, tzinfo=UTC)


class Prose(Protocol):
    def run(self, chance: random.Random, words: int) -> str: ...

    def paragraph(self, chance: random.Random) -> str: ...


@dataclass
class _Post:
    url: str
    title: str
    body: str
    time: datetime


@dataclass
class _Site:
    rank: int
    language: str
    footer: str
    posts: deque[_Post] = field(default_factory=lambda: deque(maxlen=50))

    @property
    def home(self) -> str:
        return f"https://www.site{self.rank}.example/"

    def listing(self, length: int) -> str:
        latest = list(self.posts)[-length:]
        items = (f'<li><a href="{p.url}">{p.title}</a> {p.time:%Y-%m-%d}</li>' for p in latest)
        return f"<ul>{''.join(items)}</ul>"

    def page(self, title: str, body: str, time: datetime | None = None) -> str:
        day = f"<time>{time:%Y-%m-%d}</time>" if time and self.rank % 10 != 7 else ""
        return (
            f'<html><head><title>{title}</title></head><body><nav><a href="/">Home</a></nav>'
            f"<article><h1>{title}</h1>{day}{body}</article></body></html>"
        )


def fetches(prose: Mapping[str, Prose]) -> Iterator[dict[str, Any]]:
    chance, sites = random.Random(1), []
    for rank in range(SITES):
        language = "zh" if rank % 4 == 2 else "en"
        footer = f"<p>{html.escape(prose[language].paragraph(chance))}</p>" * (rank % 5 == 1)
        sites.append(_Site(rank, language, footer))
    weights = list(accumulate(1 / rank for rank in range(1, SITES + 1)))
    told = dict.fromkeys(prose, 0)

    def story(language: str, number: int) -> list[str]:
        """Its title and paragraphs. An old story is made again from its number."""
        own, words = random.Random(f"{language}{number}"), prose[language]
        lines = [words.run(own, 8), *(words.paragraph(own) for _ in range(own.randint(3, 4)))]
        return list(map(html.escape, lines))

    for number in count():
        site, kind = chance.choices(sites, cum_weights=weights)[0], chance.random()
        time, status = _START + timedelta(days=number / FETCHES_PER_DAY), 200
        more = html.escape(prose[site.language].paragraph(chance))
        if kind < 0.08 and site.posts:
            url, page = f"{site.home}archive/{time:%Y%m%d}", site.page("Archive", site.listing(12))
        elif kind < 0.10 and site.posts:
            post = chance.choice(site.posts)
            url, page = post.url, site.page(post.title, f"<p>{more}</p>{post.body}", post.time)
            status = 404 if kind < 0.082 else 200
        else:
            known = told[site.language]
            if kind < 0.30 and known:
                age = (
                    chance.expovariate(1 / _RECENT_STORIES)
                    if kind < 0.28
                    else chance.random() * known
                )
                title, *paragraphs = story(site.language, known - 1 - int(age) % known)
                paragraphs[-1] = more
            else:
                title, *paragraphs = story(site.language, known)
                told[site.language] += 1
            if site.posts:
                earlier = chance.choice(site.posts)
                paragraphs[-1] += f' <a href="{earlier.url}">{earlier.title}</a>'
            body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs) + site.footer
            url, page = f"{site.home}news/story-{number:x}.html", site.page(title, body, time)
            site.posts.append(_Post(url, title, body, time))
        yield {
            "url": url,
            "html": page.encode(),
            "fetched_at": time + timedelta(hours=2),
            "status": status,
            "content_type": "text/html; charset=utf-8",
        }
