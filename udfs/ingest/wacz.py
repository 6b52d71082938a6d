"""The WARC files in a WACZ, and in the WACZ files that Browsertrix packs into one."""

import io
import struct
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from udfs.ingest.file_kinds import ARCHIVE, ZIP, kind_by_name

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
        return io.BufferedReader(_Stretch(file, file.tell() + sum(lengths), member.file_size))
    if name.endswith(".gz"):
        # Each record has a checksum of its own, so damage need cost only that one.
        member.CRC = None  # type: ignore[assignment]
    return package.open(member)


class _Stretch(io.RawIOBase):
    """Part of a file. To seek in a member, zipfile would read everything before the place."""

    def __init__(self, file: IO[bytes], start: int, size: int) -> None:
        self._file, self._start, self._size, self._position = file, start, size, 0

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._start + self._position)
        data = self._file.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
