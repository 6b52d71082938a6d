"""What lets replay go from a URL to a body with two lookups."""

from schemas.archive import CAPTURES
from schemas.table import INT, LONG, STRING, Column, Table

_COPIED = (
    *("capture_id", "url", "url_key", "fetched_at", "status", "content_type", "content_encoding"),
    *("is_html", "digest", "warc_digest", "record_type"),
)

CAPTURE_INDEX = Table(
    "capture_index",
    "capture that is not excluded",
    (
        *(column for column in CAPTURES.columns if column.name in _COPIED),
        Column("location", STRING, "Its Location header."),
        Column("length", LONG, "Its WARC record's Content-Length."),
    ),
    order=("url_key", "fetched_at"),
    ranged=True,
    row_group_bytes=256 << 10,
    public=False,
)

BODY_PLACES = Table(
    "body_places",
    "body in `payloads`",
    (
        Column("digest", STRING, "As in `payloads`."),
        Column("file", STRING, "Path of a file of `payloads`."),
        Column("row_group", INT, "The row group that holds it."),
    ),
    order=("digest",),
    ranged=True,
    row_group_bytes=256 << 10,
    public=False,
)
