"""The identity of URLs and articles. A change here is a change of warehouse format."""

import hashlib
import re
from functools import cache, lru_cache
from itertools import filterfalse

from ada_url import normalize_url
from publicsuffixlist import PublicSuffixList

# The statuses whose Location header gives a page another address.
REDIRECTS = (301, 302, 303, 307, 308)

_PARTS = re.compile(r"https?://(?:[^/@]*@)?([^/]*)([^?#]*)(?:\?([^#]*))?")
# Most addresses are already as the URL standard writes them, and need no parser. That leaves
# Punycode and dot folders to rule out: see `_web_parts`.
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
# Those of bytes past ASCII, in upper case, are as a key has them.
_ESCAPE = re.compile(r"%(?![89A-F][0-9A-F])[0-9a-fA-F]{2}")
_UNRESERVED = re.compile(r"[A-Za-z0-9_~.-]")
_WWW = re.compile(r"www\d*\.(?=.+\.)")
_IP_ADDRESS = re.compile(r"[\d.]+|\[.*\]")
_HOST_AND_PORT = re.compile(r"(.*?)(:\d+)?")


@lru_cache(maxsize=1 << 16)  # a site's pages share most of their links
def url_key(url: str) -> str:
    """The SURT form: `https://www.a.example/x/?b=2&a=1#top` gives `example,a)/x?a=1&b=2`.

    Anything but a web address, such as `dns:a.example`, is its own key.
    """
    parts = _web_parts(url)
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


def site_of(url: str) -> str | None:
    """The registrable domain, or the host where it has none. None unless a web address."""
    parts = _web_parts(url)
    return _site_of_host(parts[0]) if parts else None


def is_host(name: str) -> bool:
    """Whether a folder's name is a host's, as in a mirror."""
    host = _split_port(name.lower())[0]
    is_reserved = host.endswith((".example", ".test")) or host == "localhost"
    is_known = is_reserved or bool(_suffix_list().privatesuffix(host, accept_unknown=False))
    return is_known and site_of(f"https://{name}/") is not None


def article_id(key: str) -> str:
    return short_hash(key.encode())


def short_hash(data: bytes) -> str:
    """The first 128 bits of SHA-256, in hexadecimal: `substr(sha2(data, 256), 1, 32)` in Spark."""
    return hashlib.sha256(data).hexdigest()[:32]


def key_prefix(url_prefix: str) -> str:
    """What the key of every URL under `url_prefix` begins with; see `is_under`."""
    url = url_prefix.strip()
    url = url if "://" in url else f"http://{url}"
    if _web_parts(url) is None:
        raise ValueError(f"{url_prefix!r} is no URL prefix. Give one like https://a.example/news/")
    key = url_key(url)
    return f"{key}/" if url.endswith("/") and not key.endswith("/") and "?" not in key else key


def _web_parts(url: str) -> tuple[str, str, str | None] | None:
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


def _split_port(host: str) -> tuple[str, str]:
    if ":" not in host:
        return host.rstrip("."), ""
    match = _HOST_AND_PORT.fullmatch(host)
    assert match  # the pattern matches any host
    return match[1].rstrip("."), match[2] or ""


@lru_cache(maxsize=1 << 14)
def _host_key(host: str) -> str:
    name, port = _split_port(host)
    if not _IP_ADDRESS.fullmatch(name):
        www = _WWW.match(name)
        name = ",".join(reversed(name[www.end() if www else 0 :].split(".")))
    return f"{name}{port})"


@lru_cache(maxsize=1 << 14)
def _site_of_host(host: str) -> str:
    name, _ = _split_port(host)
    if "." not in name or _IP_ADDRESS.fullmatch(name):
        return name
    return _suffix_list().privatesuffix(name) or name


@cache
def _suffix_list() -> PublicSuffixList:
    return PublicSuffixList()
