"""The ingest stage: every input record becomes a capture, a repeat, another record or a reject."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from jobs.engine.frames import numbered
from jobs.engine.keys import Keys
from jobs.engine.repeats import PLACE, first_of_each
from jobs.engine.slices import Slice
from jobs.engine.stage import Stage
from jobs.engine.work import Work
from jobs.engine.writing import write_files
from jobs.stages.ingest.kept import fill_kept_columns
from jobs.stages.ingest.plan import Plan, ReadOptions, refuse_unreadable
from jobs.stages.ingest.revisits import resolve_revisits
from jobs.stages.ingest.survey import survey, survey_table, unreadable_entry
from jobs.warehouse.datafile import DataFile
from schemas.archive import CAPTURES, PAYLOADS, RECORDS, SOURCES, source_id
from schemas.ledger import REJECTS
from schemas.table import Table
from udfs.batches import Row

# Several tasks for each core even out files of different sizes.
TASKS_PER_CORE = 2
# Smaller tasks would only make more small files.
MIN_TASK_BYTES = 4 << 20
_IN_INPUT = ("source", "offset")


@dataclass(frozen=True)
class NewInput:
    """The new input of one run."""

    plan: Plan
    batch: str
    read_options: ReadOptions
    skip_unreadable: bool

    @property
    def size(self) -> int:
        return sum(file.size for file in self.plan.files)


def ingest(new_files: NewInput, work: Work) -> None:
    kept = new_files.plan.kept
    work.publisher.draft.kept |= kept
    survey_rows = survey_table(kept)
    written = read_input(work, new_files, survey_rows)
    entries = work.table(survey_rows, written[survey_rows])
    kinds: Counter[str] = Counter()
    for tally in rows_in(entries.tallied("kind")):
        kinds[tally["kind"]] += tally["rows"]

    failures = rows_in(entries.where(kind="unreadable"))
    unreadable = new_files.plan.unreadable | {row["source"]: row["detail"] for row in failures}
    if not new_files.skip_unreadable:
        refuse_unreadable(unreadable)

    rejects = first_new(work, entries.where(kind="reject"), RECORDS, "record_id", *_IN_INPUT)
    work.append(REJECTS, rejects.map(partial(as_rows_of, REJECTS, new_files.batch)))
    captures = entries.where(kind="capture")
    if kept:
        fill_kept_columns(work, captures, list(kept))
    new = first_new(work, captures, CAPTURES, "capture_id", *_IN_INPUT)
    table = work.snapshot.widened(CAPTURES)
    work.append(table, new.map(partial(as_rows_of, table, new_files.batch)))
    add_without_repeats(work, PAYLOADS, written[PAYLOADS], "digest")
    add_without_repeats(work, RECORDS, written[RECORDS], "record_id", *_IN_INPUT)
    if work.written[CAPTURES.name]:
        resolve_revisits(work)
    record_sources(work, new_files, unreadable)

    work.counts.update(
        {
            "in": sum(kinds.values()) - kinds.get("unreadable", 0),
            "captures": work.written[CAPTURES.name],
            "repeats": kinds.get("capture", 0) - work.written[CAPTURES.name],
            "other_records": kinds.get("record", 0),
            "rejects": kinds.get("reject", 0),
            "purged": kinds.get("purged", 0),
            "unreadable_files": len(unreadable),
            "input_bytes": new_files.size,
        }
    )


def read_input(work: Work, new_files: NewInput, survey_rows: Table) -> dict[Table, list[DataFile]]:
    """Read every split. Returns new files of the survey, `payloads` and `records`, unpublished."""
    plan, batch, purged = new_files.plan, new_files.batch, work.snapshot.manifest.purged
    if not plan.splits:
        return defaultdict(list)
    numbers, splits_of = numbered(work.spark, plan.splits, _tasks(work, plan))
    return write_files(
        work.store, numbers, lambda task: survey(splits_of(task), batch, purged, survey_rows)
    )


def first_new(work: Work, rows: Slice, table: Table, key: str, *order: str) -> Slice:
    """The first row for each `key` that `table` lacks."""
    known = work.table(table).having(key, rows.keys(key))
    return first_of_each(work, rows.without(known, key), key, *order)


def as_rows_of(table: Table, batch: str, entries: pa.Table) -> pa.Table:
    """Survey rows as rows of `table`. Kept columns that this run did not ask for are null."""
    columns = dict(zip(entries.column_names, entries.columns, strict=True))
    kept = columns.get("kept")
    given = {} if kept is None else {f.name: pc.struct_field(kept, f.name) for f in kept.type}
    users = {c.name: given.get(c.name, pa.nulls(len(entries), c.type)) for c in table.kept}
    same = {"batch": pa.repeat(batch, len(entries)), "stage": pa.repeat("ingest", len(entries))}
    return pa.table(columns | same | users).select(table.names).cast(table.arrow)


def add_without_repeats(
    work: Work, table: Table, files: list[DataFile], key: str, *order: str
) -> None:
    """Of the rows in `files`, the table takes the first for each `key` that it lacks."""
    rows = work.table(table, files)
    new = first_new(work, rows, table, key, *order)
    if not new.count:
        return
    work.publisher.add(table, files)
    if new.count < rows.count:
        work.delete(work.table(table, files).without(new, PLACE))


def rows_in(few: Slice) -> Iterator[Row]:
    return (row for rows in few.read() for row in rows.to_pylist())


def record_sources(work: Work, new_files: NewInput, unreadable: dict[str, str]) -> None:
    """An unreadable file is a reject, and stays unknown, so that the next run tries it again."""
    batch = {"batch": new_files.batch}
    known = [
        {"source": source_id(file.name), "stamp": new_files.read_options.stamp(file), **batch}
        for file in new_files.plan.files
        if file.name not in unreadable
    ]
    work.publisher.write(SOURCES, known)
    rejects = [
        {**unreadable_entry(name, cause).row, "source": name, "stage": work.stage, **batch}
        for name, cause in unreadable.items()
    ]
    named = work.table(REJECTS).having("record_id", Keys.of(row["record_id"] for row in rejects))
    earlier = {row["record_id"] for row in rows_in(named)}
    work.publisher.write(REJECTS, [row for row in rejects if row["record_id"] not in earlier])


def _tasks(work: Work, plan: Plan) -> int:
    worth_starting = 1 + sum(file.size for file in plan.files) // MIN_TASK_BYTES
    return min(worth_starting, TASKS_PER_CORE * work.tasks(len(plan.splits), 8))


def stage(new_files: NewInput) -> Stage:
    return Stage(
        "ingest",
        version=1,
        reads=(CAPTURES,),
        writes=(CAPTURES,),
        run=partial(ingest, new_files),
    )
