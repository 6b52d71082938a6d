"""A seeded crawl in which later fetches keep changing what earlier ones meant."""

import random
from datetime import UTC, datetime, timedelta

from tests.udfs.group import prose

SITES = [f"https://www.site{number}.example" for number in range(4)]
START = datetime(2024, 3, 1, 6, tzinfo=UTC)


def fetches(seed, count):
    """(url, body, fetched_at) for each, in the order of time."""
    crawl = _Crawl(random.Random(seed))
    events = {
        **{crawl.original: 9, crawl.reprint: 5, crawl.halves_then_whole: 1, crawl.numbered: 1},
        **{crawl.edit: 2, crawl.replace: 2, crawl.refetch: 1, crawl.vanish: 1, crawl.wall: 1},
        **{crawl.listing: 2, crawl.redirect: 2, crawl.feed: 1},
    }
    crawl.original()
    while len(crawl.fetched) < count:
        crawl.now += timedelta(hours=crawl.chance.randint(1, 30), minutes=7)
        crawl.chance.choices(list(events), list(events.values()))[0]()
    return crawl.fetched


class _Crawl:
    def __init__(self, chance):
        self.chance, self.now = chance, START
        self.fetched, self.posts, self.addresses = [], {}, []

    def fetch(self, url, body):
        self.fetched.append((url, body, self.now))

    def text(self, count=4):
        return prose.story(self.chance.random(), count)

    def any_post(self):
        return self.chance.choice(list(self.posts))

    def post(self, text, url=None, title=None, more=""):
        """Site 0 has a footer, 1 pages backwards, 2 prints clocks, and 3 changes its name."""
        site = self.chance.choice(SITES)
        url = url or f"{site}/post-{len(self.fetched)}"
        title = title or " ".join(text.split()[:6])
        stamp = f"<div class=date>Published {self.now:%B %d, %Y}</div>"
        if url.startswith(SITES[2]):
            zone = self.chance.choice(["", "", "+02:00", "+08:00"])
            stamp = f"<div class=date>Published {self.now:%Y-%m-%dT%H:%M}:00{zone}</div>"
        own = [other for other in self.posts if other[:18] == url[:18] and other != url]
        if own and self.chance.random() < 0.6:
            rel = "next" if SITES[1] in url else "prev"
            more += f"<nav><a rel={rel} href='{own[-1]}'>More</a></nav>"
        if self.addresses and self.chance.random() < 0.6:
            link = f" See <a href='{self.chance.choice(self.addresses[-8:])}'>this note</a> too."
            shown = text + link
        else:
            shown = text
        body = prose.page(title, f"{shown}\n{prose.FOOTER}" if SITES[0] in url else shown)
        body = body.replace("</h1>", "</h1>" + stamp * (self.chance.random() < 0.5))
        if url.startswith(SITES[3]):  # the new name is the commoner only after a later batch
            name = "Coast Post" if len(self.fetched) < 50 else "Island Times"
            body = body.replace("<title>", f"<meta property=og:site_name content='{name}'><title>")
        self.posts[url] = (title, text, body.replace("</article>", f"</article>{more}"), self.now)
        self.addresses.append(url)
        self.fetch(url, self.posts[url][2])

    def original(self):
        self.post(self.text())

    def reprint(self):
        title, text, *_ = self.posts[self.any_post()]
        ways = (text, prose.reworded(text, 0.1, self.now.hour), text.rpartition("\n")[0] or text)
        self.post(self.chance.choice(ways), title=title)

    def halves_then_whole(self):
        """Two cuts that share little, which the whole text may join."""
        lines = self.text(6).split("\n")
        for part in (lines[:4], lines[3:], lines):
            self.post("\n".join(part), title="The whole of it")
            self.now += timedelta(days=2)

    def numbered(self):
        url = f"{self.chance.choice(SITES)}/long-{len(self.fetched)}"
        for number in (1, 2):
            pager = f"<a href='{url}?page={3 - number}'>{3 - number}</a>"
            self.post(self.text(), f"{url}?page={number}", "At some length", pager)

    def edit(self):
        title, text, *_ = self.posts[url := self.any_post()]
        self.post(f"{text}\n{self.text(1)}", url, title)

    def replace(self):
        """With another post's text, so that it leaves one story for another."""
        self.post(self.posts[self.any_post()][1], self.any_post())

    def refetch(self):
        url = self.any_post()
        self.fetch(url, self.posts[url][2])

    def vanish(self):
        self.fetch(self.any_post(), "HTTP/1.1 404 Not Found\r\n\r\n")

    def wall(self):
        for number in range(3):
            url = f"{SITES[3]}/walled-{len(self.fetched)}-{number}"
            self.fetch(url, prose.page("For our members", prose.story("wall", 2)))

    def listing(self):
        entries = (
            f"<div><h2><a href='{url}'>A listed post</a></h2><p>{self.day_of(url)}</p></div>"
            for url in self.chance.choices(self.addresses, k=3)
        )
        self.fetch(f"{self.chance.choice(SITES)}/archive", f"<h1>Archive</h1>{''.join(entries)}")

    def day_of(self, url):
        return (self.posts[url][3] if url in self.posts else self.now).date()

    def redirect(self):
        """From a new address, or from one that pages already link to."""
        old, new = f"{self.chance.choice(SITES)}/old-{self.chance.randrange(6)}", self.addresses[-1]
        self.addresses.append(old)
        self.fetch(old, f"HTTP/1.1 301 Moved\r\nLocation: {new}\r\n\r\n")

    def feed(self):
        url = self.any_post()
        moment = self.posts[url][3] - timedelta(hours=2)
        item = f"<item><link>{url}</link><pubDate>{moment:%a, %d %b %Y %X} +0000</pubDate></item>"
        self.fetch(f"{url.rpartition('/')[0]}/feed", f"<rss><channel>{item}</channel></rss>")
