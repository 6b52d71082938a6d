"""From an `href` as written to the address that a browser would open."""

import re

from ada_url import join_url

from udfs.compiled.pages import is_plain_link
from udfs.urls import site_of

# Browsers and crawlers give up on longer addresses, which are mostly data in disguise.
MAX_URL_LENGTH = 2048

_NOT_WEB = ("#", "javascript:", "mailto:", "tel:")
_ORIGIN = re.compile(r"https?://[^/]*")


def web_address(base: str, href: str) -> str | None:
    """`href` resolved against `base`, without its fragment. None unless it is http or https."""
    try:
        url = join_url(base, href)
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None


def is_plain_address(href: str) -> bool:
    """Whether `href` is a whole web address, which the parser would leave as it is."""
    return is_plain_link(href) and href[0] != "/"


class Addresses(dict[str, str | None]):
    """Maps each `href` of a page to its address, or to None if it leads to no other web page."""

    def __init__(self, url: str, base: str | None = None) -> None:
        self.own = url if is_plain_address(url) else web_address(url, url)
        self._base = self.own or "about:blank"
        if base and len(base) <= MAX_URL_LENGTH:  # or every relative link would repeat it
            self._base = web_address(self._base, base) or self._base
        origin = _ORIGIN.match(self._base)
        self._origin = origin[0] if origin else None
        self._site = site_of(self.own or "")

    def is_on_site(self, href: str) -> bool:
        """Whether it leads to another page under the same registrable domain."""
        address = self[href]
        return address is not None and site_of(address) == self._site

    def __missing__(self, href: str) -> str | None:
        address: str | None = None
        if href and len(href) <= MAX_URL_LENGTH and not href.startswith(_NOT_WEB):
            page = href.partition("#")[0]
            if page.startswith("//") and self._origin:
                page = self._origin.partition("//")[0] + page
            if self._origin and is_plain_link(page):
                address = self._origin + page if page[0] == "/" else page
            else:
                address = web_address(self._base, href)
        self[href] = address = None if address == self.own else address
        return address

    def look_up(self, hrefs: list[str]) -> None:
        """Map together the many that need no parser, which is faster than as each is asked for."""
        origin, own = self._origin, self.own
        for href in filter(is_plain_link, dict.fromkeys(hrefs)) if origin else ():
            if len(href) <= MAX_URL_LENGTH:
                address = f"{origin}{href}" if href[0] == "/" else href
                self[href] = None if address == own else address
