"""Which of a story's sites a copy credits, by name, by its byline or by its canonical link."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from udfs.batches import Row
from udfs.language.han import simplifier
from udfs.outlets import (
    agency_sites,
    in_one_script,
    is_agency,
    name_stem,
    outlet_name,
    sounds_like_an_outlet,
)
from udfs.urls import site_of

# "新华网-新华社", "AP/Reuters"
_BETWEEN_NAMES = re.compile(r" ?[/|、,，·—_] ?| - |(?<![ -~])-")
_ORIGIN = re.compile(r"[^/]*//[^/?]*")
# What a site's generator writes when nobody has told it the address.
_PLACEHOLDER_SITE = re.compile(r"[^.]*|[\d.]+|(?:example|yoursite|yourdomain)\.(?:com|org)")


class Credit(NamedTuple):
    sites: frozenset[str] = frozenset()  # the other sites of the story that it credits
    uncrawled_source: str | None = None  # a credited name that is none of those, as printed


class StorySites:
    """The sites of one story, and the names by which a credit may refer to them."""

    def __init__(self, articles: Sequence[Row]) -> None:
        self._articles = articles

    def credit_of(self, article: Row) -> Credit:
        own, name = article["site"], article["credited_source"] or self._outlet_in_byline(article)
        canonical = _canonical_site(article)
        if not (name or canonical):
            return Credit()
        named = self._sites_named(name) if name else set()
        sites = (named | ({canonical} & self._sites.get(canonical or "", set()))) - {own}
        if sites:
            return Credit(frozenset(filter(None, sites)))
        if name and not named:
            return Credit(uncrawled_source=name)
        return Credit(uncrawled_source=None if _is_a_mirror(article, canonical) else canonical)

    def credited_outlet(self, article: Row) -> str | None:
        name = article["credited_source"] or next(filter(is_agency, article["authors"] or ()), None)
        if not name:
            return None
        # Where the story is on the credited site too, that site's own spelling is known.
        outlets = {outlet for site in self._sites_named(name) for outlet in self._outlets[site]}
        return outlets.pop() if len(outlets) == 1 else source_outlet(name, article["language"])

    @cached_property
    def _outlets(self) -> dict[str, set[str]]:
        outlets = defaultdict(set)
        for article in self._articles:
            outlets[article["site"]].add(article["outlet"])
        return outlets

    @cached_property
    def _sites(self) -> dict[str, set[str]]:
        sites = defaultdict(set)
        for site, name in {(article["site"], article["site_name"]) for article in self._articles}:
            for key in _keys(site, site.partition(".")[0], name) | {site}:
                sites[key].add(site)
        return sites

    @cached_property
    def _sites_by_byline(self) -> dict[str, set[str]]:
        """The sites on which each outlet has the byline."""
        sites = defaultdict(set)
        for article in self._articles:
            for name in _outlets_in_byline(article):
                sites[name_stem(name)].add(article["site"])
        return sites

    def _outlet_in_byline(self, article: Row) -> str | None:
        """An outlet in the byline that is a site of the story, or has the byline on several."""
        for name in _outlets_in_byline(article) if len(self._articles) > 1 else ():
            # A site that gives no name of its own may be that outlet.
            is_shared = len(self._sites_by_byline[name_stem(name)]) > 1 and article["site_name"]
            if is_shared or self._sites_named(name):
                return name
        return None

    def _sites_named(self, name: str) -> set[str]:
        agencies = (*_parts(name), name.partition(" ")[0])  # "Reuters Health"
        domains = (site for part in agencies for site in agency_sites(part))
        keys = {*_keys(name), *domains, site_of(f"http://{name}") or ""}
        return {site for key in keys for site in self._sites.get(key, ())}


def source_outlet(credit: str, language: str | None) -> str:
    """A credit as an outlet's name. Of "AP/Reuters" or "Reuters Health", the first agency."""
    agencies = filter(agency_sites, (*_parts(credit), credit.partition(" ")[0]))
    return outlet_name(in_one_script(next(agencies, credit), language))


def _outlets_in_byline(article: Row) -> list[str]:
    return list(filter(sounds_like_an_outlet, article["authors"] or ()))


def _parts(name: str) -> list[str]:
    return [name, *_BETWEEN_NAMES.split(name)]


@lru_cache(maxsize=1 << 14)
def _keys(*names: str | None) -> frozenset[str]:
    parts = (part for name in filter(None, names) for part in _parts(name))
    plain = (part if part.isascii() else simplifier().convert(part) for part in parts)
    return frozenset(key for key in map(name_stem, plain) if len(key) > 1)


def _canonical_site(article: Row) -> str | None:
    """The other site that its canonical link names. A link to a front page is ignored."""
    url = article["canonical_url"]
    site = url and site_of(url)
    if not site or site == article["site"] or _PLACEHOLDER_SITE.fullmatch(site):
        return None
    return site if _path(url) else None


def _is_a_mirror(article: Row, site: str | None) -> bool:
    """A publisher with two domains uses the same name or the same paths on both."""
    if site is None:
        return False
    has_its_name = site.partition(".")[0] == article["site"].partition(".")[0]
    return has_its_name or _path(article["canonical_url"]) == _path(article["url"])


def _path(url: str) -> str:
    return _ORIGIN.sub("", url.strip(), 1).strip("/")
