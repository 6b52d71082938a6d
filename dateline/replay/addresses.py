"""Addresses as people type them, and as the archive writes them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote, unquote_to_bytes

from ada_url import join_url

from udfs.hrefs import is_plain_address

ROOT = "/web/"
# Replaces any address that the archive cannot hold. It loads nothing and leads nowhere.
NOWHERE = "about:invalid"
# The modifiers that may follow a timestamp.
AS_STORED, AS_CSS, WITHOUT_BANNER, AS_FRAME = "id_", "cs_", "if_", "fr_"

_WEB_SCHEME = re.compile(r"(https?):/*", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(?:/|$))", re.IGNORECASE)
_IN_AN_ARCHIVE = re.compile(
    r"(?:https?://)?(?P<host>[^/]*)/(?:web|wayback)/"
    r"(?:[0-9*]+(?:~[0-9a-f]+)?(?:[a-z]{2}_)?(?:,from=[^/]*)?/)?(?P<url>.+)"
)
_WRAPPING = ' \t\r\n\u00a0\u3000\u200b\ufeff<>"“”'
_OPENING, _CLOSING = "([（【《「'‘", ".,;:!?)]'’。，、；：！？）】》」"
_MAX_CLOSING_MARKS = 3
# The characters left unescaped by browsers, encodeURIComponent, common servers, and strict
# libraries.
_KEPT_UNESCAPED = (":@!$&'()*+,;=", "!'()*", ":@,", "")
_ESCAPED_NOT_ASCII = re.compile(r"(?:%[89a-f][0-9a-f])+", re.IGNORECASE)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PRINTABLE = "".join(map(chr, range(0x21, 0x7F)))
_LEGACY_ENCODINGS = ("gb18030", "big5hkscs", "cp932", "euc_jp", "cp949", "cp1252")


def typed_url(text: str) -> str:
    """People leave out `http://`, and proxies fold its two slashes into one."""
    text = text.strip()
    if scheme := _WEB_SCHEME.match(text):
        return f"{scheme[1].lower()}://{text[scheme.end() :]}"
    return text if _OTHER_SCHEME.match(text) else f"http://{text.lstrip('/')}"


def pasted_url(text: str, own_host: str) -> str:
    """As `typed_url`, but also unwraps brackets and any archive's replay address."""
    text = text.strip(_WRAPPING).lstrip(_OPENING)
    if found := _IN_AN_ARCHIVE.fullmatch(text):
        is_archive = found["host"] in ("", own_host, "web.archive.org")
        text = found["url"] if is_archive or _WEB_SCHEME.match(found["url"]) else text
    return typed_url(text)


def candidate_urls(url: str) -> list[str]:
    """What a pasted URL may stand for, the likeliest first.

    The sentence around it may have left its punctuation, and programs differ on whether they
    escape signs such as `:` and `(` in a path.
    """
    ends = [url]
    while len(ends) <= _MAX_CLOSING_MARKS and ends[-1][-1] in _CLOSING:
        ends.append(ends[-1][:-1].rstrip(_WRAPPING))
    candidates = []
    for end in ends:
        page, mark, query = end.partition("?")
        *site, path = page.split("/", 3)
        paths = [path]
        if site[2:]:
            paths += [quote(unquote_to_bytes(path), f"/{kept}") for kept in _KEPT_UNESCAPED]
        candidates += ["/".join([*site, spelled]) + mark + query for spelled in paths]
    return list(dict.fromkeys(candidates))


def readable(url: str) -> str:
    """Without the scheme, and with escaped Chinese spelled out. It still finds the same page."""
    short = url.removeprefix("https://").removeprefix("http://")
    plain = _ESCAPED_NOT_ASCII.sub(lambda escapes: unquote(escapes[0]), short)
    is_safe = plain.isprintable() and "\ufffd" not in plain and plain == plain.strip(_WRAPPING)
    return plain if is_safe else short


def respellings(url: str) -> Iterator[str]:
    """A browser writes a query in its page's encoding, but some crawlers wrote it in UTF-8."""
    page, _, query = url.partition("?")
    if not (sent := unquote_to_bytes(query)).isascii():
        for encoding in _LEGACY_ENCODINGS:
            with suppress(UnicodeDecodeError):
                yield f"{page}?{sent.decode(encoding)}"


def web_url(reference: str, base: str | None = None) -> str | None:
    """As a browser would write it: ASCII, and with no `..` that could climb out of the archive."""
    try:
        url: str = join_url(base or reference, reference)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


def archive_path(timestamp: str, url: str, modifier: str = "", root: str = ROOT) -> str:
    return f"{root}{timestamp}{modifier}/{url}"


@dataclass(frozen=True)
class Rewriter:
    """Rewrites the references of one archived document to point into the archive, at one time."""

    base: str
    timestamp: str
    encoding: str = "utf-8"  # the document's, in which a browser writes a query

    def __call__(self, reference: str, modifier: str = "") -> str:
        reference = reference.strip()
        if reference.startswith("#") or reference[:5].lower() == "data:":
            return reference
        url = self._resolved(reference)
        return archive_path(self.timestamp, url, modifier) if url else NOWHERE

    def _resolved(self, reference: str) -> str | None:
        is_from_root = reference[:1] == "/" and reference[1:2] != "/"
        whole = "/".join(self.base.split("/", 3)[:3]) + reference if is_from_root else reference
        if is_plain_address(whole):  # most are, and parsing them all would double the page's time
            return whole
        return web_url(self._with_query_encoded(reference), self.base)

    def _with_query_encoded(self, reference: str) -> str:
        if reference.isascii() or self.encoding.startswith("utf"):
            return reference
        address, sign, fragment = reference.partition("#")
        page, mark, query = address.partition("?")
        return page + mark + _NOT_ASCII.sub(self._encoded, query) + sign + fragment

    def _encoded(self, character: re.Match[str]) -> str:
        try:
            return quote(character[0].encode(self.encoding), _PRINTABLE)
        except UnicodeEncodeError:
            return quote(f"&#{ord(character[0])};")
