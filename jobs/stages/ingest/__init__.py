"""The ingest stage: every input record becomes a capture, a repeat, another record or a reject."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from jobs.engine.frames import FILE, ROW, numbered
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.engine.writing import write_files
from jobs.stages.ingest.kept import fill_kept_columns
from jobs.stages.ingest.plan import Plan, Reading, refuse_unreadable
from jobs.stages.ingest.revisits import resolve_revisits
from jobs.stages.ingest.survey import survey, survey_table, unreadable_entry
from jobs.warehouse.datafile import DataFile
from schemas.archive import CAPTURES, PAYLOADS, RECORDS, SOURCES, source_id
from schemas.ledger import REJECTS
from schemas.table import Table

# More than one to a core evens out files of different sizes.
TASKS_PER_CORE = 2
# Each task writes files of its own.
LEAST_TASK_BYTES = 4 << 20
# Only the captures are shuffled, and a compressed body is at least this many times as large.
BODY_TO_CAPTURE_BYTES = 10


@dataclass(frozen=True)
class Delivery:
    """The new input of one run."""

    plan: Plan
    batch: str
    reading: Reading
    skip_unreadable: bool

    @property
    def size(self) -> int:
        return sum(file.size for file in self.plan.files)


def ingest(delivery: Delivery, work: Work) -> None:
    kept = delivery.plan.kept
    work.publisher.draft.kept |= kept
    described = survey_table(kept)
    written = read_input(work, delivery, described)
    entries = work.read(described, files=written[described]).withColumn(
        "batch", F.lit(delivery.batch)
    )
    kinds = {row["kind"]: row["count"] for row in entries.groupBy("kind").count().collect()}

    unreadable = dict(delivery.plan.unreadable)
    if "unreadable" in kinds:
        unreadable |= dict(
            entries.where("kind = 'unreadable'").select("source", "detail").collect()
        )
    if not delivery.skip_unreadable:
        refuse_unreadable(unreadable)

    if "reject" in kinds:
        rejects = first_unknown(work, entries.where("kind = 'reject'"), RECORDS, "record_id")
        work.append(REJECTS, rejects.withColumn("stage", F.lit("ingest")))
    captures = entries.where("kind = 'capture'")
    if kept:
        fill_kept_columns(work, captures, list(kept))
    new = first_unknown(work, captures, CAPTURES, "capture_id")
    table = work.snapshot.widened(CAPTURES)
    users = {c.name: F.col("kept")[c.name] if c.name in kept else F.lit(None) for c in table.kept}
    work.append(table, new.select(*CAPTURES.names, *(v.alias(n) for n, v in users.items())))
    add_without_repeats(work, PAYLOADS, written[PAYLOADS], "digest")
    add_without_repeats(work, RECORDS, written[RECORDS], "record_id", "source", "offset")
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
            "input_bytes": delivery.size,
        }
    )


def read_input(work: Work, delivery: Delivery, described: Table) -> dict[Table, list[DataFile]]:
    """Files of the survey, and of `payloads` and `records`, that no table lists yet."""
    plan, batch, purged = delivery.plan, delivery.batch, work.snapshot.manifest.purged
    if not plan.splits:
        return defaultdict(list)
    numbers, splits_of = numbered(work.spark, plan.splits, _tasks(work, plan))
    return write_files(
        work.store, numbers, lambda task: survey(splits_of(task), batch, purged, described)
    )


def first_unknown(work: Work, entries: DataFrame, table: Table, key: str) -> DataFrame:
    """The first entry for each `key` that `table` lacks."""
    in_input_order = Window.partitionBy(key).orderBy("source", "offset")
    known = work.read_in(table, work.scope(entries.select(key)), key, [key])
    return (
        entries.withColumn("rank", F.row_number().over(in_input_order))
        .where("rank = 1")
        .join(known, key, "left_anti")
    )


def add_without_repeats(
    work: Work, table: Table, files: list[DataFile], key: str, *order: str
) -> None:
    """Of the rows in `files`, the table takes the first for each `key` that it lacks."""
    if not files or (len(files) == 1 and not work.snapshot.files(table)):
        work.publisher.add(table, files)  # a task writes nothing twice
        return
    rows = work.read(table, [key, *order, FILE, ROW], files)
    rank = F.row_number().over(Window.partitionBy(key).orderBy(*order, FILE, ROW))
    known = work.read_in(table, work.scope(rows.select(key)), key, [key])
    ranked = rows.withColumn("rank", rank).join(known.withColumn("known", F.lit(True)), key, "left")
    repeats = work.checkpoint(ranked.where("rank > 1 or known").select(FILE, ROW).distinct())
    count = repeats.count()
    if count < sum(file.rows for file in files):
        work.publisher.add(table, files)
        if count:
            work.remove(table, repeats, files)
    else:  # known to be spare, even if this run dies before its sweep
        work.publisher.draft.retired += [file.path for file in files]


def record_sources(work: Work, delivery: Delivery, unreadable: dict[str, str]) -> None:
    """An unreadable file is a reject, and stays unknown, so that the next run tries it again."""
    batch = {"batch": delivery.batch}
    known = [
        {"source": source_id(file.name), "stamp": delivery.reading.stamp(file), **batch}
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
    worth_starting = 1 + sum(file.size for file in plan.files) // LEAST_TASK_BYTES
    return min(worth_starting, TASKS_PER_CORE * work.tasks(len(plan.splits), 8))


def stage(delivery: Delivery) -> Stage:
    return Stage(
        "ingest",
        version=1,
        reads=(CAPTURES,),
        writes=(CAPTURES,),
        run=partial(ingest, delivery),
        input_bytes=delivery.size // BODY_TO_CAPTURE_BYTES,
    )
