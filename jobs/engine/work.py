"""What a stage works with: the warehouse's tables as DataFrames, and ways to change them."""

import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from jobs.engine.frames import FILE, ROW, Batches, empty_frame, frame_of_files, map_items
from jobs.engine.joins import matching
from jobs.engine.picks import each_file, only_rows, picks_by_file, without_rows
from jobs.engine.progress import Progress
from jobs.engine.settings import Settings
from jobs.engine.writing import END_OF_FILE, Producer, arranged, copy_to, write_files
from jobs.warehouse.bodies import PLACES, places_in
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.snapshot import Snapshot
from jobs.warehouse.writer import Rows
from schemas import table as declared
from schemas.archive import PAYLOADS
from schemas.ledger import REJECTS
from schemas.table import Table

if TYPE_CHECKING:  # workers import this module, and need no PyIceberg
    from jobs.warehouse.publisher import Publisher

_FILES_PER_TASK = 16


class Work:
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
    ) -> None:
        self.spark = spark
        self.publisher = publisher
        self.store = publisher.store
        self.stage = stage
        self.settings = settings
        self.progress = progress
        self._is_small = is_small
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
        files = self.snapshot.files(table) if files is None else files
        rows = frame_of_files(self.spark, self.store, table, files, columns or table.names)
        return rows.coalesce(1) if self._is_small and files else rows

    def own_files(self, table: Table) -> list[DataFile]:
        """Every file of a table, but of `rejects` only this stage's."""
        files = self.snapshot.files(table)
        return [file for file in files if table != REJECTS or file.stage == self.stage]

    def payload_places(self, files: Sequence[DataFile] | None = None) -> DataFrame:
        """`digest`, `file` and `row_group` of each body, for `with_bodies`."""
        store = self.store
        files = self.snapshot.files(PAYLOADS) if files is None else files
        return map_items(self.spark, files, lambda file: places_in(store, file), PLACES)

    def is_excluded(self, url_key: Column) -> Column:
        return under_any(url_key, self.snapshot.manifest.exclusions)

    def append(self, table: Table, rows: DataFrame) -> int:
        """Shuffle rows into well-sized, sorted files, and add them to a table."""
        return self.append_as_divided(table, arranged(table, rows, self._is_small))

    def append_as_divided(self, table: Table, rows: DataFrame) -> int:
        """Add rows with no shuffle: their partitions must be well sized and sorted already."""
        files = self._write(rows.select(table.names), copy_to(table))[table]
        return self._add({table: files})[table.name]

    def in_ranges(self, table: Table, rows: DataFrame, tasks: int) -> DataFrame:
        """`rows` divided and sorted so that each task makes a stretch of `table` of its own."""
        return rows.repartitionByRange(tasks, *table.sort_key).sortWithinPartitions(*table.sort_key)

    def produce(
        self, rows: DataFrame, producer: Producer, total: int | None = None, unit: str = "pages"
    ) -> Counter[str]:
        """Run `producer` on each partition, and append what it yields straight from the worker.

        With `total`, the number of input rows, a progress bar shows. Returns new rows by table.
        """
        return self._add(self._write(rows, producer, total, unit))

    def remove(self, table: Table, keys: DataFrame, among: Sequence[DataFile] = ()) -> int:
        """Delete the rows that match `keys` in all its columns. Rewrites only their files."""
        table, files = self.snapshot.widened(table), among or self.own_files(table)
        if not files:
            return 0
        hits = self._hits(table, files, keys).groupBy(FILE).count().collect()
        doomed = {row[FILE]: row["count"] for row in hits}
        touched = [file for file in files if file.name in doomed]
        partly = {file.name: file for file in touched if doomed[file.name] < file.rows}
        store = self.store

        def copy_the_rest(picks: Batches) -> Iterator[tuple[Table, Rows | None]]:
            for file, numbers in each_file(picks, partly):
                yield from ((table, data) for data in without_rows(store, table, file, numbers))
                if table.order:
                    yield table, END_OF_FILE

        rest = self._write(self._picks(table, partly, keys), copy_the_rest)[table] if partly else []
        self.publisher.swap(table, touched, rest, removed=sum(doomed.values()))
        return sum(doomed.values())

    def pick(
        self,
        table: Table,
        keys: DataFrame,
        columns: Sequence[str] | None = None,
        change: Callable[[pa.Table], pa.Table] = lambda data: data,
    ) -> DataFrame:
        """`change` of the rows that match `keys`. For a table that Spark is slow to scan."""
        files, store = {file.name: file for file in self.snapshot.files(table)}, self.store
        names = list(columns or table.names)
        schema = change(table.arrow.empty_table().select(names)).schema
        if not files:
            return empty_frame(self.spark, schema)

        def read(picks: Batches) -> Iterator[pa.RecordBatch]:
            for file, numbers in each_file(picks, files):
                for data in only_rows(store, table, file, numbers, names):
                    yield from change(data).to_batches()

        return self._picks(table, files, keys).mapInArrow(read, declared.spark_schema(schema))

    def rewrite(
        self,
        table: Table,
        files: Sequence[DataFile],
        change: Callable[[DataFrame], DataFrame],
        *,
        same_rows: bool = False,
    ) -> None:
        """Replace some files of a table by `change` of their rows, which keeps their number."""
        table = self.snapshot.widened(table)
        rows = arranged(table, change(self.read(table, files=files)), self._is_small)
        new = self._write(rows, copy_to(table))[table]
        self.publisher.swap(table, files, new, same_rows=same_rows)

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
                columns = tuple(declared.Column(f.name, f.type, "") for f in batch.schema)
                yield Table(name, "row of a checkpoint", columns, public=False), batch

        return next(iter(self._write(rows, copy, total, unit).items()), (None, []))

    def _picks(self, table: Table, files: dict[str, DataFile], keys: DataFrame) -> DataFrame:
        hits = self._hits(table, list(files.values()), keys)
        return picks_by_file(hits, 1 if self._is_small else self.tasks(len(files), _FILES_PER_TASK))

    def _hits(self, table: Table, files: Sequence[DataFile], keys: DataFrame) -> DataFrame:
        columns = list(dict.fromkeys([*keys.columns, FILE, ROW]))
        return matching(self.read(table, columns, files), keys)

    def _add(self, written: dict[Table, list[DataFile]]) -> Counter[str]:
        added: Counter[str] = Counter()
        for table, files in written.items():
            self.publisher.add(table, files)
            added[table.name] = sum(file.rows for file in files)
        self.written += added
        return added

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


def under_any(url_key: Column, prefixes: Sequence[str]) -> Column:
    """`schemas.url_keys.is_under`, for any of `prefixes`, as one flat expression."""
    if not prefixes:
        return F.lit(False)
    folders = [prefix.removesuffix("/") for prefix in prefixes]
    starts = F.array(*map(F.lit, [*prefixes, *(f"{folder}?" for folder in folders)]))
    return F.exists(starts, lambda start: url_key.startswith(start)) | url_key.isin(folders)
