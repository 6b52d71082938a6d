"""Opening an input file so that a failure of the storage can be told from damage in the file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from jobs.stages.ingest.inputs import InputFile
from udfs.ingest.random_access import RandomAccessFile


class StorageFailed(Exception):
    """Another attempt may succeed. It is not an OSError, which Arrow also raises for bad bytes."""


@contextmanager
def open_input(file: InputFile, buffer_bytes: int) -> Iterator[IO[bytes]]:
    try:
        stored = file.filesystem.open_input_file(file.path)
        size = stored.size()
    except OSError as error:
        raise StorageFailed(str(error)) from error

    def read_at(count: int, position: int) -> bytes:
        try:
            data: bytes = stored.read_at(count, position)
        except OSError as error:
            raise StorageFailed(str(error)) from error
        if not data:
            raise StorageFailed("The file became shorter while it was being read.")
        return data

    with stored:
        yield io.BufferedReader(RandomAccessFile(read_at, size), max(1, min(buffer_bytes, size)))
