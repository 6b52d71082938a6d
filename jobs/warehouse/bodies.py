"""Finding a body among the payload files, and fetching it without a scan."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from jobs.warehouse.datafile import DataFile
from jobs.warehouse.store import Store
from schemas.table import INT, STRING

PLACES = pa.schema([("digest", STRING), ("file", STRING), ("row_group", INT)])


def places_in(store: Store, file: DataFile) -> pa.Table:
    """Where each body of a payload file lies. Reads the digests alone."""
    with store.open(file.path) as source:
        parquet = pq.ParquetFile(source, pre_buffer=False)
        digests = parquet.read(["digest"], use_threads=False)["digest"]
    sizes = [parquet.metadata.row_group(i).num_rows for i in range(parquet.num_row_groups)]
    groups = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return pa.table([digests, pa.repeat(file.path, len(groups)), groups], schema=PLACES)


def with_bodies(
    store: Store, rows: Iterable[dict[str, Any]]
) -> Iterator[tuple[dict[str, Any], bytes]]:
    """Pair rows that have the columns of PLACES with their bodies. Sort them by place first."""
    for path, in_file in groupby(rows, key=lambda row: row["file"]):
        with store.open(path) as source:
            parquet = pq.ParquetFile(source)
            for group, in_group in groupby(in_file, key=lambda row: row["row_group"]):
                data = parquet.read_row_group(group, use_threads=False)
                position = {digest: i for i, digest in enumerate(data["digest"].to_pylist())}
                for row in in_group:
                    yield row, data["body"][position[row["digest"]]].as_py()
