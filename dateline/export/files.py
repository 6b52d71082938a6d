"""The file that an export writes. Its name's ending sets its format."""

import io
import os
import posixpath
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from dateline.formats import TEXT_WRITERS
from jobs.warehouse.store import move_file, open_location

_CODECS = {"": None, ".gz": "gzip", ".zst": "zstd"}
_ROW_GROUP_BYTES = 64 << 20


@dataclass(frozen=True)
class Output:
    filesystem: fs.FileSystem
    path: str
    format: str | None  # None where the ending is none of those allowed
    codec: str | None

    @classmethod
    def at(cls, location: str, formats: Sequence[str]) -> "Output":
        filesystem, path = open_location(location)
        for name in formats:
            for ending, codec in _CODECS.items():
                if path.lower().endswith(f".{name}{ending}") and not (name == "parquet" and codec):
                    return cls(filesystem, path, name, codec)
        return cls(filesystem, path.rstrip("/"), None, None)

    @contextmanager
    def open(self, codec: str | None = None) -> Iterator[pa.NativeFile]:
        """An existing file is replaced only once the export is complete."""
        filesystem, path = self.filesystem, self.path
        if isinstance(filesystem, fs.LocalFileSystem):
            path = os.path.realpath(path)  # write to a symbolic link's target
        unfinished = posixpath.join(posixpath.dirname(path), f".dateline-{uuid.uuid4().hex}.tmp")
        try:
            with filesystem.open_output_stream(unfinished, compression=codec) as file:
                if isinstance(filesystem, fs.LocalFileSystem) and Path(path).is_file():
                    shutil.copymode(path, unfinished)
                yield file
            move_file(filesystem, unfinished, path)
        except BaseException:
            with suppress(FileNotFoundError):
                filesystem.delete_file(unfinished)
            raise

    def write_rows(self, rows: pa.RecordBatchReader) -> None:
        with self.open(self.codec) as file:
            if self.format == "parquet":
                _write_parquet(rows, file)
            else:
                with io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
                    TEXT_WRITERS[str(self.format)](rows, text)


def _write_parquet(rows: pa.RecordBatchReader, file: pa.NativeFile) -> None:
    """The writer keeps each row group's metadata in memory, so row groups must be large."""
    with pq.ParquetWriter(file, rows.schema, compression="zstd") as writer:
        held, size = [], 0
        for batch in rows:
            held.append(batch)
            if (size := size + batch.nbytes) >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(held))
                held, size = [], 0
        if held:
            writer.write_table(pa.Table.from_batches(held))
