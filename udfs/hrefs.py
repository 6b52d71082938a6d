"""From an `href` as written to the address that a browser would open."""

import re

from ada_url import join_url

from udfs.compiled.pages import MAX_URL_LENGTH, plain_address
from udfs.urls import site_of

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
    return plain_address(href, None) == href


class Addresses(dict[str, str | None]):
    """Maps each `href` of a page to its address, or to None if it leads to no other web page."""

    def __init__(self, url: str, base: str | None = None) -> None:
        self.own = url if is_plain_address(url) else web_address(url, url)
        self._base = self.own or "about:blank"
        if base and len(base) <= MAX_URL_LENGTH:  # or every relative link would repeat it
            self._base = web_address(self._base, base) or self._base
        origin = _ORIGIN.match(self._base)
        self.origin = origin[0] if origin else None  # of the base
        self.site = site_of(self.own or "")
        self._is_base_on_site = self._base is self.own or site_of(self._base) == self.site

    def is_on_site(self, href: str) -> bool:
        """Whether it leads to another page under the same registrable domain."""
        address = self[href]
        if address is None:
            return False
        if address.startswith(f"{self.origin}/"):
            return self._is_base_on_site
        return site_of(address) == self.site

    def __missing__(self, href: str) -> str | None:
        address = plain_address(href, self.origin)
        if not address and 0 < len(href) <= MAX_URL_LENGTH and not href.startswith(_NOT_WEB):
            address = web_address(self._base, href)
        self[href] = address = None if address == self.own else address
        return address
