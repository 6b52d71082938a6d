"""From the rows of a page dump to entries."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.utils import format_datetime
from typing import Any

import pyarrow as pa

from udfs.ingest.dump_layout import WARC_FIELDS, is_text, value_type
from udfs.ingest.entries import (
    NO_VALUE,
    Entry,
    Fetch,
    Refused,
    capture_entry,
    reason_and_detail,
    reject_entry,
)
from udfs.ingest.fetch_times import fetch_time, past_fetch_time
from udfs.ingest.http_messages import split_http_message
from udfs.ingest.warc_records import Record, warc_entry
from udfs.urls import site_of

_BYTES_ROLES = ("html", "html_text")
_STATUS = re.compile(r"(?:http(?:/[\d.]+)? *)?([1-9]\d\d)\b")
_SUCCESS = ("ok", "success", "successful", "succeeded", "fetched", "done", "completed", "true")
_SCHEME = re.compile(r"\s*(?!https?:)[a-z][a-z0-9+-]*:\D", re.IGNORECASE)
_PAST_ASCII = re.compile(rb"[\x80-\xff]")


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
            row["fetched_at"] = past_fetch_time(row.get("fetched_at"))
            if row.get("WARC-Type"):
                entry = warc_entry(_warc_record(row, body or b"", offset))
            else:
                entry = capture_entry(_page_fetch(row, body, role in text_roles), offset)
        except Exception as error:  # one row must never stop a crawl
            reason, detail = reason_and_detail(error)
            url = None if reason == "no_url" else row["url"]
            entry = reject_entry(reason, detail, url, body, offset)
        yield entry


def _values(column: pa.Array, role: str) -> list[Any]:
    kind = value_type(column.type)
    column = column.cast(kind)
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp(kind.unit))
    if pa.types.is_temporal(kind):
        # As ISO text, so that a year out of range rejects one row and not the file.
        return list(column.cast(pa.string()).to_pylist())
    if not is_text(kind) and kind not in (pa.binary(), pa.large_binary(), pa.binary_view()):
        return list(column.to_pylist())
    values = column.cast(pa.large_binary()).to_pylist()
    if role in _BYTES_ROLES:
        return list(values)
    return [_escaped(value) if value else None for value in values]


def _escaped(value: bytes) -> str:
    """In an unknown charset, as the server saw it: Latin-1's `/café` is `/caf%E9`."""
    if not _is_utf8(value):
        value = _PAST_ASCII.sub(lambda byte: b"%%%X" % ord(byte[0]), value)
    return value.decode()


def _page_fetch(row: dict[str, Any], body: bytes | None, is_text: bool) -> Fetch:
    url = row["url"]
    if not url or not url.strip():
        raise Refused("no_url", "The row has no URL.")
    if site_of(url) is None and not _SCHEME.match(url):
        detail = "The URL is not an absolute address, such as https://a.example/page."
        raise Refused("bad_url", detail)
    content_type = _given(row.get("content_type"))
    headers = [("Content-Type", content_type), ("Last-Modified", _http_date(row))]
    fetch = Fetch(
        url=url,
        fetched_at=row["fetched_at"],
        body=body or b"",
        content_type=content_type,
        headers=[(name, value) for name, value in headers if value],
        transcoded=is_text and _is_utf8(body or b""),
        presumed_html=True,
    )
    split_http_message(fetch)
    given_status = fetch.status or _status(row.get("status"))
    fetch.status = given_status or 200
    if not body and fetch.status == 200 and not (given_status and body is not None):
        raise Refused("no_html", "The row has no HTML.")
    return fetch


def _given(value: object) -> str | None:
    text = str(value).strip()
    return None if text.lower() in NO_VALUE else text


def _status(value: object) -> int | None:
    text = (_given(value) or "ok").lower()
    if code := _STATUS.match(text):
        return int(code[1])
    if text in _SUCCESS:
        return None
    detail = f"{value!r:.80} is no HTTP status. If the column holds none, add --column status="
    raise Refused("bad_status", detail)


def _warc_record(row: dict[str, Any], block: bytes, offset: int) -> Record:
    time = row["fetched_at"]
    fields = {
        **{name: row.get(name) for name in WARC_FIELDS.values()},
        "WARC-Target-URI": (row["url"] or "").strip("<>"),
        "WARC-Date": time and time.isoformat().replace("+00:00", "Z"),
        "Content-Length": str(len(block)),
    }
    return Record([(name, str(value)) for name, value in fields.items() if value], block, offset)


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
