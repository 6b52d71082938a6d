"""The content of a Zstandard file.

Arrow's reader refuses the large window of `zstd --long`, and zstandard's silently ignores a
truncated file.
"""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

import zstandard

# The start of a frame, or of a skippable frame such as pzstd writes.
ZSTD_START = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
MAX_WINDOW_BYTES = 1 << 31
# Kept small, because each step is decompressed whole, even in a compression bomb.
_STEP_BYTES = 8 << 10


class ZstdContent(io.RawIOBase):
    """Damage raises OSError."""

    def __init__(self, file: IO[bytes]) -> None:
        self._pieces, self._piece = _pieces(file), io.BytesIO()

    def readinto(self, buffer: Any) -> int:
        while not (size := self._piece.readinto(buffer)):
            if (piece := next(self._pieces, None)) is None:
                break
            self._piece = io.BytesIO(piece)
        return size

    def readable(self) -> bool:
        return True


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    zstd, data = zstandard.ZstdDecompressor(max_window_size=MAX_WINDOW_BYTES), b""
    while data := data or file.read(_STEP_BYTES):
        frame = zstd.decompressobj()
        while not frame.eof:
            if not (data := data or file.read(_STEP_BYTES)):
                raise OSError("The compressed stream is cut short.")
            try:
                yield frame.decompress(data)
            except zstandard.ZstdError as error:
                raise OSError(str(error)) from error
            data = frame.unused_data
