"""Merging small files. Rows stay in their partitions, so no value changes."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from jobs.engine.frames import map_items
from jobs.pipeline.runner import Pipeline
from jobs.warehouse.manifest import DataFile
from jobs.warehouse.snapshot import Snapshot, read_file
from jobs.warehouse.store import Store
from jobs.warehouse.writer import FILE_BYTES, TableWriter
from schemas.archive import PAYLOADS
from schemas.catalog import TABLES
from schemas.table import BYTES, Table

Merge = tuple[Table, list[DataFile]]

# A sorted table's files are merged in one task's memory, at several times this size.
SORTED_MERGE_BYTES = 32 << 20
_REPORT = pa.schema([("report", BYTES)])


def compact(pipeline: Pipeline) -> tuple[int, int]:
    """Returns how many files were merged, and into how many."""
    publisher = pipeline.publisher
    merges = list(planned_merges(publisher.snapshot))
    if not merges:
        return 0, 0
    before = after = 0
    reports = map_items(pipeline.spark.session, merges, partial(merge, publisher.store), _REPORT)
    for row in reports.collect():
        table, old, new = pickle.loads(row.report)
        # The replay index knows where each body lies, so to it a move is a change.
        publisher.swap(table, old, new, same_rows=table != PAYLOADS)
        before, after = before + len(old), after + len(new)
    pipeline.publish_with_index()
    return before, after


def planned_merges(snapshot: Snapshot) -> Iterator[Merge]:
    for table in TABLES.values():
        limit = SORTED_MERGE_BYTES if table.order else FILE_BYTES
        small: dict[object, list[list[DataFile]]] = defaultdict(lambda: [[]])
        for file in sorted(snapshot.files(table), key=lambda file: str(file.low)):
            if file.bytes < limit // 2:
                groups = small[file.partition, file.stage]
                if sum(other.bytes for other in groups[-1]) + file.bytes > limit:
                    groups.append([])
                groups[-1].append(file)
        yield from ((table, group) for groups in small.values() for group in groups if group[1:])


def merge(store: Store, planned: Merge) -> Iterator[pa.Table]:
    table, files = planned
    writer = TableWriter(store, table, files[0].stage)
    parts = (data for file in files for data in read_file(store, table, file))
    if table.order:
        writer.write(pa.concat_tables(parts).sort_by([(name, "ascending") for name in table.order]))
    else:
        for data in parts:
            writer.write(data)
    yield pa.table({"report": [pickle.dumps((table, files, writer.close()))]}, _REPORT)
