"""The content of an archive that is plain, or compressed as gzip members or Zstandard frames.

The libraries' own readers cannot continue after a damaged member, and some silently ignore a
truncated one.
"""

import io
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, NamedTuple

import zstandard

from udfs.ingest.entries import MAX_RECORD_BYTES
from udfs.ingest.zstd_frames import MAX_WINDOW_BYTES, ZSTD_START

PADDING = b"\r\n\0"
_GZIP_MEMBER = b"\x1f\x8b\x08"
_ZSTD_FRAME = b"\x28\xb5\x2f\xfd"
_ZSTD_DICTIONARY = b"\x5d\x2a\x4d\x18"  # the frame with which a .warc.zst may begin
_ERRORS = (zlib.error, zstandard.ZstdError)
# Kept small, because each step is decompressed whole, even in a compression bomb.
_STEP_BYTES = 8 << 10
_READ_BYTES = 1 << 20
# A member's checksum comes last, so up to this much content is held back until it is checked.
_HELD_BYTES = 32 << 20


class Damage(NamedTuple):
    offset: int
    raw: bytes
    cause: str | None  # None where the file is cut


class _Codec(NamedTuple):
    magic: bytes
    decompressor: Callable[[], Any]


class ArchiveStream:
    """A stream that ends at each `damage`, until `resume_after_damage` is called."""

    def __init__(self, file: IO[bytes], record_start: re.Pattern[bytes]) -> None:
        self.position = 0
        self.damage: Damage | None = None
        self._buffer = io.BytesIO()
        self._members = deque(
            [(0, 0)]
        )  # each one's position in the content, and offset in the file
        codec = _codec_of(file)
        self._pieces: Iterator[bytes | int | Damage] = (
            _unpack(file, codec, record_start)
            if codec
            else iter(partial(file.read, _READ_BYTES), b"")
        )

    def read(self, size: int) -> bytes:
        parts = []
        while size and (part := self._take(io.BytesIO.read, size)):
            parts.append(part)
            size -= len(part)
        return b"".join(parts)

    def readline(self, size: int) -> bytes:
        line = self._take(io.BytesIO.readline, size)
        while line[-1:] != b"\n" and (part := self._take(io.BytesIO.readline, size - len(line))):
            line += part
        return line

    def skip(self, size: int) -> None:
        while size and (part := self._take(io.BytesIO.read, size)):
            size -= len(part)

    def unread(self, data: bytes) -> None:
        self._buffer = io.BytesIO(data + self._buffer.read())
        self.position -= len(data)

    def offset_of(self, position: int) -> int:
        """Its member's offset in the file, plus its own in the member. Ask in order."""
        while len(self._members) > 1 and self._members[1][0] <= position:
            self._members.popleft()
        start, offset = self._members[0]
        return offset + position - start

    def resume_after_damage(self) -> bool:
        damage, self.damage = self.damage, None
        return damage is not None

    def _take(self, read: Callable[[io.BytesIO, int], bytes], size: int) -> bytes:
        while not (data := read(self._buffer, size)) and size and not self.damage:
            piece = next(self._pieces, None)
            if piece is None:
                break
            if isinstance(piece, Damage):
                self.damage = piece
            elif isinstance(piece, int):
                self._members.append((self.position, piece))
            else:
                self._buffer = io.BytesIO(piece)
        self.position += len(data)
        return data


def _codec_of(file: IO[bytes]) -> _Codec | None:
    """Leaves the file at its first member."""
    head = file.read(8)
    dictionary = None
    if head.startswith(_ZSTD_DICTIONARY):
        stored = file.read(int.from_bytes(head[4:], "little"))
        if stored.startswith(_ZSTD_FRAME):
            stored = zstandard.ZstdDecompressor().decompressobj().decompress(stored)
        dictionary = zstandard.ZstdCompressionDict(stored)
    else:
        file.seek(0)
    if ZSTD_START.match(head):
        zstd = zstandard.ZstdDecompressor(dictionary, max_window_size=MAX_WINDOW_BYTES)
        return _Codec(_ZSTD_FRAME, zstd.decompressobj)
    if head.startswith(_GZIP_MEMBER):
        return _Codec(_GZIP_MEMBER, partial(zlib.decompressobj, zlib.MAX_WBITS | 16))
    return None


def _unpack(
    file: IO[bytes], codec: _Codec, record_start: re.Pattern[bytes]
) -> Iterator[bytes | int | Damage]:
    """For each member its offset, then its content, or what is wrong with it."""
    data = b""
    while data := data or file.read(_STEP_BYTES):
        unchecked = file.tell() - len(data)
        yield unchecked
        member, held, cause = codec.decompressor(), io.BytesIO(), None
        try:
            while data:
                held.write(member.decompress(data))
                if member.eof:
                    break
                if held.tell() > _HELD_BYTES:
                    yield held.getvalue()
                    held, unchecked = io.BytesIO(), file.tell()
                data = file.read(_STEP_BYTES)
        except _ERRORS as error:
            cause = str(error)
        if member.eof and not cause:
            yield held.getvalue()
            data = member.unused_data
            continue

        resume, data = _next_member(file, unchecked + 1, codec, record_start), b""
        if cause is None and file.read(1):
            cause = "it has no end"
        if cause is None:  # the file is truncated, which spoils only its last record
            content = held.getvalue()
            yield content[: max((m.start() for m in record_start.finditer(content)), default=0)]
        file.seek(unchecked)
        raw = file.read(min(resume - unchecked, MAX_RECORD_BYTES))
        file.seek(resume)
        if raw.strip(PADDING):
            yield Damage(unchecked, raw, cause)


def _next_member(
    file: IO[bytes], offset: int, codec: _Codec, record_start: re.Pattern[bytes]
) -> int:
    """Seek to the next member that holds a record, or to the end. A gzipped body is skipped."""
    while True:
        file.seek(offset)
        data = file.read(_STEP_BYTES)
        if len(data) < len(codec.magic):
            return file.tell()
        if (found := data.find(codec.magic)) < 0:
            offset += len(data) - len(codec.magic) + 1
            continue
        file.seek(offset + found)
        member, content = codec.decompressor(), b""
        with suppress(*_ERRORS):
            while not content and not member.eof and (data := file.read(_STEP_BYTES)):
                content = member.decompress(data)
        if record_start.search(content):
            return file.seek(offset + found)
        offset += found + 1
