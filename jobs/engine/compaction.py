"""Making files follow the size of the data, not the number of tasks or runs. No value changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate

import pyarrow.parquet as pq

from jobs.engine.work import Work
from jobs.engine.writing import END_OF_FILE, Output, in_order, ranged_file_bytes
from jobs.warehouse.datafile import DataFile, read_file
from jobs.warehouse.store import REQUESTS_AT_ONCE, Store
from jobs.warehouse.writer import FILE_BYTES
from schemas.archive import PAYLOADS
from schemas.catalog import ARCHIVE_TABLES, TABLES
from schemas.ledger import REJECTS
from schemas.table import Table, spark_schema

Merge = tuple[Table, list[DataFile]]

# A sorted table's files are merged in one task's memory, at several times this size.
SORTED_MERGE_BYTES = 32 << 20
# Rows that repeat, as a site's links do, can take seventy times their stored size.
SORTED_MERGE_ROWS = 500_000
# A stage's new files below this size are merged before they are published.
SMALL_FILE_BYTES = 16 << 20
# An earlier run's file is merged with new ones only while copying it again costs next to nothing.
TINY_FILE_BYTES = 1 << 20
# Beyond this many files that may hold one key, a ranged table's rows are divided anew.
MAX_FILES_PER_KEY = 8
_DRIVER_ROWS = 200_000


def tidy_new_files(work: Work, tables: Iterable[Table]) -> None:
    """After a stage, before it is published."""
    publisher, merges = work.publisher, []
    changed = [table for table in tables if publisher.draft.table(table.name).files]
    for table in map(work.snapshot.widened, changed):
        published = set(publisher.earlier_files(table))
        old = [file for file in work.snapshot.files(table) if file in published]
        # Backups and the replay index count on the archive's files staying as they are.
        tiny = [] if table in ARCHIVE_TABLES else [f for f in old if f.bytes < TINY_FILE_BYTES]
        _divide_overlapping(work, table, set(work.snapshot.files(table)) - published)
        new = set(work.snapshot.files(table)) - published
        groups = _groups(
            work, table, [*tiny, *(file for file in new if file.bytes < SMALL_FILE_BYTES)]
        )
        groups = [group for group in groups if not new.isdisjoint(group)]
        if new and table.public and not work.snapshot.files_have_current_schema(table):
            rest = set(old).difference(*groups)
            groups += [[file] for file in _lacking_columns(work.store, table, list(rest))]
            publisher.mark_schema_current(table)
        merges += [(table, group) for group in groups]
    _merge(work, merges)


def compact(work: Work) -> None:
    merges = []
    for table in map(work.snapshot.widened, TABLES.values()):
        _divide_overlapping(work, table, work.snapshot.files(table))
        limit = _limit(work, table)
        small = [file for file in work.snapshot.files(table) if file.bytes < limit // 2]
        merges += [(table, group) for group in _groups(work, table, small)]
    _merge(work, merges)


def _limit(work: Work, table: Table) -> int:
    if table.ranged:
        return ranged_file_bytes(sum(file.bytes for file in work.snapshot.files(table)))
    return SORTED_MERGE_BYTES if table.order else FILE_BYTES


def _by_partition(table: Table, files: Iterable[DataFile]) -> Iterable[list[DataFile]]:
    found = defaultdict(list)
    for file in files:
        found[file.partition, file.stage if table == REJECTS else None].append(file)
    return found.values()


def _groups(work: Work, table: Table, files: Iterable[DataFile]) -> list[list[DataFile]]:
    """Neighbours in the table's order, so that ranges that were apart stay apart."""
    groups: list[list[DataFile]] = []
    limit = _limit(work, table)
    for together in _by_partition(table, files):
        size, rows = limit, 0
        for file in sorted(together, key=lambda file: (_range(table, file), file.path)):
            size, rows = size + file.bytes, rows + file.rows
            if size > limit or (table.order and rows > SORTED_MERGE_ROWS):
                groups.append([])
                size, rows = file.bytes, file.rows
            groups[-1].append(file)
    return [group for group in groups if group[1:]]


def _range(table: Table, file: DataFile) -> tuple[object, ...]:
    """Of the first column of its order that has values. Empty if none has."""
    return next(((name, *file.bounds[name]) for name in table.order if name in file.bounds), ())


def _divide_overlapping(work: Work, table: Table, files: Iterable[DataFile]) -> None:
    crowded = [
        file
        for together in (_by_partition(table, files) if table.ranged else ())
        if sum(file.bytes for file in together) > SORTED_MERGE_BYTES
        and _most_overlapping(table, together) > MAX_FILES_PER_KEY
        for file in together
    ]
    if crowded:
        work.rewrite(table, crowded, lambda rows: rows, same_rows=True)


def _most_overlapping(table: Table, files: Sequence[DataFile]) -> int:
    """Files that only touch, as those within one busy day do, are as far apart as they can be."""
    ranges = [found for file in files if (found := _range(table, file))]
    ends = [(name, *end) for name, low, high in ranges for end in ((low, 1), (high, -1))]
    return max(accumulate(step for *_, step in sorted(ends)), default=0)


def _lacking_columns(store: Store, table: Table, files: list[DataFile]) -> list[DataFile]:
    """Those who read by folder need every file to have the same columns."""

    def lacks_some(file: DataFile) -> bool:
        with store.open(file.path) as source:
            return spark_schema(pq.read_schema(source)) != spark_schema(table.stored)

    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        verdicts = list(pool.map(lacks_some, files))
    return [file for file, lacking in zip(files, verdicts, strict=True) if lacking]


def _merge(work: Work, merges: list[Merge]) -> None:
    store = work.store
    sizes = [sum(file.bytes for file in files) for _, files in merges]
    rows = sum(file.rows for _, files in merges for file in files)
    # Sorting takes memory by the row, however well the rows compress.
    is_few = rows <= _DRIVER_ROWS
    written = work.runner.run(merges, partial(_merged, store), sizes, on_driver=is_few)
    for table, new in written.items():
        old = [file for merged, files in merges if merged == table for file in files]
        # The replay index knows where each body lies, so to it a move is a change.
        work.publisher.swap(table, old, new, same_rows=table != PAYLOADS)


def _merged(store: Store, merges: list[Merge]) -> Iterator[Output]:
    for table, files in merges:
        parts = (rows for file in files for rows in read_file(store, table, file))
        is_sorted = not (table.order and files[1:])
        yield from ((table, rows) for rows in (parts if is_sorted else in_order(table, parts)))
        yield table, END_OF_FILE
