"""The entries of a WARC or ARC stream. Whatever is whole is kept, and the rest is reported."""

import gzip
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from udfs.content import GZIP_MAGIC
from udfs.ingest.entries import MAX_RECORD_BYTES, Entry, header_value, reject_entry
from udfs.ingest.warc_records import arc_as_warc_headers, raw_record, warc_entry

_STARTS = (b"WARC/", b"filedesc://")
_DAMAGE = (ArchiveLoadFailed, EOFError, zlib.error, gzip.BadGzipFile)
_READ_BYTES = 1 << 16


def is_archive(head: bytes) -> bool:
    """Whether a file that begins with `head` is a WARC or ARC file, gzipped or not."""
    try:
        if head.startswith(GZIP_MAGIC):
            head = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(head, 64)
    except zlib.error:
        return False
    return head.startswith(_STARTS)


def archive_entries(file: BinaryIO) -> Iterator[Entry]:
    """Offsets are the file's own; in a file gzipped as one stream, the uncompressed ones."""
    one_stream = _gzipped_as_one_stream(file)
    file.seek(0)
    records = ArchiveIterator(
        _Gunzipped(file) if one_stream else file, no_record_parse=True, block_size=_READ_BYTES
    )
    whole_up_to, cause = 0, "The file ends inside a record."
    try:
        for record in records:
            if not (entry := _entry(record, whole_up_to)):
                break
            records.read_to_end()
            yield entry
            whole_up_to = records.offset
    except _DAMAGE as error:
        cause = " ".join(str(error).split())[:200].encode("ascii", "replace").decode()

    source = _Gunzipped(file) if one_stream else file
    file.seek(0 if one_stream else whole_up_to)
    if isinstance(source, _Gunzipped):
        source.skip(whole_up_to)
    rest = source.read(MAX_RECORD_BYTES)
    if rest.strip(b"\r\n\0"):
        detail = f"{cause} Nothing could be read from byte {whole_up_to} on."
        yield reject_entry("truncated_file", detail, None, rest, whole_up_to)


def _entry(record: Any, offset: int) -> Entry | None:
    """None if the record is cut short."""
    headers = record.rec_headers.headers
    declared = header_value(headers, "length" if record.format == "arc" else "content-length")
    if record.length is None or not (declared or "").isdigit():
        return None
    if record.length > MAX_RECORD_BYTES:
        url = header_value(headers, "uri" if record.format == "arc" else "warc-target-uri")
        detail = f"The record has {record.length:,} bytes; the limit is {MAX_RECORD_BYTES:,}."
        return reject_entry("record_too_large", detail, url, raw_record(headers, b""), offset)
    block = record.raw_stream.read()
    if len(block) < record.length:
        return None
    if record.format == "arc":
        return warc_entry(arc_as_warc_headers(headers, block), block, offset)
    return warc_entry(headers, block, offset, record.rec_headers.protocol)


def _gzipped_as_one_stream(file: BinaryIO) -> bool:
    """What `gzip crawl.warc` makes, where the standard has a gzip member for each record."""
    records = ArchiveIterator(file, no_record_parse=True)
    try:
        next(records, None)
        next(records, None)
    except _DAMAGE as error:
        return "non-chunked gzip" in str(error)
    return False


class _Gunzipped:
    """Ends where the stream is cut or damaged, where GzipFile would drop what it had read."""

    def __init__(self, file: BinaryIO) -> None:
        self._gzip = gzip.GzipFile(fileobj=file, mode="rb")
        self._position = 0

    def read(self, size: int) -> bytes:
        parts = []
        while size > 0 and (part := self._next(min(size, _READ_BYTES))):
            parts.append(part)
            size -= len(part)
            self._position += len(part)
        return b"".join(parts)

    def skip(self, size: int) -> None:
        while self._position < size and self.read(min(size - self._position, _READ_BYTES)):
            pass

    def tell(self) -> int:
        return self._position

    def _next(self, size: int) -> bytes:
        try:
            return self._gzip.read1(size)
        except _DAMAGE:
            return b""
