"""Recovering derived tables that have lost files, as after a restore of the archive alone."""

from dataclasses import replace

from pyspark.sql import functions as F

from jobs.engine.work import Work
from jobs.pipeline.pending import DERIVED_STAGES, derived_stage, mark_for_rebuild
from jobs.warehouse.errors import Damaged
from jobs.warehouse.publisher import Publisher
from schemas.archive import RECORDS
from schemas.catalog import ARCHIVE_TABLES
from schemas.ledger import JOURNAL, REJECTS
from schemas.table import Table


def forget_lost_tables(publisher: Publisher) -> list[Table]:
    """Keeps what is left of each, and marks its stage for a rebuild."""
    lost = publisher.found.lost()
    if missed := [table.name for table in lost if table in ARCHIVE_TABLES]:
        raise Damaged(f"Files of {', '.join(missed)} are missing from {publisher.store.root}.")
    for table in lost:
        publisher.reset(table, publisher.found.surviving(table))
    if JOURNAL in lost:
        tables = publisher.draft.tables
        tables |= {name: replace(state, noted_from=None) for name, state in tables.items()}
    for stage in map(derived_stage, DERIVED_STAGES if lost else ()):
        if any(table in lost for table in (*stage.writes, REJECTS)):
            mark_for_rebuild(publisher.draft, stage.name)
    return lost


def restore_rejects(work: Work) -> None:
    """Restore ingest's rejects from `records`, since no rebuild makes them again."""
    columns = [name for name in RECORDS.names if name != "raw"]
    rejected = work.table(RECORDS).where(record_type="rejected")
    missing = rejected.without(work.table(REJECTS), "record_id").frame(*columns)
    reason = F.coalesce("reason", F.lit("unknown"))
    work.append(REJECTS, missing.withColumns({"stage": F.lit(work.stage), "reason": reason}))
