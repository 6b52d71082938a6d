"""The ingest stage: every input record becomes a capture, a repeat, another record or a reject."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.frames import map_items
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.stages.ingest.passes import SURVEY, copy_bytes, survey, unreadable_entry
from jobs.stages.ingest.revisits import resolve_revisits
from jobs.stages.ingest.splits import Plan, refuse_unreadable, stamp
from jobs.warehouse.writer import Rows
from schemas.archive import CAPTURES, PAYLOADS, RECORDS, SOURCES
from schemas.ledger import REJECTS
from schemas.table import Table
from udfs.batches import rows_of

# More than one to a core evens out files of different sizes.
TASKS_PER_CORE = 2
# Only the captures are shuffled, and a compressed body is at least this many times as large.
BODY_TO_CAPTURE_BYTES = 10


@dataclass(frozen=True)
class Delivery:
    """The new input of one run."""

    plan: Plan
    batch: str
    columns: dict[str, str]
    skip_unreadable: bool


def ingest(delivery: Delivery, work: Work) -> None:
    plan = delivery.plan
    read = partial(survey, purged=work.snapshot.manifest.purged)
    found = map_items(work.spark, list(enumerate(plan.splits)), read, SURVEY, _tasks(work, plan))
    entries = work.checkpoint(found).withColumn("batch", F.lit(delivery.batch))
    kinds = {row["kind"]: row["count"] for row in entries.groupBy("kind").count().collect()}

    unreadable = dict(plan.unreadable)
    if "unreadable" in kinds:
        unreadable |= dict(
            entries.where("kind = 'unreadable'").select("source", "detail").collect()
        )
    if not delivery.skip_unreadable:
        refuse_unreadable(unreadable)

    captures = entries.where("kind = 'capture'")
    others = entries.where("kind in ('record', 'reject')")
    new_bodies = first_unknown(work, captures.where("digest is not null"), PAYLOADS, "digest")
    new_records = first_unknown(work, others, RECORDS, "record_id")
    store_bytes(work, delivery, new_bodies.unionByName(new_records))
    work.append(CAPTURES, first_unknown(work, captures, CAPTURES, "capture_id"))
    if "reject" in kinds:
        rejects = new_records.where("kind = 'reject'").withColumn("stage", F.lit("ingest"))
        work.append(REJECTS, rejects)
    if work.written[CAPTURES.name]:
        resolve_revisits(work)
    record_sources(work, delivery, unreadable)

    work.counts.update(
        {
            "in": sum(kinds.values()) - kinds.get("unreadable", 0),
            "captures": work.written[CAPTURES.name],
            "repeats": kinds.get("capture", 0) - work.written[CAPTURES.name],
            "other_records": kinds.get("record", 0),
            "rejects": kinds.get("reject", 0),
            "purged": kinds.get("purged", 0),
            "unreadable_files": len(unreadable),
        }
    )


def first_unknown(work: Work, entries: DataFrame, table: Table, key: str) -> DataFrame:
    """The first entry for each `key` that `table` lacks."""
    in_input_order = Window.partitionBy(key).orderBy("split", "ordinal")
    return (
        entries.withColumn("rank", F.row_number().over(in_input_order))
        .where("rank = 1")
        .join(work.read(table, [key]), key, "left_anti")
    )


def store_bytes(work: Work, delivery: Delivery, entries: DataFrame) -> None:
    splits, batch = work.spark.sparkContext.broadcast(delivery.plan.splits), delivery.batch

    def copy(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[Table, Rows]]:
        for row in rows_of(batches):
            wanted = {entry["ordinal"]: entry["id"] for entry in row["wanted"]}
            yield from copy_bytes(splits.value[row["split"]], wanted, batch)

    wanted = F.struct("ordinal", F.coalesce("record_id", "digest").alias("id"))
    by_split = entries.groupBy("split").agg(F.collect_list(wanted).alias("wanted"))
    work.produce(by_split.repartitionByRange(_tasks(work, delivery.plan), "split"), copy)


def record_sources(work: Work, delivery: Delivery, unreadable: dict[str, str]) -> None:
    """An unreadable file is a reject, and stays unknown, so that the next run tries it again."""
    batch = {"batch": delivery.batch}
    known = [
        {"source": file.name, "stamp": stamp(file, delivery.columns), **batch}
        for file in delivery.plan.files
        if file.name not in unreadable
    ]
    work.publisher.write(SOURCES, known)
    rejects = [
        {**unreadable_entry(name, cause).row, "source": name, "stage": work.stage, **batch}
        for name, cause in unreadable.items()
    ]
    if rejects:
        rows = work.spark.createDataFrame(rejects, REJECTS.spark)
        work.append(REJECTS, rows.join(work.read(REJECTS, ["record_id"]), "record_id", "left_anti"))


def _tasks(work: Work, plan: Plan) -> int:
    return max(1, min(len(plan.splits), TASKS_PER_CORE * work.tasks(len(plan.splits), 8)))


def stage(delivery: Delivery) -> Stage:
    return Stage(
        "ingest",
        version=1,
        reads=(CAPTURES,),
        writes=(CAPTURES,),
        run=partial(ingest, delivery),
        input_bytes=sum(file.size for file in delivery.plan.files) // BODY_TO_CAPTURE_BYTES,
    )
