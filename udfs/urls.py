"""The identity of sites and articles. A change here is a change of warehouse format."""

import hashlib
from functools import cache, lru_cache

from publicsuffixlist import PublicSuffixList

from schemas.url_keys import IP_ADDRESS, split_port, url_key, web_parts

# The statuses whose Location header gives a page another address.
REDIRECTS = (301, 302, 303, 307, 308)


def site_of(url: str) -> str | None:
    """The registrable domain, or the host where it has none. None unless a web address."""
    parts = web_parts(url)
    return _site_of_host(parts[0]) if parts else None


def is_host(name: str) -> bool:
    """Whether a folder's name is a host's, as in a mirror."""
    host = split_port(name.lower())[0]
    is_reserved = host.endswith((".example", ".test")) or host == "localhost"
    is_known = is_reserved or bool(_suffix_list().privatesuffix(host, accept_unknown=False))
    return is_known and site_of(f"https://{name}/") is not None


def article_id(key: str) -> str:
    return short_hash(key.encode())


def short_hash(data: bytes) -> str:
    """The first 128 bits of SHA-256, in hexadecimal: `substr(sha2(data, 256), 1, 32)` in Spark."""
    return hashlib.sha256(data).hexdigest()[:32]


def key_prefix(url_prefix: str) -> str:
    """What the key of every URL under `url_prefix` begins with."""
    url = url_prefix.strip()
    url = url if "://" in url else f"http://{url}"
    if web_parts(url) is None:
        raise ValueError(f"{url_prefix!r} is no URL prefix. Give one like https://a.example/news/")
    key = url_key(url)
    return f"{key}/" if url.endswith("/") and not key.endswith("/") and "?" not in key else key


@lru_cache(maxsize=1 << 14)
def _site_of_host(host: str) -> str:
    name, _ = split_port(host)
    if "." not in name or IP_ADDRESS.fullmatch(name):
        return name
    return _suffix_list().privatesuffix(name) or name


@cache
def _suffix_list() -> PublicSuffixList:
    return PublicSuffixList()
