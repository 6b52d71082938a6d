"""The file that an export writes. Its name's ending sets its format."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from dateline.formats import TEXT_WRITERS
from jobs.warehouse.store import open_location

_CODECS = {"": None, ".gz": "gzip", ".zst": "zstd"}
_ROW_GROUP_BYTES = 8 << 20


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
        file = self.filesystem.open_output_stream(self.path, compression=codec)
        try:
            with file:
                yield file
        except BaseException:
            self.filesystem.delete_file(self.path)  # half an export must not pass for a whole one
            raise

    def write_rows(self, rows: pa.RecordBatchReader) -> None:
        with self.open(self.codec) as file:
            if self.format == "parquet":
                _write_parquet(rows, file)
            else:
                with io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
                    TEXT_WRITERS[str(self.format)](rows, text)


def _write_parquet(rows: pa.RecordBatchReader, file: pa.NativeFile) -> None:
    """The writer remembers something of each row group until the end, so they must not be tiny."""
    with pq.ParquetWriter(file, rows.schema, compression="zstd") as writer:
        held, size = [], 0
        for batch in rows:
            held.append(batch)
            if (size := size + batch.nbytes) >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(held))
                held, size = [], 0
        if held:
            writer.write_table(pa.Table.from_batches(held))
