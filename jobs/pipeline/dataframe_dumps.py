"""A DataFrame as input: a dump in the warehouse's folder, which every executor can reach."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs
from pyspark.sql import DataFrame

from jobs.engine.frames import Batches
from jobs.engine.offsets import mended
from jobs.warehouse.store import Store

_FOLDER_PREFIX = "_dataframe-"
_ROWS_PER_GROUP = 500


@contextmanager
def dumped(pages: DataFrame, warehouse: str) -> Iterator[list[str]]:
    """The paths of the dump's files, which are deleted afterwards."""
    store, folder = Store.at(warehouse), f"{_FOLDER_PREFIX}{uuid.uuid4().hex}"

    def write(batches: Batches) -> Iterator[pa.RecordBatch]:
        batches = map(mended, batches)
        if (first := next(batches, None)) is not None:
            path = f"{folder}/{uuid.uuid4().hex}.parquet"
            with store.create(path) as file, pq.ParquetWriter(file, first.schema) as writer:
                for batch in chain([first], batches):
                    writer.write_batch(batch, _ROWS_PER_GROUP)
            yield pa.record_batch({"path": [path]})

    try:
        # By name, since a task that failed may have left half a file beside them.
        written = pages.mapInArrow(write, "path string").collect()
        root, mark, query = warehouse.partition("?") if "://" in warehouse else (warehouse, "", "")
        yield [f"{root.rstrip('/')}/{row.path}{mark}{query}" for row in written]
    finally:
        store.delete_folder(folder)


def delete_dumps(store: Store) -> None:
    """Delete the dumps that killed runs have left."""
    for info in store.filesystem.get_file_info(fs.FileSelector(store.root)):
        if info.base_name.startswith(_FOLDER_PREFIX):
            store.delete_folder(info.base_name)
