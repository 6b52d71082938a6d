"""The warehouse's tables as DataFrames: whole, or only the rows that a change has reached."""

import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import reduce
from typing import TYPE_CHECKING

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from jobs.engine import journal
from jobs.engine.columns import under_any
from jobs.engine.frames import FILE, ROW, Batches, empty_frame, frame_of_files, schema_of
from jobs.engine.joins import matching
from jobs.engine.picks import each_file, only_rows, picks_by_file
from jobs.engine.progress import Progress
from jobs.engine.scope import EVERYTHING, NOTHING, Scope, hashes_in
from jobs.engine.settings import Settings
from jobs.engine.writing import Producer, write_files
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.writer import Rows
from schemas import table as declared
from schemas.ledger import JOURNAL, REJECTS
from schemas.table import Table, nullable

if TYPE_CHECKING:  # workers import this module, and need no PyIceberg
    from jobs.warehouse.publisher import Publisher

_FILES_PER_TASK, _BYTES_PER_TASK = 16, 16 << 20
# Spark scans a table of this size in less time than it takes to pick rows from it.
_SCANNED_BYTES = 16 << 20


class Reader:
    """Reads see this stage's own changes; nobody else does until the stage has returned.

    A DataFrame stays bound to the files that it was made from, whatever changes after.
    """

    def __init__(
        self,
        spark: SparkSession,
        publisher: "Publisher",
        stage: str,
        settings: Settings,
        progress: Progress,
        is_small: bool = False,
        *,
        run_id: str = "",
        is_whole: bool = True,
        will_follow: bool = False,
    ) -> None:
        self.spark = spark
        self.publisher = publisher
        self.store = publisher.store
        self.stage = stage
        self.settings = settings
        self.progress = progress
        self.run_id, self.started_at = run_id, datetime.now(UTC)
        self.is_whole = is_whole  # the stage must look at every row, and not go by the journal
        self.will_follow = will_follow  # its next run may go by the journal
        self._is_small = is_small
        self._held: dict[Table, DataFrame] = {}
        # Of a first run there is nothing to note: whoever reads its tables must read them whole.
        self._is_noting = bool(run_id) and stage in publisher.draft.stages
        self.counts: Counter[str] = Counter()  # for `runs`; "in" becomes `rows_in`
        self.written: Counter[str] = Counter()  # new rows by table

    @property
    def snapshot(self) -> Snapshot:
        return self.publisher.snapshot

    def tasks(self, rows: int, per_task: int) -> int:
        """How many tasks share `rows` of Python work: whole rounds of the cores."""
        cores = self.spark.sparkContext.defaultParallelism
        return max(1, min(rows, cores * -(-rows // (per_task * cores))))

    def read(
        self,
        table: Table,
        columns: Sequence[str] | None = None,
        files: Sequence[DataFile] | None = None,
    ) -> DataFrame:
        """Name the columns that you need: on an object store, Spark cannot prune them for you."""
        if table in self._held:
            return self._held[table].select(*columns) if columns else self._held[table]
        files = self.snapshot.files(table) if files is None else files
        rows = frame_of_files(self.spark, self.store, table, files, columns or table.names)
        return rows.coalesce(1) if self._is_small and files else rows

    def count(self, table: Table) -> int:
        return self._held[table].count() if table in self._held else self.snapshot.count(table)

    def own_files(self, table: Table) -> list[DataFile]:
        """Every file of a table, but of `rejects` only this stage's."""
        files = self.snapshot.files(table)
        return [file for file in files if table != REJECTS or file.stage == self.stage]

    def is_excluded(self, url_key: Column) -> Column:
        return under_any(url_key, self.snapshot.manifest.exclusions)

    def changed(self, table: Table, *columns: str) -> DataFrame | None:
        """The keys of the rows that came or went since the stage last ran, in this run too."""
        manifest = self.snapshot.manifest
        if self.is_whole:
            return None
        seen = manifest.stages[self.stage].inputs.get(table.name, self.publisher.revision - 1)
        if manifest.table(table.name).revision <= seen:
            return None
        noted = self.read(JOURNAL, files=journal.files_after(self.snapshot, seen))
        is_wanted = (F.col("table") == table.name) & F.col("column").isin(*columns or table.tracked)
        return noted.where(is_wanted & (F.col("revision") > seen)).select("key")

    def scope(self, *keys: DataFrame | Scope | None) -> Scope:
        """All the values of these frames and scopes. In a whole run, everything."""
        if self.is_whole:
            return EVERYTHING
        scopes = [part for part in keys if isinstance(part, Scope) and not part.is_empty]
        frames = [hashes_in(part) for part in keys if isinstance(part, DataFrame)]
        if not frames and not scopes[1:]:
            return scopes[0] if scopes else NOTHING
        frames += [part.hashes for part in scopes if part.hashes is not None]
        hashes = self.checkpoint(reduce(lambda some, more: some.union(more), frames).distinct())
        count = hashes.count()
        return Scope(hashes, count) if count else NOTHING

    def read_in(
        self,
        table: Table,
        scope: Scope,
        by: str | Column,
        columns: Sequence[str] | None = None,
        files: Sequence[DataFile] | None = None,
    ) -> DataFrame:
        """The rows whose `by` is in `scope`. Other columns are read only around them."""
        columns = list(columns or table.names)
        files = [] if scope.is_empty else self.own_files(table) if files is None else files
        if scope.is_everything or not files:
            return self.read(table, columns, files)
        if not isinstance(by, str):
            return scope.of(self.read(table, columns, files), by)
        is_wide = bool({*columns} - {by, FILE, ROW})
        if is_wide and sum(file.bytes for file in files) > _SCANNED_BYTES:
            hits = scope.of(self.read(table, [by, FILE, ROW], files), by)
            return self._picked(table, files, hits, columns)
        return scope.of(self.read(table, list({*columns, by}), files), by).select(columns)

    def pick(
        self,
        table: Table,
        keys: DataFrame,
        columns: Sequence[str] | None = None,
        change: Callable[[pa.Table], pa.Table] = lambda data: data,
    ) -> DataFrame:
        """`change` of the rows that match `keys`. For a table that Spark is slow to scan."""
        files = self.snapshot.files(table)
        hits = self._hits(table, files, keys)
        return self._picked(table, files, hits, columns or table.names, change)

    def checkpoint(self, rows: DataFrame) -> DataFrame:
        """Compute `rows` now and cut its lineage, in a way that outlives a lost executor."""
        if str(self.spark.sparkContext.master).startswith("local"):
            return rows.localCheckpoint()
        return self.through_files(rows)

    def through_files(self, rows: DataFrame) -> DataFrame:
        """`rows`, written to the warehouse and read back. The run's last sweep deletes them."""
        table, files = self.set_aside(rows, lambda batches: batches)
        return self.read(table, files=files) if table else rows.limit(0)

    def set_aside(
        self,
        rows: DataFrame,
        step: Callable[[Batches], Batches],
        total: int | None = None,
        unit: str = "rows",
    ) -> tuple[Table | None, list[DataFile]]:
        """Scratch files of what `step` yields on each partition, which never enters the JVM."""
        name = f"scratch/{uuid.uuid4().hex}"

        def copy(batches: Batches) -> Iterator[tuple[Table, Rows]]:
            for batch in step(batches):
                columns = tuple(declared.Column(f.name, nullable(f.type), "") for f in batch.schema)
                yield Table(name, "row of a checkpoint", columns, public=False), batch

        return next(iter(self._write(rows, copy, total, unit).items()), (None, []))

    def _picks(self, files: Sequence[DataFile], hits: DataFrame) -> DataFrame:
        # A few large files go to several tasks a core, or one core would get most of them.
        several = 4 * self.spark.sparkContext.defaultParallelism
        by_size = min(several, sum(file.bytes for file in files) // _BYTES_PER_TASK)
        tasks = max(by_size, self.tasks(len(files), _FILES_PER_TASK))
        return picks_by_file(hits, 1 if self._is_small else tasks)

    def _hits(self, table: Table, files: Sequence[DataFile], keys: DataFrame) -> DataFrame:
        if keys.columns == [FILE, ROW]:
            return keys
        first, columns = keys.columns[0], [*keys.columns, FILE, ROW]
        near = self.scope(keys.select(first)).of(self.read(table, columns, files), first)
        return matching(near, keys)

    def _picked(
        self,
        table: Table,
        files: Sequence[DataFile],
        hits: DataFrame,
        columns: Sequence[str],
        change: Callable[[pa.Table], pa.Table] = lambda data: data,
    ) -> DataFrame:
        schema = change(schema_of(table, columns).empty_table()).schema
        if not files:
            return empty_frame(self.spark, schema)
        by_name, store = {file.name: file for file in files}, self.store

        def read(picks: Batches) -> Iterator[pa.RecordBatch]:
            for file, numbers in each_file(picks, by_name):
                for data in only_rows(store, table, file, numbers, columns):
                    yield from change(data).to_batches()

        return self._picks(files, hits).mapInArrow(read, declared.spark_schema(schema))

    def _write(
        self, rows: DataFrame, producer: Producer, total: int | None = None, unit: str = "rows"
    ) -> dict[Table, list[DataFile]]:
        if total is None:
            return write_files(self.store, rows, producer)
        done = self.spark.sparkContext.accumulator(0)

        def counted(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                done.add(len(batch))
                yield batch

        with self.progress.bar(self.stage, total, unit, lambda: done.value):
            return write_files(self.store, rows, lambda batches: producer(counted(batches)))
