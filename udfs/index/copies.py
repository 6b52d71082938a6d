"""The terms by which one copy's site, language and date are tested together."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from udfs.index.periods import period_term, periods_around
from udfs.index.published import Published
from udfs.urls import site_of, url_key

ANY = ""  # in place of a host or a language


class Copy(NamedTuple):
    hosts: Sequence[str]
    language: str | None
    period: str | None  # its date, as a Period's name
    is_estimate: bool

    @classmethod
    def of(cls, article: Mapping[str, Any]) -> "Copy":
        published = Published.day_of(article)
        hosts = hosts_of(article["url_key"], article["site"])
        return cls(hosts, article["language"], published.period, published.is_estimate)


def copy_prefix(host: str, language: str) -> str:
    """A term by itself, for any date or none. A `period_term` after it narrows it."""
    return f"{host} {language} "


def copy_terms(story: Mapping[str, Any], copies: Sequence[Copy]) -> Iterator[str]:
    """With no site, a story is filed under its own date, and so it is in its own language."""
    period, language = Published.day_of(story).period, story["language"]
    filed = {(ANY, ANY, period), (ANY, language or ANY, period)}
    for copy in copies:
        if copy.language and copy.language != language:
            filed.add((ANY, copy.language, copy.period))
        for host in copy.hosts:
            filed |= {(host, ANY, copy.period), (host, copy.language or ANY, copy.period)}
    for host, language, period in filed:
        yield (prefix := copy_prefix(host, language))
        for name in periods_around(period) if period else ():
            yield prefix + period_term(name)


def hosts_of(key: str, site: str | None) -> tuple[str, ...]:
    """A page's host without `www.`, then each domain above it, up to its site."""
    return _hosts(key.partition(")")[0], site) if site else ()


def host_named(text: str) -> str:
    """From `news.example` or `https://www.news.example/`. Raises ValueError if there is a path."""
    url = text if "://" in text else f"http://{text}"
    key = url_key(url)
    hosts = hosts_of(key, site_of(url))
    if not hosts or key.partition(")")[2] != "/" or "#" in url or "*" in url:
        raise ValueError(text)
    return hosts[0]


@lru_cache(maxsize=1 << 14)
def _hosts(reversed_host: str, site: str) -> tuple[str, ...]:
    labels = reversed_host.partition(":")[0].split(",")[::-1]
    domains = (".".join(labels[at:]) for at in range(len(labels)))
    return (*(domain for domain in domains if domain.endswith(f".{site}")), site)
