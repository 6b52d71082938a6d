"""The tables that ingest fills. Every other table can be rebuilt from these."""

import hashlib

from schemas.table import (
    BATCH,
    BOOL,
    BYTES,
    INT,
    LONG,
    STRING,
    TIME,
    Column,
    Table,
    list_of,
    struct,
)

HEADERS = list_of(struct(name=STRING, value=STRING))

SOURCE = Column("source", STRING, "Path or URI of the input file.")
OFFSET = Column("offset", LONG, "Byte offset in a WARC or ARC file; row number in a dump, from 0.")

CAPTURES = Table(
    "captures",
    "fetch, of any media type",
    (
        Column("capture_id", STRING, "Hash of the URL, fetch time, status and digest."),
        Column("url", STRING, "As supplied."),
        Column("url_key", STRING, "The URL's SURT form, without fragment or tracking parameters."),
        Column("site", STRING, "Registrable domain; null for a URL with no host."),
        Column("fetched_at", TIME, "Null when a dump gives none."),
        Column("status", INT, "HTTP status. 200 for a dump with no status; null outside HTTP."),
        Column("content_type", STRING, "Media type and charset of the stored body."),
        Column("content_encoding", STRING, "Compression of the stored body, such as `gzip`."),
        Column("is_html", BOOL, "Whether the body is an HTML document, by type or content."),
        Column("transcoded", BOOL, "The HTML arrived as text, and is stored as UTF-8."),
        Column("headers", HEADERS, "HTTP response headers, in order."),
        Column("digest", STRING, "The body in `payloads`. Null for a revisit until that arrives."),
        Column("warc_digest", STRING, "The payload digest by which revisits name this body."),
        Column("record_type", STRING, "`response`, `resource`, `revisit`; `conversion` for text."),
        Column("warc_headers", HEADERS, "WARC record headers, in order; ARC's under WARC names."),
        SOURCE,
        OFFSET,
        BATCH,
    ),
    partition="batch",
    order=("url_key", "fetched_at"),
    ranged=True,
    tracked=("url_key",),
)

PAYLOADS = Table(
    "payloads",
    "distinct body",
    (
        Column("digest", STRING, "SHA-256 of `body`, in hexadecimal."),
        Column("body", BYTES, "As served: de-chunked, still content-encoded."),
        BATCH,
    ),
    partition="batch",
    # Replay decompresses a group for each request. Groups of 4 MiB would save only 1%.
    row_group_bytes=1 << 20,
)

RECORDS = Table(
    "records",
    "WARC record that is no capture, or record that ingest rejected",
    (
        Column("record_id", STRING, "Hash of `raw`; for a rejected record, of `offset` too."),
        Column("url", STRING, "The record's target, if it has one."),
        Column("url_key", STRING, "As in `captures`."),
        SOURCE,
        OFFSET,
        Column("record_type", STRING, "`request`, `metadata`, `warcinfo`, ..., or `rejected`."),
        Column("raw", BYTES, "The whole record, uncompressed. For a dump's row, its HTML."),
        Column("reason", STRING, "For a rejected record, as in `rejects`."),
        Column("detail", STRING, "For a rejected record, as in `rejects`."),
        BATCH,
    ),
    partition="batch",
)

SOURCES = Table(
    "sources",
    "input file that has been ingested",
    (
        Column("source", STRING, "Its `source_id`."),
        Column("stamp", STRING, "Its size and modification time, and the columns read."),
        BATCH,
    ),
    public=False,
)


def source_id(name: str) -> str:
    """A hash, because a saved page's path is its address, which must not outlast a purge."""
    return hashlib.sha256(name.encode(errors="surrogateescape")).hexdigest()[:32]
