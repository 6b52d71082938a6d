"""Running a stage's steps: as Spark tasks, or on the driver if a job takes longer to start."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain
from typing import TypeVar

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from jobs.engine.frames import frame_of_files, numbered
from jobs.engine.progress import Progress
from jobs.engine.session import configure_for_size
from jobs.engine.writing import Output, Producer, Written, ranged_file_bytes, write_all, write_files
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.store import Store
from schemas.table import Table

Item = TypeVar("Item")

# The driver copies this many stored bytes in about the time that it takes to start a job.
DRIVER_BYTES = 12 << 20
# The largest table in which the driver looks for keys, and the most rows that it sorts.
DRIVER_ROWS, DRIVER_TABLE_BYTES, DRIVER_SORTED_ROWS = 1_000_000, 1 << 30, 20_000
# Up to this size, code generation and adaptive execution take longer than they save.
SMALL_QUERY_BYTES, SMALL_QUERY_ROWS = 32 << 20, 400_000
# A small input is partitioned by rows. A large one goes by its stored bytes, which grow several
# times when they are shuffled.
PARTITION_ROWS, _PARTITION_BYTES = 40_000, 8 << 20
# The most stored bytes that one task copies.
_TASK_BYTES = 256 << 20
_DRIVER_THREADS, _THREAD_BYTES = min(4, os.cpu_count() or 1), 2 << 20


class Tasks:
    def __init__(self, spark: SparkSession, store: Store, stage: str, progress: Progress) -> None:
        self.spark, self.store = spark, store
        self.cores = spark.sparkContext.defaultParallelism
        self._stage, self._progress = stage, progress
        self._bytes = self._rows = 0  # of the stage's largest frame
        configure_for_size(spark, 1, is_small=True)

    @property
    def ranged_bytes(self) -> int:
        return ranged_file_bytes(self._bytes)

    @property
    def is_one_partition(self) -> bool:
        """Whether every frame fits one partition, for which Spark plans no shuffles."""
        return _partitions(self._bytes, self._rows, self.cores) == (1, True)

    def count_for(self, rows: int, per_task: int) -> int:
        """The number of tasks for `rows` of Python work: a multiple of the cores."""
        return max(1, min(rows, self.cores * -(-rows // (per_task * self.cores))))

    def frame(
        self, table: Table, files: Sequence[DataFile], columns: Sequence[str], is_shuffled: bool
    ) -> DataFrame:
        """Also sets Spark's options for the largest frame that the stage has shuffled."""
        size = sum(file.bytes for file in files), sum(file.rows for file in files)
        if is_shuffled:
            before = _partitions(self._bytes, self._rows, self.cores)
            self._bytes, self._rows = max(self._bytes, size[0]), max(self._rows, size[1])
            if (now := _partitions(self._bytes, self._rows, self.cores)) != before:
                configure_for_size(self.spark, *now)
        rows = frame_of_files(self.spark, self.store, table, files, columns)
        is_one = self.is_one_partition and _partitions(*size, self.cores) == (1, True)
        return rows.coalesce(1) if is_one and files else rows

    def write(
        self, rows: DataFrame, producer: Producer, total: int | None = None, unit: str = "rows"
    ) -> Written:
        """Run `producer` on each partition. With `total` input rows, a progress bar shows."""
        if total is None:
            return write_files(self.store, rows, producer, self.ranged_bytes)
        done = self.spark.sparkContext.accumulator(0)

        def counted(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                done.add(len(batch))
                yield batch

        with self._progress.bar(self._stage, total, unit, lambda: done.value):
            return write_files(
                self.store, rows, lambda batches: producer(counted(batches)), self.ranged_bytes
            )

    def run(
        self,
        items: Sequence[Item],
        step: Callable[[list[Item]], Iterable[Output]],
        sizes: Sequence[int],
        *,
        on_driver: bool = True,
    ) -> Written:
        """Divide `items` among tasks by their `sizes` in bytes, and write what `step` yields.

        A file ends only where the step says, or at its greatest size.
        """
        size = sum(sizes)
        if items and not (on_driver and size <= DRIVER_BYTES):
            groups = even_runs(items, sizes, self.cores * (1 + size // (_TASK_BYTES * self.cores)))
            numbers, groups_of = numbered(self.spark, groups, len(groups))
            return write_files(
                self.store, numbers, lambda task: chain.from_iterable(map(step, groups_of(task)))
            )
        threads = min(_DRIVER_THREADS, 1 + size // _THREAD_BYTES)
        groups = even_runs(items, sizes, threads)
        written: Written = defaultdict(list)
        with ThreadPoolExecutor(threads) as pool:
            for some in pool.map(lambda group: write_all(self.store, step(group)), groups):
                for table, files in some.items():
                    written[table] += files
        return written


def even_runs(items: Sequence[Item], sizes: Sequence[int], count: int) -> list[list[Item]]:
    """At most `count` runs of about equal size. Neighbours stay together, so order is kept."""
    weights = [size + 1 for size in sizes]  # even an empty item takes some time
    total, runs = sum(weights), defaultdict(list)
    for item, weight, end in zip(items, weights, accumulate(weights), strict=True):
        runs[(end - weight / 2) * count // total].append(item)
    return list(runs.values())


def _partitions(stored_bytes: int, rows: int, cores: int) -> tuple[int, bool]:
    """How many a shuffle of such input should have, and whether that is small."""
    if stored_bytes <= SMALL_QUERY_BYTES and rows <= SMALL_QUERY_ROWS:
        return min(cores, 1 + rows // PARTITION_ROWS), True
    return max(cores, stored_bytes // _PARTITION_BYTES), False
