"""The WARC files in a WACZ, and in the WACZ files that Browsertrix packs into one."""

import io
import struct
import zipfile
from collections.abc import Iterator
from typing import IO

from udfs.ingest.file_kinds import ARCHIVE, ZIP, kind_by_name
from udfs.ingest.random_access import RandomAccessFile

# A ZIP file can be made to hold itself.
_MAX_DEPTH = 3
_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of the two fields that follow it


def archives_in(file: IO[bytes], outer: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """For each WARC file, the names that lead to it."""
    if len(outer) == _MAX_DEPTH:
        raise ValueError(f"it has WACZ files nested over {_MAX_DEPTH} deep.")
    for name in zipfile.ZipFile(file).namelist():
        kind = None if "/._" in f"/{name}" else kind_by_name(name)
        if kind == ARCHIVE:
            yield (*outer, name)
        elif kind == ZIP:
            yield from archives_in(open_member(file, name), (*outer, name))


def open_member(file: IO[bytes], name: str) -> IO[bytes]:
    package = zipfile.ZipFile(file)
    member = package.getinfo(name)
    if kind_by_name(name) == ZIP and member.compress_type == zipfile.ZIP_STORED:
        package.open(member).close()  # checks the header
        file.seek(member.header_offset)
        lengths = _LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))
        return _part_of(file, file.tell() + sum(lengths), member.file_size)
    if name.endswith(".gz"):
        # Each record has a checksum of its own, so damage need cost only that one.
        member.CRC = None  # type: ignore[assignment]
    return package.open(member)


def _part_of(file: IO[bytes], start: int, size: int) -> IO[bytes]:
    """Unlike zipfile's own reader, it can seek without reading everything on the way."""

    def read_at(count: int, position: int) -> bytes:
        file.seek(start + position)
        return file.read(count)

    return io.BufferedReader(RandomAccessFile(read_at, size))
