"""Notes for a search that may not do what its author meant."""

import re
from collections.abc import Iterator

from dateline.search import syntax
from dateline.search.request import Search
from dateline.wording import Wording
from udfs.index.copies import host_named
from udfs.urls import site_of

_STAR = re.compile(r"[A-Za-z0-9]\*|\*[A-Za-z0-9]")


def notes_on(search: Search, wording: Wording) -> list[str]:
    notes = (wording.say(f"note_{name}", value=value) for name, value in _likely_mistakes(search))
    return list(dict.fromkeys(notes))


def _likely_mistakes(search: Search) -> Iterator[tuple[str, str]]:
    every = list(syntax.every(search.tree))
    sites = [words.text for words in every if words.field == "site"]
    yield from (
        ("site", text) for text in filter(None, [search.site, *sites]) if not _is_site(text)
    )
    for words in every[1:-1]:
        if not words.is_quoted and words.text in ("or", "not"):
            yield "lower_case", words.text
    for words in every:
        if _STAR.search(words.text) and not (words.prefix or words.field == "site"):
            yield "star", words.text
        if words.distance:
            yield "distance", words.distance


def _is_site(text: str) -> bool:
    """Not a bare name, a path, or an ending that many sites share, such as gov.uk."""
    try:
        host = host_named(text)
    except ValueError:
        return False
    return site_of(f"http://below.{host}") in (None, site_of(f"http://{host}"))
