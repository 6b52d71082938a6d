"""One finished state of a warehouse, for reading without Spark."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from jobs.warehouse.datafile import Bounds, DataFile, group_bounds, read_groups
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.file_list import listed_files
from jobs.warehouse.manifest import FOLDER, Manifest, latest_sequence, read_manifest
from jobs.warehouse.store import Store
from schemas.catalog import ARCHIVE_TABLES
from schemas.exclusions import coverage
from schemas.kept import widened
from schemas.table import Table

if TYPE_CHECKING:
    from pyarrow.dataset import Dataset

    from jobs.warehouse.iceberg import IcebergTable

Parsed = TypeVar("Parsed")

# For some columns, the sorted starts and ends of the stretches of values that are wanted.
_Wanted = Mapping[str, tuple[Sequence[Any], Sequence[Any]]]


class Snapshot:
    """Safe to share among threads.

    A later run deletes the files that it replaces. A reader that meets FileNotFoundError takes
    `latest()` and tries again.
    """

    def __init__(self, store: Store, manifest: Manifest, earlier: "Snapshot | None" = None) -> None:
        self.store = store
        self.manifest = manifest
        unchanged = {table.metadata for table in manifest.tables.values()}
        # Both are by the path of the metadata file, which never changes.
        files, tables = (dict(earlier._files), dict(earlier._tables)) if earlier else ({}, {})
        self._files: dict[str, list[DataFile]] = {p: files[p] for p in files if p in unchanged}
        self._tables: dict[str, IcebergTable] = {p: tables[p] for p in tables if p in unchanged}
        self._footers: dict[str, tuple[pq.FileMetaData, list[Bounds]]] = {}

    @classmethod
    def open(cls, location: str) -> "Snapshot":
        store = Store.at(location)
        sequence = latest_sequence(store)
        if sequence is None:
            refuse_tables_without_manifest(store)
            raise DatelineError(
                f"There is no warehouse at {location}. "
                f"Make one with: dateline run INPUT --warehouse {location}"
            )
        return cls(store, read_manifest(store, sequence))

    def latest(self) -> "Snapshot":
        sequence = latest_sequence(self.store)
        if sequence is None or sequence == self.manifest.sequence:
            return self
        return Snapshot(self.store, read_manifest(self.store, sequence), self)

    def widened(self, table: Table) -> Table:
        """The table with the user's kept columns added. Use this schema when copying rows."""
        return widened(table, self.manifest.kept)

    def files_have_current_schema(self, table: Table) -> bool:
        """Whether all its files are known to have the same, current columns."""
        return self.manifest.table(table.name).columns == self.widened(table).shape

    def iceberg(self, table: Table) -> "IcebergTable | None":
        from jobs.warehouse.iceberg import IcebergTable

        path, table = self.manifest.table(table.name).metadata, self.widened(table)
        if path is None:
            return None
        if path not in self._tables:
            self._tables[path] = self._read(IcebergTable.read, table, path)
        return self._tables[path].declared_as(table)

    def remember(self, path: str, table: "IcebergTable", files: Iterable[DataFile]) -> None:
        """Cache metadata that a writer has just written, so that it is not read back."""
        self._tables[path] = table
        self._files[path] = sorted(files, key=lambda file: file.path)

    def every_file(self, table: Table) -> Sequence[DataFile]:
        """All its files, including the placeholder of an empty table."""
        state = self.manifest.table(table.name)
        if state.files is not None or state.metadata is None:
            return state.files or ()
        if state.metadata not in self._files:
            self._files[state.metadata] = self._read(
                listed_files, self.widened(table), state.metadata
            )
        return self._files[state.metadata]

    def files(self, table: Table) -> list[DataFile]:
        return [file for file in self.every_file(table) if file.rows]

    def count(self, table: Table) -> int:
        return sum(file.rows for file in self.files(table))

    def is_excluded(self, url_key: str) -> bool:
        return coverage(self.manifest.exclusions)(url_key)

    def dataset(self, table: Table, files: Sequence[DataFile] | None = None) -> "Dataset":
        import pyarrow.dataset as ds  # it imports pandas, which most commands do without

        files = self.files(table) if files is None else files
        kind = table.partition and table.arrow.field(table.partition).type
        return ds.FileSystemDataset.from_paths(
            [self.store.full(file.path) for file in files],
            schema=self.widened(table).arrow,
            format=ds.ParquetFileFormat(),
            filesystem=self.store.filesystem,
            partitions=[
                pc.field(table.partition) == pa.scalar(file.partition, kind)
                if table.partition
                else pc.scalar(True)
                for file in files
            ],
        )

    def lookup(
        self,
        table: Table,
        keys: Iterable[Any],
        columns: Sequence[str] | None = None,
        *,
        days: Collection[date | None] | None = None,
    ) -> pa.Table:
        """The rows whose `table.key` is one of `keys`.

        `days` are the rows' `published_date`s, where the caller knows them. In a table that is
        partitioned by year, they spare all the files of other days.
        """
        values = sorted(set(keys))
        keep = pc.field(table.key).isin(pa.array(values, table.arrow.field(table.key).type))
        files, wanted = self.files(table), {table.key: (values, values)}
        if days is not None:
            years = {day.year if day else 0 for day in days}
            files = [file for file in files if file.partition in years]
            dated = sorted(filter(None, days))
            wanted["published_date"] = (dated, dated)
        return self._select(table, files, wanted, keep, columns)

    def between(
        self, table: Table, low: Any, high: Any, columns: Sequence[str] | None = None
    ) -> pa.Table:
        """The rows whose `table.key` is from `low` to `high`, both included."""
        keep = (pc.field(table.key) >= low) & (pc.field(table.key) <= high)
        return self._select(table, self.files(table), {table.key: ([low], [high])}, keep, columns)

    def row_groups(
        self, table: Table, file: DataFile, groups: Sequence[int], columns: Sequence[str]
    ) -> pa.Table:
        with self.store.open(file.path) as source:
            parquet = pq.ParquetFile(source, metadata=self._footer(table, file)[0])
            return read_groups(parquet, groups, table, file, columns)

    def _select(
        self,
        table: Table,
        files: Iterable[DataFile],
        wanted: _Wanted,
        keep: pc.Expression,
        columns: Sequence[str] | None,
    ) -> pa.Table:
        columns = list(columns or table.names)
        needed = list(dict.fromkeys([*columns, table.key]))
        found = [table.arrow.empty_table().select(columns)]
        for file in files:
            if _may_hold(file.bounds, wanted):
                by_group = enumerate(self._footer(table, file)[1])
                if groups := [group for group, bounds in by_group if _may_hold(bounds, wanted)]:
                    rows = self.row_groups(table, file, groups, needed)
                    found.append(rows.filter(keep).select(columns))
        return pa.concat_tables(found)

    def _footer(self, table: Table, file: DataFile) -> tuple[pq.FileMetaData, list[Bounds]]:
        if file.path not in self._footers:
            with self.store.open(file.path) as source:
                footer = pq.read_metadata(source)
            self._footers[file.path] = footer, group_bounds(table, footer)
        return self._footers[file.path]

    def _read(
        self, parse: Callable[[Store, str, Table, str], Parsed], table: Table, path: str
    ) -> Parsed:
        try:
            return parse(self.store, self.manifest.location, table, path)
        except FileNotFoundError as error:
            raise FileNotFoundError(
                f"The metadata of {table.name} is missing from {self.store.root}. "
                "`dateline repair` makes it again."
            ) from error


def refuse_tables_without_manifest(store: Store) -> None:
    if any(store.files(table.folder) for table in ARCHIVE_TABLES):
        raise DatelineError(
            f"{store.root} has tables but no {FOLDER} folder. "
            "`dateline repair` makes a warehouse of them again."
        )


def _may_hold(bounds: Bounds, wanted: _Wanted) -> bool:
    for name, (starts, ends) in wanted.items():
        low, high = bounds.get(name, (None, None))
        if low is not None:
            first = bisect_left(ends, low)
            if first == len(starts) or starts[first] > high:
                return False
    return True
