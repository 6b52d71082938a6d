"""Opening an input file so that a fault of the storage is told from a fault in the file."""

import io
from typing import IO, Any

from jobs.stages.ingest.inputs import InputFile


class StorageFailed(Exception):
    """Another attempt may succeed. It is no OSError, which Arrow also raises for bad bytes."""


def open_input(file: InputFile, buffer_bytes: int) -> IO[bytes]:
    return io.BufferedReader(_Stored(file), max(1, min(buffer_bytes, file.size)))


class _Stored(io.RawIOBase):
    def __init__(self, file: InputFile) -> None:
        self._position = 0
        self._file = None
        try:
            self._file = file.filesystem.open_input_file(file.path)
            self._size: int = self._file.size()
        except OSError as error:
            raise StorageFailed(str(error)) from error

    def readinto(self, buffer: Any) -> int:
        wanted = min(len(buffer), self._size - self._position)
        if wanted <= 0 or self._file is None:
            return 0
        try:
            data = self._file.read_at(wanted, self._position)
        except OSError as error:
            raise StorageFailed(str(error)) from error
        if not data:
            raise StorageFailed("The file became shorter while it was being read.")
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
        super().close()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
