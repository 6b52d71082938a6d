"""What a stage works with: the warehouse's tables, and ways to change them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from jobs.engine import journal
from jobs.engine.frames import FILE, Batches
from jobs.engine.picks import each_file, only_rows, without_rows
from jobs.engine.reader import Reader
from jobs.engine.writing import END_OF_FILE, Producer, arranged, copy_to
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.writer import Rows
from schemas.ledger import JOURNAL
from schemas.table import Table


class Work(Reader):
    def hold(self, table: Table, rows: DataFrame) -> None:
        """Make `rows` the table until the stage ends, and store none."""
        self.publisher.drop(table, self.own_files(table))
        self._held[table] = self.checkpoint(rows)

    def append(self, table: Table, rows: DataFrame) -> int:
        """Shuffle rows into well-sized, sorted files, and add them to a table."""
        return self.append_as_divided(table, arranged(table, rows, self._is_small))

    def append_as_divided(self, table: Table, rows: DataFrame) -> int:
        """Add rows with no shuffle: their partitions must be well sized and sorted already."""
        return self.produce(rows.select(table.names), copy_to(table))[table.name]

    def in_ranges(self, table: Table, rows: DataFrame, tasks: int) -> DataFrame:
        """`rows` divided and sorted so that each task makes a stretch of `table` of its own."""
        return rows.repartitionByRange(tasks, *table.sort_key).sortWithinPartitions(*table.sort_key)

    def produce(
        self, rows: DataFrame, producer: Producer, total: int | None = None, unit: str = "pages"
    ) -> Counter[str]:
        """Run `producer` on each partition, and append what it yields straight from the worker.

        With `total`, the number of input rows, a progress bar shows. Returns new rows by table.
        """
        return self._add(self._write(rows, self._noting(producer), total, unit))

    def remove(self, table: Table, keys: DataFrame, among: Sequence[DataFile] = ()) -> int:
        """Delete the rows that match `keys` in all its columns. Rewrites only their files."""
        table, files = self.snapshot.widened(table), among or self.own_files(table)
        if not files:
            return 0
        picks = self.checkpoint(self._picks(files, self._hits(table, files, keys)))
        doomed = {row[0]: row[1] for row in picks.select(FILE, F.size("rows")).collect()}
        touched = {file.name: file for file in files if file.name in doomed}
        store, revision = self.store, self.publisher.revision
        is_noted = self._is_noting and bool(table.tracked)

        def copy_the_rest(picks: Batches) -> Iterator[tuple[Table, Rows | None]]:
            for file, numbers in each_file(picks, touched):
                for gone in (
                    only_rows(store, table, file, numbers, table.tracked) if is_noted else ()
                ):
                    yield from journal.entries(table, gone, revision)
                if len(numbers) < file.rows:
                    yield from ((table, data) for data in without_rows(store, table, file, numbers))
                    if table.order:
                        yield table, END_OF_FILE

        if any(is_noted or doomed[name] < file.rows for name, file in touched.items()):
            self._swap(table, touched.values(), picks, copy_the_rest, sum(doomed.values()))
        else:
            self.publisher.drop(table, touched.values())
        return sum(doomed.values())

    def rewrite(
        self,
        table: Table,
        files: Sequence[DataFile],
        change: Callable[[DataFrame], DataFrame],
        *,
        same_rows: bool = False,
    ) -> None:
        """Replace some files of a table by `change` of their rows, which keeps number and keys."""
        table = self.snapshot.widened(table)
        rows = arranged(table, change(self.read(table, files=files)), self._is_small)
        producer = copy_to(table) if same_rows else self._noting(copy_to(table))
        self._swap(table, files, rows, producer, same_rows=same_rows)

    def _noting(self, producer: Producer) -> Producer:
        revision = self.publisher.revision

        def noting(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[Table, Rows | None]]:
            for table, rows in producer(batches):
                yield table, rows
                if rows is not END_OF_FILE:
                    yield from journal.entries(table, rows, revision)

        return noting if self._is_noting else producer

    def _swap(
        self,
        table: Table,
        files: Collection[DataFile],
        rows: DataFrame,
        producer: Producer,
        removed: int = 0,
        same_rows: bool = False,
    ) -> None:
        new = self._write(rows, producer)
        self.publisher.swap(
            table, files, new[table], removed=removed, same_rows=same_rows, is_noted=self._is_noting
        )
        self.publisher.add(JOURNAL, new[JOURNAL])

    def _add(self, written: dict[Table, list[DataFile]]) -> Counter[str]:
        added: Counter[str] = Counter()
        for table, files in written.items():
            self.publisher.add(table, files, is_noted=self._is_noting)
            added[table.name] = sum(file.rows for file in files)
        self.written += added
        return added
