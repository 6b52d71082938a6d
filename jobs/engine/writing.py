"""Writing a DataFrame's rows to files.

Executors write the files themselves, with Arrow, and report them to the driver. Nothing is
renamed, and a file from a failed or repeated task is never listed in a manifest.
"""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame

from jobs.engine.offsets import mended
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.store import Store
from jobs.warehouse.writer import FILE_BYTES, Rows, TableWriter
from schemas.table import Table, sql_type

Output = tuple[Table, Rows | None]
Producer = Callable[[Iterator[pa.RecordBatch]], Iterable[Output]]
Written = defaultdict[Table, list[DataFile]]
# A producer yields this in place of rows when those that follow are not in order with the last.
END_OF_FILE = None
# A changed row costs a copy of its file. So a ranged table has about so many files, within these
# sizes.
_RANGED_FILES, _MIN_RANGED_BYTES, MAX_RANGED_BYTES = 256, 2 << 20, 32 << 20


def ranged_file_bytes(table_bytes: int) -> int:
    return min(MAX_RANGED_BYTES, max(_MIN_RANGED_BYTES, table_bytes // _RANGED_FILES))


def write_all(store: Store, outputs: Iterable[Output], ranged_bytes: int = FILE_BYTES) -> Written:
    writers: dict[Table, TableWriter] = {}
    for table, part in outputs:
        if table not in writers:
            writers[table] = TableWriter(store, table, ranged_bytes if table.ranged else FILE_BYTES)
        if part is END_OF_FILE:
            writers[table].close()
        else:
            writers[table].write(part)
    return defaultdict(list, {table: writer.close() for table, writer in writers.items()})


def write_files(
    store: Store, rows: DataFrame, producer: Producer, ranged_bytes: int = FILE_BYTES
) -> Written:
    def write(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        report = write_all(store, producer(map(mended, batches)), ranged_bytes)
        yield pa.record_batch({"report": [pickle.dumps(report)]})

    written: Written = defaultdict(list)
    for row in rows.mapInArrow(write, "report binary").collect():
        for table, files in pickle.loads(row.report).items():
            written[table] += files
    return written


def copy_to(table: Table) -> Producer:
    return lambda batches: ((table, batch) for batch in batches)


def conformed(table: Table, rows: DataFrame) -> DataFrame:
    """`rows` with just the table's columns, in their types."""
    cast = (f"cast(`{c.name}` as {sql_type(c.type)}) as `{c.name}`" for c in table.arrow)
    return rows.selectExpr(*cast)


def in_order(table: Table, parts: Iterable[pa.Table]) -> Iterable[pa.Table]:
    """Sorted as the table's files are, in memory."""
    if not table.sort_key or not (parts := list(parts)):
        return parts
    order = [(name, "ascending") for name in table.sort_key]
    return [pa.concat_tables(parts).sort_by(order)]


def arranged(table: Table, rows: DataFrame, is_one_partition: bool) -> DataFrame:
    rows = conformed(table, rows)
    if is_one_partition:
        rows = rows.coalesce(1)
    elif table.ranged:
        rows = rows.repartitionByRange(*table.sort_key)
    else:
        # By value, never in turn, so that a task which is redone sends each row to the same place.
        # In SQL, because Spark 3.5's `DataFrame.hint` cannot name a column.
        hint = f"rebalance(`{table.partition or table.names[0]}`)"
        rows = rows.sparkSession.sql(f"select /*+ {hint} */ * from {{rows}}", rows=rows)
    return rows.sortWithinPartitions(*table.sort_key) if table.sort_key else rows
