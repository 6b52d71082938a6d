"""DataFrames made from what the driver has: lists of files, or of other items of work."""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from jobs.warehouse.manifest import DataFile
from jobs.warehouse.snapshot import read_file
from jobs.warehouse.store import Store
from schemas.table import STRING, Table, spark_schema, sql_type

Item = TypeVar("Item")

# Ask for this column to learn the name of the file that holds each row.
FILE = "_file"


def frame_of_files(
    spark: SparkSession,
    store: Store,
    table: Table,
    files: Sequence[DataFile],
    columns: Sequence[str],
) -> DataFrame:
    # A checkpoint may have stored that column, with the names of other files in it.
    computed = FILE if FILE not in table.names else None
    schema = pa.schema(
        [(name, STRING) if name == computed else table.arrow.field(name) for name in columns]
    )
    if not files:
        return empty_frame(spark, schema)
    if store.is_local:
        reader = spark.read.schema(table.spark)
        if table.partition:
            reader = reader.option("basePath", f"file://{store.full(table.folder)}")
        rows = reader.parquet(*(f"file://{_unglobbed(store.full(file.path))}" for file in files))
        file_name = F.col("_metadata.file_name").alias(FILE)
        return rows.select(*(file_name if name == computed else name for name in columns))

    # Arrow reads object stores, so that Spark needs no connector and no second set of credentials.
    def read(file: DataFile) -> Iterator[pa.Table]:
        for data in read_file(store, table, file, [name for name in columns if name != computed]):
            named = data.append_column(FILE, pa.repeat(file.name, len(data))) if computed else data
            yield named.select(columns)

    return map_items(spark, files, read, schema)


def empty_frame(spark: SparkSession, schema: pa.Schema) -> DataFrame:
    """Known to the optimiser as empty, so that joins with it cost nothing."""
    nulls = (f"cast(null as {sql_type(field.type)}) as `{field.name}`" for field in schema)
    return spark.range(0).selectExpr(*nulls).limit(0)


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
    context = spark.sparkContext
    shipped = context.broadcast([pickle.dumps(item) for item in items])

    def read_all(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for index in batch["id"].to_pylist():
                for data in read(pickle.loads(shipped.value[index])):
                    yield from data.to_batches()

    tasks = min(len(items), tasks or max(context.defaultParallelism, len(items) // 8))
    return spark.range(len(items), numPartitions=tasks).mapInArrow(read_all, spark_schema(schema))


def _unglobbed(path: str) -> str:
    """Spark takes every path for a pattern."""
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", path)
