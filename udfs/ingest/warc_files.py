"""The entries of a WARC or ARC file. Every whole record is kept, and the rest is reported.

FastWARC parses the headers, but its iterator is not used. It reads no ARC, cannot continue after
damage, and takes a record with `content-length` in lower case for an empty one.
"""

import re
from collections.abc import Iterator
from typing import IO

from udfs.ingest.decompression import PADDING, ArchiveStream, Damage
from udfs.ingest.entries import MAX_RECORD_BYTES, Entry, Headers, header_value, reject_entry
from udfs.ingest.http_messages import header_text, parse_headers
from udfs.ingest.segments import Segments
from udfs.ingest.warc_records import Record, arc_record, warc_entry

_WARC_LINE = re.compile(rb"WARC/\d\.\d+[ \t]*\r?\n", re.IGNORECASE)
# URL, IP address, time, content type (in version 2, with five more fields) and length.
_ARC_LINE = re.compile(
    rb"^([A-Za-z][\w+.-]{0,20}:[^\n]{0,9999}?) ([\w.:-]*) (\d{8,17}) ([^\n]{0,9999}) (\d+) ?\r?\n",
    re.MULTILINE,
)
_RECORD_START = re.compile(b"%s|%s" % (_WARC_LINE.pattern, _ARC_LINE.pattern), re.MULTILINE)
_LENGTH = re.compile(r"[0-9]{1,18}")
_MAX_HEAD_BYTES = 1 << 20


def unpacked_head(file: IO[bytes], size: int) -> bytes:
    """The first bytes of content that can be decompressed."""
    stream = ArchiveStream(file, _RECORD_START)
    while not (head := stream.read(size)) and stream.resume_after_damage():
        pass
    return head


def archive_entries(file: IO[bytes]) -> Iterator[Entry]:
    stream, segments = ArchiveStream(file, _RECORD_START), Segments()
    while True:
        for found in _records(stream):
            if isinstance(found, Entry):
                yield found
            else:
                yield from map(warc_entry, segments.joined(found))
        if not stream.resume_after_damage():
            break
    yield from map(warc_entry, segments.unfinished())


def _records(stream: ArchiveStream) -> Iterator[Record | Entry]:
    """The records up to the stream's end or damage, and a reject for any bytes between them."""
    stray, stray_offset, stray_url = bytearray(), 0, None
    line = stream.readline(_MAX_HEAD_BYTES)
    while line:
        if not stray and not line.strip(PADDING).strip():
            line = stream.readline(_MAX_HEAD_BYTES)
            continue
        offset = stream.offset_of(stream.position - len(line))
        found, line = _record(line, stream, offset)
        if isinstance(found, bytes):
            if not stray:
                stray_offset, stray_url = offset, _target(found)
            stray += found[: MAX_RECORD_BYTES - len(stray)]
            continue
        if stray:
            passed = Damage(stray_offset, bytes(stray), "no whole record begins here")
            yield _reject(passed, stray_url)
            stray.clear()
        yield found

    damage = stream.damage
    if stray and not (damage and damage.offset == stray_offset):
        yield _reject(Damage(stray_offset, bytes(stray), damage and damage.cause), stray_url)
        damage = damage if damage and damage.cause else None  # a cut is reported once
    if damage:
        yield _reject(damage, None)


def _record(
    line: bytes, stream: ArchiveStream, offset: int
) -> tuple[Record | Entry | bytes, bytes]:
    """The record that begins with `line`, or the bytes read if none does; and the next line."""
    head, headers = line, []
    if _WARC_LINE.fullmatch(line):
        head = _warc_head(line, stream)
        headers = _plain_target(parse_headers(head))
        declared = header_value(headers, "content-length") or ""
    else:
        arc = _ARC_LINE.fullmatch(line)
        declared = arc[5].decode() if arc else ""
    if not _LENGTH.fullmatch(declared) or (headers and _last_line(head).strip()):
        return _up_to_a_record(head, stream)

    length = int(declared)
    too_large = length > MAX_RECORD_BYTES
    if too_large:
        stream.skip(length)
    block = b"" if too_large else stream.read(length)
    following = stream.readline(_MAX_HEAD_BYTES)
    if not too_large and (len(block) < length or _runs_into_a_record(block, following)):
        return _up_to_a_record(head + block + following, stream)

    if headers:
        record = Record(headers, block, offset, line.decode().strip().upper())
    else:
        assert arc
        record = arc_record([header_text(field) for field in arc.groups()[:4]], block, offset)
    if too_large:
        detail = f"The record has {length:,} bytes; the limit is {MAX_RECORD_BYTES:,}."
        return record.reject("record_too_large", detail), following
    return record, following


def _warc_head(line: bytes, stream: ArchiveStream) -> bytes:
    head = bytearray(line)
    while len(head) < _MAX_HEAD_BYTES and line.strip():
        line = stream.readline(_MAX_HEAD_BYTES)
        head += line
        if b"WARC/" in line and _WARC_LINE.fullmatch(line):
            break
    return bytes(head)


def _last_line(head: bytes) -> bytes:
    return head[head.rfind(b"\n", 0, -1) + 1 :]


def _runs_into_a_record(block: bytes, following: bytes) -> bool:
    """Whether the record was cut short, and its crawler went on to write the next one."""
    ends_well = not following.strip(PADDING) or _RECORD_START.match(following)
    return not ends_well and bool(_RECORD_START.search(block + following))


def _up_to_a_record(data: bytes, stream: ArchiveStream) -> tuple[bytes, bytes]:
    if start := _RECORD_START.search(data, 1):
        stream.unread(data[start.start() :])
        data = data[: start.start()]
    return data, stream.readline(_MAX_HEAD_BYTES)


def _plain_target(headers: Headers) -> Headers:
    """Wget puts the address in angle brackets, and some crawlers leave spaces in it."""
    for index, (name, value) in enumerate(headers):
        if name.lower() == "warc-target-uri":
            bare = value[1:-1] if value.startswith("<") and value.endswith(">") else value
            headers[index] = (name, bare.replace(" ", "%20"))
    return headers


def _target(stray: bytes) -> str | None:
    """The URL of a damaged record, so that purging a site also finds what is left of it."""
    if not _WARC_LINE.match(stray):
        return None
    return header_value(_plain_target(parse_headers(stray[:_MAX_HEAD_BYTES])), "warc-target-uri")


def _reject(damage: Damage, url: str | None) -> Entry:
    offset, raw, cause = damage
    if cause is None:
        detail = f"The file ends inside a record. Nothing could be read from byte {offset} on."
        return reject_entry("truncated_file", detail, None, raw, offset)
    detail = f"{len(raw):,} bytes from byte {offset} on could not be read: {cause}."
    return reject_entry("damaged_record", detail, url, raw, offset)
