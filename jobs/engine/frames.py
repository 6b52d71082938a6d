"""DataFrames made from what the driver has: lists of files, or of other items of work."""

import pickle
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import ArrayType, DataType, StructType

from jobs.warehouse.datafile import DataFile, read_file
from jobs.warehouse.store import Store
from schemas.table import LONG, SQL_NAMES, STRING, Table, list_of, spark_schema, sql_type, struct

Item = TypeVar("Item")
Batches = Iterable[pa.RecordBatch]

# Ask for these columns to learn the name of the file that holds each row, and its place there.
FILE, ROW = "_file", "_row"
_COMPUTED = {FILE: (STRING, "_metadata.file_name"), ROW: (LONG, "_metadata.row_index")}
# The JVM holds a batch whole, outside its heap, and a file may have millions of narrow rows.
_ROWS_PER_BATCH = 50_000


def frame_of_files(
    spark: SparkSession,
    store: Store,
    table: Table,
    files: Sequence[DataFile],
    columns: Sequence[str],
) -> DataFrame:
    computed, schema = _computed(table), schema_of(table, columns)
    stored = stored_among(table, columns)
    if not files:
        return empty_frame(spark, schema)
    if store.is_local:
        # Spark finds partitions below one folder at a time, and staged files lie in another.
        by_folder = defaultdict(list)
        for file in files:
            path = store.full(file.path)
            by_folder[path.removesuffix(file.path) + table.folder].append(_unglobbed(path))

        def scan(folder: str) -> DataFrame:
            reader = spark.read.schema(spark_schema(schema_of(table, stored or table.names)))
            # Spark 3.5 refuses a date before 1582 until it is told which calendar that is in.
            reader = reader.option("datetimeRebaseMode", "CORRECTED")
            if table.partition:
                reader = reader.option("basePath", f"file://{folder}")
            rows = reader.parquet(*(f"file://{path}" for path in by_folder[folder]))
            if list(columns) == stored and not table.partition:
                return rows
            named = (f"{computed[n][1]} as {n}" if n in computed else f"`{n}`" for n in columns)
            return rows.selectExpr(*named)

        return reduce(lambda some, more: some.union(more), map(scan, by_folder))

    # Arrow reads object stores, so that Spark needs no connector and no second set of credentials.
    def read(file: DataFile) -> Iterator[pa.Table]:
        start = 0
        for data in read_file(store, table, file, stored):
            yield with_places(data, file, np.arange(start, start + len(data)), schema)
            start += len(data)

    return map_items(spark, files, read, schema)


def schema_of(table: Table, columns: Sequence[str]) -> pa.Schema:
    computed = _computed(table)
    return pa.schema(
        (name, computed[name][0]) if name in computed else table.arrow.field(name)
        for name in columns
    )


def stored_among(table: Table, columns: Sequence[str]) -> list[str]:
    return [name for name in columns if name not in _computed(table)]


def with_places(data: pa.Table, file: DataFile, numbers: NDArray, schema: pa.Schema) -> pa.Table:
    """Rows of a file, with FILE and ROW if `schema` asks for them."""
    places = {FILE: pa.repeat(file.name, len(numbers)), ROW: numbers}
    columns = places | dict(zip(data.column_names, data.columns, strict=True))
    return pa.table([columns[name] for name in schema.names], schema=schema)


def _computed(table: Table) -> dict[str, tuple[pa.DataType, str]]:
    """A checkpoint may have stored such a column, which then tells of other files."""
    return {name: kind for name, kind in _COMPUTED.items() if name not in table.names}


def arrow_type(kind: DataType) -> pa.DataType:
    """The inverse of `schemas.table.sql_type`."""
    if isinstance(kind, ArrayType):
        return list_of(arrow_type(kind.elementType))
    if isinstance(kind, StructType):
        return struct(**{field.name: arrow_type(field.dataType) for field in kind})
    return next(arrow for arrow, name in SQL_NAMES.items() if name == kind.simpleString())


def empty_frame(spark: SparkSession, schema: pa.Schema) -> DataFrame:
    """Known to the optimiser as empty, so that joins with it cost nothing."""
    nulls = (f"cast(null as {sql_type(field.type)}) as `{field.name}`" for field in schema)
    return spark.range(1).selectExpr(*nulls).limit(0)  # a limit on no rows would be dropped


def map_items(
    spark: SparkSession,
    items: Sequence[Item],
    read: Callable[[Item], Iterable[pa.Table]],
    schema: pa.Schema,
    tasks: int | None = None,
) -> DataFrame:
    """The rows that `read` gives for each item, read on the executors."""
    if not items:
        return empty_frame(spark, schema)
    tasks = tasks or max(spark.sparkContext.defaultParallelism, len(items) // 8)
    numbers, items_of = numbered(spark, items, tasks)

    def read_all(batches: Batches) -> Iterator[pa.RecordBatch]:
        for item in items_of(batches):
            for data in read(item):
                yield from data.to_batches(_ROWS_PER_BATCH)

    return numbers.mapInArrow(read_all, spark_schema(schema))


def numbered(
    spark: SparkSession, items: Sequence[Item], tasks: int
) -> tuple[DataFrame, Callable[[Batches], Iterator[Item]]]:
    """A row for each item, and the function that turns a task's rows into its items."""
    shipped = spark.sparkContext.broadcast([pickle.dumps(item) for item in items])

    def items_of(batches: Batches) -> Iterator[Item]:
        for batch in batches:
            for index in batch["id"].to_pylist():
                yield pickle.loads(shipped.value[index])

    return spark.range(len(items), numPartitions=min(len(items), tasks)), items_of


def _unglobbed(path: str) -> str:
    """Spark takes every path for a pattern."""
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", path)
