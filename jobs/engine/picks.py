"""Picking a table's rows by key. Spark matches the keys alone, and Arrow moves the rows.

Spark would take a row apart value by value, and one of `context` has thousands.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine.frames import FILE, ROW, Batches, schema_of, stored_among, with_places
from jobs.warehouse.datafile import DataFile, read_file, read_groups
from jobs.warehouse.store import Store
from schemas.table import Table

Numbers = NDArray[np.int64]


def picks_by_file(hits: DataFrame, tasks: int) -> DataFrame:
    """For each file, the numbers of its rows among `hits`, which have `FILE` and `ROW`."""
    # By the file's name, so that a task which is redone sends each file to the same place.
    by_file = hits.select(FILE, ROW).repartition(tasks, FILE).groupBy(FILE)
    return by_file.agg(F.collect_list(ROW).alias("rows"))


def each_file(picks: Batches, files: Mapping[str, DataFile]) -> Iterator[tuple[DataFile, Numbers]]:
    for batch in picks:
        for name, rows in zip(batch[FILE].to_pylist(), batch["rows"], strict=True):
            yield files[name], np.sort(rows.values.to_numpy())


def without_rows(
    store: Store, table: Table, file: DataFile, numbers: Numbers
) -> Iterator[pa.Table]:
    start = 0
    for data in read_file(store, table, file):
        stays = np.ones(len(data), np.bool_)
        stays[_within(numbers, start, len(data))] = False
        yield data.filter(stays)
        start += len(data)


def only_rows(
    store: Store, table: Table, file: DataFile, numbers: Numbers, columns: Sequence[str]
) -> Iterator[pa.Table]:
    """Reads only the row groups that have some of them."""
    stored, schema = stored_among(table, columns), schema_of(table, columns)
    with store.open(file.path) as source:
        parquet, start = pq.ParquetFile(source), 0
        for group in range(parquet.num_row_groups):
            count = parquet.metadata.row_group(group).num_rows
            if len(wanted := _within(numbers, start, count)):
                data = read_groups(parquet, [group], table, file, stored).take(wanted)
                yield with_places(data, file, wanted + start, schema)
            start += count


def _within(numbers: Numbers, start: int, count: int) -> Numbers:
    """Those of the sorted numbers that lie in a run of rows, counted from its start."""
    first, last = numbers.searchsorted([start, start + count])
    return numbers[first:last] - start
