"""Making a warehouse whole again from the files of its archive."""

from dataclasses import replace

from pyspark.sql import Window
from pyspark.sql import functions as F

from jobs.engine.frames import FILE, ROW
from jobs.engine.work import Work
from jobs.pipeline.losses import forget_lost_tables, restore_rejects
from jobs.pipeline.pending import DERIVED_STAGES
from jobs.pipeline.purge import covered_rows, purge
from jobs.pipeline.runner import Pipeline
from jobs.stages.ingest.revisits import resolve_revisits
from jobs.warehouse.damage import damaged_files
from jobs.warehouse.errors import DatelineError
from jobs.warehouse.inventory import Inventory
from jobs.warehouse.migrations import ALL_BATCHES
from jobs.warehouse.salvage import relist
from schemas.archive import CAPTURES, PAYLOADS, RECORDS, SOURCES
from schemas.catalog import ARCHIVE_TABLES, TABLES
from schemas.ledger import REJECTS, RUNS
from schemas.table import Table

# The tables that no stage can make again, and what tells their rows apart.
_KEYS = {
    CAPTURES: ["capture_id"],
    PAYLOADS: ["digest"],
    RECORDS: ["record_id"],
    RUNS: ["run_id", "stage", "started_at"],
}
_BATCHES_SHOWN = 5


def repair(pipeline: Pipeline, *, accept_loss: bool = False) -> None:
    publisher, note = pipeline.publisher, pipeline.progress.note
    lost = publisher.found.lost()
    relisted = [table for table in _KEYS if relist(publisher, table, note, is_lost=table in lost)]
    found = Inventory.of(publisher.snapshot)
    derived = [table for table in TABLES.values() if table not in (*_KEYS, *lost)]
    damaged = {file.path for _, file, _ in damaged_files(publisher.snapshot, derived)}
    copied = {file.path for table in relisted for file in publisher.snapshot.files(table)}
    publisher.found = replace(found, files=(found.files | copied) - damaged)
    remade = forget_lost_tables(publisher)

    if relisted or REJECTS in remade:
        work = pipeline.archive_work()
        gaps = [gap for table in ARCHIVE_TABLES if table in lost for gap in gaps_in(work, table)]
        if gaps and not accept_loss:
            raise DatelineError(
                f"The archive has lost rows: {_listed(gaps)}. Nothing was changed. Restore its "
                "files from a backup and repair again, or give --accept-loss to go on without them."
            )
        if gaps:
            note(f"Going on without what was lost: {_listed(gaps)}.")
        for table in relisted:
            remove_repeats(work, table)
        resolve_revisits(work)
        restore_rejects(work)
    if relisted:
        # So that input which is given again is read again, and fills any gap.
        publisher.drop(SOURCES, work.own_files(SOURCES))
        if purged := publisher.draft.purged:  # a backup may be older than the purge
            purge(pipeline, covered_rows(work, purged))
    publisher.publish_if_changed()
    pipeline.run_pending(DERIVED_STAGES)


def gaps_in(work: Work, table: Table) -> list[str]:
    """Describe each batch whose remaining files have fewer rows than the manifest recorded."""
    had = work.publisher.published.manifest.table(table.name).rows
    if had is None:
        return [f"{table.name} may have had more, as its metadata is gone"]
    distinct = work.read(table, ["batch", *_KEYS[table]]).distinct()
    left = {row["batch"]: row["count"] for row in distinct.groupBy("batch").count().collect()}
    left[ALL_BATCHES] = sum(left.values())
    return [
        f"{table.name} has {left.get(batch, 0):,} of {rows:,}"
        + f" in batch {batch}" * (batch != ALL_BATCHES)
        for batch, rows in sorted(had.items())
        if left.get(batch, 0) < rows
    ]


def _listed(gaps: list[str]) -> str:
    more = len(gaps) - _BATCHES_SHOWN
    return "; ".join(gaps[:_BATCHES_SHOWN]) + f"; and {more:,} more" * (more > 0)


def remove_repeats(work: Work, table: Table) -> None:
    """A backup may hold a file, and also the one that replaced it."""
    # Among repeats of a revisit, prefer the row that has found its body.
    preferred = [name for name in ("digest", "batch") if name in {*table.names} - {*_KEYS[table]}]
    places = work.read(table, [*_KEYS[table], *preferred, FILE, ROW])
    order = Window.partitionBy(*_KEYS[table]).orderBy(*map(F.asc_nulls_last, preferred), FILE, ROW)
    repeats = places.withColumn("rank", F.row_number().over(order)).where("rank > 1")
    work.remove(table, work.checkpoint(repeats.select(FILE, ROW)))
