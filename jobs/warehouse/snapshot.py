"""Reading one published state of a warehouse, without Spark."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from jobs.warehouse.errors import DatelineError
from jobs.warehouse.manifest import DataFile, Manifest, latest_sequence, read_manifest
from jobs.warehouse.store import Store
from schemas.table import Table
from schemas.url_keys import is_under


@dataclass(frozen=True)
class _Footer:
    metadata: pq.FileMetaData
    ranges: list[tuple[Any, Any] | None]  # of the first `order` column, by row group


class Snapshot:
    """Safe to share among threads.

    A later run deletes the files that it replaces. A reader that meets FileNotFoundError takes
    `latest()` and tries again.
    """

    def __init__(self, store: Store, manifest: Manifest) -> None:
        self.store = store
        self.manifest = manifest
        self._footers: dict[str, _Footer] = {}

    @classmethod
    def open(cls, location: str) -> "Snapshot":
        store = Store.at(location)
        sequence = latest_sequence(store)
        if sequence is None:
            raise DatelineError(
                f"There is no warehouse at {location}. "
                f"Make one with: dateline run INPUT --warehouse {location}"
            )
        return cls(store, read_manifest(store, sequence))

    def latest(self) -> "Snapshot":
        sequence = latest_sequence(self.store)
        if sequence is None or sequence == self.manifest.sequence:
            return self
        return Snapshot(self.store, read_manifest(self.store, sequence))

    def files(self, table: Table) -> list[DataFile]:
        return [file for file in self.manifest.table(table.name).files if file.rows]

    def count(self, table: Table) -> int:
        return sum(file.rows for file in self.files(table))

    def is_excluded(self, url_key: str) -> bool:
        return any(is_under(url_key, prefix) for prefix in self.manifest.exclusions)

    def dataset(self, table: Table, files: Sequence[DataFile] | None = None) -> ds.Dataset:
        files = self.files(table) if files is None else files
        return ds.FileSystemDataset.from_paths(
            [self.store.full(file.path) for file in files],
            schema=table.arrow,
            format=ds.ParquetFileFormat(),
            filesystem=self.store.filesystem,
            partitions=[
                pc.field(table.partition) == pa.scalar(file.partition, _partition_type(table))
                if table.partition
                else pc.scalar(True)
                for file in files
            ],
        )

    def lookup(
        self, table: Table, keys: Iterable[Any], columns: Sequence[str] | None = None
    ) -> pa.Table:
        """The rows whose first `order` column is one of `keys`."""
        wanted = sorted(set(keys))
        key_type = table.arrow.field(table.order[0]).type
        keep = pc.field(table.order[0]).isin(pa.array(wanted, key_type))
        return self._select(table, wanted, wanted, keep, columns)

    def between(
        self, table: Table, low: Any, high: Any, columns: Sequence[str] | None = None
    ) -> pa.Table:
        """The rows whose first `order` column is from `low` to `high`, both included."""
        key = pc.field(table.order[0])
        return self._select(table, [low], [high], (key >= low) & (key <= high), columns)

    def row_groups(
        self, table: Table, file: DataFile, groups: Sequence[int], columns: Sequence[str]
    ) -> pa.Table:
        with self.store.open(file.path) as source:
            parquet = pq.ParquetFile(source, metadata=self._footer(table, file).metadata)
            return read_groups(parquet, groups, table, file, columns)

    def _select(
        self,
        table: Table,
        lows: Sequence[Any],
        highs: Sequence[Any],
        keep: pc.Expression,
        columns: Sequence[str] | None,
    ) -> pa.Table:
        def overlaps(low: Any, high: Any) -> bool:
            first = bisect_left(highs, low)
            return first < len(lows) and bool(lows[first] <= high)

        columns = list(columns or table.names)
        needed = list(dict.fromkeys([*columns, table.order[0]]))
        found = [table.arrow.empty_table().select(columns)]
        for file in self.files(table):
            if file.low is not None and overlaps(file.low, file.high):
                ranges = enumerate(self._footer(table, file).ranges)
                groups = [group for group, span in ranges if span is None or overlaps(*span)]
                if groups:
                    rows = self.row_groups(table, file, groups, needed)
                    found.append(rows.filter(keep).select(columns))
        return pa.concat_tables(found)

    def _footer(self, table: Table, file: DataFile) -> _Footer:
        if file.path not in self._footers:
            with self.store.open(file.path) as source:
                metadata = pq.read_metadata(source)
            ranges = _key_ranges(metadata, table.order[0]) if table.order else []
            self._footers[file.path] = _Footer(metadata, ranges)
        return self._footers[file.path]


def read_file(
    store: Store, table: Table, file: DataFile, columns: Sequence[str] | None = None
) -> Iterator[pa.Table]:
    """A file's rows, a row group at a time."""
    with store.open(file.path) as source:
        parquet = pq.ParquetFile(source)
        for group in range(parquet.num_row_groups):
            yield read_groups(parquet, [group], table, file, columns or table.names)


def read_groups(
    parquet: pq.ParquetFile,
    groups: Sequence[int],
    table: Table,
    file: DataFile,
    columns: Sequence[str],
) -> pa.Table:
    """A column or field that is newer than the file is null."""
    schema = pa.schema([table.arrow.field(name) for name in columns])
    stored = [name for name in columns if name in parquet.schema_arrow.names]
    data = parquet.read_row_groups(groups, columns=stored, use_threads=False)
    for field in schema:
        if field.name not in stored:
            value = pa.scalar(file.partition if field.name == table.partition else None, field.type)
            data = data.append_column(field.name, pa.repeat(value, len(data)))
    return data.select(schema.names).cast(schema)


def _partition_type(table: Table) -> pa.DataType:
    return table.arrow.field(table.partition).type


def _key_ranges(metadata: pq.FileMetaData, key: str) -> list[tuple[Any, Any] | None]:
    column = [metadata.schema.column(i).path for i in range(metadata.num_columns)].index(key)
    groups = (metadata.row_group(i).column(column) for i in range(metadata.num_row_groups))
    statistics = (group.statistics for group in groups)
    return [(found.min, found.max) if found and found.has_min_max else None for found in statistics]
