"""Finding a file's rows by key, and reading or leaving out just those. No Spark.

Spark would take a row apart value by value, and one of `context` has thousands.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from jobs.engine.frames import schema_of, stored_among, with_places
from jobs.engine.keys import By, Keys, columns_of, each_key, keys_of
from jobs.warehouse.datafile import DataFile, read_file, read_groups
from jobs.warehouse.store import Store
from schemas.table import Table

Numbers = NDArray[np.int64]

# A stage looks at the same few key columns many times, and a file never changes.
_REMEMBERED_KEY_BYTES = 64 << 20
_FILES_AT_ONCE = 4
# Arrow reads neighbouring row groups faster together, but they must fit in memory.
_BYTES_AT_ONCE = 2 << 20


class Pick(NamedTuple):
    file: DataFile
    numbers: Numbers  # of some of its rows, sorted

    @classmethod
    def whole(cls, file: DataFile) -> "Pick":
        return cls(file, np.arange(file.rows))


class Condition(NamedTuple):
    by: By
    keys: Keys
    is_wanted: bool  # whether the rows with these keys are kept, or the others


def matching(
    store: Store, table: Table, files: Sequence[DataFile], conditions: Sequence[Condition]
) -> list[Pick]:
    """Each condition reads its columns only where the ones before it have left rows."""
    picks = [Pick.whole(file) for file in files]
    for by, keys, is_wanted in conditions:
        if not picks:
            break
        found = [each_key(some) for some in keys_in(store, table, picks, by)]
        # In one call, since Arrow builds a hash table of the keys for each.
        is_in = pc.is_in(pa.chunked_array(some for some, _ in found), keys.values).to_numpy()
        by_file = np.split(is_in, np.cumsum([len(some) for some, _ in found])[:-1])
        for place, ((_, rows), hits) in enumerate(zip(found, by_file, strict=True)):
            file, numbers = picks[place]
            has_key = np.zeros(len(numbers), np.bool_)
            has_key[np.arange(len(numbers))[rows][hits]] = True
            picks[place] = Pick(file, numbers[has_key == is_wanted])
        picks = [pick for pick in picks if len(pick.numbers)]
    return picks


def keys_in(store: Store, table: Table, picks: Sequence[Pick], by: By) -> list[pa.Array]:
    with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        return list(pool.map(lambda pick: keys_at(store, table, pick, by), picks))


@cached(
    LRUCache(_REMEMBERED_KEY_BYTES, lambda keys: keys.nbytes + 1000),
    key=lambda store, table, pick, by: (pick.file, hash(pick.numbers.tobytes()), by),
    lock=Lock(),
)
def keys_at(store: Store, table: Table, pick: Pick, by: By) -> pa.Array:
    parts = only_rows(store, table, pick, columns_of(by))
    return pa.concat_arrays([keys_of(rows, by) for rows in parts])


def only_rows(store: Store, table: Table, pick: Pick, columns: Sequence[str]) -> Iterator[pa.Table]:
    """Reads only the row groups that have some of them."""
    (file, numbers), stored = pick, stored_among(table, columns)
    schema = schema_of(table, columns)
    with store.open(file.path) as source:
        parquet = pq.ParquetFile(source)
        for groups, start, end in _stretches(parquet.metadata, numbers):
            wanted = _within(numbers, start, end)
            rows = read_groups(parquet, groups, table, file, stored)
            if stored and len(wanted) < end - start:
                rows = rows.take(wanted)
            yield with_places(rows, file, wanted + start, schema)


def without_rows(store: Store, table: Table, pick: Pick) -> Iterator[pa.Table]:
    start = 0
    for rows in read_file(store, table, pick.file):
        if len(gone := _within(pick.numbers, start, start + len(rows))):
            stays = np.ones(len(rows), np.bool_)
            stays[gone] = False
            yield rows.filter(stays)
        else:
            yield rows
        start += len(rows)


def _stretches(footer: pq.FileMetaData, numbers: Numbers) -> Iterator[tuple[list[int], int, int]]:
    """Runs of row groups that each have a wanted row, with the rows where they start and end."""
    groups: list[int] = []
    start = end = size = 0
    for number in range(footer.num_row_groups):
        group = footer.row_group(number)
        is_wanted = len(_within(numbers, end, end + group.num_rows)) > 0
        if groups and (not is_wanted or size + group.total_byte_size > _BYTES_AT_ONCE):
            yield groups, start, end
            groups = []
        if not groups:
            start, size = end, 0
        if is_wanted:
            groups.append(number)
        end, size = end + group.num_rows, size + group.total_byte_size
    if groups:
        yield groups, start, end


def _within(numbers: Numbers, start: int, end: int) -> Numbers:
    """Those of the sorted numbers that lie in a run of rows, counted from its start."""
    first, last = numbers.searchsorted([start, end])
    return numbers[first:last] - start
