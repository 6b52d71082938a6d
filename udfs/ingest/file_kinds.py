"""What kind of file an input is, by its first bytes."""

import io
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from typing import IO

import pyarrow as pa

from udfs.ingest.entries import HTML_START
from udfs.ingest.zstd_frames import ZSTD_START, ZstdContent

READABLE = "Parquet, JSON Lines, CSV, WARC, ARC, WET, WACZ and saved HTML"
ARCHIVE, CSV, JSON_LINES, PAGE, PARQUET, ZIP = (
    *("a WARC or ARC file", "a CSV file", "a JSON Lines file"),
    *("a saved page", "a Parquet file", "a ZIP or Office file with no WARC in it"),
)
CRAWL_KINDS = (ARCHIVE, PARQUET, ZIP)
EMPTY, UNKNOWN = "empty", "of an unknown kind"
UTF_16 = "saved as UTF-16, and must be UTF-8"

_CODECS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b'\x04"M\x18': "lz4"}
_SIGNATURES = {
    PARQUET: (b"PAR1",),
    ARCHIVE: (b"WARC/", b"filedesc://"),
    ZIP: (b"PK\x03\x04", b"PK\x05\x06"),
    UTF_16: (BOM_UTF16_LE, BOM_UTF16_BE),
    "a PDF file": (b"%PDF",),
    "an image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"),
    "an old Office file": (b"\xd0\xcf\x11\xe0",),
    "an SQLite database": (b"SQLite format",),
    "an Avro file": (b"Obj\x01",),
    "an ORC file": (b"ORC",),
    "an Arrow file": (b"ARROW1",),
    "packed with xz, 7-Zip or RAR, and must be unpacked": (b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!"),
    "a CDX index, which has no page bodies": (b" CDX ",),
}
_ENDINGS = {
    ARCHIVE: "w?arc|wet",
    PARQUET: "parquet|parq|pq",
    ZIP: "wacz",
    JSON_LINES: "jsonl|ndjson",
    CSV: "csv|tsv",
    PAGE: "[sx]?html?",
}
_NAMED = {
    kind: re.compile(rf".*\.({ending})(\.(gz|zstd?|bz2|lz4|open))?", re.IGNORECASE | re.DOTALL)
    for kind, ending in _ENDINGS.items()
}
_JSON_LINE = re.compile(rb'\{[ \t]*"')
_CSV_HEADER = re.compile(rb'(?=[^\n]*[,;\t|])[\w ,;\t|".-]*ur[li][\w ,;\t|".-]*[\r\n]', re.I)


def kind_by_name(name: str) -> str | None:
    return next((kind for kind, pattern in _NAMED.items() if pattern.fullmatch(name)), None)


def kind_of(head: bytes, name: str) -> str:
    """`head` must be decompressed. The name only decides between kinds of text."""
    if signed := next((k for k, starts in _SIGNATURES.items() if head.startswith(starts)), None):
        return signed
    if head[257:262] == b"ustar":
        return "a tar file, and must be unpacked"
    if b"\0" in head[:2] and b"\0" in head[2:4] and head[:4].strip(b"\0"):
        return UTF_16
    text, named = head.removeprefix(BOM_UTF8).lstrip(), kind_by_name(name)
    if not text:
        return EMPTY
    if _JSON_LINE.match(text):
        return JSON_LINES
    if re.match(rb'[\[{]\s*[{"]', text):
        return "one JSON document, not an object on each line (jq -c '.[]' makes those)"
    if named in (JSON_LINES, CSV, PAGE):
        return named
    if text.startswith(b"<"):
        is_xml = re.search(rb"<(rss|feed|urlset|svg)\b", text[:256])  # which may quote a page
        return PAGE if HTML_START.search(text[:1024]) and not is_xml else "an XML file"
    return CSV if _CSV_HEADER.match(text) else UNKNOWN


def unpacked(file: IO[bytes]) -> IO[bytes]:
    """The content of a file that may be compressed. Damage raises OSError."""
    head = file.read(4)
    file.seek(0)
    codec = next((codec for magic, codec in _CODECS.items() if head.startswith(magic)), None)
    if ZSTD_START.match(head):
        return io.BufferedReader(ZstdContent(file), 1 << 12)
    return io.BufferedReader(pa.CompressedInputStream(file, codec), 1 << 12) if codec else file
