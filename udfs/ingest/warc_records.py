"""From the headers and block of a WARC or ARC record to an entry."""

import base64
import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass

from udfs.ingest.entries import (
    TEXT,
    Entry,
    Fetch,
    Headers,
    Refused,
    capture_entry,
    header_value,
    reason_and_detail,
    record_entry,
    reject_entry,
)
from udfs.ingest.fetch_times import past_fetch_time
from udfs.ingest.http_messages import STATUS_LINE, split_http_message

CAPTURE_TYPES = ("response", "resource", "revisit")
# Status, checksum, redirect, offset and file name.
_ARC_2_FIELDS = re.compile(r" \S+ \S+ \S+ \d+ \S+$")


@dataclass(frozen=True)
class Record:
    headers: Headers
    block: bytes
    offset: int
    version: str = "WARC/1.0"

    def field(self, name: str) -> str | None:
        return header_value(self.headers, name)

    @property
    def type(self) -> str:
        return (self.field("warc-type") or "unknown").lower()

    @property
    def url(self) -> str | None:
        return self.field("warc-target-uri")

    @property
    def raw(self) -> bytes:
        return raw_record(self.headers, self.block, self.version)

    def reject(self, reason: str, detail: str) -> Entry:
        return reject_entry(reason, detail, self.url or None, self.raw, self.offset)


def warc_entry(record: Record) -> Entry:
    try:
        if record.type not in CAPTURE_TYPES and not _is_text(record):
            return record_entry(record.type, record.url, record.raw, record.offset)
        return capture_entry(_fetch(record), record.offset)
    except Exception as error:  # one record must never stop a crawl
        return record.reject(*reason_and_detail(error))


def _is_text(record: Record) -> bool:
    """Whether it is a text, as in a WET file. Our export wraps texts in HTTP to keep the title."""
    content_type = (record.field("content-type") or "").lower()
    return record.type == TEXT and content_type.startswith(("text/plain", "application/http"))


def _fetch(record: Record) -> Fetch:
    if not record.url:
        raise Refused("no_url", f"A {record.type} record has no WARC-Target-URI.")
    if record.field("warc-segment-number"):
        raise Refused("missing_segments", "The rest of this segmented record is not in its file.")
    fetched_at = past_fetch_time(record.field("warc-date"))
    fetch = Fetch(record.url, fetched_at, record.block, record.type, warc_headers=record.headers)
    declared_type = record.field("content-type") or ""
    if not declared_type.startswith("application/http"):
        fetch.content_type = declared_type or None
    if record.type != "resource" and (record.type != TEXT or fetch.content_type is None):
        split_http_message(fetch)
    if record.type == "revisit":
        fetch.body = None
    if declared_digest := record.field("warc-payload-digest"):
        fetch.warc_digest = normal_digest(declared_digest)
    elif fetch.body is not None:
        fetch.warc_digest = sha1_digest(fetch.body)
    return fetch


def raw_record(headers: Headers, block: bytes, version: str = "WARC/1.0") -> bytes:
    lines = [version, *(f"{name}: {value}" for name, value in headers), "", ""]
    return "\r\n".join(lines).encode() + block + b"\r\n\r\n"


def arc_record(fields: list[str], block: bytes, offset: int) -> Record:
    """An ARC record under WARC's names. `fields` are those of its first line but the length."""
    url, ip_address, digits, content_type = fields
    is_info = url.startswith("filedesc://")
    if is_info:
        block = b"".join(block.split(b"\n", 2)[2:])  # two lines only say that this is ARC
    day_and_clock = re.fullmatch(r"(\d{4})" + r"(\d\d)" * 5, digits.ljust(14, "0"))
    time = "{}-{}-{}T{}:{}:{}Z".format(*day_and_clock.groups()) if day_and_clock else digits
    if STATUS_LINE.match(block):
        content_type = "application/http; msgtype=response"
    headers = [
        ("WARC-Type", "warcinfo" if is_info else "response"),
        ("WARC-Filename" if is_info else "WARC-Target-URI", url),
        ("WARC-IP-Address", ip_address),
        ("WARC-Date", time),
        ("Content-Type", _ARC_2_FIELDS.sub("", content_type)),
        ("Content-Length", str(len(block))),
    ]
    return Record(headers, block, offset)


def sha1_digest(data: bytes) -> str:
    return f"sha1:{base64.b32encode(hashlib.sha1(data).digest()).decode()}"


def normal_digest(declared: str) -> str:
    """Crawlers write the same digest in base 32 or hexadecimal, in either case."""
    algorithm, _, value = declared.strip().rpartition(":")
    if len(value) in (40, 64):
        with suppress(ValueError):
            value = base64.b32encode(bytes.fromhex(value)).decode()
    return f"{algorithm.lower().replace('-', '') or 'sha1'}:{value.upper().rstrip('=')}"
