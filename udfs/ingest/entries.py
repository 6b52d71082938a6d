"""What an input record turns into: a capture, another kind of record, or a reject."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from udfs.content import coding_of
from udfs.urls import short_hash, site_of, url_key

Headers = list[tuple[str, str]]

# A Parquet value cannot pass 2 GiB, and a worker holds a few copies of the largest.
MAX_RECORD_BYTES = 512 << 20

_HTML_TYPES = ("text/html", "application/xhtml+xml", "html")
_VAGUE_TYPES = (
    *("", "n/a", "unknown/unknown", "application/unknown"),
    *("application/octet-stream", "binary/octet-stream"),
)
_MEDIA_TYPE = re.compile(r"[a-z][\w.+-]*/[\w.+-]+|^html$", re.IGNORECASE)
HTML_START = re.compile(rb"<(!doctype html|html|head|body)\b", re.IGNORECASE)
_BINARY_STARTS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"RIFF")
_CHARSET = re.compile(r"\s*;\s*charset=[^;]*", re.IGNORECASE)
_CHARSET_NAME = re.compile(r"""charset\s*=["'\s]*([\w.:-]+)""", re.IGNORECASE)
# The record type of a text with no HTML, and the headers for what was given with it.
TEXT, TITLE_HEADER, PUBLISHED_HEADER = "conversion", "Dateline-Title", "Dateline-Published"
# What scripts and databases write for a missing value, in lower case.
NO_VALUE = frozenset(("", "null", "none", "nan", "nat", "n/a", "na", "<na>", "-", "\\n"))


class Refused(ValueError):
    """Raised for a record that must go to `rejects`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


@dataclass(frozen=True)
class Entry:
    kind: str  # "capture", "record" or "reject"
    row: dict[str, Any]  # columns of `captures`, `records` or `rejects`
    data: bytes | None  # a capture's body, or a record's bytes


@dataclass
class Fetch:
    url: str
    fetched_at: datetime | None
    body: bytes | None  # None for a revisit
    record_type: str = "response"
    status: int | None = None
    content_type: str | None = None
    headers: Headers | None = None
    warc_headers: Headers | None = None
    warc_digest: str | None = None
    transcoded: bool = False
    presumed_html: bool = False  # it came from a dump's column of pages
    is_truncated: bool = False  # shown by something other than a WARC-Truncated header


def header_value(headers: Headers | None, name: str) -> str | None:
    return next((value for key, value in headers or () if key.lower() == name), None)


def capture_entry(fetch: Fetch, offset: int) -> Entry:
    digest = None if fetch.body is None else hashlib.sha256(fetch.body).hexdigest()
    # A revisit's id must not depend on whether its body has arrived.
    body_name = digest or f"revisit {fetch.warc_digest or ''}"
    time = fetch.fetched_at.strftime("%Y-%m-%dT%H:%M:%S.%fZ") if fetch.fetched_at else ""
    identity = "\n".join((fetch.url, time, str(fetch.status or ""), body_name))
    is_html = _is_html(fetch)
    row = {
        "capture_id": short_hash(identity.encode()),
        "url": fetch.url,
        "url_key": url_key(fetch.url),
        "site": site_of(fetch.url),
        "fetched_at": fetch.fetched_at,
        "status": fetch.status,
        "content_type": _content_type(fetch, is_html),
        "content_encoding": _content_encoding(fetch, is_html),
        "is_html": is_html,
        "transcoded": fetch.transcoded,
        "headers": fetch.headers,
        "digest": digest,
        "warc_digest": fetch.warc_digest,
        "record_type": fetch.record_type,
        "warc_headers": _warc_headers(fetch),
        "offset": offset,
    }
    return Entry("capture", row, fetch.body)


def record_entry(record_type: str, url: str | None, raw: bytes, offset: int) -> Entry:
    row = {"record_id": short_hash(raw), "record_type": record_type, **_place(url, offset)}
    return Entry("record", row, raw)


def reject_entry(
    reason: str, detail: str, url: str | None, raw: bytes | None, offset: int
) -> Entry:
    record_id = short_hash(f"{offset}\n{url}\n{reason}\n{detail}\n".encode() + (raw or b""))
    row = {"record_id": record_id, "record_type": "rejected", "reason": reason, "detail": detail}
    return Entry("reject", row | _place(url, offset), raw)


def reason_and_detail(error: Exception) -> tuple[str, str]:
    if isinstance(error, MemoryError):
        raise error  # not the record's fault, so let Spark try the task again
    if isinstance(error, Refused):
        return error.reason, str(error)
    return "unreadable_record", f"{error!r:.300}"


def _place(url: str | None, offset: int) -> dict[str, Any]:
    return {"url": url, "url_key": url_key(url) if url else None, "offset": offset}


def _warc_headers(fetch: Fetch) -> Headers | None:
    """Every truncated body is marked in WARC's way, so later stages and exports need one test."""
    if not fetch.is_truncated or header_value(fetch.warc_headers, "warc-truncated"):
        return fetch.warc_headers
    given = fetch.warc_headers or [("Content-Length", str(len(fetch.body or b"")))]
    return [*given, ("WARC-Truncated", "unspecified")]


def _media_type(fetch: Fetch) -> str:
    """Empty if the content type names no media type, such as `nan`."""
    found = _MEDIA_TYPE.search((fetch.content_type or "").split(";")[0].strip())
    return found[0].lower() if found else ""


def _is_html(fetch: Fetch) -> bool:
    if _media_type(fetch) not in _VAGUE_TYPES:
        return _media_type(fetch) in _HTML_TYPES
    body = fetch.body or b""
    if fetch.presumed_html:
        return not body.startswith(_BINARY_STARTS)
    return bool(HTML_START.search(body[:1024]))


def _content_type(fetch: Fetch, is_html: bool) -> str | None:
    declared, media_type = fetch.content_type or "", _media_type(fetch)
    if not media_type or declared.split(";")[0].strip().lower() != media_type:
        # Store it as a browser would understand it. The headers keep what was written.
        declared = media_type or ("text/html" if is_html and declared else "")
        if declared and (charset := _CHARSET_NAME.search(fetch.content_type or "")):
            declared += f"; charset={charset[1]}"
    if not fetch.transcoded:
        return declared or None
    if media_type in _VAGUE_TYPES and is_html:
        declared = "text/html"
    return f"{_CHARSET.sub('', declared or 'text/plain')}; charset=utf-8"


def _content_encoding(fetch: Fetch, is_html: bool) -> str | None:
    if fetch.transcoded:
        return None
    declared = header_value(fetch.headers, "content-encoding")
    shown = coding_of(fetch.body or b"") if is_html else None  # a dump has no header to say so
    # A Brotli body has no signature, and may begin as zlib's does.
    return declared if declared and shown in (None, "deflate") else shown
