"""What an exclusion covers. Manifests store exclusions, so their meaning is part of the format.

An exclusion is the start of a `url_key`, in one of three forms:

    example,a)/news/           /news, /news?page=2 and /news/1, but not /newsletter
    example,a)/read?id=1&      /read with the parameter id=1, whichever others it has
    example,a)/news            every key that begins so
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from schemas.url_keys import url_key, web_parts

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
# Crawlers file a page's text and picture under names such as `urn:text:https://a.example/`.
_RECORD_OF_A_PAGE = re.compile(r"(?:[\w.+-]+:)+(?=https?://)", re.IGNORECASE)
# A key may spell this character either way, as the query of an address does.
_CARET = re.compile(r"\\\^|%5E")
# A key keeps this character unchanged, and it sorts after the other ASCII characters.
_END = "~"
# Parts of an address that a key drops. Without them, an exclusion would cover more than was meant.
_LOST_PARTS = {
    r"#": "Pages are stored without what follows #",
    r"^[^/]*//[^/?]*@": "Pages are stored without what comes before @",
    r"^[^?]*[/\\](\.|%2e){2}([/\\?]|$)": "Its .. leads to another folder",
    r";jsessionid=": "Pages are stored without a session's id",
}


def exclusion_for(address: str) -> str:
    """From what a user gives: a URL, for it and what lies below it, or `URL*` for a bare prefix.

    Raises ValueError, with advice, where the exclusion would not mean what the address does.
    """
    url = address.strip().removesuffix("*")
    url = url if _SCHEME.match(url) else f"https://{url}"
    if "*" in url:
        raise ValueError(
            f"{address} has a * before its end. Give each host by itself, and a * only as the "
            "last character, as in https://a.example/news-*"
        )
    if web_parts(url) is None:
        raise ValueError(f"{address!r} is no web address. Give one like https://a.example/news/")
    key = url_key(url)
    for part, loss in _LOST_PARTS.items():
        if re.search(part, url, re.IGNORECASE):
            raise _would_cover_more(address, loss, key)
    if address.strip().endswith("*") and re.search(r"//.+[/?]", url):
        return _bare_prefix(address, url)
    if "?" in key:
        return f"{key}&"
    if "?" in url:
        raise _would_cover_more(address, "Pages are stored without such a query", key)
    return f"{key.removesuffix('/')}/"


def _bare_prefix(address: str, url: str) -> str:
    """A character is appended while the key is made, so that a closing slash or dot is kept."""
    key = url_key(url + _END)
    if not key.endswith(_END) or key.count("&") < url.count("&") or ("?" in url) != ("?" in key):
        raise ValueError(
            f"{address} cannot be matched as a prefix, since a query is stored in sorted order "
            "and without tracking parameters. Give whole parameters, with no *."
        )
    return key.removesuffix(_END)


def _would_cover_more(address: str, loss: str, key: str) -> ValueError:
    what = "the whole site" if key.endswith(")/") else "more than that"
    return ValueError(
        f"Cannot exclude {address}. {loss}, so it would cover {what}. "
        "Give the address without that part, if that is what you mean."
    )


def coverage(exclusions: Sequence[str]) -> Callable[[str], bool]:
    """The test of whether any of `exclusions` covers a key, or the page that the key wraps."""
    return _coverage(tuple(exclusions))


@lru_cache(maxsize=8)
def _coverage(exclusions: tuple[str, ...]) -> Callable[[str], bool]:
    if not exclusions:
        return lambda key: False
    matches = re.compile(key_pattern(exclusions)).match

    def covers(key: str) -> bool:
        if wrapper := _RECORD_OF_A_PAGE.match(key):
            key = url_key(key[wrapper.end() :])
        return matches(key) is not None

    return covers


def key_pattern(exclusions: Sequence[str]) -> str:
    """A regular expression for the keys under one or more exclusions, for Python and Java alike."""
    return _CARET.sub(r"(?:\\^|%5E)", f"^(?:{'|'.join(map(_pattern, exclusions))})")


def common_start(exclusion: str) -> str:
    """What all the keys under it begin with, for looking them up in a sorted list."""
    return re.split(r"\?|\^|%5E|/$", exclusion)[0]


def _pattern(exclusion: str) -> str:
    path, _, query = exclusion.partition("?")
    if query.endswith("&"):
        needed = (f"(?=(?:.*&)?{re.escape(pair)}(?:&|$))" for pair in query[:-1].split("&"))
        return rf"{re.escape(path)}\?{''.join(needed)}"
    if exclusion.endswith("/"):  # keys drop a closing slash
        return f"{re.escape(exclusion[:-1])}(?:[/?]|$)"
    return re.escape(exclusion)
