"""Making files follow the size of the data, not the number of tasks or runs. No value changes."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate

import pyarrow as pa
import pyarrow.parquet as pq

from jobs.engine.frames import map_items
from jobs.engine.work import Work
from jobs.warehouse.datafile import DataFile, read_file
from jobs.warehouse.store import REQUESTS_AT_ONCE, Store
from jobs.warehouse.writer import FILE_BYTES, TableWriter
from schemas.archive import PAYLOADS
from schemas.catalog import ARCHIVE_TABLES, TABLES
from schemas.ledger import REJECTS
from schemas.table import BYTES, Table, spark_schema

Merge = tuple[Table, list[DataFile]]

# A sorted table's files are merged in one task's memory, at several times this size.
SORTED_MERGE_BYTES = 32 << 20
# Rows that repeat, as a site's links do, can take seventy times their stored size.
SORTED_MERGE_ROWS = 500_000
# A changed row costs a copy of its file. So a ranged table is merged no further than into about so
# many files, unless they would be smaller than this.
_RANGED_FILES, _LEAST_RANGED_BYTES = 256, 4 << 20
# Files of this size have cost little to write, and cost much to keep apart.
SMALL_BYTES = 16 << 20
# An earlier run's file is merged with new ones only while copying it again costs next to nothing.
TINY_BYTES = 1 << 20
# Beyond this many files that may hold one key, a ranged table's rows are divided anew.
MAX_FILES_PER_KEY = 8
# The driver merges this much in less time than Spark takes to start a job.
_DRIVER_BYTES, _DRIVER_ROWS = 4 << 20, 100_000
_REPORT = pa.schema([("report", BYTES)])


def tidy_new_files(work: Work, tables: Iterable[Table]) -> None:
    """After a stage, before it is published."""
    publisher, merges = work.publisher, []
    changed = [table for table in tables if publisher.draft.table(table.name).files]
    for table in map(work.snapshot.widened, changed):
        published = set(publisher.earlier_files(table))
        old = [file for file in work.snapshot.files(table) if file in published]
        # Backups and the replay index count on the archive's files staying as they are.
        tiny = [] if table in ARCHIVE_TABLES else [f for f in old if f.bytes < TINY_BYTES]
        _divide_overlapping(work, table, set(work.snapshot.files(table)) - published)
        new = set(work.snapshot.files(table)) - published
        groups = _groups(work, table, [*tiny, *(file for file in new if file.bytes < SMALL_BYTES)])
        groups = [group for group in groups if not new.isdisjoint(group)]
        if new and table.public and not work.snapshot.is_even(table):
            rest = set(old).difference(*groups)
            groups += [[file] for file in _lacking_columns(work.store, table, list(rest))]
            publisher.mark_even(table)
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
        share = sum(file.bytes for file in work.snapshot.files(table)) // _RANGED_FILES
        return min(SORTED_MERGE_BYTES, max(_LEAST_RANGED_BYTES, share))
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
    merge = partial(_merged, work.store)
    every = [file for _, files in merges for file in files]
    if sum(f.bytes for f in every) <= _DRIVER_BYTES and sum(f.rows for f in every) <= _DRIVER_ROWS:
        reports = [part["report"][0].as_py() for planned in merges for part in merge(planned)]
    else:
        rows = map_items(work.spark, merges, merge, _REPORT, work.tasks(len(merges), 1))
        reports = [row.report for row in rows.collect()]
    swaps: dict[Table, tuple[list[DataFile], list[DataFile]]] = defaultdict(lambda: ([], []))
    for table, old, new in map(pickle.loads, reports):
        swaps[table][0].extend(old)
        swaps[table][1].extend(new)
    for table, (old, new) in swaps.items():
        # The replay index knows where each body lies, so to it a move is a change.
        work.publisher.swap(table, old, new, same_rows=table != PAYLOADS)


def _merged(store: Store, planned: Merge) -> Iterator[pa.Table]:
    table, files = planned
    writer = TableWriter(store, table)
    parts = (data for file in files for data in read_file(store, table, file))
    if table.order and files[1:]:
        writer.write(pa.concat_tables(parts).sort_by([(name, "ascending") for name in table.order]))
    else:
        for data in parts:
            writer.write(data)
    yield pa.table({"report": [pickle.dumps((table, files, writer.close()))]}, _REPORT)
