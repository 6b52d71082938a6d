"""What a stage works with: what has changed, the warehouse's tables, and ways to change them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession

from jobs.engine import journal
from jobs.engine.columns import under_any
from jobs.engine.frames import arrow_type
from jobs.engine.keys import EVERYTHING, NOTHING, By, Keys
from jobs.engine.picks import Pick, only_rows, without_rows
from jobs.engine.progress import Progress
from jobs.engine.settings import Settings
from jobs.engine.slices import Slice, scratch_table
from jobs.engine.tasks import Tasks
from jobs.engine.writing import (
    END_OF_FILE,
    Output,
    Producer,
    Written,
    arranged,
    conformed,
    copy_to,
    in_order,
    write_all,
)
from jobs.warehouse.datafile import DataFile
from jobs.warehouse.snapshot import Snapshot
from schemas.ledger import JOURNAL, REJECTS
from schemas.table import LONG, STRING, Table

if TYPE_CHECKING:  # workers import this module, and need no PyIceberg
    from jobs.warehouse.publisher import Publisher

# A task's report of the files that it has copied, and of how many rows it left out of each.
_DELETED = scratch_table(pa.schema([("path", STRING), ("rows", LONG)]))
# Python takes about so many times as long over a row as Arrow takes to copy it.
_PYTHON_TO_COPYING = 10


@dataclass(frozen=True)
class Changes:
    """A row that changed is both gone and new."""

    gone: Slice
    new: Slice

    def keys(self, *columns: By) -> Keys:
        return self.gone.keys(*columns) | self.new.keys(*columns)

    def narrowed(self, narrow: Callable[[Slice], Slice]) -> "Changes":
        return Changes(narrow(self.gone), narrow(self.new))


class Work:
    """Reads see this stage's own changes; nobody else does until the stage has returned."""

    def __init__(
        self,
        spark: SparkSession,
        publisher: "Publisher",
        stage: str,
        settings: Settings,
        progress: Progress,
        *,
        run_id: str = "",
        is_whole: bool = True,
    ) -> None:
        self.spark, self.publisher, self.store = spark, publisher, publisher.store
        self.stage, self.settings = stage, settings
        self.run_id, self.started_at = run_id, datetime.now(UTC)
        self.is_whole = is_whole  # the stage must look at every row, and not go by the journal
        self.runner = Tasks(spark, self.store, stage, progress)
        self.counts: Counter[str] = Counter()  # for `runs`; "in" becomes `rows_in`
        self.written: Counter[str] = Counter()  # new rows by table
        # A first run needs no journal, because the later stages must read its tables whole.
        self._is_journaling = bool(run_id) and stage in publisher.draft.stages

    @property
    def snapshot(self) -> Snapshot:
        return self.publisher.snapshot

    def tasks(self, rows: int, per_task: int) -> int:
        return self.runner.count_for(rows, per_task)

    def is_excluded(self, url_key: Column) -> Column:
        return under_any(url_key, self.snapshot.manifest.exclusions)

    # Find

    def changed(self, table: Table, column: str) -> Keys:
        """That column of the rows that came or went since the stage last ran, in this run too."""
        if self.is_whole:
            return EVERYTHING
        assert column in table.tracked
        manifest, now = self.snapshot.manifest, self.publisher.revision
        seen = manifest.stages[self.stage].inputs.get(table.name, now - 1)
        if manifest.table(table.name).revision <= seen:
            return NOTHING
        entries = self.table(JOURNAL, journal.files_after(self.snapshot, seen))
        since = Keys.of(range(seen + 1, now + 1))
        return entries.where(table=table.name, column=column).having("revision", since).keys("key")

    def table(self, table: Table, files: Iterable[DataFile] | None = None) -> Slice:
        files = self.own_files(table) if files is None else files
        with_rows = tuple(file for file in files if file.rows)
        return Slice(self.runner, self.is_whole, self.snapshot.widened(table), with_rows)

    def own_files(self, table: Table) -> list[DataFile]:
        """Every file of a table, but of `rejects` only this stage's."""
        files = self.snapshot.files(table)
        return [file for file in files if table != REJECTS or file.stage == self.stage]

    def read(self, table: Table, columns: Sequence[str] | None = None) -> DataFrame:
        return self.table(table, self.snapshot.files(table)).frame(*(columns or table.names))

    # Work

    def save(self, rows: DataFrame) -> Slice:
        """Compute `rows` now, in a way that outlives a lost executor."""
        table = scratch_table(pa.schema(arrow_type(rows.schema)))
        return self.table(table, self.runner.write(rows, copy_to(table))[table])

    def checkpoint(self, rows: DataFrame) -> DataFrame:
        return self.save(rows).frame()

    def compute(
        self,
        rows: DataFrame,
        producer: Producer,
        *tables: Table,
        total: int | None = None,
        unit: str = "rows",
    ) -> list[Slice]:
        """What `producer` yields for each of these scratch tables. It never enters the JVM."""
        written = self.runner.write(rows, producer, total, unit)
        return [self.table(table, written[table]) for table in tables]

    # Replace

    def replace(
        self, table: Table, rows: DataFrame | Slice, by: By, keys: Keys, on: Sequence[str] = ()
    ) -> Changes:
        """Make `rows` the table's only rows whose `by` is in `keys`. Writes only what differs.

        A stored row stays if it equals one of `rows`: in every column, or in those `on`.
        """
        stored = self.table(table).having(by, keys)
        if not keys:
            return Changes(stored, stored)
        if stored.count:
            rows = rows if isinstance(rows, Slice) else self.save(conformed(stored.table, rows))
            changes = self.outstanding(stored, rows, tuple(on or stored.table.names))
            stored, rows = changes.gone, changes.new
        return Changes(stored, self.append(table, rows))

    def outstanding(self, stored: Slice, wanted: Slice, on: By) -> Changes:
        """Delete the stored rows that are not wanted. `new` are the wanted ones that are lacking.

        For rows that are dear to make, `wanted` only says which there should be.
        """
        changes = Changes(stored.without(wanted, on), wanted.without(stored, on))
        self.delete(changes.gone)
        return changes

    def append(self, table: Table, rows: DataFrame | Slice) -> Slice:
        """Add rows to a table in well-sized, sorted files. Returns them."""
        table, journaled = self.snapshot.widened(table), self._journaled
        if isinstance(rows, Slice) and rows.is_few:
            parts = ((table, part) for part in in_order(table, rows.read(*table.names)))
            written = self._add(write_all(self.store, journaled(parts), self.runner.ranged_bytes))
        else:
            frame = rows.frame(*table.names) if isinstance(rows, Slice) else rows
            written = self.produce(
                arranged(table, frame, self.runner.is_one_partition), copy_to(table)
            )
        return self.table(table, written[table])

    def produce(
        self, rows: DataFrame, producer: Producer, total: int | None = None, unit: str = "pages"
    ) -> Written:
        """Run `producer` on each partition, and append what it yields straight from the worker."""
        journaled = self._journaled
        return self._add(
            self.runner.write(rows, lambda task: journaled(producer(task)), total, unit)
        )

    def produce_from(self, rows: Slice, producer: Producer, *columns: str) -> Written:
        """The same for rows that need no shuffle. Tasks read them, and the JVM never sees them."""
        journaled, store, table = self._journaled, self.store, rows.table

        def step(picks: Sequence[Pick]) -> Iterable[Output]:
            parts = (part for pick in picks for part in only_rows(store, table, pick, columns))
            return journaled(producer(batch for part in parts for batch in part.to_batches()))

        return self._add(rows.each(step, _PYTHON_TO_COPYING))

    def delete(self, rows: Slice) -> int:
        """Copy the files that have these rows of a table, without them. Returns their number."""
        store, table, revision = self.store, rows.table, self.publisher.revision
        tracked = table.tracked if self._is_journaling else ()

        def copy_the_rest(picks: Sequence[Pick]) -> Iterator[Output]:
            for pick in picks:
                yield _DELETED, [{"path": pick.file.path, "rows": len(pick.numbers)}]
                for gone in only_rows(store, table, pick, tracked) if tracked else ():
                    yield from journal.entries(table, gone, revision)
                if len(pick.numbers) < pick.file.rows:
                    yield from ((table, rest) for rest in without_rows(store, table, pick))
                    if table.order:
                        yield table, END_OF_FILE

        written = rows.each(copy_the_rest, cost=None)
        reports = self.table(_DELETED, written[_DELETED]).read()
        deleted = {row["path"]: row["rows"] for some in reports for row in some.to_pylist()}
        old = [file for file in rows.files if file.path in deleted]
        self._swap(table, old, written, sum(deleted.values()))
        return sum(deleted.values())

    def remove(self, table: Table, keys: DataFrame) -> int:
        """Delete the rows that match `keys` in all its columns."""
        if not (stored := self.table(table)).files:
            return 0
        on = tuple(keys.columns)
        return self.delete(stored.having(on, self.save(keys).values(on)))

    def rewrite(
        self,
        table: Table,
        files: Sequence[DataFile],
        change: Callable[[DataFrame], DataFrame],
        *,
        same_rows: bool = False,
    ) -> None:
        """Replace some files of a table by `change` of their rows, which keeps number and keys."""
        stored = self.table(table, files)
        rows = arranged(stored.table, change(stored.frame()), self.runner.is_one_partition)
        copy, journaled = copy_to(stored.table), self._journaled
        written = self.runner.write(rows, copy if same_rows else lambda task: journaled(copy(task)))
        self._swap(stored.table, files, written, same_rows=same_rows)

    @property
    def _journaled(self) -> Callable[[Iterable[Output]], Iterable[Output]]:
        """A function for the workers, which adds the journal's entries to a step's output."""
        return (
            partial(journal.with_entries, self.publisher.revision) if self._is_journaling else iter
        )

    def _swap(
        self,
        table: Table,
        old: Sequence[DataFile],
        written: Written,
        removed: int = 0,
        same_rows: bool = False,
    ) -> None:
        assert set(old) <= set(self.snapshot.files(table)), "the slice is older than a change"
        self.publisher.swap(
            table,
            old,
            written[table],
            removed=removed,
            same_rows=same_rows,
            is_journaled=self._is_journaling,
        )
        self.publisher.add(JOURNAL, written[JOURNAL])

    def _add(self, written: Written) -> Written:
        for table, files in written.items():
            self.publisher.add(table, files, is_journaled=self._is_journaling)
            self.written[table.name] += sum(file.rows for file in files)
        return written
