"""Captures and other records, written back as WARC."""

import re
import uuid
from datetime import UTC, datetime
from http.client import responses
from typing import Any

from udfs.ingest.entries import Headers, header_value
from udfs.ingest.warc_records import raw_record, sha1_digest

# WARC demands a date. Ingest reads this one as "unknown".
_NO_TIME = datetime(1970, 1, 1, tzinfo=UTC)
_LINE_BREAK = re.compile(r"[\r\n]+")


def capture_record(capture: dict[str, Any], body: bytes | None) -> bytes:
    """`body` is None for a revisit whose original has not arrived."""
    is_revisit = capture["record_type"] == "revisit"
    is_http = capture["headers"] is not None
    block = _http_head(capture, body) if is_http else b""
    if not is_revisit:
        block += body or b""
    time = (capture["fetched_at"] or _NO_TIME).replace(tzinfo=None)
    fields = {
        "WARC-Type": capture["record_type"],
        "WARC-Target-URI": capture["url"].strip().replace(" ", "%20"),
        "WARC-Date": f"{time.isoformat()}Z",
    }
    if is_http or not is_revisit:
        fields["Content-Type"] = (
            "application/http; msgtype=response"
            if is_http
            else capture["content_type"] or "application/octet-stream"
        )
    if body is not None:
        fields["WARC-Payload-Digest"] = sha1_digest(body)
    return _finished_record(
        _with(_pairs(capture["warc_headers"]), fields), block, capture["capture_id"]
    )


def other_record(record_id: str, raw: bytes) -> bytes:
    head, _, rest = raw.partition(b"\r\n\r\n")
    lines = (line.partition(": ") for line in head.decode().split("\r\n")[1:])
    return _finished_record([(name, value) for name, _, value in lines], rest[:-4], record_id)


def _http_head(capture: dict[str, Any], body: bytes | None) -> bytes:
    """The stored body is de-chunked and perhaps transcoded; the headers must describe that."""
    untrue = {"transfer-encoding"} | ({"content-encoding"} if capture["transcoded"] else set())
    headers = [
        (f"X-Archive-Orig-{name}" if name.lower() in untrue else name, value)
        for name, value in _pairs(capture["headers"])
    ]
    if capture["transcoded"]:
        headers = _with(headers, {"Content-Type": capture["content_type"]})
    elif capture["is_html"] and not header_value(headers, "content-type"):
        headers.append(("Content-Type", "text/html"))
    if capture["content_encoding"] and not header_value(headers, "content-encoding"):
        headers.append(("Content-Encoding", capture["content_encoding"]))
    if body is not None and header_value(headers, "content-length"):
        headers = _with(headers, {"Content-Length": str(len(body))})
    status = f"HTTP/1.1 {capture['status']} {responses.get(capture['status'], 'Unknown')}"
    lines = [status, *(f"{name}: {value}" for name, value in _on_one_line(headers)), "", ""]
    return "\r\n".join(lines).encode()


def _finished_record(headers: Headers, block: bytes, identity: str) -> bytes:
    fields = {
        "WARC-Record-ID": header_value(headers, "warc-record-id") or f"<{uuid.UUID(identity).urn}>",
        "WARC-Block-Digest": sha1_digest(block),
        "Content-Length": str(len(block)),
    }
    return raw_record(_on_one_line(_with(headers, fields)), block, "WARC/1.1")


def _pairs(stored: list[dict[str, str]] | None) -> Headers:
    return [(pair["name"], pair["value"]) for pair in stored or ()]


def _with(headers: Headers, fields: dict[str, str]) -> Headers:
    """Each field replaces the header of the same name, or is added at the end."""
    values = {name.lower(): value for name, value in fields.items()}
    kept = [(name, values.get(name.lower(), value)) for name, value in headers]
    return kept + [
        pair for pair in fields.items() if header_value(headers, pair[0].lower()) is None
    ]


def _on_one_line(headers: Headers) -> Headers:
    return [(name, _LINE_BREAK.sub(" ", value)) for name, value in headers]
