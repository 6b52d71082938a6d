"""From the headers and block of a WARC or ARC record to an entry."""

import base64
import hashlib
import io
import re
from contextlib import suppress

from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from udfs.ingest.entries import (
    Entry,
    Fetch,
    Headers,
    capture_entry,
    header_value,
    record_entry,
    reject_entry,
)
from udfs.ingest.fetch_times import fetch_time

CAPTURE_TYPES = ("response", "resource", "revisit")
_STATUS_LINE = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})\b")
_HTTP = StatusAndHeadersParser([], verify=False)


def warc_entry(headers: Headers, block: bytes, offset: int, version: str = "WARC/1.0") -> Entry:
    record_type = (header_value(headers, "warc-type") or "unknown").lower()
    url = header_value(headers, "warc-target-uri")
    if record_type not in CAPTURE_TYPES:
        return record_entry(record_type, url, raw_record(headers, block, version), offset)
    if not url:
        detail = f"A {record_type} record has no WARC-Target-URI."
        return reject_entry("no_url", detail, None, raw_record(headers, block, version), offset)
    try:
        fetched_at = fetch_time(header_value(headers, "warc-date"))
    except ValueError as error:
        return reject_entry(
            "bad_fetch_time", str(error), url, raw_record(headers, block, version), offset
        )

    fetch = Fetch(url, fetched_at, block, record_type, warc_headers=headers)
    declared_type = header_value(headers, "content-type") or ""
    if not declared_type.startswith("application/http"):
        fetch.content_type = declared_type or None
    if record_type != "resource":
        split_http_message(fetch)
    declared_digest = header_value(headers, "warc-payload-digest")
    if record_type == "revisit":
        fetch.body = None
    if declared_digest:
        fetch.warc_digest = normal_digest(declared_digest)
    elif fetch.body is not None:
        fetch.warc_digest = sha1_digest(fetch.body)
    return capture_entry(fetch, offset)


def split_http_message(fetch: Fetch) -> None:
    """If the body is a whole HTTP response, move its status and headers out, and de-chunk it."""
    status = _STATUS_LINE.match(fetch.body or b"")
    if not status or fetch.body is None:
        return
    stream = io.BytesIO(fetch.body)
    stream.seek(fetch.body.index(b"HTTP/"))
    fetch.status = int(status[1])
    fetch.headers = _HTTP.parse(stream).headers
    fetch.content_type = header_value(fetch.headers, "content-type")
    chunked = "chunked" in (header_value(fetch.headers, "transfer-encoding") or "").lower()
    fetch.body = (ChunkedDataReader(stream) if chunked else stream).read()


def raw_record(headers: Headers, block: bytes, version: str = "WARC/1.0") -> bytes:
    lines = [version, *(f"{name}: {value}" for name, value in headers), "", ""]
    return "\r\n".join(lines).encode() + block + b"\r\n\r\n"


def arc_as_warc_headers(arc_headers: Headers, block: bytes) -> Headers:
    fields = dict(arc_headers)
    is_info = fields["uri"].startswith("filedesc://")
    is_http = _STATUS_LINE.match(block)
    day_and_clock = re.fullmatch(r"(\d{4})" + r"(\d\d)" * 5, fields["archive-date"].ljust(14, "0"))
    time = "{}-{}-{}T{}:{}:{}Z".format(*day_and_clock.groups()) if day_and_clock else None
    return [
        ("WARC-Type", "warcinfo" if is_info else "response"),
        ("WARC-Filename" if is_info else "WARC-Target-URI", fields["uri"]),
        ("WARC-IP-Address", fields["ip-address"]),
        ("WARC-Date", time or fields["archive-date"]),
        (
            "Content-Type",
            "application/http; msgtype=response" if is_http else fields["content-type"],
        ),
        ("Content-Length", str(len(block))),
    ]


def sha1_digest(data: bytes) -> str:
    return f"sha1:{base64.b32encode(hashlib.sha1(data).digest()).decode()}"


def normal_digest(declared: str) -> str:
    """Crawlers write the same digest in base 32 or hexadecimal, in either case."""
    algorithm, _, value = declared.strip().rpartition(":")
    if len(value) in (40, 64):
        with suppress(ValueError):
            value = base64.b32encode(bytes.fromhex(value)).decode()
    return f"{algorithm.lower().replace('-', '') or 'sha1'}:{value.upper().rstrip('=')}"
