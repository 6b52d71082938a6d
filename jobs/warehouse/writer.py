"""Writing a table's rows to new Parquet files. They count once a manifest lists them."""

import hashlib
import uuid
from collections.abc import Sequence
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from jobs.warehouse.datafile import DataFile, file_bounds
from jobs.warehouse.store import Store
from schemas.table import BYTES, LONG, Table, list_of

Rows: TypeAlias = pa.Table | pa.RecordBatch | Sequence[dict[str, Any]]

FILE_BYTES = 128 << 20
_PIECE_BYTES = 8 << 20
# Input that is not sorted by partition must not keep a buffer for every partition.
_MAX_OPEN_FILES = 16


class TableWriter:
    def __init__(self, store: Store, table: Table, file_bytes: int = FILE_BYTES) -> None:
        self._store, self._table, self._file_bytes = store, table, file_bytes
        self._open: dict[Any, _FileWriter] = {}
        self._finished: list[DataFile] = []

    def write(self, rows: Rows) -> None:
        table = self._table
        if isinstance(rows, pa.Table | pa.RecordBatch):
            data = pa.table(rows).select(table.names).cast(table.arrow)
        else:
            data = pa.Table.from_pylist(rows, table.arrow)
        # In pieces, so that a file can end between two of them.
        piece = max(1, len(data) * _PIECE_BYTES // max(data.nbytes, 1))
        for start in range(0, len(data), piece):
            self._write_by_partition(data.slice(start, piece))

    def _write_by_partition(self, data: pa.Table) -> None:
        table = self._table
        if table.partition is None:
            self._write(None, data)
            return
        values = pc.unique(data[table.partition]).to_pylist()
        if None in values:
            raise ValueError(f"A row of {table.name} has no {table.partition}")
        for value in values:
            part = data if len(values) == 1 else data.filter(pc.field(table.partition) == value)
            self._write(value, part.drop_columns(table.partition))

    def write_placeholder(self) -> None:
        """A file with no rows, so that other tools find an empty table's columns."""
        value = {None: None, "batch": "none", "published_year": 0}[self._table.partition]
        self._finished.append(_FileWriter(self._store, self._table, value).close())

    def close(self) -> list[DataFile]:
        for value in list(self._open):
            self._finish(value)
        return self._finished

    def _write(self, value: Any, data: pa.Table) -> None:
        if value not in self._open:
            if len(self._open) == _MAX_OPEN_FILES:
                self._finish(next(iter(self._open)))
            self._open[value] = _FileWriter(self._store, self._table, value)
        self._open[value].write(data)
        if self._open[value].size >= self._file_bytes:
            self._finish(value)

    def _finish(self, value: Any) -> None:
        self._finished.append(self._open.pop(value).close())


class _HashingSink:
    closed = _has_failed = False

    def __init__(self, file: pa.NativeFile) -> None:
        self.file, self.hash, self.size = file, hashlib.sha256(), 0

    def write(self, data: bytes) -> None:
        if self._has_failed:  # a discarded ParquetWriter still tries to write its footer
            return
        self._has_failed = True
        self.file.write(data)
        self._has_failed = False
        self.hash.update(data)
        self.size += len(data)


class _FileWriter:
    def __init__(self, store: Store, table: Table, partition: Any) -> None:
        self._store, self._table, self._partition = store, table, partition
        folder = (
            f"{table.folder}/{table.partition}={partition}" if table.partition else table.folder
        )
        self._path = f"{folder}/part-{store.draft}{uuid.uuid4().hex[len(store.draft) :]}.parquet"
        self._sink = _HashingSink(store.create(self._path))
        self._parquet = pq.ParquetWriter(
            self._sink,
            table.stored,
            compression="zstd",
            compression_level=1 if table.is_scratch else 3,
            # Bodies and lists of hashes do not repeat, so a dictionary only costs time.
            use_dictionary=not {BYTES, list_of(LONG)}.intersection(table.stored.types),
            # Statistics would copy every body once more, for nothing.
            write_statistics=[field.name for field in table.stored if field.type != BYTES],
        )
        self._buffer: list[pa.Table] = []
        self._buffered_bytes = 0

    @property
    def size(self) -> int:
        return self._sink.size

    def write(self, data: pa.Table) -> None:
        self._buffer.append(data)
        self._buffered_bytes += data.nbytes
        if self._buffered_bytes >= self._table.row_group_bytes:
            self._flush()

    def close(self) -> DataFile:
        self._flush()
        self._parquet.close()
        self._sink.file.close()
        if not self._table.is_scratch:
            self._store.make_durable(self._path)
        footer = self._parquet.writer.metadata
        checksum, bounds = self._sink.hash.hexdigest(), file_bounds(self._table, footer)
        return DataFile(self._path, footer.num_rows, self.size, checksum, self._partition, bounds)

    def _flush(self) -> None:
        if not self._buffer:
            return
        data = pa.concat_tables(self._buffer)
        groups = max(1, self._buffered_bytes // self._table.row_group_bytes)
        self._parquet.write_table(data, row_group_size=-(-len(data) // groups))
        self._buffer, self._buffered_bytes = [], 0
