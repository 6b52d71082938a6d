"""Telling what a dump's cell holds: bytes escaped as text, markup, or plain text."""

import binascii
import codecs
import re
from contextlib import suppress

from udfs.content import coding_of

_BASE64 = re.compile(rb"(?:[A-Za-z0-9+/]{60,76}+\r?\n)*+[A-Za-z0-9+/]*+=?=?\s*+")
# Anything shorter may be a word, such as `NotFound`.
_SURELY_BASE64 = 40
_PYTHON = re.compile(rb"""(?:bytearray\()?b(['"])([ -~]*)\1\)?""")
# DuckDB escapes every quote too, which tells its bytes from a page with such escapes in a script.
_UNESCAPED = rb"""[^"'\\\0-\x1f\x7f-\xff]*+"""
_DUCKDB = re.compile(rb"(?:%s\\x[0-9A-F]{2})++%s" % (_UNESCAPED, _UNESCAPED))
_POSTGRES = re.compile(rb"\\x((?:[0-9a-f]{2})++)")
_OPENS_AS_MARKUP = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:<[!?]|<[A-Za-z][\w:-]*+(?:\s*+/?>|\s++[\w:-]++\s*+=)|HTTP/\d)"
)
_BLOCK_END = re.compile(rb"</(?:p|div|li|h[1-6]|td|html)>|<br ?/?>", re.IGNORECASE)


def unescaped_bytes(cell: bytes) -> bytes | None:
    """The original bytes, if Spark, pandas, DuckDB or PostgreSQL has escaped them as `cell`."""
    with suppress(ValueError):
        if found := _POSTGRES.fullmatch(cell):
            return bytes.fromhex(found[1].decode())
        if found := _PYTHON.fullmatch(cell):
            return codecs.escape_decode(found[2])[0]
        if _DUCKDB.fullmatch(cell):
            return codecs.escape_decode(cell)[0]
        if cell.strip() and _BASE64.fullmatch(cell):
            data = binascii.a2b_base64(cell)
            return data if len(cell) >= _SURELY_BASE64 or is_page(data) else None
    return None


def is_page(body: bytes) -> bool:
    """Whether it is markup, perhaps compressed or in an HTTP response. One or two tags are not."""
    if _OPENS_AS_MARKUP.match(body) or coding_of(body):
        return True
    ends = len(_BLOCK_END.findall(body))
    return ends > 0 and (body.rstrip().endswith(b">") or ends > max(1, body.count(b"\n") / 2))
