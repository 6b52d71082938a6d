"""HTTP responses as crawlers store them, whole or not."""

import io
import re

from fastwarc.warc import HeaderMap

from udfs.ingest.entries import Fetch, Headers, header_value

STATUS_LINE = re.compile(rb"\s*(?=HTTP/[\d.]+ +(\d{3})\b)")
_END_OF_HEAD = re.compile(rb"\n[ \t\r]*(?:\n|\Z)|\Z")
_CHUNK_SIZE = re.compile(rb"[ \t]*([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\r\n]*)?\r\n")
_LENGTH = re.compile(r"[0-9]{1,18}")
_BARE_LINE_FEED = re.compile(rb"(?<!\r)\n")


def split_http_message(fetch: Fetch) -> None:
    """If the body is a whole HTTP response, move its status and headers out, and de-chunk it."""
    message = fetch.body or b""
    status = STATUS_LINE.match(message)
    if not status:
        return
    while status:
        start, fetch.status = status.end(), int(status[1])
        end = _end_of_head(message, start)
        # "100 Continue" and "103 Early Hints" come before the real response.
        status = STATUS_LINE.match(message, end) if fetch.status < 200 else None
    fetch.headers, fetch.body = parse_headers(message[start:end]), message[end:]
    fetch.content_type = header_value(fetch.headers, "content-type")
    if "chunked" in (header_value(fetch.headers, "transfer-encoding") or "").lower():
        was_chunked = bool(_CHUNK_SIZE.match(fetch.body))
        fetch.body, trailers = _dechunked(fetch.body)
        fetch.headers += trailers or []
        ends_early = was_chunked and trailers is None
    else:
        declared = _LENGTH.fullmatch(header_value(fetch.headers, "content-length") or "")
        ends_early = bool(declared and 0 < len(fetch.body) < int(declared[0]))
    # Some crawlers rewrite a whole page, and leave the headers as they were.
    fetch.is_truncated = ends_early and b"</html>" not in fetch.body[-1024:].lower()


def parse_headers(message: bytes) -> Headers:
    """The fields between a message's first line and its first empty one."""
    head = message[: _end_of_head(message, 0)].rstrip()
    if head.count(b"\n") != head.count(b"\r\n"):
        head = _BARE_LINE_FEED.sub(b"\r\n", head)
    fields = HeaderMap()
    fields.parse(io.BytesIO(head + b"\r\n\r\n"))
    return [(header_text(name), header_text(value)) for name, value in fields.items_bytes()]


def header_text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")  # HTTP's own charset


def _end_of_head(message: bytes, start: int) -> int:
    end = _END_OF_HEAD.search(message, start)
    assert end  # the pattern matches the end of anything
    return end.end()


def _dechunked(body: bytes) -> tuple[bytes, Headers | None]:
    """The content, and the trailers if the last chunk came.

    Crawlers cut long bodies, or de-chunk and leave the header.
    """
    chunks: list[bytes] = []
    at = 0
    while size := _CHUNK_SIZE.match(body, at):
        start, end = size.end(), size.end() + int(size[1], 16)
        if start == end:
            return b"".join(chunks), parse_headers(body[at:])
        if not b"\r\n".startswith(body[end : end + 2]):
            break
        chunks.append(body[start:end])
        at = min(end + 2, len(body))
    return b"".join([*chunks, body[at:]]), None
