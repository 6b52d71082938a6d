"""From the rows of a page dump to entries."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from email.utils import format_datetime
from typing import Any

import pyarrow as pa

from udfs.ingest.cells import is_page, unescaped_bytes
from udfs.ingest.dump_layout import WARC_FIELDS, is_text, value_type
from udfs.ingest.entries import (
    NO_VALUE,
    PUBLISHED_HEADER,
    TEXT,
    TITLE_HEADER,
    Entry,
    Fetch,
    Refused,
    capture_entry,
    reason_and_detail,
    reject_entry,
)
from udfs.ingest.fetch_times import fetch_time, past_fetch_time, published_time
from udfs.ingest.http_messages import split_http_message
from udfs.ingest.kept import NOTHING, Kept, kept_values
from udfs.ingest.warc_records import Record, warc_entry
from udfs.urls import site_of

_BYTES_ROLES = ("html", "html_text", "text", "title")
_STATUS = re.compile(r"(?:http(?:/[\d.]+)? *)?([1-9]\d\d)\b")
_SUCCESS = ("ok", "success", "successful", "succeeded", "fetched", "done", "completed", "true")
_NOT_TRUNCATED = ("no", "n", "false", "f", "0", "0.0", "not_truncated")
_SCHEME = re.compile(r"\s*(?!https?:)[a-z][a-z0-9+-]*:\D", re.IGNORECASE)
_PROSE_TYPE = re.compile("html|text/plain|markdown")
_OTHER_FILE = re.compile(
    r"[^/]/(?:[^/]*\.(?:css|js|json|xml)|(?:robots|ads|humans|security)\.txt)$"
)
_PAST_ASCII = re.compile(rb"[\x80-\xff]")


def dump_entries(
    rows: pa.Table | pa.RecordBatch, layout: Mapping[str, str], first_row: int, kept: Kept = NOTHING
) -> Iterator[Entry]:
    columns = {role: _values(rows[name], role) for role, name in layout.items()}
    others = {name: rows[name] for name, _ in kept.values() if name in rows.column_names}
    strings = [role for role, name in layout.items() if is_text(rows[name].type)]
    for index, values in enumerate(zip(*columns.values(), strict=True)):
        row = dict(zip(columns, values, strict=True))
        by_column = {name: column[index] for name, column in others.items()}
        yield row_entry(row, first_row + index, kept, by_column, strings)


def text_values(cells: Mapping[str, bytes | None]) -> dict[str, Any]:
    """From the bytes for each role in a file of text, to what `row_entry` takes."""
    return {role: _value(cell, role) for role, cell in cells.items()}


def row_entry(
    row: dict[str, Any],
    offset: int,
    kept: Kept,
    by_column: Mapping[str, Any],
    strings: Collection[str] | None = None,
) -> Entry:
    """`row` has the values by role, and `by_column` has them by column name.

    `strings` are the roles whose Parquet columns are text. It is None for other files, in which
    every value is text.
    """
    role = next((role for role in ("html", "html_text", "text") if row.get(role)), "html")
    body = row.get(role, row.get("text"))
    try:
        is_string = strings is None or role in strings
        data = unescaped_bytes(body or b"")
        if data is not None and (role != "text" or _is_utf8(data)):
            body, is_string = data, False
        is_plain = "text" in row and ("html" not in row or _is_plain_text(row, body or b""))
        time = None if is_plain else row.get("page_fetched_at")
        row["fetched_at"] = past_fetch_time(time or row.get("fetched_at"))
        if row.get("WARC-Type"):
            entry = warc_entry(_warc_record(row, body or b"", offset))
        elif is_plain:
            entry = capture_entry(_text_fetch(row, body or b""), offset)
        else:
            if strings is None and is_string:
                _decoded(body)
            entry = capture_entry(_page_fetch(row, body, is_string), offset)
        if kept:
            entry.row["kept"] = kept_values(kept, by_column)
    except Exception as error:  # one row must never stop a crawl
        reason, detail = reason_and_detail(error)
        return reject_entry(
            reason, detail, None if reason == "no_url" else row["url"], body, offset
        )
    return entry


def _values(column: pa.ChunkedArray, role: str) -> list[Any]:
    kind = value_type(column.type)
    column = column.cast(kind)
    zone = "Z" if pa.types.is_timestamp(kind) and kind.tz and role == "published" else ""
    if pa.types.is_timestamp(kind):
        column = column.cast(pa.timestamp(kind.unit))
    if pa.types.is_temporal(kind):
        # As ISO text, so that a year out of range rejects one row and not the file.
        return [time and time + zone for time in column.cast(pa.string()).to_pylist()]
    if not is_text(kind) and kind not in (pa.binary(), pa.large_binary(), pa.binary_view()):
        return list(column.to_pylist())
    return [_value(value, role) for value in column.cast(pa.large_binary()).to_pylist()]


def _value(value: bytes | None, role: str) -> bytes | str | None:
    return value if role in _BYTES_ROLES else _escaped(value) if value else None


def _escaped(value: bytes) -> str:
    """Percent-escape a value that is not UTF-8, as a server saw it: `/café` gives `/caf%E9`."""
    if not _is_utf8(value):
        value = _PAST_ASCII.sub(lambda byte: b"%%%X" % ord(byte[0]), value)
    return value.decode()


def _url(row: dict[str, Any]) -> str:
    url: str | None = row["url"]
    if not url or not url.strip():
        raise Refused("no_url", "The row has no URL.")
    if site_of(url) is None and not _SCHEME.match(url):
        detail = "The URL is not an absolute address, such as https://a.example/page."
        raise Refused("bad_url", detail)
    return url


def _is_plain_text(row: dict[str, Any], body: bytes) -> bool:
    """Error pages, scripts and robots.txt files have no markup either, but are not texts."""
    status = _STATUS.match(str(row.get("status")).lower().strip())
    content_type = (_given(row.get("content_type")) or "").lower()
    is_other_file = "/" in content_type and not _PROSE_TYPE.search(content_type)
    is_other_file |= _names_other_file(row["url"] or "")
    is_failed = status is not None and status[1] != "200"
    return not (is_page(body) or is_other_file or is_failed)


def _names_other_file(url: str) -> bool:
    return bool(_OTHER_FILE.search(url.partition("?")[0]))


def _text_fetch(row: dict[str, Any], text: bytes) -> Fetch:
    url, title = _url(row), row.get("title")
    if not _given(_decoded(text)):
        raise Refused("no_text", "The row has no text.")
    title = _given(_decoded(title) if isinstance(title, bytes) else title)
    given = {
        TITLE_HEADER: title and " ".join(title.split()),
        PUBLISHED_HEADER: published_time(row.get("published")),
    }
    headers = [(name, value) for name, value in given.items() if value]
    fetch = Fetch(url, row["fetched_at"], text, TEXT, 200, "text/plain", headers)
    fetch.transcoded, fetch.is_truncated = True, _is_truncated(row)
    return fetch


def _is_truncated(row: dict[str, Any]) -> bool:
    """The column holds a flag, or a reason such as `length`."""
    return (_given(row.get("truncated")) or "no").lower() not in _NOT_TRUNCATED


def _decoded(text: bytes | None) -> str:
    if not _is_utf8(text or b""):
        raise Refused("bad_encoding", "The row is not UTF-8. Save the file as UTF-8.")
    return (text or b"").decode()


def _page_fetch(row: dict[str, Any], body: bytes | None, is_text: bool) -> Fetch:
    url = _url(row)
    content_type = _given(row.get("content_type"))
    headers = [("Content-Type", content_type), ("Last-Modified", _http_date(row))]
    fetch = Fetch(
        url=url,
        fetched_at=row["fetched_at"],
        body=body or b"",
        content_type=content_type,
        headers=[(name, value) for name, value in headers if value],
        transcoded=is_text and _is_utf8(body or b""),
        presumed_html=not _names_other_file(url) or is_page(body or b""),
    )
    split_http_message(fetch)
    fetch.is_truncated |= _is_truncated(row)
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
