"""From a stored body to its content, and from that to text."""

import io
import zlib
from codecs import BOM_UTF8

import pyarrow as pa
from resiliparse.parse.encoding import bytes_to_str
from w3lib.encoding import html_encoding

# Far above any real page, and low enough that a compression bomb cannot take a worker down.
MAX_CONTENT_BYTES = 128 << 20
GZIP_MAGIC = b"\x1f\x8b"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SIGNATURES = {
    "gzip": (GZIP_MAGIC,),
    "zstd": (ZSTD_MAGIC,),
    "deflate": (b"x\x01", b"x^", b"x\x9c", b"x\xda"),
}
# Of a truncated stream, Arrow withholds the last step.
_STEP_BYTES = 4 << 10


class BadEncoding(ValueError):
    pass


def as_text(content: bytes, content_type: str | None = None, url: str = "") -> str:
    """In the charset that a browser would take, or as UTF-8 where only that fits the bytes."""
    charset = charset_of(content, content_type, url)
    return str(bytes_to_str(bytes(content), charset, "replace", fallback_encodings=["utf-8"]))


def charset_of(content: bytes, content_type: str | None = None, url: str = "") -> str:
    """The charset that a browser would take. The country of `url` helps where none is declared."""
    charset = html_encoding(content_type, content, url=url.encode(errors="replace").decode())
    return "gb18030" if charset == "gbk" else charset  # which is what browsers mean by it


def coding_of(body: bytes) -> str | None:
    """The Content-Encoding that a body's first bytes show."""
    if body[:32].isascii():  # as "x^2" is
        return None
    return next((name for name, starts in _SIGNATURES.items() if body.startswith(starts)), None)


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
    # Many crawlers decompress the body and leave the header. But Brotli and deflate have no
    # signature, and may begin as markup does.
    may_be_plain = not body or body[:64].removeprefix(BOM_UTF8).lstrip().startswith(b"<")
    try:
        content, is_whole = _decompressed(coding, body)
    except (zlib.error, OSError):
        if may_be_plain:
            return body
        raise
    return body if may_be_plain and not is_whole else content


def _decompressed(coding: str, body: bytes) -> tuple[bytes, bool]:
    """The content, and whether the body was one whole stream."""
    limit = MAX_CONTENT_BYTES + 1
    if coding in ("br", "zstd"):
        stream = pa.CompressedInputStream(pa.BufferReader(body), coding.replace("br", "brotli"))
        content = io.BytesIO()
        try:
            while content.tell() < limit and (chunk := stream.read(_STEP_BYTES)):
                content.write(chunk)
        except OSError as error:
            if "Truncated" not in str(error) or not content.tell():
                raise
            return content.getvalue(), False
        return content.getvalue(), True
    if coding in ("gzip", "x-gzip") and body.startswith(GZIP_MAGIC):
        bits = zlib.MAX_WBITS | 16
    elif coding == "deflate" and body:
        wrapped = body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
        bits = zlib.MAX_WBITS * (1 if wrapped else -1)
    else:
        return body, True  # `identity`, or a charset in the wrong header
    inflater = zlib.decompressobj(bits)
    return inflater.decompress(body, limit), inflater.eof and not inflater.unused_data
