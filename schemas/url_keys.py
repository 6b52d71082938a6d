"""`url_key`, the identity of a URL. A change here is a change of warehouse format."""

import re
from functools import cache, lru_cache
from itertools import filterfalse

from ada_url import normalize_url

URL_KEY_VERSION = 1

_PARTS = re.compile(r"https?://(?:[^/@]*@)?([^/]*)([^?#]*)(?:\?([^#]*))?")
# Most addresses are already as the URL standard writes them, and need no parser. That leaves
# Punycode and dot folders to rule out: see `web_parts`.
_PLAIN_PARTS = re.compile(
    r"https?://([a-z0-9][a-z0-9.-]*\.[a-z]++)(/[A-Za-z0-9_~,+=:;@.&%!$()*/-]*+)"
    r"(?:\?([A-Za-z0-9_~,+=:;@.&%!$()*?/-]*+)|)"
).fullmatch
_TRACKING = re.compile(
    r"(?:utm_\w+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|igshid|mc_cid|mc_eid"
    r"|_ga|_gl|_hsenc|_hsmi|mkt_tok|spm|phpsessid|jsessionid)(?:=|$)",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
# Escapes of non-ASCII bytes in upper case are already in the form that a key needs.
_ESCAPE = re.compile(r"%(?![89A-F][0-9A-F])[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[A-Za-z0-9_~.-]")
_WWW = re.compile(r"www\d*\.(?=.+\.)")
IP_ADDRESS = re.compile(r"[\d.]+|\[.*\]")
_HOST_AND_PORT = re.compile(r"(.*?)(:\d+)?")


@lru_cache(maxsize=1 << 16)  # a site's pages share most of their links
def url_key(url: str) -> str:
    """The SURT form: `https://www.a.example/x/?b=2&a=1#top` gives `example,a)/x?a=1&b=2`.

    Anything but a web address, such as `dns:a.example`, is its own key.
    """
    parts = web_parts(url)
    if parts is None:
        return url.strip()
    host, path, query = parts
    if "%" in path:
        path = _plain_escapes(path)
    if ";" in path:
        path = _SESSION_IN_PATH.sub("", path)
    key = _host_key(host) + (path.rstrip("/") or "/")
    if not query:
        return key
    pairs = (_plain_escapes(query) if "%" in query else query).split("&")
    kept = sorted(filterfalse(_TRACKING.match, filter(None, pairs)))
    return f"{key}?{'&'.join(kept)}" if kept else key


def web_parts(url: str) -> tuple[str, str, str | None] | None:
    """The host, path and query, as the URL standard writes them. None unless a web address."""
    match = _PLAIN_PARTS(url)
    if not match or "/." in url or "xn--" in url or ("%" in url and "/%2e" in url.lower()):
        try:
            match = _PARTS.match(normalize_url(url))
        except ValueError:
            return None
    return (match[1], match[2], match[3]) if match else None


def _plain_escapes(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _plain_escape(escape[0]), text)


@cache
def _plain_escape(escape: str) -> str:
    character = chr(int(escape[1:], 16))
    return character if _UNRESERVED.match(character) else escape.upper()


def split_port(host: str) -> tuple[str, str]:
    if ":" not in host:
        return host.rstrip("."), ""
    match = _HOST_AND_PORT.fullmatch(host)
    assert match  # the pattern matches any host
    return match[1].rstrip("."), match[2] or ""


@lru_cache(maxsize=1 << 14)
def _host_key(host: str) -> str:
    name, port = split_port(host)
    if not IP_ADDRESS.fullmatch(name):
        www = _WWW.match(name)
        name = ",".join(reversed(name[www.end() if www else 0 :].split(".")))
    return f"{name}{port})"
