"""Whether an input record belongs to an excluded page, even one that is too damaged to say so."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import zstandard

from schemas.exclusions import coverage
from schemas.url_keys import url_key
from udfs.ingest.entries import MAX_RECORD_BYTES

# A link's address is matched too, with its attribute, so that it can be passed over.
_ADDRESS = re.compile(
    rb"""((?:href|src|srcset|action)=[\\"']{0,3})?(https?://[^\s"<>\\]{1,8192})""", re.IGNORECASE
)
_JSON_ESCAPE = re.compile(rb"\\/|\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")
_CELL_END = re.compile(r"[,;|']")
_ASCII = bytes(range(128))
_WEB_KEY = re.compile(r"[^/]+\)/")
_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    b"\x1f\x8b\x08": lambda: zlib.decompressobj(zlib.MAX_WBITS | 16),
    b"\x28\xb5\x2f\xfd": lambda: zstandard.ZstdDecompressor().decompressobj(),
}
# What a step unpacks is lost if the step meets damage.
_STEP_BYTES = 64


def covers_record(
    exclusions: Sequence[str], key: str | None, rejected: bytes | None = None
) -> bool:
    """`rejected` is the bytes of a record that ingest turned down.

    If no web address could be read from it, it belongs to any that it has outside a link.
    """
    covers = coverage(exclusions)
    if key and covers(key):
        return True
    if rejected is None or (key and _WEB_KEY.match(key)):
        return False
    given = [f"https://{key.lstrip('/')}"] if key else []  # a URL that only lacks its scheme
    return any(covers(url_key(url)) for url in (*given, *_addresses(_unpacked(rejected))))


def _addresses(content: bytes) -> Iterator[str]:
    plain = _JSON_ESCAPE.sub(lambda m: chr(int(m[1], 16)).encode() if m[1] else b"/", content)
    for match in _ADDRESS.finditer(plain):
        if not match[1]:
            url = quote(match[2], safe=_ASCII)
            yield url
            # In a row of CSV, the address may end at the next separator.
            yield _CELL_END.split(url, maxsplit=1)[0]


def _unpacked(raw: bytes) -> bytes:
    """As much as can be had of a compressed WARC record that is cut or damaged."""
    for magic, decompressor in _DECOMPRESSORS.items():
        if raw.startswith(magic):
            member, content = decompressor(), bytearray()
            with suppress(zlib.error, zstandard.ZstdError):
                for start in range(0, len(raw), _STEP_BYTES):
                    content += member.decompress(raw[start : start + _STEP_BYTES])
                    if member.eof or len(content) > MAX_RECORD_BYTES:
                        break
            return bytes(content)
    return raw
