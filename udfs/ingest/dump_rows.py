"""From the rows of a page dump to entries."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import format_datetime
from typing import Any

import pyarrow as pa

from udfs.ingest.dump_layout import WARC_FIELDS, is_text, value_type
from udfs.ingest.entries import Entry, Fetch, capture_entry, reject_entry
from udfs.ingest.fetch_times import fetch_time
from udfs.ingest.warc_records import split_http_message, warc_entry
from udfs.urls import site_of

_BYTES_ROLES = ("html", "html_text")
_STATUS = re.compile(r"\s*([1-5]\d\d)\b")
_SCHEME = re.compile(r"\s*(?!https?:)[a-z][a-z0-9+-]*:\D", re.IGNORECASE)


def dump_entries(
    batch: pa.RecordBatch, layout: Mapping[str, str], first_row: int
) -> Iterator[Entry]:
    columns = {role: _values(batch[name], role) for role, name in layout.items()}
    text_roles = {role for role, name in layout.items() if is_text(batch[name].type)}
    for offset, values in enumerate(zip(*columns.values(), strict=True), first_row):
        row = dict(zip(columns, values, strict=True))
        role = "html_text" if not row["html"] and row.get("html_text") else "html"
        body = row[role]
        try:
            row["fetched_at"] = fetch_time(row.get("fetched_at"))
        except ValueError as error:
            yield reject_entry("bad_fetch_time", str(error), row["url"], body, offset)
            continue
        if row.get("WARC-Type"):
            yield _warc_row_entry(row, body or b"", offset)
        else:
            yield _page_row_entry(row, body, role in text_roles, offset)


def _values(column: pa.Array, role: str) -> list[Any]:
    kind = value_type(column.type)
    column = column.cast(kind)
    if pa.types.is_timestamp(kind):
        return _times(column)
    if not is_text(kind) and kind not in (pa.binary(), pa.large_binary(), pa.binary_view()):
        return list(column.to_pylist())
    values = column.cast(pa.large_binary()).to_pylist()
    if role in _BYTES_ROLES:
        return list(values)
    return [(value and value.decode(errors="replace")) or None for value in values]


def _times(column: pa.Array) -> list[Any]:
    """As ISO text, so that a year out of range rejects one row and not the file."""
    utc = column.cast(pa.timestamp(column.type.unit))
    return list(utc.cast(pa.string()).to_pylist())


def _page_row_entry(row: dict[str, Any], body: bytes | None, is_text: bool, offset: int) -> Entry:
    url = row["url"]
    if not url or not url.strip():
        return reject_entry("no_url", "The row has no URL.", None, body, offset)
    if site_of(url) is None and not _SCHEME.match(url):
        detail = "The URL is not an absolute address, such as https://a.example/page."
        return reject_entry("bad_url", detail, url, body, offset)
    given_status = _STATUS.match(str(row.get("status")))
    status = int(given_status[1]) if given_status else 200
    if not body and status == 200 and not (given_status and body is not None):
        return reject_entry("no_html", "The row has no HTML.", url, None, offset)

    content_type = (row.get("content_type") or "").strip() or None
    headers = [("Content-Type", content_type), ("Last-Modified", _http_date(row))]
    fetch = Fetch(
        url=url,
        fetched_at=row["fetched_at"],
        body=body or b"",
        status=status,
        content_type=content_type,
        headers=[(name, value) for name, value in headers if value],
        transcoded=is_text and _is_utf8(body or b""),
        presumed_html=True,
    )
    split_http_message(fetch)
    return capture_entry(fetch, offset)


def _warc_row_entry(row: dict[str, Any], block: bytes, offset: int) -> Entry:
    time = row["fetched_at"]
    fields = {
        **{name: row.get(name) for name in WARC_FIELDS.values()},
        "WARC-Target-URI": (row["url"] or "").strip("<>"),
        "WARC-Date": time and time.isoformat().replace("+00:00", "Z"),
        "Content-Length": str(len(block)),
    }
    return warc_entry(
        [(name, str(value)) for name, value in fields.items() if value], block, offset
    )


def _http_date(row: dict[str, Any]) -> str | None:
    with suppress(ValueError):
        time = fetch_time(row.get("last_modified"))
        return format_datetime(time, usegmt=True) if time else None
    return str(row["last_modified"])  # as the server wrote it


def _is_utf8(body: bytes) -> bool:
    """Spark writes any bytes to a string column, and those keep their own charset."""
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True
