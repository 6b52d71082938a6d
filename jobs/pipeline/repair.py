"""Making a warehouse whole again from the files of its archive."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import Window
from pyspark.sql import functions as F

from jobs.engine.frames import FILE, ROW
from jobs.engine.work import Work
from jobs.pipeline.losses import restore_rejects
from jobs.pipeline.pending import DERIVED_STAGES
from jobs.pipeline.purge import covered_rows, purge
from jobs.pipeline.runner import Pipeline
from jobs.stages.ingest.revisits import resolve_revisits
from jobs.warehouse.damage import damaged_files
from jobs.warehouse.datafile import DataFile, described
from jobs.warehouse.inventory import Inventory
from jobs.warehouse.store import REQUESTS_AT_ONCE, Store
from schemas.archive import CAPTURES, PAYLOADS, RECORDS, SOURCES
from schemas.catalog import TABLES
from schemas.kept import kept_type
from schemas.ledger import RUNS
from schemas.table import Table

# The tables that no stage can make again, and what tells their rows apart.
_KEYS = {
    CAPTURES: ["capture_id"],
    PAYLOADS: ["digest"],
    RECORDS: ["record_id"],
    RUNS: ["run_id", "stage", "started_at"],
}


def repair(pipeline: Pipeline) -> None:
    publisher = pipeline.publisher
    lost = publisher.found.lost()
    relisted = [table for table in _KEYS if relist(pipeline, table, is_lost=table in lost)]
    publisher.found = found = Inventory(publisher.snapshot)
    derived = [table for table in TABLES.values() if table not in (*_KEYS, *lost)]
    found.files -= {file.path for _, file, _ in damaged_files(publisher.snapshot, derived)}
    pipeline.make_up_for_losses()

    if relisted:
        work = pipeline.archive_work()
        for table in relisted:
            remove_repeats(work, table)
        resolve_revisits(work)
        restore_rejects(work)
        # So that input which is given again is read again, and fills any gap.
        publisher.drop(SOURCES, work.own_files(SOURCES))
        if purged := publisher.draft.purged:  # a backup may be older than the purge
            purge(pipeline, covered_rows(work, purged))
    publisher.publish_if_changed()
    pipeline.run_pending(DERIVED_STAGES)


def relist(pipeline: Pipeline, table: Table, *, is_lost: bool) -> bool:
    """List what the table's folder holds. Returns whether that differs from what was listed."""
    publisher, found, note = pipeline.publisher, pipeline.publisher.found, pipeline.progress.note
    unknown = found.unlisted_data(table)
    # Where a file is lost, the one that it replaced may be what the backup had.
    if table != RUNS and not is_lost:
        unknown &= set(found.strays())
    if not unknown and not is_lost:
        return False

    def readable(path: str) -> DataFile | None:
        with suppress(pa.ArrowInvalid):
            return described(publisher.store, table, path)
        note(f"{path} is no whole Parquet file. Restore it from a backup, or delete it.")
        return None

    for file in found.listed(table):
        if file.path not in found.files and table != RUNS:
            note(f"{file.path} is gone. If its rows are in no other file, restore it and repair.")
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        files = [*found.surviving(table), *filter(None, pool.map(readable, sorted(unknown)))]
    # A file with no rows only stood in an empty table.
    publisher.draft.retired += [file.path for file in files if not file.rows]
    publisher.reset(table, [file for file in files if file.rows])
    if table == CAPTURES:
        publisher.draft.kept |= kept_columns(publisher.store, files)
    if unknown:
        note(f"{table.name}: took in {len(unknown):,} file(s) that no manifest listed")
    return True


def kept_columns(store: Store, files: list[DataFile]) -> dict[str, str]:
    """Only the files tell of these, when the manifests are lost."""

    def others(file: DataFile) -> list[pa.Field]:
        with store.open(file.path) as source:
            return [field for field in pq.read_schema(source) if field.name not in CAPTURES.names]

    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        return {f.name: kept_type(f.type) for fields in pool.map(others, files) for f in fields}


def remove_repeats(work: Work, table: Table) -> None:
    """A backup may hold a file, and also the one that replaced it."""
    # Of a revisit's rows, the one that has found its body.
    preferred = [name for name in ("digest", "batch") if name in {*table.names} - {*_KEYS[table]}]
    places = work.read(table, [*_KEYS[table], *preferred, FILE, ROW])
    order = Window.partitionBy(*_KEYS[table]).orderBy(*map(F.asc_nulls_last, preferred), FILE, ROW)
    repeats = places.withColumn("rank", F.row_number().over(order)).where("rank > 1")
    work.remove(table, work.checkpoint(repeats.select(FILE, ROW)))
