"""What the fetches of one URL say about its links."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ada_url import join_url

from udfs.urls import REDIRECTS, url_key

_GONE = (404, 410)
# 304 is a revisit that names the body it saw before.
_SERVED = (None, 200, 203, 304)


class Fetch(NamedTuple):
    url: str
    digest: str | None
    time: int | None
    status: int | None
    location: str | None


@dataclass
class Stretch:
    """Consecutive fetches that found the same pages: usually one, or none once it is gone."""

    pages: list[int]
    first: int | None
    last: int | None
    until: int | None = None  # the next stretch's first fetch


def stretches(
    fetches: Iterable[Fetch], pages: Mapping[tuple[str, str | None], int]
) -> list[Stretch]:
    """A URL's history, oldest first. `pages` numbers its versions by URL and digest.

    Fetches at one instant count together. Those with no time come last, as one stretch.
    """
    fetches = list(fetches)
    if len(fetches) == 1 and _has_page(only := fetches[0], pages):  # as with most URLs
        return [Stretch([pages[only.url, only.digest]], only.time, only.time)]
    informative = sorted(
        (fetch for fetch in fetches if _has_page(fetch, pages) or _is_gone(fetch)),
        key=lambda fetch: (fetch.time is None, fetch.time, fetch.url, fetch.digest or ""),
    )
    history: list[Stretch] = []
    for time, together in groupby(informative, key=lambda fetch: fetch.time):
        found = [pages[fetch.url, fetch.digest] for fetch in together if _has_page(fetch, pages)]
        if history and time is not None:
            if history[-1].pages == found:
                history[-1].last = time
                continue
            history[-1].until = time
        history.append(Stretch(found, time, time))
    return history


def redirect_target(url: str, status: int | None, location: str | None) -> str | None:
    """Where a response sends the browser, if it is a redirect that can be followed."""
    if status not in REDIRECTS or not location:
        return None
    try:
        return str(join_url(url, location))
    except ValueError:
        return None


def _has_page(fetch: Fetch, pages: Mapping[tuple[str, str | None], int]) -> bool:
    return fetch.status in _SERVED and (fetch.url, fetch.digest) in pages


def _is_gone(fetch: Fetch) -> bool:
    """A server's failure says nothing of the page, nor does a redirect from http to https."""
    if fetch.status not in REDIRECTS:
        return fetch.status in _GONE
    target = redirect_target(fetch.url, fetch.status, fetch.location)
    return target is None or url_key(target) != url_key(fetch.url)
