"""One Parquet file of a table: what is known of it, and reading its rows."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.warehouse.store import Store
from schemas.table import Table

Bounds = Mapping[str, tuple[Any, Any]]  # least and greatest value, of the columns that are known

_READ_BYTES = 4 << 20


@dataclass(frozen=True)
class DataFile:
    path: str  # below the warehouse's root
    rows: int
    bytes: int
    sha256: str
    partition: str | int | None = None
    bounds: Bounds = field(default_factory=dict, compare=False)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def stage(self) -> str | None:
        """The stage that wrote it. Only for `rejects`, which several stages share."""
        return self.bounds["stage"][0] if "stage" in self.bounds else None

    def may_hold(self, column: str, value: Any) -> bool:
        low, high = self.bounds.get(column, (value, value))
        return bool(low <= value <= high)


def describe_file(store: Store, table: Table, path: str) -> DataFile:
    """Describe a file that no manifest lists, from its own contents."""
    with store.open(path) as source:
        footer, size = pq.read_metadata(source), source.size()
    partition = None
    if table.partition:
        in_folder_name = pa.scalar(path.split("/")[-2].partition("=")[2])
        partition = in_folder_name.cast(table.arrow.field(table.partition).type).as_py()
    bounds = file_bounds(table, footer)
    return DataFile(path, footer.num_rows, size, checksum(store, path), partition, bounds)


def checksum(store: Store, path: str) -> str:
    found = hashlib.sha256()
    with store.open(path) as source:
        while chunk := source.read(_READ_BYTES):
            found.update(chunk)
    return found.hexdigest()


def group_bounds(table: Table, footer: pq.FileMetaData) -> list[Bounds]:
    """For each row group. A column that is all null has None for both."""
    paths = [footer.schema.column(i).path for i in range(footer.num_columns)]
    places = {name: paths.index(name) for name in table.bounded if name in paths}
    found: list[Bounds] = []
    for group in map(footer.row_group, range(footer.num_row_groups)):
        statistics = {name: group.column(place).statistics for name, place in places.items()}
        found.append(
            {
                name: (known.min, known.max)
                for name, known in statistics.items()
                if known and (known.has_min_max or known.null_count == group.num_rows)
            }
        )
    return found


def file_bounds(table: Table, footer: pq.FileMetaData) -> Bounds:
    groups = group_bounds(table, footer)
    found = {}
    for name in table.bounded:
        if all(name in group for group in groups):
            ends = [end for group in groups for end in group[name] if end is not None]
            if ends:
                found[name] = (min(ends), max(ends))
    return found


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
    stored = set(columns) & set(parquet.schema_arrow.names)
    data = parquet.read_row_groups(groups, columns=list(stored), use_threads=False)
    count = sum(parquet.metadata.row_group(group).num_rows for group in groups)

    def column(wanted: pa.Field) -> pa.ChunkedArray | pa.Array:
        if wanted.name in stored:
            return data[wanted.name].cast(wanted.type)
        value = file.partition if wanted.name == table.partition else None
        return pa.repeat(pa.scalar(value, wanted.type), count)

    return pa.table(list(map(column, schema)), schema=schema)
