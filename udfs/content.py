"""Undoing a body's Content-Encoding."""

import io
import zlib

import pyarrow as pa

# Far above any real page, and low enough that a compression bomb cannot take a worker down.
MAX_CONTENT_BYTES = 128 << 20
GZIP_MAGIC = b"\x1f\x8b"


class BadEncoding(ValueError):
    pass


def decompress(body: bytes, content_encoding: str | None) -> bytes:
    """The content of a stored body. Raises BadEncoding where it cannot be had."""
    for coding in reversed((content_encoding or "").lower().replace(",", " ").split()):
        try:
            body = _undo(coding, body)
        except (zlib.error, OSError) as error:
            raise BadEncoding(f"The body is not valid {coding}: {error}") from error
        if len(body) > MAX_CONTENT_BYTES:
            raise BadEncoding(f"The body expands to over {MAX_CONTENT_BYTES >> 20} MiB")
    return body


def _undo(coding: str, body: bytes) -> bytes:
    limit = MAX_CONTENT_BYTES + 1
    if body[:64].lstrip().startswith(b"<") or not body:
        return body  # many crawlers decompress the body and leave the header
    if coding in ("gzip", "x-gzip") and body.startswith(GZIP_MAGIC):
        return zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, limit)
    if coding == "deflate":
        wrapped = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
        return zlib.decompressobj(zlib.MAX_WBITS * (1 if wrapped else -1)).decompress(body, limit)
    if coding in ("br", "zstd"):
        stream = pa.CompressedInputStream(pa.BufferReader(body), coding.replace("br", "brotli"))
        content = io.BytesIO()
        while content.tell() < limit and (chunk := stream.read(1 << 20)):
            content.write(chunk)
        return content.getvalue()
    return body  # `identity`, or a charset in the wrong header
